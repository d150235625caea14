package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"memo/internal/secret"
	"memo/memory"
	"memo/memory/history"
	"memo/memory/stamp"
)

// An Operation is one step in history.
type Operation struct {
	ID      string   `json:"id"` // "" if nothing changed
	Summary string   `json:"summary"`
	Changed []string `json:"changed"` // the paths written or removed
}

// write is the one way in which memory changes. Under the lock it lets plan make
// its changes in a draft of the store as it is now, saves them in history and then
// commits them all. If plan fails, or changes nothing, nothing is written.
func (w *Workspace) write(ctx context.Context, summary string, plan func(*transaction) error) (Operation, error) {
	unlock, err := w.Store.Lock(ctx)
	if err != nil {
		return Operation{}, err
	}
	defer unlock()
	tx, changes, err := w.draft(ctx, summary, plan)
	op := Operation{Summary: tx.summary, Changed: []string{}}
	if err != nil || len(changes) == 0 {
		return op, err
	}
	if err := w.refuseLeftOut(ctx, changes); err != nil {
		return op, err
	}
	w.Store.Sweep(tx.listing)
	w.awaitEditors(changes)
	err = w.withHistory(ctx, func(h *history.History) (err error) {
		operation := history.Operation{Summary: secret.Mask(tx.summary), Undoes: tx.undoes, Changes: changes}
		op.ID, err = h.Record(tx.listing, operation, func() error { return w.Store.Commit(changes) })
		return err
	})
	if errors.Is(err, memory.ErrChanged) {
		return op, memory.Refuse("%w; run the command again", err)
	} else if err != nil {
		return op, fmt.Errorf("%s: %w", op.Summary, err)
	}
	tx.makeSymlinks()
	for _, change := range changes {
		op.Changed = append(op.Changed, change.Path)
	}
	w.hideLocalRoots(ctx, op.Changed...)
	if tx.afterwards != nil {
		tx.afterwards()
	}
	return op, nil
}

// saveTime is ample for an editor to go from emptying a file to writing it.
const saveTime = 50 * time.Millisecond

// awaitEditors pauses if a file that was read empty has only just become so. An
// editor that saves in place is then about to write to it, and would write to a
// file that had been replaced. After the pause, Commit sees the text and refuses.
func (w *Workspace) awaitEditors(changes []memory.Change) {
	if slices.ContainsFunc(changes, func(change memory.Change) bool {
		return change.Before != nil && len(change.Before) == 0 && stamp.Of(w.Store.Abs(change.Path)) == stamp.Unsettled
	}) {
		time.Sleep(saveTime)
	}
}
