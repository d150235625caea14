// Package index reads, measures and reconciles MEMORY.md, the list of hooks that
// an agent loads at the start of a task.
//
// Start with [Parse]. [Measure] says how much of an index a host will load.
// People and agents write their own hooks, headings and notes in that file, so
// [Index.Reconcile] changes single lines and never regenerates it. Everything here
// works on text: the caller reads and writes the files.
package index

import (
	"path"
	"slices"
	"strings"
	"sync"

	"memo/memory"
)

// An Index is a parsed MEMORY.md.
type Index struct {
	*memory.Document
	Entries []ListEntry // in the order of the text
	// Others are the entries in other forms, which go with their lesson but whose words memo
	// never writes: an item or a row that opens with a reference link, and the definition of
	// a reference.
	Others []ListEntry

	prose func() prose
}

// A ListEntry is a link to a lesson with its hook. It opens a list item, a line or a table's
// cell, or follows a short label or another entry there:
//
//   - [Title](file.md) — hook
//   - [[name]] — hook
//   - Builds: [Title](file.md) · [Other](other.md) — hook
type ListEntry struct {
	Lines memory.Span // its whole lines, without any items nested under it
	Link  memory.Link
	Title string // "" for a wikilink
	Hook  memory.Span
	Depth int // 1 at the outermost level, and 0 outside any list
	// Alone is set if its lines hold no other link and nothing is nested under
	// it, so that removing them takes nothing else away.
	Alone bool

	// part is set if it shares its lines with other entries: it is its own text, with one separator.
	part    memory.Span
	inTable bool
}

// Parse finds the entries of an index. Examples in code and comments are not entries.
func Parse(doc *memory.Document) *Index {
	x := &Index{Document: doc}
	x.prose = sync.OnceValue(x.readProse)
	conflicts := memory.Conflicts(doc.Text)
	outline := doc.Outline()
	if len(conflicts) > 0 {
		outline = memory.ParseOutline(memory.WithoutMarkers(doc.Text), doc.BodyStart)
	}
	for _, block := range outline.Blocks {
		links := within(block.Span, outline.Links)
		if block.Quoted || len(links) == 0 {
			continue
		}
		x.Entries = append(x.Entries, x.entriesOf(block, links)...)
		link, isLine := links[0], block.Kind == memory.TableRow || block.Kind == memory.ListItem && block.Alone
		if isLine && len(links) == 1 && namesLesson(link) && !block.Contains(link.Target.End) && memory.Slug(x.Text[block.Start:link.Start]) == "" {
			x.Others = append(x.Others, ListEntry{Lines: x.WholeLines(block.Span), Link: link, Alone: true})
		}
	}
	for _, link := range outline.Definitions {
		if namesLesson(link) {
			x.Others = append(x.Others, ListEntry{Lines: x.WholeLines(memory.Span{Start: link.Start, End: link.Target.End}), Link: link, Alone: true})
		}
	}
	return x
}

// AllEntries returns the entries and the others.
func (x *Index) AllEntries() []ListEntry { return slices.Concat(x.Entries, x.Others) }

// namesLesson reports whether a link is meant for a lesson, as opposed to a
// document elsewhere in the project.
func namesLesson(link memory.Link) bool {
	return link.IsLocal() && (link.Wiki || memory.IsMarkdown(link.Dest))
}

// Target returns the path that an entry's Markdown link names; "" for a wikilink.
func (x *Index) Target(entry ListEntry) string {
	if entry.Link.Wiki {
		return ""
	}
	return path.Join(path.Dir(x.Path), strings.ReplaceAll(entry.Link.Dest, `\`, "/"))
}

// Targets returns the [Index.Target] of each entry.
func (x *Index) Targets(entries []ListEntry) []string {
	targets := make([]string, len(entries))
	for i, entry := range entries {
		targets[i] = x.Target(entry)
	}
	return targets
}

// EntriesFor returns the entries that link to the lesson at this path.
func (x *Index) EntriesFor(lesson string, catalog *memory.Catalog) []ListEntry {
	return slices.DeleteFunc(slices.Clone(x.Entries), func(entry ListEntry) bool {
		return x.Lesson(entry, catalog) != lesson
	})
}

// Lesson returns the path of the lesson that an entry links to, or "" if the
// catalog has none.
func (x *Index) Lesson(entry ListEntry, catalog *memory.Catalog) string {
	if lesson := catalog.Follow(x.Path, entry.Link); lesson != nil {
		return lesson.Path()
	}
	return ""
}

// Unloaded returns the entries that fall beyond limit.
func (x *Index) Unloaded(limit Size) []ListEntry {
	cutoff := Cutoff(x.Text, limit)
	first, _ := slices.BinarySearchFunc(x.Entries, cutoff, func(entry ListEntry, cutoff int) int { return entry.Lines.Start - cutoff })
	return x.Entries[first:]
}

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

// LooseNotes returns the notes that are no lessons by [memory.Split], such as a preamble.
func (x *Index) LooseNotes() []Note {
	sections := memory.Split(x.Document)
	if len(sections) == 0 {
		return x.Notes()
	}
	text := []byte(x.Text)
	for _, section := range sections {
		for i := section.Start; i < section.End; i++ {
			if text[i] != '\n' {
				text[i] = ' '
			}
		}
	}
	return Parse(memory.NewDocument(x.Path, string(text))).Notes()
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
		for ; len(entries) > 0 && entries[0].Lines.Start <= block.Start && block.Start < block.End; entries = entries[1:] {
			block.Start, open = max(block.Start, entries[0].Lines.End), false // a note may be typed right below
		}
		switch {
		case block.Start >= block.End:
		case block.Kind == memory.TableRow && len(entries) > 0 && entries[0].inTable && strings.Count(x.Text[block.End:entries[0].Lines.Start], "\n") <= 2 && x.headsTable(block):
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

// headsTable reports whether a row is a table's header or the rule below that.
func (x *Index) headsTable(row memory.Block) bool {
	return memory.Slug(row.In(x.Text)) == "" || memory.Slug(x.lineAt(x.WholeLines(row.Span).End)) == ""
}

// Summary returns a note's heading or, if it has none, its first line.
func (n Note) Summary() string {
	if n.Heading != "" {
		return n.Heading
	}
	line, _, _ := strings.Cut(n.Text, "\n")
	return strings.TrimSpace(line)
}
