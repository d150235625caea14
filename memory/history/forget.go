package history

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memo/memory"

	"github.com/go-git/go-git/v5/plumbing"
)

// forgettingFile exists from the first rewritten ref until the old objects are
// gone, so that the next writer finishes if this one dies.
const forgettingFile = "forgetting"

// A Purge says what to take out of history.
type Purge struct {
	// Paths are the files of which no version may remain.
	Paths []string
	// Mentions picks the files that stay, with each version passed through Scrub.
	Mentions func(path string) bool
	Scrub    func(path string, content []byte) []byte
}

// Forget rewrites the entries of every work tree as if the purged files had
// never existed, and deletes what is then unused, along with every repository
// that was set aside. Entries keep their IDs; those left with no change go.
func (h *History) Forget(purge Purge) error {
	if h.target != h.options.Dir {
		return fmt.Errorf("%s is read-only", h.options.Dir)
	}
	err := h.forget(purge)
	if errors.Is(err, ErrDamaged) && h.mending(err, h.load) == nil {
		return errors.New("nothing is purged yet; forgetting again deletes the damaged history whole")
	}
	return err
}

func (h *History) forget(purge Purge) error {
	names := slices.Concat(h.refs(headRefs), h.refs(pendingRefs))
	w, err := newPackWriter(h.target)
	if err != nil {
		return err
	}
	defer w.discard()
	defer clear(h.built)
	tips := make([]plumbing.Hash, len(names))
	for i, name := range names {
		if tips[i], err = h.rewrite(w, name, purge); err != nil {
			return err
		}
	}
	h.closePacks()
	if _, err := w.finish("", plumbing.ZeroHash); err != nil {
		return err
	}
	if err := writeFile(h.target, forgettingFile, ""); err != nil {
		return err
	}
	for i, name := range names {
		if tips[i].IsZero() {
			err = removeIfThere(filepath.Join(h.target, name))
		} else {
			err = writeRef(h.target, name, tips[i])
		}
		if err != nil {
			return err
		}
	}
	if err := removeIfThere(filepath.Join(h.target, "packed-refs")); err != nil {
		return err
	}
	h.known.folders = nil
	return h.load()
}

// rewrite replays a ref's entries into w without what is purged, and returns the last.
func (h *History) rewrite(w *packWriter, ref string, purge Purge) (plumbing.Hash, error) {
	var commits []commit
	for c, err := range h.ancestry(ref) {
		if err != nil {
			return plumbing.ZeroHash, err
		}
		commits = append(commits, c)
	}
	b := &batch{h: h, pack: w}
	scrubbed := map[string][]byte{} // each mention's version so far
	var previous plumbing.Hash
	for _, c := range slices.Backward(commits) {
		changes, err := h.diff(previous, c.tree)
		if err != nil {
			return plumbing.ZeroHash, err
		}
		previous = c.tree
		maps.DeleteFunc(c.entry.Links, func(path, _ string) bool { return slices.Contains(purge.Paths, path) })
		if slices.ContainsFunc(changes, func(change Change) bool { return slices.Contains(purge.Paths, change.Path) }) && c.entry.Kind == KindOperation {
			verb, _, _ := strings.Cut(c.entry.Summary, " ")
			c.entry.Summary = verb + " (a lesson since forgotten)"
		}
		edits, err := b.remaining(changes, purge, scrubbed)
		if err == nil && (len(edits) > 0 || c.entry.Kind == KindAudit) {
			err = b.commit(c.entry, edits)
		}
		if err != nil {
			return plumbing.ZeroHash, err
		}
	}
	return b.head.id, nil
}

// remaining returns the edits that are left of changes after a purge.
func (b *batch) remaining(changes []Change, purge Purge, scrubbed map[string][]byte) (treeEdits, error) {
	edits := treeEdits{}
	for _, change := range changes {
		switch {
		case slices.Contains(purge.Paths, change.Path):
		case purge.Mentions != nil && purge.Mentions(change.Path):
			content, err := b.h.Content(change.After)
			if err != nil {
				return nil, err
			}
			if content != nil {
				content = append([]byte{}, purge.Scrub(change.Path, content)...)
			}
			if before := scrubbed[change.Path]; !memory.SameContent(before, content) {
				edits[treePath(change.Path)] = b.pack.addRevision(newBlob(before), newBlob(content))
				scrubbed[change.Path] = content
			}
		default:
			edits[treePath(change.Path)] = plumbing.NewHash(change.After)
		}
	}
	return edits, nil
}

// finishForgetting deletes every object that no ref leads to.
func (h *History) finishForgetting() error {
	marker := filepath.Join(h.options.Dir, forgettingFile)
	if h.target != h.options.Dir || !exists(marker) {
		return nil
	}
	keep := map[plumbing.Hash]bool{}
	for _, name := range slices.Concat(h.refs(headRefs), h.refs(pendingRefs)) {
		for c, err := range h.ancestry(name) {
			if keep[c.id] = true; err == nil {
				err = h.markTree(c.tree, keep)
			}
			if err != nil {
				return err
			}
		}
	}
	err := h.replacePacks(h.packs, keep)
	if err != nil {
		return err
	}
	// "git gc" would have left loose objects and a graph of the old commits.
	entries, err := os.ReadDir(filepath.Join(h.target, "objects"))
	for _, entry := range entries {
		if entry.Name() != "pack" {
			err = errors.Join(err, os.RemoveAll(filepath.Join(h.target, "objects", entry.Name())))
		}
	}
	for _, aside := range SetAside(h.options) {
		err = errors.Join(err, os.RemoveAll(aside))
	}
	if h.options.Spool != "" {
		err = errors.Join(err, os.RemoveAll(h.options.Spool+drainedSuffix))
	}
	if err != nil {
		return err
	}
	return os.Remove(marker)
}

func (h *History) markTree(id plumbing.Hash, keep map[plumbing.Hash]bool) error {
	t, err := h.readTree(id)
	for _, entry := range t.Entries {
		if !keep[entry.Hash] && !entry.Mode.IsFile() {
			err = errors.Join(err, h.markTree(entry.Hash, keep))
		}
		keep[entry.Hash] = true
	}
	keep[id] = true
	return err
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !isAbsent(err) {
		return err
	}
	return nil
}
