package memory

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// An Entry is a lesson known by its header, which is cached.
type Entry struct {
	File File `cache:"-"`
	Header
	// Err says why the file could not be read. It then has only a Name.
	Err error `cache:"-"`
}

// Path returns the lesson's path in the store.
func (e *Entry) Path() string { return e.File.Path() }

// Agent returns the agent whose lesson it is.
func (e *Entry) Agent() string { return e.File.Folder.Agent }

// A Catalog is the headers of some lessons. It is safe for concurrent use.
type Catalog struct {
	Entries []Entry // in the order of the folders and their files

	byFolder func() map[string][]*Entry // each by file name
	bySlug   func() map[string][]*Entry
}

// Catalog returns the headers of the lessons in the folders, reading only the
// files that have changed since the last time.
func (s *Store) Catalog(folders []*Folder) *Catalog {
	headers := Derivation[Entry]{Name: "headers", Derive: s.readEntry}
	entries, byFolder := headers.all(s, folders)
	for i, folder := range folders {
		for j, file := range folder.Files {
			byFolder[i][j].File = file
		}
	}
	return NewCatalog(entries)
}

// NewCatalog makes a catalog of entries from any source.
func NewCatalog(entries []Entry) *Catalog {
	c := &Catalog{Entries: entries}
	c.byFolder = sync.OnceValue(func() map[string][]*Entry {
		byFolder := map[string][]*Entry{}
		for i := range entries {
			dir := entries[i].File.Folder.Path
			byFolder[dir] = append(byFolder[dir], &entries[i])
		}
		for _, own := range byFolder {
			slices.SortFunc(own, func(a, b *Entry) int { return strings.Compare(a.File.Name, b.File.Name) })
		}
		return byFolder
	})
	c.bySlug = sync.OnceValue(func() map[string][]*Entry {
		bySlug := make(map[string][]*Entry, len(entries))
		for i := range entries {
			stem, name := withoutType(Slug(Stem(entries[i].File.Name))), withoutType(Slug(entries[i].Name))
			bySlug[stem] = append(bySlug[stem], &entries[i])
			if name != stem {
				bySlug[name] = append(bySlug[name], &entries[i])
			}
		}
		return bySlug
	})
	return c
}

func (s *Store) readEntry(file File) (Entry, bool) {
	lesson, err := s.Lesson(file)
	if err != nil {
		return Entry{Header: Header{Name: Stem(file.Name)}, Err: err}, false
	}
	return Entry{Header: lesson.Header}, true
}

// At returns the lesson at this path, or nil.
func (c *Catalog) At(file string) *Entry {
	own, name := c.byFolder()[path.Dir(file)], path.Base(file)
	i, found := slices.BinarySearchFunc(own, name, func(e *Entry, name string) int { return strings.Compare(e.File.Name, name) })
	if !found {
		return nil
	}
	return own[i]
}

// A LookupError means that a reference names no lesson, or several.
type LookupError struct {
	Ref       string
	Ambiguous bool
	Options   []string // the lessons that it names, or some with names near it
}

func (e *LookupError) Error() string {
	switch {
	case e.Ambiguous:
		return fmt.Sprintf("%q names %d lessons; say which: %s", e.Ref, len(e.Options), strings.Join(e.Options[:min(len(e.Options), 8)], ", "))
	case len(e.Options) > 0:
		return fmt.Sprintf("no lesson %q; did you mean %s?", e.Ref, strings.Join(e.Options, " or "))
	}
	return fmt.Sprintf("no lesson %q; memo list shows them all", e.Ref)
}

// Find returns the lesson that ref names exactly: by its path, as "agent/name",
// or by a name that only it has; a section also by its title, or as "path:line". A name is the file's stem or the name key.
// A lesson in use goes before an archived one, and the project's before a global one, unless
// ref begins with [GlobalPrefix]. The error is a *LookupError.
func (c *Catalog) Find(ref string) (*Entry, error) {
	var found []*Entry
	best := 0
	name, onlyGlobal := strings.CutPrefix(ref, GlobalPrefix)
	for i := range c.Entries {
		entry := &c.Entries[i]
		fit := 2 * entry.fit(name)
		switch root := entry.File.Folder.Root; {
		case fit == 0 || root != nil && root.Global:
		case onlyGlobal:
			continue
		default:
			fit++
		}
		switch {
		case fit > best:
			found, best = []*Entry{entry}, fit
		case fit == best && fit > 0:
			found = append(found, entry)
		}
	}
	if len(found) == 1 {
		return found[0], nil
	}
	failure := &LookupError{Ref: ref, Ambiguous: len(found) > 1}
	for _, entry := range found {
		failure.Options = append(failure.Options, entry.Path())
	}
	if len(found) == 0 {
		refs := make([]string, len(c.Entries))
		for i := range c.Entries {
			refs[i] = c.Entries[i].File.Ref()
		}
		if failure.Options = Near(ref, refs); failure.Options == nil {
			failure.Options = Near(path.Base(ref), refs)
		}
	}
	return nil, failure
}

