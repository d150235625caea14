package history

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"

	"memo/internal/atomicfile"
	"memo/memory"
)

// An Operation is a set of changes that memo makes in one step.
type Operation struct {
	Summary string
	Undoes  string // the ID of the operation that it reverses, if any
	Changes []memory.Change
}

// ErrNotSaved is wrapped by an error from [Open] or [History.Record] that came before any
// file was changed.
var ErrNotSaved = errors.New("nothing was changed, because history cannot be saved")

// Record saves hand edits and both sides of an operation durably, and only then
// calls apply to change the files. It returns the operation's ID. The caller
// holds the store's lock, and made the listing under it.
//
// If apply fails or the process dies, history keeps the part of the operation
// that reached the files, so that undoing it cleans up.
func (h *History) Record(listing *memory.Listing, operation Operation, apply func() error) (id string, err error) {
	done, err := h.writing(func(b *batch) {
		b.snapshot(listing, operation.Changes)
		entry := LogEntry{Kind: KindOperation, Summary: operation.Summary, Origin: h.store.Origin, Undoes: operation.Undoes, Links: map[string]string{}}
		edits := treeEdits{}
		for _, change := range operation.Changes {
			edits[treePath(change.Path)] = b.pack.addRevision(newBlob(change.Before), newBlob(change.After))
			b.known.distrust(change.Path)
			if change.After != nil {
				continue
			}
			if target, err := os.Readlink(h.store.Abs(change.Path)); err == nil {
				entry.Links[change.Path] = target
			}
		}
		b.commit(entry, edits)
	})
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrNotSaved, err)
	}
	if err := apply(); err != nil {
		_ = h.settle() // if this fails too, the next writer does it
		return "", err
	}
	// The files have changed and the pending ref is durable, so the operation
	// stands whatever happens from here on.
	if err := h.advance(done); err != nil {
		h.store.Warnf("history will be brought up to date by the next write: %v", err)
	}
	return done.ID, nil
}

// Snapshot records whatever has changed since the last entry, if anything.
func (h *History) Snapshot(listing *memory.Listing) error {
	_, err := h.append(func(b *batch) { b.snapshot(listing, nil) })
	return err
}

// Audit records a decision and returns the entry's ID.
func (h *History) Audit(summary string, audit Audit) (id string, err error) {
	return h.append(func(b *batch) { b.commit(LogEntry{Kind: KindAudit, Summary: summary, Audit: &audit}, nil) })
}

// PassOver records that undoing an operation would change nothing. The operation still stands.
func (h *History) PassOver(operation LogEntry) error {
	note := LogEntry{Kind: KindAudit, Summary: "nothing to undo for " + operation.ID, Passes: operation.ID}
	_, err := h.append(func(b *batch) { b.commit(note, nil) })
	return err
}

// append adds entries that need no change to the files.
func (h *History) append(build func(*batch)) (id string, err error) {
	last, err := h.writing(build)
	if err != nil || last.commit == h.head.commit {
		return "", err
	}
	return last.ID, h.advance(last)
}

// writing is write, begun again in a new repository if this one is damaged.
func (h *History) writing(build func(*batch)) (last LogEntry, err error) {
	if h.target == "" {
		return last, errors.New("history is open for reading only")
	}
	last, err = h.write(build)
	err = h.mending(err, func() (err error) {
		if err = h.load(); err == nil {
			last, err = h.write(build)
		}
		return err
	})
	return last, err
}

// A batch is the entries that go into one pack. What cannot be read counts as absent while
// it is built; the first such error is kept, and the batch is then never written.
type batch struct {
	h     *History
	pack  *packWriter
	head  LogEntry
	known statCache // what will be known once the batch is written
	err   error
}

func (b *batch) check(err error) { b.err = cmp.Or(b.err, err) }

