package index

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"memo/memory"
)

// Lessons is what an index is held against.
type Lessons struct {
	// Own are the lessons that it should list.
	Own []*memory.Entry
	// Catalog resolves its links. It holds at least Own.
	Catalog *memory.Catalog
	// Exists reports whether there is a file at a path that is not in the catalog.
	Exists func(path string) bool
	// Links returns what a lesson has [Listed]. It is called only if some lesson is not
	// named in the index itself.
	Links func(lesson *memory.Entry) []memory.Link
	// Private holds those files, of the lessons and the index, that are kept out of git.
	// It is called only if some lesson is not indexed or has changed, and may be nil.
	Private func() map[string]bool
	// Above is the root's index, if there is one and this is another. A lesson
	// that it links to is indexed.
	Above *Index
}

// withholds reports whether the index must not get a lesson's words.
func (x *Index) withholds(lessons Lessons, lesson *memory.Entry) bool {
	return lessons.Private != nil && lessons.Private()[lesson.Path()] && !lessons.Private()[x.Path]
}

// Missing returns the lessons that are not indexed. A lesson is indexed if the
// index links to it or names it in any other way, or if an indexed lesson
// lists it. A private lesson is not missing from a shared index.
func (x *Index) Missing(lessons Lessons) []*memory.Entry {
	indexed := map[*memory.Entry]bool{}
	for _, index := range []*Index{x, lessons.Above} {
		if index == nil {
			continue
		}
		for _, entry := range index.Entries {
			indexed[lessons.Catalog.Follow(index.Path, entry.Link)] = true
		}
		for _, link := range index.Outline().Links {
			indexed[lessons.Catalog.Follow(index.Path, link)] = true
		}
	}
	unindexed := func() []*memory.Entry {
		return slices.DeleteFunc(slices.Clone(lessons.Own), func(lesson *memory.Entry) bool { return indexed[lesson] })
	}
	missing := unindexed()
	if len(missing) == 0 {
		return nil
	}
	for _, lesson := range missing {
		indexed[lesson] = len(x.Mentions(lesson.File.Name)) > 0
	}
	if missing = unindexed(); len(missing) == 0 {
		return nil
	}
	hubs := slices.DeleteFunc(slices.Clone(lessons.Own), func(lesson *memory.Entry) bool { return !indexed[lesson] })
	for i := 0; i < len(hubs); i++ {
		for _, link := range lessons.Links(hubs[i]) {
			if listed := lessons.Catalog.Follow(hubs[i].Path(), link); listed != nil && !indexed[listed] && listed.File.Folder.Owner() == hubs[i].File.Folder.Owner() {
				indexed[listed] = true
				hubs = append(hubs, listed)
			}
		}
	}
	return slices.DeleteFunc(unindexed(), func(lesson *memory.Entry) bool { return x.withholds(lessons, lesson) })
}

// Dangling returns the entries for lessons that are gone. A link that leaves the
// index's folder is a citation, not an entry for one of its lessons, and a
// wikilink may name a lesson that is yet to be written.
func (x *Index) Dangling(lessons Lessons) []ListEntry {
	return x.leadingNowhere(x.AllEntries(), lessons)
}

// Strays returns the links to lessons that are gone which are no entries, such as one in a
// sentence. Only a person can tell what should become of the words around them.
func (x *Index) Strays(lessons Lessons) []ListEntry {
	var strays []ListEntry
	isEntry := map[int]bool{}
	for _, entry := range x.AllEntries() {
		isEntry[entry.Link.Target.Start] = true
	}
	for _, link := range x.Outline().Links {
		if namesLesson(link) && !isEntry[link.Target.Start] {
			strays = append(strays, ListEntry{Link: link})
		}
	}
	return x.leadingNowhere(strays, lessons)
}