// fit says how well ref names the entry; 0 if it does not.
func (e *Entry) fit(ref string) int {
	if sameText(path.Base(ref), path.Base(e.File.Name)) && sameText(ref, e.Path()) || e.File.IsSection() && e.File.HasLine(CutLine(ref)) {
		return 6
	}
	name := ref
	if agent, rest, found := strings.Cut(ref, "/"); found && (sameText(agent, e.Agent()) || sameText(agent, path.Base(e.File.Folder.Path))) {
		name = rest
	}
	switch {
	case name != e.File.Name && name != Stem(e.File.Name) && name != e.Name && !sameText(name, Stem(e.File.Name)):
		if e.File.IsSection() && e.isTitled(ref) {
			return 1
		}
		return 0
	case e.File.Folder.Archived:
		return 2
	case e.File.Guest():
		return 3
	case name != ref && name == Stem(e.File.Name): // what Ref returns beats another lesson's name key
		return 5
	}
	return 4
}

// isTitled reports whether text is a section's title, with or without its date or number, or the
// words before the title's colon.
func (e *Entry) isTitled(text string) bool {
	slug := Slug(titleWithout(text))
	lead, _, _ := strings.Cut(e.Description, ": ")
	return slug != "" && (slug == Slug(e.Description) || slug == Slug(lead))
}

// CutLine splits "path:line". Without a number, the line is 0.
func CutLine(place string) (file string, line int) {
	if file, numbered := strings.CutSuffix(strings.TrimRight(place, "0123456789"), ":"); numbered {
		line, _ = strconv.Atoi(place[len(file)+1:]) // none is 0
		return file, line
	}
	return place, 0
}

// Find returns the lesson that ref names exactly, or a Refusal with near names.
func (s *Store) Find(catalog *Catalog, ref string) (*Entry, error) {
	if file, _ := CutLine(ref); MayBeLesson(FileOf(file)) {
		if entry, err := catalog.Find(s.Path(ref)); err == nil {
			return entry, nil
		}
	}
	entry, err := catalog.Find(filepath.ToSlash(ref))
	if err != nil {
		if file, _ := CutLine(s.Path(ref)); slices.ContainsFunc(catalog.Entries, func(e Entry) bool { return e.File.IsSection() && FileOf(e.Path()) == file }) {
			return nil, Refuse("%s holds many lessons; name one by its title, or as %[1]s:LINE with one of its lines", file)
		}
		return nil, Refusal{Err: err}
	}
	return entry, nil
}

// AgentNamed returns the existing agent that name is a spelling of, such as
// "code-reviewer" for "Code_Reviewer", or else name itself and false.
func (l *Listing) AgentNamed(name string) (agent string, exists bool) {
	letters := func(name string) string { return strings.ReplaceAll(Slug(name), "-", "") }
	agent, wanted := name, letters(name)
	for _, known := range append(l.Agents(), Shared) {
		if known == name {
			return known, true
		}
		if !exists && letters(known) == wanted {
			agent, exists = known, true
		}
	}
	return agent, exists
}

// KnownAgent is AgentNamed for a filter, where a name that matches nothing is a slip.
func (l *Listing) KnownAgent(name string) (string, error) {
	agent, exists := l.AgentNamed(name)
	if name == "" || exists {
		return agent, nil
	}
	if near := Near(name, l.Agents()); len(near) > 0 {
		return "", Refuse("no agent %q; did you mean %s?", name, strings.Join(near, " or "))
	}
	return agent, nil
}

// RootAt returns the root that a typed path names, from the current folder or
// from the top, or nil.
func (s *Store) RootAt(typed string) *Root {
	for _, dir := range []string{s.Path(typed), path.Clean(typed)} {
		if i := slices.IndexFunc(s.Roots, func(root *Root) bool { return root.Path == dir }); i >= 0 {
			return s.Roots[i]
		}
	}
	return nil
}
