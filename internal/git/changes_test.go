package git_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memo/internal/git"
)

func TestWorkTreeListsEveryUntrackedFile(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	top := t.TempDir()
	run := func(args ...string) []byte {
		t.Helper()
		out, err := exec.Command("git", append([]string{"-C", top, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).Output()
		if err != nil {
			t.Fatalf("git %v: %v", args, err)
		}
		return out
	}
	write := func(files ...string) {
		t.Helper()
		for _, file := range files {
			abs := filepath.Join(top, file)
			_ = os.MkdirAll(filepath.Dir(abs), 0o700) // writing reports it
			if err := os.WriteFile(abs, []byte("*.log\n"), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	run("init", "-q")
	write(".gitignore", "src/main.go", "src/tool")
	run("add", ".")
	run("commit", "-qm", "Start")
	r, err := git.Find(top)
	if err != nil {
		t.Fatal(err)
	}
	check := func(when string) {
		t.Helper()
		work, err := r.WorkTree(t.Context(), r.Head().Commit)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, change := range work.Changes {
			if change.Mode == git.Submodule {
				got = append(got, change.Path+"/")
			} else if change.Before == "" {
				got = append(got, change.Path)
			}
		}
		if want := strings.Fields(string(run("ls-files", "--others", "--exclude-standard"))); !slices.Equal(got, want) {
			t.Fatalf("with %s: got %q, want %q", when, got, want)
		}
	}

	check("nothing new")
	write("src/new.go", "src/run.log")
	check("a new file")
	write("app/[id]/deep/page.go", "app/[id]/run.log", "src/[x]/a.go", "logs/run.log")
	check("new folders")
	run("init", "-q", "vendored")
	run("init", "-q", "app/inner")
	check("other repositories")
	if err := os.Remove(filepath.Join(top, "src/tool")); err != nil {
		t.Fatal(err)
	}
	write("src/tool/main.go")
	check("a folder in place of a file")
	if err := os.RemoveAll(filepath.Join(top, "src")); err != nil {
		t.Fatal(err)
	}
	write("src")
	check("a file in place of a folder")
	for i := range 60 {
		write(fmt.Sprintf("many%d/a.go", i))
	}
	check("many folders")
}
