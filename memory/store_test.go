package memory

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"

	"memo/internal/cache"
)

// storeWith makes a store, outside git, of these files under the default root.
func storeWith(t *testing.T, files map[string]string) *Store {
	t.Helper()
	top := t.TempDir()
	if err := os.MkdirAll(filepath.Join(top, DefaultRoot, "a"), 0o777); err != nil {
		t.Fatal(err)
	}
	s, err := Open(t.Context(), top, Options{NoCache: true})
	if err != nil {
		t.Fatal(err)
	}
	var changes []Change
	for name, text := range files {
		changes = append(changes, Change{Path: DefaultRoot + "/" + name, After: []byte(text)})
	}
	if err := s.Commit(changes); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestWikilinksResolveByNameOrStem(t *testing.T) {
	s := storeWith(t, map[string]string{
		"a/feedback_no_mocks.md": "---\nname: Never mock the database\n---\n", "a/same.md": "", "b/same.md": "",
		"shared/same.md": "", "a/archive/same.md": "", "b/caf\u0065\u0301.md": "",
	})
	catalog := s.Catalog(s.Scan().Folders)
	for _, c := range []struct{ from, link, want string }{
		{"a", "no-mocks", "a/feedback_no_mocks.md"},
		{"b", "Feedback-No-Mocks.md", "a/feedback_no_mocks.md"},
		{"a", "never_mock_the_database", "a/feedback_no_mocks.md"},
		{"a", "same", "a/same.md"},
		{"c", "same", "shared/same.md"},
		{"a", "b/same", "b/same.md"},
		{"a", "caf\u00e9", "b/caf\u0065\u0301.md"},
	} {
		got := catalog.Follow(DefaultRoot+"/"+c.from+"/x.md", Link{Dest: c.link, Wiki: true})
		if got == nil || got.Path() != DefaultRoot+"/"+c.want {
			t.Errorf("[[%s]] from %s gave %v", c.link, c.from, got)
		}
	}
}

func TestCommitLeavesAnEditThatCameFirst(t *testing.T) {
	s := storeWith(t, map[string]string{"a/one.md": "one", "a/two.md": "two"})
	one, two, fresh := DefaultRoot+"/a/one.md", DefaultRoot+"/a/two.md", DefaultRoot+"/a/new.md"
	draft := s.Draft()
	if err := errors.Join(draft.SetBytes(one, []byte("ours")), draft.Remove(two), draft.SetBytes(fresh, []byte{})); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(s.Abs(two), []byte("theirs"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := s.Commit(draft.Changes()); !errors.Is(err, ErrChanged) {
		t.Fatalf("got %v", err)
	}
	got := map[string]string{}
	entries, _ := os.ReadDir(s.Abs(DefaultRoot + "/a"))
	for _, entry := range entries {
		raw, _ := s.ReadBytes(DefaultRoot + "/a/" + entry.Name())
		got[entry.Name()] = string(raw)
	}
	if want := map[string]string{"one.md": "one", "two.md": "theirs"}; !reflect.DeepEqual(got, want) {
		t.Errorf("left %v", got)
	}
}

func TestCachedCatalogEqualsAFreshOne(t *testing.T) {
	plain := storeWith(t, nil)
	cached := *plain
	cached.cache = cache.At(t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		file := plain.Abs(fmt.Sprintf("%s/a/%d.md", DefaultRoot, rapid.IntRange(0, 5).Draw(t, "file")))
		switch rapid.IntRange(0, 9).Draw(t, "action") {
		case 0:
			_ = os.Remove(file)
		case 1:
			_ = os.Rename(file, filepath.Join(filepath.Dir(file), "0.md"))
		case 2:
			time.Sleep(40 * time.Millisecond) // lets stamps settle, so that the cache is really used
		default: // always the same size, and the same modification time
			_ = os.WriteFile(file, []byte("# "+rapid.StringMatching("[a-z]{3}").Draw(t, "heading")), 0o666)
			_ = os.Chtimes(file, time.Time{}, time.Unix(1e9, 0))
		}
		folders := plain.Scan().Folders
		if got, want := cached.Catalog(folders).Entries, plain.Catalog(folders).Entries; !reflect.DeepEqual(got, want) {
			t.Fatalf("cached %v, fresh %v", got, want)
		}
	})
}