// write stores the entries that build makes, points the pending ref at the last, and returns it.
func (h *History) write(build func(*batch)) (LogEntry, error) {
	w, err := newPackWriter(h.target)
	if err != nil {
		return LogEntry{}, err
	}
	defer w.discard()
	defer clear(h.built)
	b := &batch{h: h, pack: w, head: h.head, known: h.known}
	if build(b); b.err != nil {
		return LogEntry{}, b.err
	}
	if b.head.commit != h.head.commit {
		written, err := w.finish(h.pendingRef(), b.head.commit)
		if err != nil {
			return LogEntry{}, err
		}
		h.packs = append([]*pack{written}, h.packs...)
	}
	h.known = b.known
	return b.head, nil
}

// commit adds an entry that makes edits, filling in what the entry leaves out.
func (b *batch) commit(entry LogEntry, edits treeEdits) {
	entry.tree, entry.parent = b.editTree(b.head.tree, edits, true), b.head.commit
	if entry.ID == "" {
		if entry.Time = b.h.now; b.h.repo != nil {
			head := b.h.repo.Head()
			entry.Branch, entry.Head = head.Branch, head.Commit
		}
		seed := fmt.Append(nil, b.h.workTree, entry.parent, entry.tree, entry.Time.UnixNano(), entry.Summary)
		entry.ID = blobID(seed).String()[:idLength]
	}
	if b.known.tree == b.head.tree {
		b.known.tree = entry.tree
	}
	encoded, err := entry.encode()
	b.check(err)
	b.pack.add(encoded)
	entry.commit = encoded.Hash()
	b.head = entry
}

// advance makes the pending commit this work tree's latest. The rename needs no
// sync: should a power cut lose it, the next writer settles the pending ref.
func (h *History) advance(pending LogEntry) error {
	if err := atomicfile.Rename(filepath.Join(h.target, h.pendingRef()), filepath.Join(h.target, h.headRef())); err != nil {
		return err
	}
	h.head = pending
	if err := h.repack(); errors.Is(err, ErrDamaged) {
		h.suspect = true
	} else if err != nil {
		h.store.Warnf("history could not be packed: %v", err)
	}
	return nil
}

// settle decides the fate of a pending operation whose writer failed or died,
// by which of its changes the files show.
func (h *History) settle() error {
	pendingPath := filepath.Join(h.target, h.pendingRef())
	if !exists(pendingPath) {
		return nil
	}
	id, err := readRef(h.target, h.pendingRef())
	var pending LogEntry
	if err == nil {
		pending, err = h.readEntry(id)
	}
	if errors.Is(err, ErrDamaged) {
		// The ref reached the disk and its pack did not, so no file was changed.
		return os.Remove(pendingPath)
	} else if err != nil {
		return err
	}
	parent, err := h.readEntry(pending.parent)
	if err != nil {
		return err
	}
	if parent.commit != h.head.commit && (parent.parent != h.head.commit || parent.Kind != KindSnapshot) {
		return os.Remove(pendingPath) // it was settled in the spool, and history has moved on
	}
	var changes []Change // any other kind of entry waits for no file
	if pending.Kind == KindOperation {
		if changes, err = h.Changes(pending); err != nil {
			return err
		}
	}
	made := treeEdits{}
	for _, change := range changes {
		content, err := h.store.ReadBytes(change.Path)
		if after := plumbing.NewHash(change.After); (err == nil || errors.Is(err, fs.ErrNotExist)) && blobID(content) == after {
			made[treePath(change.Path)] = after
		}
	}
	if len(made) == len(changes) {
		return h.advance(pending)
	}
	h.known.folders = nil
	return h.keepPart(parent, pending, made)
}

// keepPart replaces a pending operation with the edits of it that were made.
func (h *History) keepPart(parent, entry LogEntry, made treeEdits) error {
	if !parent.commit.IsZero() {
		if err := writeRef(h.target, h.headRef(), parent.commit); err != nil {
			return err
		}
	}
	h.head = parent
	if len(made) == 0 {
		return os.Remove(filepath.Join(h.target, h.pendingRef()))
	}
	entry.Summary += " (interrupted)"
	entry.Undoes = "" // what it meant to reverse still stands in part
	part, err := h.write(func(b *batch) { b.commit(entry, made) })
	if err != nil {
		return err
	}
	return h.advance(part)
}