func (x *Index) leadingNowhere(entries []ListEntry, lessons Lessons) []ListEntry {
	return slices.DeleteFunc(entries, func(entry ListEntry) bool {
		target, typed := x.Target(entry), entry.Link.Dest
		ownLesson := strings.HasPrefix(target, path.Dir(x.Path)+"/") && !path.IsAbs(typed)
		return !ownLesson || lessons.Catalog.Follow(x.Path, entry.Link) != nil || lessons.Exists(target) ||
			strings.Contains(typed, "/") && lessons.Exists(path.Clean(typed)) // typed from the top of the repository
	})
}

// Repeated returns the entries of each lesson that has more than one. Entries for
// different #sections of a lesson are not repeats, nor is one of several on a line, or in a table.
func (x *Index) Repeated(catalog *memory.Catalog) [][]ListEntry {
	var groups [][]ListEntry
	position := map[*memory.Entry]int{}
	for _, entry := range x.Entries {
		lesson := catalog.Follow(x.Path, entry.Link)
		if lesson == nil || x.Text[entry.Link.Target.End] == '#' || entry.sharesLine() || entry.inTable {
			continue
		}
		if _, seen := position[lesson]; !seen {
			position[lesson], groups = len(groups), append(groups, nil)
		}
		groups[position[lesson]] = append(groups[position[lesson]], entry)
	}
	return slices.DeleteFunc(groups, func(group []ListEntry) bool { return len(group) < 2 })
}

// prose is the text of an index outside its links and comments, with every offset kept.
type prose struct {
	text  string
	words map[string][]memory.Span // runs of the characters that file names are made of
}

func (x *Index) readProse() prose {
	var cuts []memory.Edit
	cut := func(span memory.Span) {
		cuts = append(cuts, memory.Edit{Start: span.Start, End: span.End, New: strings.Repeat(" ", span.End-span.Start)})
	}
	for _, span := range x.Outline().HTML {
		cut(span)
	}
	for _, link := range x.Links() {
		if cut(link.Target); !strings.Contains(x.Text[min(link.Start, link.Target.Start):link.Target.Start], "\n") && link.Start < link.Target.Start {
			cut(memory.Span{Start: link.Start, End: link.Target.Start})
		}
	}
	for _, entry := range x.Entries { // what one lesson's hook says of another does not list it
		if entry.Alone && !strings.Contains(strings.ToLower(entry.Hook.In(x.Text)), ".md") {
			cut(entry.Hook)
		}
	}
	p, offset := prose{memory.Apply(x.Text, cuts...), map[string][]memory.Span{}}, 0
	for run := range strings.FieldsFuncSeq(p.text, func(c rune) bool {
		return !unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("-_.", c)
	}) {
		word := strings.Trim(run, "-_.")
		start := offset + strings.Index(p.text[offset:], word)
		offset = start + len(word)
		name := norm.NFC.String(word)
		p.words[name] = append(p.words[name], memory.Span{Start: start, End: offset})
	}
	return p
}

// Mentions returns where the index names a lesson's file without a link. A stem that is one
// ordinary word, such as "testing", counts only with its extension or as code.
func (x *Index) Mentions(fileName string) (spans []memory.Span) {
	p, name := x.prose(), norm.NFC.String(fileName)
	if strings.Contains(name, " ") {
		for _, spelling := range []string{name, norm.NFD.String(name)} {
			if at := strings.Index(p.text, spelling); at >= 0 {
				return []memory.Span{{Start: at, End: at + len(spelling)}}
			}
		}
		return nil
	}
	stem := memory.Stem(name)
	for _, span := range p.words[stem] {
		if strings.ContainsAny(stem, "-_") || strings.HasSuffix(p.text[:span.Start], "`") && strings.HasPrefix(p.text[span.End:], "`") {
			spans = append(spans, span)
		}
	}
	return append(spans, p.words[name]...)
}

// A Leak is an entry that would publish words of a private lesson.
type Leak struct {
	ListEntry
	Lesson string
	// Mend takes the entry out, or puts back the line that is already committed.
	Mend memory.Edit
}

