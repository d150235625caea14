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
	// never writes: a table row with a link for a cell, an item that opens with a reference
	// link, and the definition of a reference.
	Others []ListEntry

	prose func() prose
}

// A ListEntry is a list item that opens with a link to a lesson:
//
//   - [Title](file.md) — hook
//   - [[name]] — hook
type ListEntry struct {
	Lines memory.Span // its whole lines, without any items nested under it
	Link  memory.Link
	Title string // "" for a wikilink
	Hook  memory.Span
	Depth int // 1 at the outermost level
	// Alone is set if its lines hold no other link and nothing is nested under
	// it, so that removing them takes nothing else away.
	Alone bool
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
	links := outline.Links
	for _, block := range outline.Blocks {
		for len(links) > 0 && links[0].Start < block.Start {
			links = links[1:]
		}
		if block.Quoted || len(links) == 0 || !block.Contains(links[0].Start) || !namesLesson(links[0]) {
			continue
		}
		link, sole := links[0], len(links) == 1 || !block.Contains(links[1].Start)
		lead := x.Text[block.Start:link.Start]
		switch opens := block.Kind == memory.ListItem && memory.Slug(lead) == ""; {
		case opens && block.Contains(link.Target.End):
			x.Entries = append(x.Entries, x.entry(block, links))
		case opens && sole && block.Alone, block.Kind == memory.TableRow && sole && x.fillsCell(block, link):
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

// fillsCell reports whether a link is all that its cell says.
func (x *Index) fillsCell(row memory.Block, link memory.Link) bool {
	if !row.Contains(link.Target.End) { // a reference
		return memory.Slug(x.Text[row.Start:link.Start]) == ""
	}
	before, after := x.Text[row.Start:link.Start], x.Text[link.Target.End:row.End]
	after, _, _ = strings.Cut(after[max(0, strings.IndexAny(after, ")]")):], "|")
	return memory.Slug(before[strings.LastIndexByte(before, '|')+1:]+after) == ""
}

// AllEntries returns the entries and the others.
func (x *Index) AllEntries() []ListEntry { return slices.Concat(x.Entries, x.Others) }

// entry reads a list item whose first link is links[0].
func (x *Index) entry(block memory.Block, links []memory.Link) ListEntry {
	link := links[0]
	lead := x.Text[block.Start:link.Start]
	// A line typed right below an item, unindented, continues it in Markdown but is a note to its author.
	end := block.Start
	for line := range strings.Lines(block.In(x.Text)) {
		if end > link.Target.End && line[0] != ' ' && line[0] != '\t' {
			break
		}
		end += len(line)
	}
	end = block.Start + len(strings.TrimRight(x.Text[block.Start:end], "\r\n"))

	closer, title := "]]", ""
	if !link.Wiki {
		closer = ")"
		title = strings.TrimSuffix(strings.TrimRight(x.Text[link.Start+1:link.Target.Start], "(< "), "]")
	}
	_, hook, _ := strings.Cut(x.Text[link.Target.End:end], closer)
	if strings.ContainsAny(lead, "*_") {
		hook = strings.TrimLeft(hook, "*_")
	}
	const spaces = " \t\u00a0"
	hook = strings.TrimLeft(hook, spaces)
	for _, dash := range [...]string{"—", "–", "-- ", "- ", "-\u00a0", ":"} {
		if rest, found := strings.CutPrefix(hook, dash); found {
			hook = strings.TrimLeft(rest, spaces)
			break
		}
	}
	return ListEntry{
		Lines: x.WholeLines(memory.Span{Start: block.Start, End: end}),
		Link:  link, Title: title, Hook: memory.Span{Start: end - len(hook), End: end}, Depth: block.Depth,
		Alone: block.Alone && (len(links) == 1 || links[1].Start >= end),
	}
}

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
