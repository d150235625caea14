package cite

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"sync"
	"time"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/internal/past"
	"memo/memory"
	"memo/memory/stamp"
)

// NewChecker returns a judge of the citations in a store, for one operation.
func NewChecker(store *memory.Store) *Checker {
	c := &Checker{Repo: git.Of(store), Cache: cache.Of(store), store: store}
	c.Snapshots = c.savedVersions
	return c
}

func (c *Checker) savedVersions(ctx context.Context, lessons []string) (map[string][]Snapshot, error) {
	saved, err := past.SavedVersions(ctx, c.store, lessons)
	snapshots := make(map[string][]Snapshot, len(saved))
	for lesson, versions := range saved {
		for _, version := range versions {
			text, _ := memory.DecodeText(version.Content) // a version that was not text cited nothing
			snapshots[lesson] = append(snapshots[lesson], Snapshot{Time: version.Time, Head: version.Head, Text: text})
		}
	}
	return snapshots, err
}

// citations returns what each lesson of each folder cites.
func (c *Checker) citations(folders []*memory.Folder) []Source {
	derived := memory.Derivation[[]byte]{
		Name: "citations",
		Derive: func(file memory.File) ([]byte, bool) {
			lesson, err := c.store.Lesson(file)
			if err != nil {
				return nil, false
			}
			return Encode(heeded(lesson.Document)), true
		},
	}.Of(c.store, folders)
	var sources []Source
	for i, folder := range folders {
		for j, file := range folder.Files {
			sources = append(sources, Source{Path: file.Path(), Citations: Decode(derived[i][j])})
		}
	}
	return sources
}

// FolderEvidence says how far the code has moved from under each lesson in the folders.
// Without git there is none.
func (c *Checker) FolderEvidence(ctx context.Context, folders []*memory.Folder) (map[string]Evidence, error) {
	evidence, err := c.Evidence(ctx, c.citations(folders))
	if errors.Is(err, ErrNoRepository) || errors.Is(err, exec.ErrNotFound) { // lint names what was not checked
		return nil, nil
	}
	return evidence, err
}

// Ages tells from when the age of a lesson runs.
type Ages struct {
	store *memory.Store
	dates func() (*Dates, error)
}

// Ages asks git only when a lesson without a date needs it and HEAD has moved.
func (c *Checker) Ages(ctx context.Context) *Ages {
	return &Ages{c.store, sync.OnceValues(func() (*Dates, error) { return c.Dates(ctx) })}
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

// heeded returns what a document cites, less what it has told lint to pass over.
func heeded(doc *memory.Document) []Citation {
	silencers := doc.Silencers()
	return slices.DeleteFunc(Extract(doc), func(c Citation) bool {
		rule := "dead-path"
		if c.Kind == Symbol {
			rule = "dead-symbol"
		}
		return slices.ContainsFunc(silencers, func(s memory.Silencer) bool {
			line, _ := doc.Position(c.Start)
			return s.Silences(rule, line)
		})
	})
}
