package history

import (
	"maps"
	"slices"
	"strings"

	"memo/internal/secret"
	"memo/memory"
)

// Traces is what remains of a lesson in the past.
type Traces struct {
	// Paths are all that it has had.
	Paths []string
	// Entries counts the steps of history that changed it.
	Entries int
	// Commits are those of the project that wrote a version of it.
	Commits []string
	// Origins are the files out of which its text was moved, such as an index that was split.
	Origins []string

	moved    []string        // the lines of that text
	versions map[string]bool // of a section
}

// Traces looks for a lesson everywhere, following renames both ways. A deleted file that shares
// a description or a body with a version of the lesson counts as the lesson too: it may have been
// renamed by hand in several steps, or edited too much on the way for the rename to show.
func (h *History) Traces(path string) Traces {
	if memory.IsSection(path) {
		return h.sectionTraces(path)
	}
	steps := slices.Collect(h.everywhere())
	deleted := map[string][]string{} // for a description or a body, the deleted lessons that had it
	for _, step := range steps {
		for _, change := range step.Changes() {
			if step.Kind != KindCommit && change.After == "" && !memory.IsIndex(change.Path) {
				for _, text := range textsOf(step.content(change.Before)) {
					deleted[text] = append(deleted[text], change.Path)
				}
			}
		}
	}
	paths := map[string][]string{path: {path}}
	for {
		known, traces := len(paths), Traces{Commits: []string{}}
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
			if born := changes[0]; step.Kind == KindOperation && born.Before == "" && born.From == "" {
				traces.noteOrigins(step, born)
			}
			for _, content := range step.Contents(changes) {
				for _, text := range textsOf(content) {
					for _, former := range deleted[text] {
						paths[former] = []string{path}
					}
				}
			}
		}
		if len(paths) == known {
			traces.Paths = slices.Sorted(maps.Keys(paths))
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

// Relatives returns the other lessons in history that may hold text of the one that has had these
// paths: those that it replaced or took in, those that took it in, and those that share a secret
// with it. For each path it says whether any version holds a secret.
func (h *History) Relatives(paths []string) map[string]bool {
	steps := slices.Collect(h.recorded())
	earlier, later := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		earlier[path], later[path] = true, true
	}
	for _, step := range steps {
		step.eachSuccession(earlier, func(gone string, heir Change, carried bool) {
			// By hand, as by a checkout, unrelated lessons come and go together, so no chain is followed.
			displaced := heir.Before == "" && (step.Kind == KindOperation || slices.Contains(paths, heir.Path))
			earlier[gone] = earlier[gone] || earlier[heir.Path] && (carried || displaced)
		})
	}
	for _, step := range slices.Backward(steps) {
		step.eachSuccession(later, func(gone string, heir Change, carried bool) {
			later[heir.Path] = later[heir.Path] || later[gone] && carried
		})
	}
	secrets, own := secretsByPath(steps), map[string]bool{}
	for _, path := range paths {
		for _, text := range secrets[path] {
			own[text] = true
		}
	}
	found := map[string]bool{}
	for path, held := range secrets {
		if !slices.Contains(paths, path) && (earlier[path] || later[path] || slices.ContainsFunc(held, func(text string) bool { return own[text] })) {
			found[path] = len(held) > 0
		}
	}
	return found
}

// eachSuccession pairs each lesson that the step deleted with each that it wrote, where either is
// among those given. Carried says that the second gained a line of the first, as in a merge or a move.
func (s *Revision) eachSuccession(among map[string]bool, visit func(gone string, heir Change, carried bool)) {
	if !slices.ContainsFunc(s.Changes(), func(c Change) bool { return among[c.Path] }) {
		return
	}
	changes := slices.DeleteFunc(s.Renamed(), func(c Change) bool { return memory.IsIndex(c.Path) })
	deleted := slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.After != "" })
	contents := s.Contents(changes)
	for _, heir := range changes {
		if heir.From != "" {
			visit(heir.From, heir, true)
		}
		for _, gone := range deleted {
			if heir.After != "" && (among[gone.Path] || among[heir.Path]) {
				visit(gone.Path, heir, gainsLine(contents[heir.Before], contents[heir.After], contents[gone.Before]))
			}
		}
	}
}

// gainsLine reports whether a file, from before to after, gained a line of a lesson's text.
func gainsLine(before, after, lesson []byte) bool {
	old, _ := memory.DecodeText(before)
	now, _ := memory.DecodeText(after)
	return slices.ContainsFunc(strings.Split(strings.Join(textsOf(lesson), "\n"), "\n"), func(line string) bool {
		return strings.Contains(now, strings.TrimSpace(line)) && !strings.Contains(old, strings.TrimSpace(line))
	})
}

// secretsByPath has every lesson that the steps changed, with the secrets in its versions.
func secretsByPath(steps []*Revision) map[string][]string {
	secrets := map[string][]string{}
	for _, step := range steps {
		for _, change := range step.Changes() {
			if memory.IsIndex(change.Path) {
				continue
			}
			held := secrets[change.Path]
			text, _ := memory.DecodeText(step.content(change.last()))
			for _, match := range secret.Find(text) {
				held = append(held, text[match.Start:match.End])
			}
			secrets[change.Path] = held
		}
	}
	return secrets
}
