package history

import (
	"slices"
	"strings"

	"memo/memory"
)

// noteOrigins records the lines that a step moved out of other files into a new lesson, as
// splitting an index does. Earlier versions of those files hold the lesson's text. A line that
// the step also left or put anywhere else is not the lesson's alone.
func (t *Traces) noteOrigins(step *Revision, born Change) {
	changes := step.Changes()
	contents := step.Contents(changes)
	lesson, _ := memory.DecodeText(contents[born.After])
	elsewhere := map[string]bool{}
	for _, other := range changes {
		if text, _ := memory.DecodeText(contents[other.After]); other.Path != born.Path {
			for line := range strings.Lines(text) {
				elsewhere[bare(line)] = true
			}
		}
	}
	for _, origin := range changes {
		before, _ := memory.DecodeText(contents[origin.Before])
		for line := range strings.Lines(before) {
			if line = bare(line); origin.After != "" && memory.Slug(line) != "" && !elsewhere[line] && strings.Contains(lesson, line) {
				if !slices.Contains(t.Origins, origin.Path) {
					t.Origins = append(t.Origins, origin.Path)
				}
				t.moved = append(t.moved, line)
			}
		}
	}
}

// bare returns a line without the marks of a heading or a list item.
func bare(line string) string { return strings.TrimSpace(strings.TrimLeft(line, "#-*+ \t")) }

// ScrubOrigin returns a version of one of the Origins without the lines that became the lesson.
func (t Traces) ScrubOrigin(file string, raw []byte) []byte {
	doc, err := memory.Decode(file, raw)
	if err != nil || !slices.Contains(t.Origins, file) {
		return raw
	}
	kept := slices.DeleteFunc(slices.Collect(strings.Lines(doc.Text)), func(line string) bool { return slices.Contains(t.moved, bare(line)) })
	return doc.Encode(strings.Join(kept, ""))
}
