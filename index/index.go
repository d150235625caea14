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

	"memo/memory"
)

// An Index is a parsed MEMORY.md.
type Index struct {
	*memory.Document
	Entries []Entry // in the order of the text
}

// An Entry is a list item that opens with a link to a lesson:
//
//   - [Title](file.md) — hook
//   - [[name]] — hook
type Entry struct {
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
	conflicts := memory.Conflicts(doc.Text)
	outline := doc.Outline()
	if len(conflicts) > 0 {
		outline = memory.ParseOutline(withoutMarkers(doc.Text, conflicts), doc.BodyStart)
	}
	links := outline.Links
	for _, block := range outline.Blocks {
		for len(links) > 0 && links[0].Start < block.Start {
			links = links[1:]
		}
		if block.Kind != memory.ListItem || block.Quoted || len(links) == 0 || !block.Contains(links[0].Start) {
			continue
		}
		if entry, ok := x.entry(block, links); ok {
			x.Entries = append(x.Entries, entry)
		}
	}
	return x
}

// entry reads a list item whose first link is links[0].
func (x *Index) entry(block memory.Block, links []memory.Link) (Entry, bool) {
	link := links[0]
	lead := x.Text[block.Start:link.Start]
	if !namesLesson(link) || memory.Slug(lead) != "" || !block.Contains(link.Target.End) {
		return Entry{}, false
	}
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
	return Entry{
		Lines: x.WholeLines(memory.Span{Start: block.Start, End: end}),
		Link:  link, Title: title, Hook: memory.Span{Start: end - len(hook), End: end}, Depth: block.Depth,
		Alone: block.Alone && (len(links) == 1 || links[1].Start >= end),
	}, true
}

// namesLesson reports whether a link is meant for a lesson, as opposed to a
// document elsewhere in the project.
func namesLesson(link memory.Link) bool {
	return link.IsLocal() && (link.Wiki || memory.IsMarkdown(link.Dest))
}

// Target returns the path that an entry's Markdown link names; "" for a wikilink.
func (x *Index) Target(entry Entry) string {
	if entry.Link.Wiki {
		return ""
	}
	return path.Join(path.Dir(x.Path), strings.ReplaceAll(entry.Link.Dest, `\`, "/"))
}

// Targets returns the [Index.Target] of each entry.
func (x *Index) Targets(entries []Entry) []string {
	targets := make([]string, len(entries))
	for i, entry := range entries {
		targets[i] = x.Target(entry)
	}
	return targets
}

// EntriesFor returns the entries that link to the lesson at this path.
func (x *Index) EntriesFor(lesson string, catalog *memory.Catalog) []Entry {
	return slices.DeleteFunc(slices.Clone(x.Entries), func(entry Entry) bool {
		return x.Lesson(entry, catalog) != lesson
	})
}

// Lesson returns the path of the lesson that an entry links to, or "" if the
// catalog has none.
func (x *Index) Lesson(entry Entry, catalog *memory.Catalog) string {
	if lesson := catalog.Follow(x.Path, entry.Link); lesson != nil {
		return lesson.Path()
	}
	return ""
}

// Unloaded returns the entries that fall beyond limit.
func (x *Index) Unloaded(limit Size) []Entry {
	cutoff := Cutoff(x.Text, limit)
	first, _ := slices.BinarySearchFunc(x.Entries, cutoff, func(entry Entry, cutoff int) int { return entry.Lines.Start - cutoff })
	return x.Entries[first:]
}
