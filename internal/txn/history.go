package txn

import (
	"context"

	"memo/internal/secret"
	"memo/memory"
	"memo/memory/history"
)

// withHistory calls use with history open for writing.
func withHistory(ctx context.Context, store *memory.Store, use func(*history.History) error) error {
	h, err := history.Open(ctx, history.Options{Store: store})
	if err != nil {
		return err
	}
	defer h.Close()
	return use(h)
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
	return withHistory(ctx, store, func(h *history.History) error { return h.Snapshot(store.Scan()) })
}

// snapshotDescriptions returns, by path, the descriptions that lessons have had
// in history; none if it cannot be read.
func snapshotDescriptions(ctx context.Context, store *memory.Store, listing *memory.Listing) map[string][]string {
	var lessons []string
	for file := range memory.Lessons(listing.Active()) {
		lessons = append(lessons, file.Path())
	}
	descriptions := map[string][]string{}
	saved, _ := history.SavedVersions(ctx, store, lessons)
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
	err = withHistory(ctx, store, func(h *history.History) error {
		id, err = h.Audit(secret.Mask(summary), masked)
		return err
	})
	return id, err
}
