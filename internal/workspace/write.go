package workspace

import (
	"context"
	"errors"
	"fmt"

	"memo/internal/secret"
	"memo/memory"
	"memo/memory/history"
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
	w.Store.Sweep(tx.listing)
	err = w.withHistory(ctx, func(h *history.History) (err error) {
		operation := history.Operation{Summary: secret.Mask(tx.summary), Undoes: tx.undoes, Changes: changes}
		op.ID, err = h.Record(tx.listing, operation, func() error { return w.Store.Commit(changes) })
		return err
	})
	if errors.Is(err, memory.ErrChanged) {
		return op, refuse("%w; run the command again", err)
	} else if err != nil {
		return op, fmt.Errorf("%s: %w", op.Summary, err)
	}
	for _, change := range changes {
		op.Changed = append(op.Changed, change.Path)
	}
	return op, nil
}
