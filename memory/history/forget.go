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

// Forgetting builds a new repository beside the old one, and then swaps the two.
const (
	rewrittenSuffix = ".rewritten"
	forgottenSuffix = ".forgotten"
)

// A Purge says what to take out of history.
type Purge struct {
	// Paths are the files of which no version may remain, as this work tree spells them.
	Paths []string
	// Mentions picks the files that stay, with each version passed through Scrub.
	Mentions func(path string) bool
	Scrub    func(path string, content []byte) []byte
}

// Forget rewrites the entries of every work tree as if the purged files had
// never existed, and deletes the old ones, along with every repository
// that was set aside. Entries keep their IDs; those left with no change go.
func (h *History) Forget(purge Purge) error {
	if h.target != h.dir {
		return fmt.Errorf("%s is read-only", h.dir)
	}
	err := h.forget(purge)
	if errors.Is(err, ErrDamaged) && h.mending(err, h.load) == nil {
		return errors.New("nothing is purged yet; forgetting again deletes the damaged history whole")
	}
	return err
}

func (h *History) forget(purge Purge) error {
	dir := h.dir + rewrittenSuffix
	if err := errors.Join(os.RemoveAll(dir), create(dir)); err != nil {
		return err
	}
	w, err := newPackWriter(dir)
	if err != nil {
		return err
	}
	defer w.discard()
	defer clear(h.built)
	for _, ref := range slices.Concat(h.refs(headRefs), h.refs(pendingRefs)) {
		b := &batch{h: h, pack: w}
		if b.replay(ref, purge); !b.head.commit.IsZero() {
			b.check(writeRef(dir, ref, b.head.commit))
		}
		if b.err != nil {
			return b.err
		}
	}
	if _, err := w.finish("", plumbing.ZeroHash); err != nil {
		return err
	}
	h.closePacks()
	if err := os.Rename(h.dir, h.dir+forgottenSuffix); err != nil {
		return err
	}
	h.known = statCache{}
	if err := h.finishForgetting(); err != nil {
		return err
	}
	return h.load()
}

// finishForgetting puts the new repository in place once the old one has been moved away, and
// deletes that. If the writer dies before then, the next one does it.
func (h *History) finishForgetting() error {
	if !exists(h.dir + forgottenSuffix) {
		return nil
	}
	if err := os.Rename(h.dir+rewrittenSuffix, h.dir); err != nil && !isAbsent(err) {
		return err
	}
	if err := syncFolders(filepath.Dir(h.dir)); err != nil {
		return err
	}
	old := h.SetAside()
	if h.spool != "" {
		old = append(old, h.spool+drainedSuffix)
	}
	for _, dir := range append(old, h.dir+forgottenSuffix) {
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
	}
	return nil
}

// replay adds a ref's entries again, without what is purged.
func (b *batch) replay(ref string, purge Purge) {
	var entries []LogEntry
	for entry, err := range b.h.entries(ref) {
		b.check(err)
		entries = append(entries, entry)
	}
	isPurged := func(path string) bool {
		local, _ := b.h.localPath(path)
		return slices.Contains(purge.Paths, local)
	}
	for _, entry := range slices.Backward(entries) {
		changes, err := b.h.Changes(entry)
		b.check(err)
		maps.DeleteFunc(entry.Links, func(path, _ string) bool { return isPurged(path) })
		kept := slices.DeleteFunc(changes, func(change Change) bool { return isPurged(change.Path) })
		namesSection := slices.ContainsFunc(purge.Paths, func(path string) bool {
			return memory.IsSection(path) && strings.Contains(entry.Summary, path)
		})
		if (len(kept) < len(changes) || namesSection) && entry.Kind == KindOperation {
			verb, _, _ := strings.Cut(entry.Summary, " ")
			entry.Summary = verb + " (a lesson since forgotten)"
		}
		if entry.Audit != nil && slices.ContainsFunc(entry.Audit.Lessons, isPurged) {
			entry.Audit.Reasons, entry.Audit.Lessons = []string{"(a lesson since forgotten)"}, nil
		}
		edits := treeEdits{}
		for _, change := range kept {
			before, after := b.scrubbed(change.Path, change.Before, purge), b.scrubbed(change.Path, change.After, purge)
			if !memory.SameContent(before, after) {
				edits[treePath(change.Path)] = b.pack.addRevision(newBlob(before), newBlob(after))
			}
		}
		if len(edits) > 0 || entry.Kind == KindAudit {
			b.commit(entry, edits)
		}
	}
}

// scrubbed returns a version of a file as the purge leaves it.
func (b *batch) scrubbed(path, version string, purge Purge) []byte {
	content, err := b.h.Content(version)
	b.check(err)
	if local, _ := b.h.localPath(path); content != nil && purge.Mentions != nil && purge.Mentions(local) {
		return append([]byte{}, purge.Scrub(local, content)...)
	}
	return content
}
