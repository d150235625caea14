package workspace

import (
	"context"
	"errors"
	"fmt"

	"memo/memory"
)

// An Operation is one step in history.
type Operation struct {
	ID      string   `json:"id"` // "" if nothing changed
	Summary string   `json:"summary"`
	Changed []string `json:"changed"` // the paths written or removed
}

// write is the one way in which memory changes. Under the lock it lets plan make
// its changes in a draft of the store as it is now, and then commits them all.
// If plan fails, or changes nothing, nothing is written.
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
	w.Store.Sweep(tx.listing)
	if err := w.Store.Commit(changes); errors.Is(err, memory.ErrChanged) {
		return op, refuse("%w; run the command again", err)
	} else if err != nil {
		return op, fmt.Errorf("%s: %w", op.Summary, err)
	}
	for _, change := range changes {
		op.Changed = append(op.Changed, change.Path)
	}
	return op, nil
}
