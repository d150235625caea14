package workspace

import (
	"context"
	"errors"
	"os/exec"
	"sync"
	"time"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/internal/past"
	"memo/lint"
	"memo/memory"
	"memo/memory/cite"
	"memo/memory/stamp"
)

// Checker returns a judge of citations for this work tree.
func (w *Workspace) Checker() *cite.Checker {
	return &cite.Checker{Repo: git.Of(w.Store), Cache: cache.Of(w.Store), Snapshots: w.savedVersions}
}

func (w *Workspace) savedVersions(ctx context.Context, lessons []string) (map[string][]cite.Snapshot, error) {
	saved, err := past.SavedVersions(ctx, w.Store, lessons)
	snapshots := make(map[string][]cite.Snapshot, len(saved))
	for lesson, versions := range saved {
		for _, version := range versions {
			text, _ := memory.DecodeText(version.Content) // a version that was not text cited nothing
			snapshots[lesson] = append(snapshots[lesson], cite.Snapshot{Time: version.Time, Head: version.Head, Text: text})
		}
	}
	return snapshots, err
}

// citations returns what each lesson of each folder cites.
func (w *Workspace) citations(folders []*memory.Folder) []cite.Source {
	derived := memory.Derivation[[]byte]{
		Name: "citations",
		Derive: func(file memory.File) ([]byte, bool) {
			lesson, err := w.Store.Lesson(file)
			if err != nil {
				return nil, false
			}
			return cite.Encode(lint.Citations(lesson.Document)), true
		},
	}.Of(w.Store, folders)
	var sources []cite.Source
	for i, folder := range folders {
		for j, file := range folder.Files {
			sources = append(sources, cite.Source{Path: file.Path(), Citations: cite.Decode(derived[i][j])})
		}
	}
	return sources
}

// evidence says how far the code has moved from under each lesson in the folders.
// Without git there is none.
func (w *Workspace) evidence(ctx context.Context, folders []*memory.Folder, checker *cite.Checker) (map[string]cite.Evidence, error) {
	evidence, err := checker.Evidence(ctx, w.citations(folders))
	if errors.Is(err, cite.ErrNoRepository) || errors.Is(err, exec.ErrNotFound) { // lint names what was not checked
		return nil, nil
	}
	return evidence, err
}

// Ages tells from when the age of a lesson runs.
type Ages struct {
	store *memory.Store
	dates func() (*cite.Dates, error)
}

// Ages asks git only when a lesson without a date needs it and HEAD has moved.
func (w *Workspace) Ages(ctx context.Context) *Ages { return w.agesBy(ctx, w.Checker()) }

func (w *Workspace) agesBy(ctx context.Context, checker *cite.Checker) *Ages {
	return &Ages{w.Store, sync.OnceValues(func() (*cite.Dates, error) { return checker.Dates(ctx) })}
}

// Of returns dated, the latest date in the lesson's frontmatter, unless that is
// zero; else when its text was committed; else, for a file that git has not seen
// or cannot be asked about, when it was last saved.
func (a *Ages) Of(lesson string, dated time.Time) time.Time {
	if !dated.IsZero() {
		return dated
	}
	dates, _ := a.dates() // empty on failure
	if changed, committed := dates.Changed(lesson); committed {
		return changed
	}
	info, err := stamp.Stat(a.store.Abs(lesson))
	if err != nil {
		return time.Time{}
	}
	return time.Unix(0, info.ModTime)
}
