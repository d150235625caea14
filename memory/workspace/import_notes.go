package workspace

import (
	"slices"
	"strings"

	"memo/index"
	"memo/internal/plain"
	"memo/memory"
)

// An indexSection is a heading in an index, with the text up to the next one.
type indexSection struct {
	memory.Span
	heading memory.Span // empty for the text before the first heading
	notes   []memory.Block
	listing bool // it has entries
}

func sectionsOf(x *index.Index) []indexSection {
	sections := []indexSection{{Span: memory.Span{End: len(x.Text)}}}
	for _, block := range x.Outline().Blocks {
		last := &sections[len(sections)-1]
		isEntry := func(entry index.Entry) bool { return entry.Lines.Start <= block.Start && block.Start < entry.Lines.End }
		switch {
		case slices.ContainsFunc(x.Entries, isEntry):
			last.listing = true
		case block.Kind == memory.Heading:
			last.End = strings.LastIndexByte(x.Text[:block.Start], '\n') + 1
			sections = append(sections, indexSection{Span: memory.Span{Start: last.End, End: len(x.Text)}, heading: block.Span})
		default:
			last.notes = append(last.notes, block)
		}
	}
	return sections
}

// isPersonal reports whether a heading announces notes about the user.
func isPersonal(heading string) bool {
	return slices.ContainsFunc(strings.Split(memory.Slug(heading), "-"), func(word string) bool {
		return slices.Contains([]string{"about", "me", "my", "owner", "people", "personal", "preference", "preferences", "private", "profile", "user"}, word)
	})
}

// copyNotes makes a lesson of each section of an index that has a subject of its own and
// no entries. Nothing shows whether other notes are personal, so they are named and left.
func (r *importRun) copyNotes(file memory.File, x *index.Index) error {
	loose, personalLevel := false, 0
	for i, section := range sectionsOf(x) {
		text := section.In(x.Text)
		heading := strings.Trim(section.heading.In(x.Text), "# \r\n")
		level := max(len(text)-len(strings.TrimLeft(text, "#")), 1)
		if personalLevel == 0 || level <= personalLevel { // otherwise it is part of a personal section
			if personalLevel = 0; isPersonal(heading) {
				personalLevel = level
			}
		}
		source := file.Path() + "#" + memory.Slug(heading)
		switch isTitle := i == 1 && level == 1; {
		case len(section.notes) == 0:
		case i == 0 || isTitle || section.listing:
			loose = true
		case personalLevel > 0:
			r.leaveOut(source, "it is about you, not the project")
		default:
			if err := r.copyOrLeave(file.Folder, source, "", noteLesson(x, section, heading)); err != nil {
				return err
			}
		}
	}
	if loose {
		r.leaveOut(file.Path(), "its notes under no heading of their own; save those worth sharing with memo add")
	}
	return nil
}

// noteLesson describes a section by its heading and its first note. It bears no date,
// so that a second import makes the same text.
func noteLesson(x *index.Index, section indexSection, heading string) *memory.Lesson {
	const longestDescription = 150
	description := plain.Cut(plain.Line(heading+": "+section.notes[0].In(x.Text)), longestDescription)
	text := "---\ndescription: " + memory.Quote(description) + "\n---\n\n" + strings.TrimSpace(section.In(x.Text)) + "\n"
	return memory.NewLesson(memory.NewDocument(memory.Slug(heading)+".md", text))
}
