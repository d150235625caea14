package index

import (
	"path"
	"slices"
	"strings"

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
// index links to it or names it in any other way, or if an indexed lesson has a
// Markdown link to it. A private lesson is not missing from a shared index.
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
			if link.Wiki {
				continue
			}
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
func (x *Index) Dangling(lessons Lessons) []Entry {
	return x.leadingNowhere(x.AllEntries(), lessons)
}

// Strays returns the links to lessons that are gone which are no entries, such as one in a
// sentence. Only a person can tell what should become of the words around them.
func (x *Index) Strays(lessons Lessons) []Entry {
	var strays []Entry
	isEntry := map[int]bool{}
	for _, entry := range x.AllEntries() {
		isEntry[entry.Link.Target.Start] = true
	}
	for _, link := range x.Outline().Links {
		if namesLesson(link) && !isEntry[link.Target.Start] {
			strays = append(strays, Entry{Link: link})
		}
	}
	return x.leadingNowhere(strays, lessons)
}

func (x *Index) leadingNowhere(entries []Entry, lessons Lessons) []Entry {
	return slices.DeleteFunc(entries, func(entry Entry) bool {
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
