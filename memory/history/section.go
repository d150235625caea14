package history

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"memo/memory"
)

// History records whole files. What a step did to a section, one lesson of a file that holds many,
// is worked out from the two sides of its file. A section's version is its text behind this prefix.
const sectionPrefix = "section:"

func sectionVersion(text string) string {
	return sectionPrefix + strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n") + "\n"
}

// A pastSection is a section in one version of its file.
type pastSection struct {
	memory.Section
	version string
}

func sectionsIn(file string, raw []byte) (sections []pastSection) {
	if doc, err := memory.Decode(file, raw); err == nil {
		for _, s := range memory.Split(doc) {
			sections = append(sections, pastSection{s, sectionVersion(s.In(doc.Text))})
		}
	}
	return sections
}

// sectionChanges compares two versions of a file. A section is still the same one if it has kept its
// text, or else its title, or else its first line's number.
func sectionChanges(file string, before, after []byte) (changes []Change) {
	old, now := sectionsIn(file, before), sectionsIn(file, after)
	for _, same := range []func(a, b pastSection) bool{
		func(a, b pastSection) bool { return a.version == b.version },
		func(a, b pastSection) bool { return a.Title == b.Title },
		func(a, b pastSection) bool { return a.Line == b.Line },
	} {
		now = slices.DeleteFunc(now, func(b pastSection) bool {
			i := slices.IndexFunc(old, func(a pastSection) bool { return same(a, b) })
			if i < 0 {
				return false
			}
			change := Change{Path: file + "#" + b.Name, Before: old[i].version, After: b.version}
			if old[i].Name != b.Name {
				change.From = file + "#" + old[i].Name
			}
			if old = slices.Delete(old, i, i+1); change.Before != change.After {
				changes = append(changes, change)
			}
			return true
		})
	}
	for _, s := range old {
		changes = append(changes, Change{Path: file + "#" + s.Name, Before: s.version})
	}
	for _, s := range now {
		changes = append(changes, Change{Path: file + "#" + s.Name, After: s.version})
	}
	return changes
}

// bySection yields each step with what it did to the sections of the wanted files.
func (h *History) bySection(steps iter.Seq[*Revision], wanted func(file string) bool) iter.Seq2[*Revision, []Change] {
	among := func(step *Revision) []Change {
		return slices.DeleteFunc(slices.Clone(step.Changes()), func(c Change) bool { return !wanted(c.Path) })
	}
	return func(yield func(*Revision, []Change) bool) {
		var committed map[string][]byte // one run of git reads them all
		for step := range steps {
			if step.source == nil && committed == nil {
				var all []Change
				for _, commit := range h.commits(0) {
					all = append(all, among(commit)...)
				}
				committed = step.Contents(all)
			}
			files, contents := among(step), committed
			if step.source != nil {
				contents = step.Contents(files)
			}
			var changes []Change
			for _, file := range files {
				changes = append(changes, sectionChanges(file.Path, contents[file.Before], contents[file.After])...)
			}
			if len(changes) > 0 && !yield(step, changes) {
				return
			}
		}
	}
}

// followSection is follow for a section. It goes by text as well as by name, since a section's name
// changes with its title, and when an earlier one of the same title is removed.
func (h *History) followSection(steps iter.Seq[*Revision], lesson string) iter.Seq2[*Revision, []Change] {
	return func(yield func(*Revision, []Change) bool) {
		known := map[string]bool{}
		if text, err := h.store.ReadBytes(lesson); err == nil {
			known[sectionVersion(string(text))] = true
		}
		for step, changes := range h.bySection(steps, func(file string) bool { return file == memory.FileOf(lesson) }) {
			changes = slices.DeleteFunc(changes, func(c Change) bool {
				return c.Path != lesson && c.From != lesson && !known[c.Before] && !known[c.After]
			})
			for _, change := range changes {
				known[change.Before], known[change.After] = true, true
			}
			if delete(known, ""); len(changes) > 0 && !yield(step, changes) {
				return
			}
		}
	}
}

// findGoneSection returns the section of this name or title that was changed last.
func (h *History) findGoneSection(ref string) (memory.File, bool) {
	holdsMany := func(path string) bool {
		file, known := h.store.ClassifyFormer(path)
		return known && file.MayHoldSections()
	}
	name := memory.NameFor(memory.TitleOf(ref))
	for _, changes := range h.bySection(h.everywhere(), holdsMany) {
		for _, change := range changes {
			if lesson := cmp.Or(change.From, change.Path); strings.HasSuffix(lesson, "#"+name) || strings.HasSuffix(lesson, "#"+ref) {
				return h.store.ClassifyFormer(lesson)
			}
		}
	}
	return memory.File{}, false
}

// BeforeRemoval returns a section's file as it last was with that section, if it lacks that today.
// Another section of the same title may have the path by now.
func (h *History) BeforeRemoval(lesson string) (*Version, error) {
	file := memory.FileOf(lesson)
	raw, _ := h.store.ReadBytes(file) // without the file, all its sections are gone
	for step, changes := range h.bySection(h.Steps(0), func(path string) bool { return path == file }) {
		for _, change := range changes {
			if change.Path != lesson {
				continue
			}
			removed := change.After == ""
			// Once it has been removed, another title on its line is a newcomer's.
			isGone := func(c Change) bool { return c.Path == lesson && c.After == "" || removed && c.From == lesson }
			if then := step.file(file, removed); slices.ContainsFunc(sectionChanges(file, then, raw), isGone) {
				return &Version{Content: then, From: step.ID, step: step, before: removed}, nil
			}
		}
	}
	return nil, fmt.Errorf("%w of %s is in memo's history or the project's%s", ErrNoVersion, lesson, h.cloneHint())
}

func (h *History) sectionTraces(lesson string) Traces {
	traces := Traces{Paths: []string{lesson}, Commits: []string{}, versions: map[string]bool{}}
	for step, changes := range h.followSection(h.everywhere(), lesson) {
		for _, change := range changes {
			traces.Paths = append(traces.Paths, change.Path, cmp.Or(change.From, lesson))
			traces.versions[change.Before], traces.versions[change.After] = true, true
		}
		if step.Kind != KindCommit {
			traces.Entries++
		} else if changes[0].After != "" {
			traces.Commits = append(traces.Commits, step.ID)
		}
	}
	traces.Paths = slices.Compact(slices.Sorted(slices.Values(traces.Paths)))
	return traces
}

// Scrub returns a version of a section's file without that section.
func (t Traces) Scrub(file string, raw []byte) []byte {
	doc, err := memory.Decode(file, raw)
	if err != nil {
		return raw
	}
	var edits []memory.Edit
	for _, s := range sectionsIn(file, raw) {
		if t.versions[s.version] {
			edits = append(edits, memory.Cut(doc, s.Span))
		}
	}
	return doc.Encode(memory.Apply(doc.Text, edits...))
}
