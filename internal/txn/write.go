package txn

import (
	"cmp"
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

// Write is the one way in which memory changes. Under the lock it lets plan make
// its changes in a draft of the store as it is now, saves them in history and then
// commits them all. If plan fails, or changes nothing, nothing is written.
func Write(ctx context.Context, store *memory.Store, summary string, plan func(*Tx) error) (memory.Outcome, error) {
	unlock, err := store.Lock(ctx)
	if err != nil {
		return memory.Outcome{}, err
	}
	defer unlock()
	tx, changes, err := Draft(ctx, store, summary, plan)
	op := memory.Outcome{Summary: tx.Summary, Changed: []string{}}
	for _, warning := range tx.warnings {
		store.Warnf("%s", warning)
	}
	if err != nil || len(changes) == 0 {
		return op, err
	}
	if err := cmp.Or(refuseLeftOut(ctx, store, changes), refusePlainLinks(ctx, store, changes)); err != nil {
		return op, err
	}
	store.Sweep(tx.Listing)
	awaitEditors(store, changes)
	err = WithHistory(ctx, store, func(h *history.History) (err error) {
		operation := history.Operation{Summary: secret.Mask(tx.Summary), Undoes: tx.Undoes, Changes: changes}
		op.ID, err = h.Record(tx.Listing, operation, func() error { return store.Commit(changes) })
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
	hideLocal(ctx, store, op.Changed)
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
func awaitEditors(store *memory.Store, changes []memory.Change) {
	if slices.ContainsFunc(changes, func(change memory.Change) bool {
		return change.Before != nil && len(change.Before) == 0 && stamp.Of(store.Abs(change.Path)) == stamp.Unsettled
	}) {
		time.Sleep(saveTime)
	}
}
