package history

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"memo/memory"
)

// Follow yields the steps that changed the lesson at path, newest first, each
// with its changes to that lesson. It follows renames back.
func (h *History) Follow(path string) iter.Seq2[*Step, []Change] {
	return follow(h.Steps(0), map[string][]string{path: {path}})
}

// follow yields the steps that changed any path in lessons, which has for each path the lessons
// that came of it. It adds each earlier path as it comes to the rename. It takes none out,
// because history and the project may both tell of one rename.
func follow(steps iter.Seq[*Step], lessons map[string][]string) iter.Seq2[*Step, []Change] {
	return func(yield func(*Step, []Change) bool) {
		for step := range steps {
			changes := step.Changes()
			if slices.ContainsFunc(changes, func(c Change) bool { return lessons[c.Path] != nil && (c.Before == "" || c.After == "") }) {
				changes = step.Renamed()
			}
			changes = slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return lessons[c.Path] == nil && lessons[c.From] == nil })
			for _, change := range changes {
				if change.From != "" {
					lessons[change.From] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(lessons[change.From], lessons[change.Path]))))
				}
			}
			if len(changes) > 0 && !yield(step, changes) {
				return
			}
		}
	}
}

// A Saved is a version of a lesson in history.
type Saved struct {
	Time    time.Time
	Head    string // the commit that the project had checked out
	Content []byte
}

// SavedVersions returns this work tree's versions of each of the lessons, oldest first,
// following renames. A version that cannot be read is left out, without a warning.
func SavedVersions(ctx context.Context, store *memory.Store, lessons []string) (map[string][]Saved, error) {
	h, err := Read(ctx, Options{Store: store})
	if err != nil {
		return nil, err
	}
	defer h.Close()
	h.quiet = true
	saved, became := map[string][]Saved{}, map[string][]string{}
	for _, lesson := range lessons {
		became[lesson] = []string{lesson}
	}
	for step, changes := range follow(h.Own(), became) {
		for _, change := range changes {
			if content := h.contents(step.source, change.After)[change.After]; content != nil {
				for _, lesson := range became[change.Path] {
					saved[lesson] = append(saved[lesson], Saved{step.Time, step.Head, content})
				}
			}
			if change.From != "" {
				delete(became, change.Path) // what had the path before was another lesson
			}
		}
	}
	for _, versions := range saved {
		slices.Reverse(versions)
	}
	return saved, nil
}

// Traces is what remains of a lesson in the past.
type Traces struct {
	// Paths are all that it has had.
	Paths []string
	// Entries counts the steps of history that changed it.
	Entries int
	// Commits are those of the project that wrote a version of it.
	Commits []string
	// Displaced has, by path, the other lessons that were deleted by hand just as it appeared.
	// One of them may be this lesson, before it was both renamed and rewritten.
	Displaced map[string][]byte
}

// Traces looks for a lesson everywhere, following renames both ways. A deleted file that shares
// a description or a body with a version of the lesson counts as the lesson too: it may have been
// renamed by hand in several steps, or edited too much on the way for the rename to show.
func (h *History) Traces(path string) Traces {
	steps := slices.Collect(h.everywhere())
	deleted := map[string][]string{} // for a description or a body, the deleted lessons that had it
	for _, step := range steps {
		for path, content := range step.deletedLessons() {
			for _, text := range textsOf(content) {
				deleted[text] = append(deleted[text], path)
			}
		}
	}
	paths := map[string][]string{path: {path}}
	for {
		known, traces := len(paths), Traces{Commits: []string{}, Displaced: map[string][]byte{}}
		for step, changes := range follow(slices.Values(steps), paths) {
			for _, change := range changes {
				paths[change.Path] = []string{path}
			}
			if step.Kind == KindCommit {
				if changes[0].After != "" {
					traces.Commits = append(traces.Commits, step.ID)
				}
				continue
			}
			traces.Entries++
			for _, content := range step.Contents(changes) {
				for _, text := range textsOf(content) {
					for _, former := range deleted[text] {
						paths[former] = []string{path}
					}
				}
			}
			if step.Kind == KindSnapshot && changes[0].Before == "" {
				maps.Copy(traces.Displaced, step.deletedLessons())
			}
		}
		if len(paths) == known {
			traces.Paths = slices.Sorted(maps.Keys(paths))
			maps.DeleteFunc(traces.Displaced, func(other string, _ []byte) bool { return paths[other] != nil })
			return traces
		}
	}
}

// textsOf returns the description and the body of a lesson, as far as it has them.
func textsOf(content []byte) []string {
	doc, err := memory.Decode("", content)
	if err != nil {
		return nil
	}
	lesson := memory.NewLesson(doc)
	return slices.DeleteFunc([]string{lesson.Description, strings.TrimSpace(lesson.Body())}, func(text string) bool { return text == "" })
}

// deletedLessons returns, by path, the content of the lessons that a step of history deleted.
func (s *Step) deletedLessons() map[string][]byte {
	lessons := map[string][]byte{}
	for _, change := range s.Changes() {
		if s.Kind != KindCommit && change.After == "" && !memory.IsIndex(change.Path) {
			lessons[change.Path] = s.reader.contents(s.source, change.Before)[change.Before]
		}
	}
	return lessons
}
