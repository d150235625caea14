package workspace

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

func (w *Workspace) historyOptions() (history.Options, error) {
	options, err := past.Locate(w.Store)
	options.Now, options.Warn = w.Store.Now(), func(message string) { w.Store.Warnf("%s", message) }
	if git.Of(w.Store) != nil {
		head := git.Of(w.Store).Head()
		options.Branch, options.Head = head.Branch, head.Commit
	}
	return options, err
}

// withHistory calls use with history open for writing. The caller holds the
// store's lock, and use must not open history again.
func (w *Workspace) withHistory(ctx context.Context, use func(*history.History) error) error {
	options, err := w.historyOptions()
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

// withTimeline calls use with the past open for reading.
func (w *Workspace) withTimeline(ctx context.Context, use func(*past.Timeline) error) error {
	options, err := past.Locate(w.Store)
	if err != nil {
		return err
	}
	h, err := history.Read(ctx, options)
	if err != nil {
		return err
	}
	defer h.Close()
	return w.readTimeline(ctx, h, use)
}

// readTimeline warns of whatever use wanted and could not be read.
func (w *Workspace) readTimeline(ctx context.Context, h *history.History, use func(*past.Timeline) error) error {
	timeline := past.New(ctx, w.Store, h)
	defer timeline.Close()
	err := use(timeline)
	for _, problem := range timeline.Problems {
		w.Store.Warnf("part of the past is missing: %v", problem)
	}
	return err
}

// Snapshot records in history what has changed by hand since the last entry, if
// anything has.
// Those of the written files that are private are kept out of git.
func (w *Workspace) Snapshot(ctx context.Context, written ...string) error {
	unlock, err := w.Store.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	w.hideLocalRoots(ctx, written...)
	return w.withHistory(ctx, func(h *history.History) error { return h.Snapshot(w.Store.Scan()) })
}

// snapshotDescriptions returns, by path, the descriptions that lessons have had
// in history; none if it cannot be read.
func (w *Workspace) snapshotDescriptions(ctx context.Context, listing *memory.Listing) map[string][]string {
	var lessons []string
	for file := range memory.Lessons(listing.Active()) {
		lessons = append(lessons, file.Path())
	}
	descriptions := map[string][]string{}
	saved, _ := past.SavedVersions(ctx, w.Store, lessons)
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
func (w *Workspace) Audit(ctx context.Context, summary string, audit history.Audit) (id string, err error) {
	masked := audit
	masked.Proposal, masked.Reason, masked.Reasons = secret.Mask(audit.Proposal), secret.Mask(audit.Reason), []string{}
	for _, reason := range audit.Reasons {
		masked.Reasons = append(masked.Reasons, secret.Mask(reason))
	}
	options, err := w.historyOptions()
	if err != nil {
		return "", err
	}
	spool := options.Spool
	if _, err := os.Stat(w.Store.StateDir); err != nil {
		options.Spool = "" // the work tree is left alone unless entries have to wait there
	}
	h, err := history.Open(ctx, options)
	if err != nil && options.Spool != spool {
		unlock, lockErr := w.Store.Lock(ctx) // which makes the folder, and has git ignore it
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
