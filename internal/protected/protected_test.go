package protected_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"memo/internal/protected"
)

func git(t *testing.T, dir, input string, args ...string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", args...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func must(t *testing.T, dir, input string, args ...string) string {
	t.Helper()
	out, err := git(t, dir, input, args...)
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return out
}

func TestGitNeitherTakesNorCleansTheFolder(t *testing.T) {
	top := t.TempDir()
	must(t, top, "", "init")
	folder := protected.In(filepath.Join(top, ".memo"), "state")
	if err := folder.Make(); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(folder.Path(), "mine")
	if err := os.WriteFile(file, []byte("text"), 0o666); err != nil {
		t.Fatal(err)
	}
	must(t, top, "", "add", "--force", "--all")
	must(t, top, "", "clean", "-xfd")
	if status := must(t, top, "", "status", "--short", "--untracked-files=all"); status != "" {
		t.Errorf("git sees %q", status)
	}
	if _, err := os.Stat(file); err != nil || !folder.Exists() {
		t.Errorf("git clean took it: %v", err)
	}
	if err := folder.Remove(); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(filepath.Join(top, ".memo")); len(left) > 0 {
		t.Errorf("Remove left %v", left)
	}
}

func TestNoTreeChecksOutIntoTheFolder(t *testing.T) {
	top := t.TempDir()
	must(t, top, "", "init")
	folder := protected.In(filepath.Join(top, ".memo"), "state")
	path, _ := filepath.Rel(top, folder.Path())
	tree := must(t, top, "100644 blob "+must(t, top, "text", "hash-object", "-w", "--stdin")+"\tfile\n", "mktree")
	for ; path != "."; path = filepath.Dir(path) {
		tree = must(t, top, "040000 tree "+tree+"\t"+filepath.Base(path)+"\n", "mktree")
	}
	if out, err := git(t, top, "", "read-tree", "-u", "--reset", tree); err == nil || folder.Exists() {
		t.Errorf("git checked it out: %s", out)
	}
}

func TestLinkedStateFolderIsNotFollowed(t *testing.T) {
	elsewhere, state := t.TempDir(), filepath.Join(t.TempDir(), ".memo")
	if err := protected.In(elsewhere, "state").Make(); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(elsewhere, state); err != nil {
		t.Skip(err)
	}
	folder := protected.In(state, "state")
	if folder.Exists() || folder.Make() == nil {
		t.Error("the link was followed")
	}
	if err := folder.Remove(); err != nil || !protected.In(elsewhere, "state").Exists() {
		t.Errorf("Remove went through the link: %v", err)
	}
}
