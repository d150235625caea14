package index

import (
	"cmp"
	"path"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"memo/internal/plain"
	"memo/memory"
)

// An Addition is an entry to insert.
type Addition struct {
	Lesson string // the lesson's path
	Title  string
	Line   string // without a list marker; see Line
}

// AdditionFor returns the generated entry for a lesson.
func (x *Index) AdditionFor(lesson string, header memory.Header) Addition {
	return Addition{lesson, Title(header.Name), Line(x.Path, lesson, header)}
}

// Insert returns the edits that add entries: each in its place if the list is
// sorted, so that two branches seldom touch the same line, otherwise at the end.
func (x *Index) Insert(additions ...Addition) []memory.Edit {
	if len(additions) == 0 {
		return nil
	}
	listed, key, sorted := x.order()
	additions = slices.Clone(additions)
	slices.SortStableFunc(additions, func(a, b Addition) int { return cmp.Compare(key(a), key(b)) })
	end, opening := x.end()
	var edits []memory.Edit
	for _, addition := range additions {
		at, marker := end, x.marker()
		if sorted {
			next := sort.Search(len(listed), func(i int) bool { return key(listed[i]) > key(addition) })
			if last := x.Entries[len(x.Entries)-1]; next < len(listed) {
				at = x.Entries[next].Lines.Start
			} else if last.Alone && last.Lines.End < len(x.Text) && strings.TrimSpace(x.lineAt(last.Lines.End)) == "" {
				at = last.Lines.End
			}
		}
		if at == end {
			marker, opening = opening+marker, ""
		}
		edits = append(edits, memory.Edit{Start: at, End: at, New: x.Native(marker + addition.Line + "\n")})
	}
	return edits
}

// order returns the entries as additions, and the key by which they are sorted,
// if they are one flat, sorted list. Under headings, a place in the order would
// file a lesson under a subject that it has nothing to do with.
func (x *Index) order() (listed []Addition, key func(Addition) string, sorted bool) {
	byFile := func(a Addition) string { return strings.ToLower(a.Lesson) }
	byTitle := func(a Addition) string { return strings.ToLower(a.Title) }
	for i, entry := range x.Entries {
		if entry.Depth != 1 || entry.sharesLine() || entry.Link.Wiki || i > 0 && strings.Contains("\n"+x.Text[x.Entries[i-1].Lines.End:entry.Lines.Start], "\n#") {
			return nil, byFile, false
		}
		listed = append(listed, Addition{Lesson: x.Target(entry), Title: entry.Title})
	}
	for _, key := range []func(Addition) string{byFile, byTitle} {
		if len(listed) > 0 && slices.IsSortedFunc(listed, func(a, b Addition) int { return cmp.Compare(key(a), key(b)) }) {
			return listed, key, true
		}
	}
	return nil, byFile, false
}

// end returns where entries go that have no place of their own, and what must be
// written there first for them to be a list.
func (x *Index) end() (offset int, opening string) {
	content := len(strings.TrimRight(x.Text, " \t\r\n"))
	if content == 0 {
		return 0, ""
	}
	offset = x.WholeLines(memory.Span{Start: content - 1, End: content}).End
	if x.Text[offset-1] != '\n' {
		opening = "\n"
	}
	if n := len(x.Entries); n > 0 && x.Entries[n-1].Lines.End == offset && x.Entries[n-1].Depth > 0 {
		return offset, opening
	}
	opening += "\n"
	// After a code fence or a comment that is never closed, an entry would be part of it.
	const probe = "- [a](a.md)\n"
	if links := memory.ParseOutline(x.Text[:offset]+opening+probe, x.BodyStart).Links; len(links) > 0 && links[len(links)-1].Start > offset {
		return offset, opening
	}
	if n := len(x.Entries); n > 0 && x.Entries[n-1].Depth > 0 {
		return x.Entries[n-1].Lines.Start, ""
	}
	return x.BodyStart, ""
}

// marker returns the bullet that the outermost entries use.
func (x *Index) marker() string {
	for _, entry := range slices.Backward(x.Entries) {
		if line := entry.Lines.In(x.Text); strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "+ ") || strings.HasPrefix(line, "- ") {
			return line[:2]
		}
	}
	return "- "
}

func (x *Index) lineAt(offset int) string {
	line, _, _ := strings.Cut(x.Text[offset:], "\n")
	return line
}

// Drop returns the edit that takes an entry out. Of one that is neither alone nor one of several
// on its line, only the link goes, and its words stay for the sake of what shares its lines or
// is nested under it. The edits for the last two entries of a line overlap; see [Index.Without].
func (x *Index) Drop(entry ListEntry) memory.Edit {
	if entry.Alone {
		return memory.Edit{Start: entry.Lines.Start, End: entry.Lines.End}
	}
	if entry.sharesLine() {
		return memory.Edit{Start: entry.part.Start, End: entry.part.End}
	}
	words := entry.Title
	if entry.Link.Wiki {
		words = entry.Link.Dest
	}
	return memory.Edit{Start: entry.Link.Start, End: x.linkEnd(entry.Link), New: words}
}

// OwnsHook reports whether dropping the entry takes its hook out of the index too.
func (e ListEntry) OwnsHook() bool { return e.Alone || e.sharesLine() }

func (e ListEntry) sharesLine() bool { return e.part.End > 0 }

// Without returns the index without the entries that unwanted picks from it. It asks again until
// none is left, since dropping one can bring another link to the front of its line.
func (x *Index) Without(unwanted func(*Index) []ListEntry) *Index {
	for entries := unwanted(x); len(entries) > 0; entries = unwanted(x) {
		var edits []memory.Edit
		for i, entry := range entries {
			if i == 0 || !entry.sharesLine() || entry.Lines != entries[i-1].Lines { // one a line, so that its last takes the line along
				edits = append(edits, x.Drop(entry))
			}
		}
		x = x.with(edits)
	}
	return x
}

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
func (x *Index) SetHook(entry ListEntry, description string) memory.Edit {
	edit := memory.Edit{Start: entry.Hook.Start, End: entry.Hook.End, New: entry.hookFor(description)}
	if before := x.Text[:edit.Start]; edit.New != "" && strings.ContainsAny(before[len(before)-1:], ")]*_") {
		edit.New = " — " + edit.New
	}
	return edit
}

// Generated reports whether an entry's hook is just this description.
func (x *Index) Generated(entry ListEntry, description string) bool {
	hook := strings.TrimSpace(entry.Hook.In(x.Text))
	return hook == description || hook == entry.hookFor(description)
}

// hookFor is [Hook] for the place of this entry.
func (e ListEntry) hookFor(description string) string {
	if e.inTable {
		return strings.ReplaceAll(Hook(description), "|", `\|`)
	}
	return Hook(description)
}

// Retitle returns the edits that make generated titles follow a lesson's new name.
func (x *Index) Retitle(lesson string, catalog *memory.Catalog, oldName, newName string) (edits []memory.Edit) {
	for _, entry := range x.EntriesFor(lesson, catalog) {
		start := entry.Link.Start + len("[")
		if !entry.inTable && (entry.Title == Title(oldName) || entry.Title == oldName || entry.Title == path.Base(lesson)) {
			edits = append(edits, memory.Edit{Start: start, End: start + len(entry.Title), New: Title(newName)})
		}
	}
	return edits
}
