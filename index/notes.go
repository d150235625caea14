package index

import (
	"strings"

	"memo/memory"
)

// longestNote is where a section is cut, in bytes: about half a typical lesson.
const longestNote = 1200

// A Note is knowledge written in the index itself: neighbouring paragraphs, list
// items, table rows or code under one heading, with no entry among them.
type Note struct {
	memory.Span
	Line    int
	Heading string // the nearest above it, or ""
	Text    string
}

// Notes returns the notes of the index, in order. Comments are not notes, nor are
// the markers of a merge conflict.
func (x *Index) Notes() []Note {
	if len(memory.Conflicts(x.Text)) > 0 {
		x = Parse(memory.NewDocument(x.Path, memory.WithoutMarkers(x.Text)))
	}
	var notes []Note
	entries, comments := x.Entries, x.Outline().HTML
	heading, open := "", false
	for _, block := range x.Outline().Blocks {
		for len(entries) > 0 && entries[0].Lines.End <= block.Start {
			entries = entries[1:]
		}
		for ; len(comments) > 0 && comments[0].Start < block.Start; comments = comments[1:] {
			open = open && comments[0].Start < notes[len(notes)-1].End
		}
		if len(entries) > 0 && entries[0].Lines.Contains(block.Start) {
			block.Start, open = entries[0].Lines.End, false // a note may be typed right below
		}
		switch {
		case block.Start >= block.End:
		case block.Kind == memory.Heading:
			heading, open = block.In(x.Text), false
		case open && (block.Depth > 1 || block.End-notes[len(notes)-1].Start <= longestNote):
			notes[len(notes)-1].End = block.End
		default:
			line, _ := x.Position(block.Start)
			notes, open = append(notes, Note{Span: block.Span, Line: line, Heading: heading}), true
		}
	}
	for i := range notes {
		notes[i].Text = notes[i].In(x.Text)
	}
	return notes
}

// Summary returns a note's heading or, if it has none, its first line.
func (n Note) Summary() string {
	if n.Heading != "" {
		return n.Heading
	}
	line, _, _ := strings.Cut(n.Text, "\n")
	return strings.TrimSpace(line)
}
