package memory

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"
)

func TestACostlyResultServesWhereverTheContentIsTheSame(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	main, linked := t.TempDir(), filepath.Join(t.TempDir(), "linked")
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	write := func(top, name, text string) {
		check(os.WriteFile(filepath.Join(top, DefaultRoot, name), []byte(text), 0o666))
	}
	check(os.CopyFS(main, fstest.MapFS{DefaultRoot + "/a.md": {Data: []byte("one")}, DefaultRoot + "/b.md": {Data: []byte("two")}}))
	for _, line := range []string{"init", "add -A", "-c user.name=t -c user.email=t@example.invalid commit -m Start", "worktree add " + linked} {
		check(exec.Command("git", append([]string{"-C", main}, strings.Fields(line)...)...).Run())
	}
	expect := func(top, texts, derived string) {
		t.Helper()
		time.Sleep(50 * time.Millisecond) // nothing about a file just written is kept
		store, err := Open(t.Context(), top, Options{})
		check(err)
		var mu sync.Mutex
		var names []string
		results := Derivation[string]{Name: "texts", Costly: true, Derive: func(file File) (string, bool) {
			mu.Lock()
			defer mu.Unlock()
			raw, err := store.Bytes(file)
			names = append(names, file.Name)
			return string(raw), err == nil
		}}.Of(store, store.Scan().Folders)
		slices.Sort(names)
		if got := strings.Join(slices.Concat(results...), " "); got != texts || strings.Join(names, " ") != derived {
			t.Errorf("got %q by deriving %q; want %q by deriving %q", got, names, texts, derived)
		}
	}
	expect(main, "one two", "a.md b.md")
	write(linked, "b.md", "TWO")
	expect(linked, "one TWO", "b.md")
	expect(linked, "one TWO", "")
	write(main, "a.md", "one")
	expect(main, "one two", "")
	write(main, "c.md", "one") // a result may depend on the name too
	expect(main, "one two one", "c.md")
}
