package history

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"pgregory.net/rapid"

	_ "memo/internal/seeded"
	"memo/memory"
)

const folder = memory.DefaultRoot + "/reviewer/"

// A fixture is a store with a history, and the warnings that history gave.
type fixture struct {
	*testing.T
	store    *memory.Store
	dir      string // of the history
	workTree string
	warnings []string
}

func newFixture(t *testing.T) *fixture {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	top := t.TempDir()
	f := &fixture{T: t, workTree: mainWorkTree}
	f.must(os.MkdirAll(filepath.Join(top, memory.DefaultRoot), 0o777))
	var err error
	f.store, err = memory.Open(t.Context(), top, memory.Options{Warn: func(message string) { f.warnings = append(f.warnings, message) }})
	f.must(err)
	h := f.read()
	f.dir = h.dir
	h.Close()
	return f
}

func (f *fixture) read() *History {
	h, err := Read(f.Context(), Options{Store: f.store})
	f.must(err)
	return h
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) with(use func(h *History)) {
	f.Helper()
	h, err := Open(f.Context(), Options{Store: f.store})
	f.must(err)
	defer h.Close()
	if h.workTree != f.workTree {
		h.workTree = f.workTree
		f.must(h.load())
	}
	use(h)
}

func (f *fixture) changes(files map[string][]byte) []memory.Change {
	draft := f.store.Draft()
	for path, content := range files {
		f.must(draft.SetBytes(path, content))
	}
	return draft.Changes()
}

func (f *fixture) write(summary string, files map[string][]byte) {
	f.Helper()
	f.with(func(h *History) {
		store, changes := f.store, f.changes(files)
		_, err := h.Record(store.Scan(), Operation{Summary: summary, Changes: changes}, func() error { return store.Commit(changes) })
		f.must(err)
	})
}

func (f *fixture) byHand(path string, content []byte) {
	abs := f.store.Abs(path)
	if content == nil {
		f.must(removeIfThere(abs))
		return
	}
	f.must(os.MkdirAll(filepath.Dir(abs), 0o777))
	f.must(os.WriteFile(abs, content, 0o666))
}

// story returns the summaries, oldest first, and the files as each entry left them.
func (f *fixture) story() (summaries []string, states []map[string]string) {
	f.Helper()
	h := f.read()
	defer h.Close()
	for entry, err := range h.Entries() {
		f.must(err)
		files, err := h.diff(plumbing.ZeroHash, entry.tree)
		f.must(err)
		state := map[string]string{}
		for _, file := range files {
			content, err := h.Content(file.After)
			f.must(err)
			state[file.Path] = string(content)
		}
		summaries, states = append(summaries, entry.Summary), append(states, state)
	}
	slices.Reverse(summaries)
	slices.Reverse(states)
	return summaries, states
}

func (f *fixture) wantStory(want ...string) {
	f.Helper()
	if got, _ := f.story(); !slices.Equal(got, want) {
		f.Fatalf("entries are %q, want %q", got, want)
	}
}

