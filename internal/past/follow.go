package past

import (
	"context"
	"iter"
	"maps"
	"slices"
	"time"

	"memo/memory"
	"memo/memory/history"
)

// Follow yields the steps that changed the lesson at path, newest first, each
// with its changes to that lesson. It follows renames back.
func (t *Timeline) Follow(path string) iter.Seq2[*Step, []history.Change] {
	return t.follow(t.Steps(0), map[string]bool{path: true})
}

// follow adds each earlier path to paths as it comes to the rename. None is
// taken out, because history and the project both tell of the same rename.
func (t *Timeline) follow(steps iter.Seq[*Step], paths map[string]bool) iter.Seq2[*Step, []history.Change] {
	has := func(path string) bool { return path != "" && paths[localPath(t.store, path)] }
	return func(yield func(*Step, []history.Change) bool) {
		for step := range steps {
			changes := step.Changes()
			if slices.ContainsFunc(changes, func(c history.Change) bool { return has(c.Path) && (c.Before == "" || c.After == "") }) {
				changes = step.Renamed()
			}
			var own []history.Change
			for _, change := range changes {
				if has(change.Path) || has(change.From) {
					own = append(own, change)
				}
			}
			for _, change := range own {
				if change.From != "" {
					paths[localPath(t.store, change.From)] = true
				}
			}
			if len(own) > 0 && !yield(step, own) {
				return
			}
		}
	}
}

// Traces is what remains of a lesson in the past.
type Traces struct {
	// Paths are all that it has had, in every work tree's spelling.
	Paths []string
	// Entries counts the steps of memo's history that changed it.
	Entries int
	// Commits are those of the project that wrote a version of it.
	Commits []string
}

// Traces looks for a lesson everywhere, following renames both ways.
func (t *Timeline) Traces(path string) Traces {
	steps := slices.Collect(t.everywhere())
	paths := map[string]bool{path: true}
	for {
		known, traces, spelled := len(paths), Traces{Commits: []string{}}, map[string]bool{}
		for step, changes := range t.follow(slices.Values(steps), paths) {
			for _, change := range changes {
				paths[localPath(t.store, change.Path)] = true
				spelled[change.Path], spelled[change.From] = true, true
			}
			if step.Kind != KindCommit {
				traces.Entries++
			} else if changes[0].After != "" {
				traces.Commits = append(traces.Commits, step.ID)
			}
		}
		if len(paths) == known {
			delete(spelled, "")
			traces.Paths = slices.Sorted(maps.Keys(spelled))
			return traces
		}
	}
}

// A Saved is a version of a lesson in memo's history.
type Saved struct {
	Time    time.Time
	Head    string // the commit that the project had checked out
	Content []byte
}

// SavedVersions returns this work tree's versions of each of the lessons, oldest
// first, following renames. It asks nothing of git. A version that cannot be
// read is left out.
func SavedVersions(ctx context.Context, store *memory.Store, lessons []string) (map[string][]Saved, error) {
	options, err := Locate(store)
	if err != nil {
		return nil, err
	}
	h, err := history.Read(ctx, options)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	t := &Timeline{ctx: ctx, store: store, history: h}
	saved := map[string][]Saved{}
	heirs := map[string][]string{} // for a path at some step, the lessons that it became
	for _, lesson := range lessons {
		heirs[lesson] = []string{lesson}
	}
	for step := range t.Own() {
		changes := step.Changes()
		if slices.ContainsFunc(changes, func(c history.Change) bool { return heirs[c.Path] != nil && c.Before == "" }) {
			changes = step.Renamed()
		}
		for _, change := range changes {
			became := heirs[change.Path]
			if became == nil || change.After == "" {
				continue
			}
			if content, found := t.read(step.history, []string{change.After})[change.After]; found {
				for _, lesson := range became {
					saved[lesson] = append(saved[lesson], Saved{step.Time, step.Head, content})
				}
			}
			if change.From != "" {
				heirs[change.From] = append(heirs[change.From], became...)
				delete(heirs, change.Path)
			}
		}
	}
	for _, versions := range saved {
		slices.Reverse(versions)
	}
	return saved, nil
}
