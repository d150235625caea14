package txn

import (
	"context"
	"errors"
	"fmt"
	"os"

	"memo/internal/git"
	"memo/internal/past"
	"memo/internal/secret"
	"memo/memory"
	"memo/memory/history"
)

func historyOptions(store *memory.Store) (history.Options, error) {
	options, err := past.Locate(store)
	options.Now, options.Warn = store.Now(), func(message string) { store.Warnf("%s", message) }
	if git.Of(store) != nil {
		head := git.Of(store).Head()
		options.Branch, options.Head = head.Branch, head.Commit
	}
	return options, err
}

// WithHistory calls use with history open for writing. The caller holds the
// store's lock, and use must not open history again.
func WithHistory(ctx context.Context, store *memory.Store, use func(*history.History) error) error {
	options, err := historyOptions(store)
	if err != nil {
		return fmt.Errorf("%w: %w", history.ErrNotSaved, err)
	}
	h, err := history.Open(ctx, options)
	if err != nil {
		return fmt.Errorf("%w: %w", history.ErrNotSaved, err)
	}
	defer h.Close()
	return use(h)
}

// WithTimeline calls use with the past open for reading.
func WithTimeline(ctx context.Context, store *memory.Store, use func(*past.Timeline) error) error {
	options, err := past.Locate(store)
	if err != nil {
		return err
	}
	h, err := history.Read(ctx, options)
	if err != nil {
		return err
	}
	defer h.Close()
	return ReadTimeline(ctx, store, h, use)
}

// ReadTimeline warns of whatever use wanted and could not be read.
func ReadTimeline(ctx context.Context, store *memory.Store, h *history.History, use func(*past.Timeline) error) error {
	timeline := past.New(ctx, store, h)
	defer timeline.Close()
	err := use(timeline)
	for _, problem := range timeline.Problems {
		store.Warnf("part of the past is missing: %v", problem)
	}
	return err
}

// Snapshot records in history what has changed by hand since the last entry, if
// anything has.
// Those of the written files that are private are kept out of git.
func Snapshot(ctx context.Context, store *memory.Store, written ...string) error {
	unlock, err := store.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	hideLocal(ctx, store, written)
	return WithHistory(ctx, store, func(h *history.History) error { return h.Snapshot(store.Scan()) })
}

// snapshotDescriptions returns, by path, the descriptions that lessons have had
// in history; none if it cannot be read.
func snapshotDescriptions(ctx context.Context, store *memory.Store, listing *memory.Listing) map[string][]string {
	var lessons []string
	for file := range memory.Lessons(listing.Active()) {
		lessons = append(lessons, file.Path())
	}
	descriptions := map[string][]string{}
	saved, _ := past.SavedVersions(ctx, store, lessons)
	for lesson, versions := range saved {
		for _, version := range versions {
			if doc, err := memory.Decode(lesson, version.Content); err == nil {
				descriptions[lesson] = append(descriptions[lesson], memory.NewLesson(doc).Description)
			}
		}
	}
	return descriptions
}

// Audit records a decision, with its secrets masked, and returns the entry's ID.
// It changes no file of the store, and must not be called during a write.
func Audit(ctx context.Context, store *memory.Store, summary string, audit history.Audit) (id string, err error) {
	masked := audit
	masked.Proposal, masked.Reason, masked.Reasons = secret.Mask(audit.Proposal), secret.Mask(audit.Reason), []string{}
	for _, reason := range audit.Reasons {
		masked.Reasons = append(masked.Reasons, secret.Mask(reason))
	}
	options, err := historyOptions(store)
	if err != nil {
		return "", err
	}
	spool := options.Spool
	if _, err := os.Stat(store.StateDir); err != nil {
		options.Spool = "" // the work tree is left alone unless entries have to wait there
	}
	h, err := history.Open(ctx, options)
	if err != nil && options.Spool != spool {
		unlock, lockErr := store.Lock(ctx) // which makes the folder, and has git ignore it
		if lockErr != nil {
			return "", errors.Join(err, lockErr)
		}
		defer unlock()
		options.Spool = spool
		h, err = history.Open(ctx, options)
	}
	if err != nil {
		return "", err
	}
	defer h.Close()
	return h.Audit(secret.Mask(summary), masked)
}