// Linked returns the paths of the lessons that the index has entries for.
func (x *Index) Linked(catalog *memory.Catalog) (lessons []string) {
	for _, entry := range x.AllEntries() {
		if lesson := x.Lesson(entry, catalog); lesson != "" {
			lessons = append(lessons, lesson)
		}
	}
	return lessons
}

// Leaks returns the lines that list or name private lessons, unless the index is private too. A line
// that the committed index has is no leak: someone chose to share it. That text is asked
// for only if it matters.
func (x *Index) Leaks(catalog *memory.Catalog, private map[string]bool, committed func() string) (leaks []Leak) {
	shared := sync.OnceValue(func() *Index { return Parse(memory.NewDocument(x.Path, committed())) })
	for _, entry := range x.AllEntries() {
		lesson := x.Lesson(entry, catalog)
		if private[x.Path] || !private[lesson] {
			continue
		}
		olds := slices.DeleteFunc(shared().AllEntries(), func(old ListEntry) bool { return shared().Lesson(old, catalog) != lesson })
		if slices.ContainsFunc(olds, func(old ListEntry) bool { return x.saysTheSame(entry, shared(), old) }) {
			continue
		}
		mend := memory.Edit{Start: entry.Lines.Start, End: entry.Lines.End}
		if entry.sharesLine() {
			mend = x.Drop(entry)
		} else if len(olds) > 0 && !olds[0].sharesLine() {
			mend.New = strings.TrimRight(x.Native(olds[0].Lines.In(shared().Text)), "\r\n") + x.Native("\n")
		}
		leaks = append(leaks, Leak{entry, lesson, mend})
	}
	if len(private) == 0 || private[x.Path] {
		return leaks
	}
	sharedNames := sync.OnceValue(func() map[string][]memory.Span { return shared().privateNames(catalog, private) })
	for lesson, spans := range x.privateNames(catalog, private) {
		for _, span := range spans {
			isReported := slices.ContainsFunc(leaks, func(leak Leak) bool { return leak.Lines.Contains(span.Start) })
			if lines := x.WholeLines(span); !isReported && sharedNames()[lesson] == nil {
				entry := ListEntry{Lines: lines, Link: memory.Link{Target: span, Dest: span.In(x.Text)}}
				leaks = append(leaks, Leak{entry, lesson, memory.Edit{Start: lines.Start, End: lines.End}})
			}
		}
	}
	slices.SortFunc(leaks, func(a, b Leak) int { return a.Lines.Start - b.Lines.Start })
	return leaks
}

// saysTheSame compares an entry with one of another index: their lines, or if either shares
// those, their own words.
func (x *Index) saysTheSame(entry ListEntry, other *Index, theirs ListEntry) bool {
	if entry.sharesLine() || theirs.sharesLine() {
		return entry.Title == theirs.Title && entry.Hook.In(x.Text) == theirs.Hook.In(other.Text)
	}
	return strings.TrimSpace(x.Native(entry.Lines.In(x.Text))) == strings.TrimSpace(x.Native(theirs.Lines.In(other.Text)))
}

// privateNames returns, by private lesson, where the index links to it or names its file.
func (x *Index) privateNames(catalog *memory.Catalog, private map[string]bool) map[string][]memory.Span {
	names := map[string][]memory.Span{}
	for _, link := range x.Links() {
		if lesson := catalog.Follow(x.Path, link); lesson != nil && private[lesson.Path()] {
			names[lesson.Path()] = append(names[lesson.Path()], link.Target)
		}
	}
	for lesson, isPrivate := range private {
		if !isPrivate || path.Dir(lesson) != path.Dir(x.Path) {
			continue
		}
		for _, span := range x.Mentions(path.Base(lesson)) {
			if memory.IsMarkdown(span.In(x.Text)) { // a bare stem may be an ordinary phrase
				names[lesson] = append(names[lesson], span)
			}
		}
	}
	return names
}
