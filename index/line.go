package index

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"memo/internal/plain"
	"memo/memory"
)

// Hosts advise lines of about 150 characters. These cut only the descriptions and
// names that would take the room of several other lessons.
const (
	longestHook  = 300
	longestTitle = 80
)

// Hook returns a description as it is written in an index: on one line, and unable
// to open a link, a tag or a comment.
func Hook(description string) string {
	hook := plain.Cut(strings.TrimSpace(plain.Line(description)), longestHook)
	const lead = "x " // keeps the hook from being read as the start of a block
	for strings.ContainsAny(hook, "[<") {
		outline := memory.ParseOutline(lead+hook, 0)
		var escapes []memory.Edit
		escape := func(offset int) {
			escapes = append(escapes, memory.Edit{Start: offset - len(lead), End: offset - len(lead), New: `\`})
		}
		for _, link := range outline.Links {
			escape(link.Start + strings.IndexByte((lead + hook)[link.Start:], '['))
		}
		for _, tag := range outline.HTML {
			escape(tag.Start)
		}
		if len(escapes) == 0 {
			break
		}
		hook = memory.Apply(hook, escapes...)
	}
	return strings.ReplaceAll(hook, "<!--", `<\!--`) // hosts strip comments across lines
}

// Title returns a lesson's name as the text of its link.
func Title(name string) string {
	name = plain.Line(name)
	if !strings.Contains(name, " ") {
		name = strings.NewReplacer("-", " ", "_", " ").Replace(name)
	}
	name = plain.Cut(strings.TrimSpace(name), longestTitle)
	if first, size := utf8.DecodeRuneInString(name); size > 0 {
		name = string(unicode.ToUpper(first)) + name[size:]
	}
	return strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`, "`", "\\`").Replace(name)
}

// Line returns the entry for a lesson in the index at this path, without its
// list marker.
func Line(index, lesson string, header memory.Header) string {
	line := "[" + Title(header.Name) + "](" + memory.LinkTarget(index, lesson) + ")"
	if hook := Hook(header.Description); hook != "" {
		line += " — " + hook
	}
	return line
}

// SetHook returns the edit that gives an entry the hook for this description.
func (x *Index) SetHook(entry Entry, description string) memory.Edit {
	edit := memory.Edit{Start: entry.Hook.Start, End: entry.Hook.End, New: Hook(description)}
	if before := x.Text[:edit.Start]; edit.New != "" && strings.ContainsAny(before[len(before)-1:], ")]*_") {
		edit.New = " — " + edit.New
	}
	return edit
}

// Generated reports whether an entry's hook is just this description.
func (x *Index) Generated(entry Entry, description string) bool {
	hook := strings.TrimSpace(entry.Hook.In(x.Text))
	return hook == description || hook == Hook(description)
}

// Retitle returns the edits that make generated titles follow a lesson's new name.
func (x *Index) Retitle(lesson string, catalog *memory.Catalog, oldName, newName string) (edits []memory.Edit) {
	for _, entry := range x.EntriesFor(lesson, catalog) {
		start := entry.Link.Start + len("[")
		if entry.Title == Title(oldName) || entry.Title == oldName || entry.Title == path.Base(lesson) {
			edits = append(edits, memory.Edit{Start: start, End: start + len(entry.Title), New: Title(newName)})
		}
	}
	return edits
}
