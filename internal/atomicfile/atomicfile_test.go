package atomicfile

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect checks a file's content, nil for none, and that nothing temporary is left beside it.
func expect(t *testing.T, path string, content []byte) {
	t.Helper()
	if !Holds(path, content) {
		t.Errorf("%s does not hold %q", path, content)
	}
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	for _, entry := range entries {
		if IsLeftover(entry.Name()) {
			t.Errorf("%s is left over", entry.Name())
		}
	}
}

func TestWriteMakesFoldersAndKeepsPermissions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a", "b", "file")
	must(t, Write(path, []byte("old"), 0o600))
	must(t, Write(path, []byte("new"), 0o666))
	expect(t, path, []byte("new"))
	info, err := os.Stat(path)
	must(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the permissions became %v", info.Mode())
	}
}

func TestOnlyExpectedContentIsReplacedOrRemoved(t *testing.T) {
	states := [][]byte{nil, {}, []byte("old"), []byte("edited")}
	for i, onDisk := range states {
		for j, expected := range states {
			path := filepath.Join(t.TempDir(), "file")
			if onDisk != nil {
				must(t, Write(path, onDisk, 0o666))
			}
			want, wantErr := []byte("new"), error(nil)
			if i != j {
				want, wantErr = onDisk, ErrChanged
				if err := Remove(path, expected); !errors.Is(err, ErrChanged) {
					t.Errorf("removing %q as %q: %v", onDisk, expected, err)
				}
			}
			staged, err := Stage(path, []byte("new"), 0o666)
			must(t, err)
			if err := staged.Replace(expected); !errors.Is(err, wantErr) {
				t.Errorf("replacing %q as %q: %v", onDisk, expected, err)
			}
			staged.Discard()
			expect(t, path, want)
		}
	}
}

func TestRelinkLosesNoText(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "copy")
	must(t, Write(filepath.Join(dir, "original"), []byte("same"), 0o666))
	must(t, Write(path, []byte("edited"), 0o666))
	if err := Relink(path, "original"); !errors.Is(err, ErrChanged) {
		t.Errorf("relinking an edited copy: %v", err)
	}
	expect(t, path, []byte("edited"))

	must(t, Write(path, []byte("same"), 0o666))
	must(t, Relink(path, "original"))
	expect(t, path, []byte("same"))
	if target, _ := os.Readlink(path); target != "original" {
		t.Errorf("the link leads to %q", target)
	}
}

func TestAFileThatAnEditorHasOpenIsLeftAlone(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells of a file that is half written")
	}
	for _, written := range []string{"", "The first half"} {
		path := filepath.Join(t.TempDir(), "file")
		editor, err := os.Create(path)
		must(t, err)
		_, err = editor.WriteString(written)
		must(t, err)
		staged, err := Stage(path, []byte("new"), 0o666)
		must(t, err)
		replaced, removed := staged.Replace([]byte(written)), Remove(path, []byte(written))
		staged.Discard()
		if !errors.Is(replaced, ErrChanged) || !errors.Is(removed, ErrChanged) {
			t.Errorf("after %q, replacing gave %v and removing %v", written, replaced, removed)
		}
		if _, err := exec.LookPath("lsof"); err == nil && isOpenAndEmpty(path) != (written == "") {
			t.Errorf("after %q, lsof gave the wrong answer", written)
		}
		_, err = editor.WriteString(", and the rest")
		must(t, errors.Join(err, editor.Close()))
		expect(t, path, []byte(written+", and the rest"))
		must(t, Remove(path, []byte(written+", and the rest")))
	}
}
