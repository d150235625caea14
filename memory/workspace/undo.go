package workspace

import (
	"cmp"
	"context"
	"path"

	"memo/index"
	"memo/internal/atomicfile"
	"memo/internal/git"
	"memo/internal/txn"
	"memo/memory"
	"memo/memory/history"
)

// Undone reports the reversal of an operation.
type Undone struct {
	memory.Outcome
	Undid history.LogEntry `json:"undid"`
}

// undoHere is Undo within one store. If byID is set, the user named the operation.
func (w *Workspace) undoHere(ctx context.Context, id string, byID bool) (undone Undone, err error) {
	var removed []string
	why := "the files are already as they were before it"
	undone.Outcome, err = txn.Write(ctx, w.Store, "undo", func(tx *txn.Tx) error {
		h, err := history.Open(ctx, history.Options{Store: w.Store})
		if err != nil {
			return err
		}
		defer h.Close()
		step, err := w.operationToUndo(ctx, h, id, byID)
		if err != nil {
			return err
		}
		undone.Undid = step.LogEntry
		tx.Summary, tx.Undoes, tx.Restores = "undo "+step.ID+": "+step.Summary, step.ID, true
		if removed, err = reverse(tx, step); err == nil && len(tx.Files.Changes()) > 0 {
			why = "it would only put the words of a private lesson back in a shared index"
			tx.ReturnLinks(step.Links)
		}
		return err
	})
	if err != nil {
		return undone, err
	} else if undone.ID == "" {
		return undone, w.passOver(ctx, undone.Undid, byID, why)
	}
	for _, file := range removed {
		if known, inStore := w.Store.Classify(file); inStore {
			atomicfile.RemoveEmptyDirs(w.Store.Abs(path.Dir(file)), w.Store.Abs(known.Folder.Root.Path))
		}
	}
	return undone, nil
}

// passOver refuses an undo that has no effect. Unless that was asked for by its ID, it records
// the attempt, so that a repeated undo does not stop there again.
func (w *Workspace) passOver(ctx context.Context, entry history.LogEntry, byID bool, why string) error {
	next := "give an earlier id from memo log"
	if !byID {
		h, err := history.Open(ctx, history.Options{Store: w.Store})
		if err != nil {
			return err
		}
		defer h.Close()
		if err := h.PassOver(entry); err != nil {
			return err
		}
		next = "memo undo again goes further back"
	}
	return memory.Refuse("undoing %s (%s) changes nothing, as %s; %s", entry.ID, entry.Summary, why, next)
}

// standings holds the IDs of operations that have been reversed, and of those that undo goes past.
type standings struct{ undone, passed map[string]bool }

func newStandings() standings { return standings{map[string]bool{}, map[string]bool{}} }

// pass takes in the next entry, going back in time. It reports whether that is an operation
// which a bare undo could take, and whether it was undone.
func (s standings) pass(entry history.LogEntry) (standing, undone bool) {
	if undone = s.undone[entry.ID]; entry.Undoes != "" && !undone {
		s.undone[entry.Undoes] = true
	}
	s.passed[entry.Passes] = true
	return entry.Kind == history.KindOperation && entry.Undoes == "" && !undone && !s.passed[entry.ID], undone
}

func (w *Workspace) operationToUndo(ctx context.Context, h *history.History, id string, byID bool) (*history.Revision, error) {
	past := newStandings()
	for step := range h.Own() {
		switch standing, wasUndone := past.pass(step.LogEntry); {
		case id == "" && !standing || id != "" && !step.HasID(id):
		case step.Kind != history.KindOperation:
			return nil, memory.Refuse("%s is no operation of memo's (%s); memo restore LESSON --at ID brings back an older version", step.ID, step.Summary)
		case wasUndone:
			return nil, memory.Refuse("%s (%s) has been undone already", step.ID, step.Summary)
		default:
			return step, w.checkBranch(ctx, step, byID)
		}
	}
	if id == "" {
		return nil, memory.Refuse("there is nothing to undo in this work tree")
	}
	if step := h.Step(id); step != nil {
		return nil, memory.Refuse("%s (%s) was made in another work tree; undo it there", step.ID, step.Summary)
	}
	return nil, memory.Refuse("no operation has the id %q; memo log lists them", id)
}

// checkBranch refuses an operation that was made on another branch, under whatever name that has
// now. If the branch is gone, it is enough that the operation was asked for by its ID, or was made
// on a commit that this branch has.
func (w *Workspace) checkBranch(ctx context.Context, step *history.Revision, byID bool) error {
	r := git.Of(w.Store)
	if r == nil || w.Store.Detached {
		return nil
	}
	here, there := r.Head().Branch, r.BranchToday(ctx, step.Branch)
	switch gone := there == "" && step.Branch != ""; {
	case gone && (byID || step.Head == "" || r.Reaches(ctx, "HEAD", step.Head)), !gone && there == here:
		return nil
	case gone:
		return memory.Refuse("%s (%s) was made on %s, which is gone; to undo it here, run memo undo %[1]s", step.ID, step.Summary, step.Branch)
	}
	return memory.Refuse("%s (%s) was made on %s and you are on %s; switch back to undo it, or give another id from memo log",
		step.ID, step.Summary, cmp.Or(there, "a detached HEAD"), cmp.Or(here, "a detached HEAD"))
}

// reverse drafts the opposite of a step, and returns the files that this removes.
func reverse(tx *txn.Tx, step *history.Revision) (removed []string, err error) {
	changes := step.Changes()
	contents := step.Contents(changes)
	for _, change := range changes {
		before, hasBefore := contents[change.Before]
		after, hasAfter := contents[change.After]
		if !hasBefore || !hasAfter {
			return nil, memory.Refuse("%s cannot be undone, as history has lost a version of %s", step.ID, change.Path)
		}
		current, err := tx.Files.Bytes(change.Path)
		if err != nil {
			return nil, err
		}
		reverted, ok := history.Revert(before, after, current)
		if !ok && before == nil && memory.IsIndex(change.Path) {
			reverted, ok = history.Revert(withoutEntries(change.Path, after), after, current)
		}
		if !ok {
			return nil, memory.Refuse("undoing %s (%s) would discard a later edit to %s; undo that first, or bring back one lesson with memo restore LESSON --at ID",
				step.ID, step.Summary, change.Path)
		}
		if reverted == nil {
			removed = append(removed, change.Path)
		}
		tx.PutBytes(change.Path, reverted)
	}
	return removed, nil
}

// withoutEntries returns what is left of a new index when only later entries need it.
func withoutEntries(file string, raw []byte) []byte {
	doc, err := memory.Decode(file, raw)
	if err != nil {
		return nil
	}
	x := index.Parse(doc)
	var edits []memory.Edit
	for _, entry := range x.Entries {
		edits = append(edits, x.Drop(entry))
	}
	return append([]byte{}, doc.Encode(memory.Apply(doc.Text, edits...))...)
}
