package txn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"memo/internal/git"
	"memo/internal/secret"
	"memo/lint"
	"memo/memory"
	"memo/memory/cite"
	"memo/memory/history"
	"memo/memory/usage"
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
	if err == nil && len(changes) > 0 {
		err = cmp.Or(tx.refuseEmptied(changes), tx.refuseStray(changes), refuseLeftOut(ctx, store, changes), refusePlainLinks(ctx, store, changes))
	}
	if err != nil {
		return op, err
	}
	for _, warning := range tx.warnings {
		store.Warnf("%s", warning)
	}
	if len(changes) == 0 {
		return op, nil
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
	for _, went := range []map[string]string{tx.moved, tx.merged} {
		for from, to := range went {
			usage.Move(store, op.ID, from, to)
		}
	}
	if tx.Undoes != "" {
		usage.Undo(store, op.ID, tx.Undoes)
	}
	for _, change := range changes {
		op.Changed = append(op.Changed, change.Path)
	}
	hideLocal(ctx, store, op.Changed)
	for _, lesson := range tx.written {
		vet(ctx, store, lesson)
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

// refuseLeftOut refuses changes to a folder that a sparse checkout shows only in
// part or not at all. A file made there would replace the committed one unseen,
// and an index would lose the entries of lessons that merely seem to be gone.
func refuseLeftOut(ctx context.Context, store *memory.Store, changes []memory.Change) error {
	if git.Of(store) == nil {
		return nil
	}
	leftOut, _ := git.Of(store).LeftOut(ctx) // without git, the disk is all there is to go by
	for _, file := range leftOut {
		if !memory.IsMarkdown(file) {
			continue
		}
		for _, change := range changes {
			if folder := path.Dir(change.Path); strings.HasPrefix(file, folder+"/") {
				return memory.Refuse("this sparse checkout leaves out %s; bring its folder in with git sparse-checkout add %q", file, folder)
			}
		}
	}
	return nil
}

// refuseStray keeps text from the past inside memory, whose roots may be gone. Elsewhere, and
// behind a symbolic link, it may only change a Markdown file that is there, as memo itself does.
func (tx *Tx) refuseStray(changes []memory.Change) error {
	if !tx.Restores {
		return nil
	}
	roots := tx.Store.PossibleRoots()
	for _, added := range tx.Store.Settings.Roots {
		roots = append(roots, path.Clean(string(added)))
	}
	for _, change := range changes {
		_, isLesson := tx.Store.ClassifyFormer(change.Path)
		inMemory := isLesson || cite.IsSideFile(change.Path) || path.Clean(change.Path) == change.Path &&
			slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(change.Path, root+"/") })
		resolved, _ := tx.Store.Resolve(change.Path) // the draft has read it, so it resolves
		isLink := filepath.Base(resolved) != path.Base(change.Path)
		if change.Before == nil || change.After == nil {
			if !inMemory {
				return memory.Refuse("%s is not in a memory folder, so memo neither creates nor deletes it", change.Path)
			}
		} else if (isLink || !inMemory) && !memory.IsMarkdown(resolved) {
			return memory.Refuse("%s is neither in a memory folder nor Markdown, so memo leaves it alone", tx.Store.Rel(resolved))
		}
	}
	return nil
}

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

// vet warns at once of what its writer would otherwise learn from the commit gate, or
// never. Lint runs only for a text that looks suspect, so a plain write does not pay for it.
func vet(ctx context.Context, store *memory.Store, lesson *memory.Lesson) {
	var rules []string
	if lesson.HasMarkers {
		rules = append(rules, "conflict-marker")
	}
	if strings.ContainsFunc(lesson.Text, mayBeHidden) {
		rules = append(rules, "hidden-text")
	}
	if lesson.Enforces {
		rules = append(rules, "rule-examples")
	}
	if len(rules) > 0 {
		warnOfFindings(ctx, store, lesson.Path, rules)
	}
	if lesson.Type != memory.User || git.Of(store) == nil {
		return
	}
	if !store.PrivateFiles(ctx, lesson.Path)[lesson.Path] {
		store.Warnf("%s is about a person, and whoever pulls this repository can read it once it is committed; add --private and --global keep a lesson yours", lesson.Path)
	}
}

func mayBeHidden(c rune) bool {
	if c < unicode.MaxASCII {
		return c < ' ' && c != '\n' && c != '\t' && c != '\r'
	}
	return unicode.In(c, unicode.C, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func warnOfFindings(ctx context.Context, store *memory.Store, path string, rules []string) {
	const most = 3
	report, err := lint.Run(ctx, store, lint.Options{Now: store.Now(), Paths: []string{path}, Rules: rules})
	if err != nil {
		return // lint will say why when it is next run
	}
	for _, f := range report.Findings[:min(len(report.Findings), most)] {
		if f.Severity != lint.Info {
			store.Warnf("%s:%d: %s: %s [%s]; %s", f.Path, f.Line, f.Severity, f.Message, f.Rule, f.Help)
		}
	}
}
