package index

import (
	"path"
	"slices"
	"strings"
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
	// Links returns a lesson's links. It is called only if some lesson is not
	// named in the index itself.
	Links func(lesson *memory.Entry) []memory.Link
	// Above is the root's index, if there is one and this is another. A lesson
	// that it links to is indexed.
	Above *Index
}

// Missing returns the lessons that are not indexed. A lesson is indexed if the
// index links to it or names it in any other way, or if an indexed lesson has a
// Markdown link to it.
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
	mentions := x.mentions()
	for _, lesson := range missing {
		indexed[lesson] = mentions.name(lesson)
	}
	if missing = unindexed(); len(missing) == 0 {
		return nil
	}
	hubs := slices.DeleteFunc(slices.Clone(lessons.Own), func(lesson *memory.Entry) bool { return !indexed[lesson] })
	for i := 0; i < len(hubs); i++ {
		for _, link := range lessons.Links(hubs[i]) {
			if link.Wiki {
				continue
			}
			if listed := lessons.Catalog.Follow(hubs[i].Path(), link); listed != nil && !indexed[listed] && listed.File.Folder.Owner() == hubs[i].File.Folder.Owner() {
				indexed[listed] = true
				hubs = append(hubs, listed)
			}
		}
	}
	return unindexed()
}

// mentions is the text of an index outside its links and comments.
type mentions struct {
	text  string
	words map[string]bool // runs of the characters that file names are made of
}

func (x *Index) mentions() mentions {
	outline := x.Outline()
	var cuts []memory.Edit
	cut := func(span memory.Span) { cuts = append(cuts, memory.Edit{Start: span.Start, End: span.End, New: " "}) }
	for _, span := range outline.HTML {
		cut(span)
	}
	for _, link := range outline.Links {
		cut(memory.Span{Start: min(link.Start, link.Target.Start), End: link.Target.End})
	}
	for _, entry := range x.Entries { // what one lesson's hook says of another does not list it
		if entry.Alone && !strings.Contains(strings.ToLower(entry.Hook.In(x.Text)), ".md") {
			cut(entry.Hook)
		}
	}
	m := mentions{norm.NFC.String(memory.Apply(x.Text, cuts...)), map[string]bool{}}
	for word := range strings.FieldsFuncSeq(m.text, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("-_.", c)
	}) {
		m.words[strings.Trim(word, "-_.")] = true
	}
	return m
}

// name reports whether the lesson is mentioned. A stem that is one ordinary word,
// such as "testing", counts only with its extension or as code.
func (m mentions) name(lesson *memory.Entry) bool {
	file := norm.NFC.String(lesson.File.Name)
	stem := memory.Stem(file)
	if strings.Contains(file, " ") {
		return strings.Contains(m.text, file)
	}
	return m.words[file] || m.words[stem] && (strings.ContainsAny(stem, "-_") || strings.Contains(m.text, "`"+stem+"`"))
}

// Dangling returns the entries for lessons that are gone. A link that leaves the
// index's folder is a citation, not an entry for one of its lessons, and a
// wikilink may name a lesson that is yet to be written.
func (x *Index) Dangling(lessons Lessons) []Entry {
	return slices.DeleteFunc(slices.Clone(x.Entries), func(entry Entry) bool {
		target, typed := x.Target(entry), entry.Link.Dest
		ownLesson := strings.HasPrefix(target, path.Dir(x.Path)+"/") && !path.IsAbs(typed)
		return !ownLesson || lessons.Catalog.Follow(x.Path, entry.Link) != nil || lessons.Exists(target) ||
			strings.Contains(typed, "/") && lessons.Exists(path.Clean(typed)) // typed from the top of the repository
	})
}

// Repeated returns the entries of each lesson that has more than one. Entries for
// different #sections of a lesson are not repeats.
func (x *Index) Repeated(catalog *memory.Catalog) [][]Entry {
	var groups [][]Entry
	position := map[*memory.Entry]int{}
	for _, entry := range x.Entries {
		lesson := catalog.Follow(x.Path, entry.Link)
		if lesson == nil || x.Text[entry.Link.Target.End] == '#' {
			continue
		}
		if _, seen := position[lesson]; !seen {
			position[lesson], groups = len(groups), append(groups, nil)
		}
		groups[position[lesson]] = append(groups[position[lesson]], entry)
	}
	return slices.DeleteFunc(groups, func(group []Entry) bool { return len(group) < 2 })
}