func (f *fixture) git(args ...string) string {
	f.Helper()
	cmd := exec.Command("git", append([]string{"--git-dir", f.dir}, args...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.Fatalf("git %s: %v\n%s", args[0], err, out)
	}
	return string(out)
}

func (f *fixture) fsck() {
	f.Helper()
	if out := f.git("fsck", "--strict", "--no-dangling"); out != "" {
		f.Fatalf("git fsck: %s", out)
	}
}

func TestLatestEntryMatchesTheFiles(t *testing.T) {
	names := []string{folder + "a.md", folder + "a-b.md", folder + "a/c.md", folder + "MEMORY.md", memory.DefaultRoot + "/b/%d.md"}
	f, model := newFixture(t), map[string]string{}
	contents := rapid.SampledFrom([][]byte{nil, {}, []byte("one\n"), []byte("two\n"), bytes.Repeat([]byte("long line\r\n"), 40)})
	rapid.Check(t, func(t *rapid.T) {
		set := func() (string, []byte) {
			name, content := rapid.SampledFrom(names).Draw(t, "name"), contents.Draw(t, "content")
			if model[name] = string(content); content == nil {
				delete(model, name)
			}
			return name, content
		}
		for range rapid.IntRange(0, 2).Draw(t, "hand edits") {
			f.byHand(set())
		}
		if rapid.IntRange(0, 9).Draw(t, "pause") == 9 {
			time.Sleep(40 * time.Millisecond) // lets stamps settle, so that the cache is used
		}
		name, content := set()
		f.write("step", map[string][]byte{name: content})
		f.with(func(h *History) {
			files, err := h.diff(plumbing.ZeroHash, h.head.tree)
			f.must(err)
			got := map[string]string{}
			for _, file := range files {
				content, err := h.Content(file.After)
				f.must(err)
				got[file.Path] = string(content)
			}
			if !maps.Equal(got, model) {
				t.Fatalf("history has %q, the store %q", got, model)
			}
		})
	})
	f.fsck()
	if f.warnings != nil {
		t.Fatal(f.warnings)
	}
}

func TestPacksItselfAndKeepsEveryVersion(t *testing.T) {
	const writes = 3 * maxDeltaDepth
	f := newFixture(t)
	var index []byte
	var want []string
	for n := range writes {
		index = fmt.Appendf(index, "- [Lesson %d](lesson-%[1]d.md) — %s\n", n, blobID([]byte{byte(n)}))
		want = append(want, string(index))
		f.write("add", map[string][]byte{folder + "MEMORY.md": index, fmt.Sprint(folder, n, ".md"): []byte("text\n")})
	}
	_, states := f.story()
	for n, state := range states {
		if state[folder+"MEMORY.md"] != want[n] {
			t.Fatalf("version %d of the index differs", n)
		}
	}
	packs, err := listPacks(f.dir)
	f.must(err)
	var size int64
	for _, p := range packs {
		size += p.size
	}
	if len(states) != writes || len(packs) > maxPacks || size > writes*2500 {
		t.Errorf("%d entries in %d packs of %d bytes", len(states), len(packs), size)
	}
	f.fsck()
}

func TestCarriesOnAfterGitGC(t *testing.T) {
	f := newFixture(t)
	for n := range maxPacks + 6 {
		f.write("add", map[string][]byte{folder + "a.md": bytes.Repeat([]byte("a line of text\n"), 50+n)})
		if n == 3 {
			f.git("gc", "--quiet")
		}
	}
	if summaries, _ := f.story(); len(summaries) != maxPacks+6 || f.warnings != nil {
		t.Errorf("%d entries, warnings %q", len(summaries), f.warnings)
	}
	f.fsck()
}

func TestKeepsThePartOfAnOperationThatWasMade(t *testing.T) {
	for made, want := range [][]string{{"first snapshot"}, {"first snapshot", "mv (interrupted)"}, {"first snapshot", "mv"}} {
		f := newFixture(t)
		f.byHand(folder+"old.md", []byte("text\n"))
		changes := f.changes(map[string][]byte{folder + "new.md": []byte("text\n"), folder + "old.md": nil})
		h, err := Open(t.Context(), Options{Store: f.store})
		f.must(err)
		func() {
			defer func() { _ = recover() }()
			_, _ = h.Record(f.store.Scan(), Operation{Summary: "mv", Changes: changes}, func() error {
				f.must(f.store.Commit(changes[:made]))
				panic("the process dies here")
			})
		}()
		h.release()
		f.with(func(h *History) { f.must(h.Snapshot(f.store.Scan())) })
		f.wantStory(want...)
		f.fsck()
	}
}

func TestFailedOperationLeavesNoEntry(t *testing.T) {
	f := newFixture(t)
	f.with(func(h *History) {
		operation := Operation{Summary: "add", Changes: f.changes(map[string][]byte{folder + "a.md": {}})}
		if _, err := h.Record(f.store.Scan(), operation, func() error { return memory.ErrChanged }); !errors.Is(err, memory.ErrChanged) {
			t.Fatal(err)
		}
	})
	f.wantStory()
}

func TestForgetLeavesNoObjectWithTheText(t *testing.T) {
	f := newFixture(t)
	f.write("add kept", map[string][]byte{folder + "kept.md": []byte("kept\n"), folder + "MEMORY.md": []byte("- kept\n")})
	f.workTree = "other"
	f.write("add hush", map[string][]byte{folder + "hush.md": []byte("hush\n"), folder + "MEMORY.md": []byte("- kept\n- hush\n")})
	f.workTree = mainWorkTree
	f.write("rm hush", map[string][]byte{folder + "hush.md": nil, folder + "MEMORY.md": []byte("- kept\n")})
	f.with(func(h *History) {
		f.must(h.Forget(Purge{
			Paths: []string{folder + "hush.md"}, Mentions: memory.IsIndex,
			Scrub: func(_ string, content []byte) []byte { return bytes.ReplaceAll(content, []byte("- hush\n"), nil) },
		}))
	})
	if all := f.git("cat-file", "--batch-all-objects", "--batch"); strings.Contains(all, "hush") {
		t.Errorf("still there:\n%s", all)
	}
	f.wantStory("add kept")
	f.fsck()
}

func TestGitAcceptsAnyPath(t *testing.T) {
	f := newFixture(t)
	paths := []string{"/abs/a.md", "../a.md", ".GIT/a.md", "git~1/a.md", ".g\u200cit/a.md", `x\.git/a.md`, "%41/a.md", ".git. /a.md", ".github/a.md"}
	f.with(func(h *History) {
		_, err := h.append(func(b *batch) {
			edits := treeEdits{}
			for _, path := range paths {
				edits[treePath(path)] = b.pack.addRevision(nil, newBlob([]byte(path)))
			}
			b.commit(LogEntry{Summary: "odd\x00\nsummary"}, edits)
		})
		f.must(err)
	})
	_, states := f.story()
	for _, path := range paths {
		if states[0][path] != path {
			t.Errorf("%q did not come back", path)
		}
	}
	f.fsck()
}

func FuzzTreePath(f *testing.F) {
	f.Add("%41/../.git/a.md")
	f.Fuzz(func(t *testing.T, path string) {
		if back := filePath(treePath(path)); back != path {
			t.Errorf("%q came back as %q", path, back)
		}
	})
}

func TestFollowsARenameAndNotAStranger(t *testing.T) {
	lesson := func(name, body string) []byte {
		return fmt.Appendf(nil, "---\nname: %s\ntype: pattern\ndate: 2026-11-03\n---\n%s\n", name, body)
	}
	f := newFixture(t)
	f.write("add", map[string][]byte{folder + "a.md": lesson("a", "Retries need jitter."), folder + "b.md": lesson("b", "Locks time out.")})
	f.write("shuffle", map[string][]byte{
		folder + "a.md": nil, folder + "moved.md": lesson("moved", "Retries need jitter."),
		folder + "b.md": nil, folder + "stranger.md": lesson("stranger", "Fixtures load in order."),
	})
	saved, err := SavedVersions(t.Context(), f.store, []string{folder + "moved.md", folder + "stranger.md"})
	f.must(err)
	if moved := saved[folder+"moved.md"]; len(moved) != 2 || !bytes.Contains(moved[0].Content, []byte("name: a")) || len(saved[folder+"stranger.md"]) != 1 {
		t.Errorf("the versions are %q", saved)
	}
}

func TestForgettingThatWasCutShortIsFinished(t *testing.T) {
	f := newFixture(t)
	f.write("add kept", map[string][]byte{folder + "kept.md": []byte("kept\n")})
	f.must(os.CopyFS(f.dir+rewrittenSuffix, os.DirFS(f.dir)))
	f.write("add hush", map[string][]byte{folder + "hush.md": []byte("hush\n")})
	f.byHand(folder+"hush.md", nil)
	f.must(os.Rename(f.dir, f.dir+forgottenSuffix))

	f.write("add later", map[string][]byte{folder + "later.md": []byte("later\n")})
	f.wantStory("add kept", "add later")
	if exists(f.dir+forgottenSuffix) || f.warnings != nil {
		t.Errorf("the old repository is still there, or warnings %q", f.warnings)
	}
	f.fsck()
}
