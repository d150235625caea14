// Package past tells a store's past as one story, from memo's own history
// and the project's commits together. It follows lessons through renames, and
// finds those that are gone.
package past

import (
	"context"
	"errors"
	"iter"
	"path/filepath"
	"slices"
	"time"

	"memo/internal/git"
	"memo/memory"
	"memo/memory/history"
)

// KindCommit marks a step that is a commit of the project. Its ID is the commit's.
const KindCommit history.Kind = "commit"

// A Timeline reads the past of one store.
type Timeline struct {
	// Problems lists what could not be read. The steps from before one are missing.
	Problems []error

	ctx     context.Context
	store   *memory.Store
	history *history.History
	aside   []*history.History
	touches []git.Touch // all of the project's, once asked for
	asked   bool
}

// New reads from an open history, which stays the caller's, and from those that
// were set aside as damaged.
func New(ctx context.Context, store *memory.Store, open *history.History) *Timeline {
	t := &Timeline{ctx: ctx, store: store, history: open}
	options, _ := Locate(store)
	for _, dir := range history.SetAside(options) {
		if aside, err := history.Read(ctx, history.Options{Dir: dir, WorkTree: options.WorkTree}); err == nil {
			t.aside = append(t.aside, aside)
		}
	}
	return t
}

// Close releases what New opened.
func (t *Timeline) Close() {
	for _, aside := range t.aside {
		aside.Close()
	}
}

// note keeps an error for Problems, unless it is old news from a history set aside.
func (t *Timeline) note(from *history.History, err error) {
	known := slices.ContainsFunc(t.Problems, func(seen error) bool { return errors.Is(seen, history.ErrDamaged) })
	if err != nil && !slices.Contains(t.aside, from) && (!known || !errors.Is(err, history.ErrDamaged)) {
		t.Problems = append(t.Problems, err)
	}
}

// A Step is an entry of memo's history, or a commit.
type Step struct {
	history.Entry
	Author string // of a commit

	timeline *Timeline
	history  *history.History // nil for a commit
	changes  []history.Change
	loaded   bool
}

// Changes lists the files that the step changed, with a move as a removal and
// an addition. Paths are as the step's own work tree spelled them.
func (s *Step) Changes() []history.Change {
	if !s.loaded {
		var err error
		s.changes, err = s.history.Changes(s.Entry)
		s.timeline.note(s.history, err)
		s.loaded = true
	}
	return s.changes
}

// Renamed is Changes with each move as one change.
func (s *Step) Renamed() []history.Change {
	var contents map[string][]byte
	return history.PairRenames(s.Changes(), func(version string) []byte {
		if contents == nil {
			contents = s.Contents(slices.DeleteFunc(slices.Clone(s.Changes()), func(c history.Change) bool { return c.Before != "" && c.After != "" }))
		}
		return contents[version]
	})
}

// Contents reads both sides of changes, by version. One that cannot be read, as
// in a partial clone, is left out.
func (s *Step) Contents(changes []history.Change) map[string][]byte {
	var versions []string
	for _, change := range changes {
		versions = append(versions, change.Before, change.After)
	}
	return s.timeline.read(s.history, slices.DeleteFunc(versions, func(version string) bool { return version == "" }))
}

// read reads from a history, or for nil, from the project's repository.
func (t *Timeline) read(from *history.History, versions []string) map[string][]byte {
	contents := map[string][]byte{}
	if from == nil {
		t.note(nil, git.Of(t.store).Blobs(t.ctx, versions, func(i int, data []byte) { contents[versions[i]] = slices.Clone(data) }))
		return contents
	}
	for _, version := range versions {
		content, err := from.Content(version)
		if t.note(from, err); err == nil {
			contents[version] = content
		}
	}
	return contents
}

// entries yields one work tree's entries in one history, newest first.
func (t *Timeline) entries(from *history.History, workTree string) iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		for entry, err := range from.EntriesOf(workTree) {
			if t.note(from, err); err != nil || !yield(&Step{Entry: entry, timeline: t, history: from}) {
				return
			}
		}
	}
}

// Own yields this work tree's entries, then those from before any damage.
func (t *Timeline) Own() iter.Seq[*Step] {
	var lines []iter.Seq[*Step]
	for _, from := range slices.Concat([]*history.History{t.history}, t.aside) {
		lines = append(lines, t.entries(from, from.WorkTrees()[0]))
	}
	return chain(lines...)
}

// others returns the entries of each other work tree.
func (t *Timeline) others() (lines []iter.Seq[*Step]) {
	for _, from := range slices.Concat([]*history.History{t.history}, t.aside) {
		for _, workTree := range from.WorkTrees()[1:] {
			lines = append(lines, t.entries(from, workTree))
		}
	}
	return lines
}

// everywhere yields every step there is: this work tree's first, the others' last.
func (t *Timeline) everywhere() iter.Seq[*Step] {
	return chain(t.Own(), t.commits(0), chain(t.others()...))
}

func chain(lines ...iter.Seq[*Step]) iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		for _, line := range lines {
			for step := range line {
				if !yield(step) {
					return
				}
			}
		}
	}
}

// commits yields the project's commits to memory, newest first: at least the
// first limit of them, or all for 0.
func (t *Timeline) commits(limit int) iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		if r := git.Of(t.store); r != nil && !t.asked {
			roots := slices.DeleteFunc(t.store.PossibleRoots(), func(root string) bool { return !filepath.IsLocal(root) })
			var err error
			t.touches, err = r.Touching(t.ctx, limit, roots)
			t.note(nil, err)
			t.asked = limit == 0
		}
		for _, touch := range t.touches {
			step := &Step{
				Entry:  history.Entry{ID: touch.Name, Kind: KindCommit, Time: touch.Committed, Summary: touch.Subject},
				Author: touch.Author, timeline: t, loaded: true,
			}
			for _, change := range touch.Changes {
				if memory.IsMarkdown(change.Path) && change.Mode != git.Symlink {
					step.changes = append(step.changes, history.Change{Path: change.Path, Before: change.Before, After: change.After})
				}
			}
			if len(step.changes) > 0 && !yield(step) {
				return
			}
		}
	}
}

// Steps yields this work tree's entries, other work trees' operations on its files and
// the project's commits in one order, newest first.
// A caller that wants only the first few says how many, to spare
// git the rest; 0 means all.
func (t *Timeline) Steps(wanted int) iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		commits := slices.Collect(t.commits(wanted))
		newer := map[string]bool{}
		for entry := range t.ownAndShared() {
			// Git's times are whole seconds. Within one, an entry comes after the
			// commit that was checked out when it was made.
			second := entry.Time.Truncate(time.Second)
			for len(commits) > 0 && commits[0].ID != entry.Head && !newer[entry.Head] && !commits[0].Time.Before(second) {
				if !yield(commits[0]) {
					return
				}
				newer[commits[0].ID], commits = true, commits[1:]
			}
			if !yield(entry) {
				return
			}
		}
		slices.Values(commits)(yield)
	}
}
