package txn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"memo/internal/secret"
	"memo/memory"
	"memo/memory/history"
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
	if err := cmp.Or(tx.refuseEmptied(changes), refuseLeftOut(ctx, store, changes), refusePlainLinks(ctx, store, changes)); err != nil {
		return op, err
	}
	store.Sweep(tx.Listing)
	err = withHistory(ctx, store, func(h *history.History) (err error) {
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

// refuseEmptied refuses to edit a lesson that has only just been emptied, unless it is to bring its
// text back. Commit leaves alone a file that is open, but some editors close it between emptying
// and writing it.
func (tx *Tx) refuseEmptied(changes []memory.Change) error {
	for _, change := range changes {
		if tx.Restores || change.Before == nil || len(change.Before) > 0 || change.After == nil || memory.IsIndex(change.Path) {
			continue
		}
		if info, err := os.Stat(tx.Store.Abs(change.Path)); err == nil && time.Since(info.ModTime()).Abs() < time.Minute {
			return memory.Refuse("%s has just been emptied, perhaps by an editor that is saving it; try again once it has its text, or in a minute", change.Path)
		}
	}
	return nil
}
