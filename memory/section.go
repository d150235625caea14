package memory

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"memo/internal/cache"
	"memo/internal/parallel"
	"memo/memory/stamp"
)

// The path of a section is that of its file, "#" and its name, as in "tasks/lessons.md#preheat".
// It stays the same while other sections come and go. The store and a draft read and write it like
// any other path, and the document that it gives holds the section's lines alone.

// cutSection splits a lesson's path. The name is "" for a whole file.
func cutSection(lesson string) (file, name string) {
	if at := strings.LastIndexByte(lesson, '#'); at >= 0 && IsMarkdown(lesson[:at]) && !strings.ContainsAny(lesson[at:], "./") {
		return lesson[:at], lesson[at+1:]
	}
	return lesson, ""
}

// FileOf returns the path of the file that holds a lesson, which is what git and the disk know.
func FileOf(lesson string) string {
	file, _ := cutSection(lesson)
	return file
}

// IsSection reports whether a path names one lesson of a file that holds many.
func IsSection(lesson string) bool { return FileOf(lesson) != lesson }

// A place is where a listed section was found.
type place struct {
	name, topic    string
	span           Span
	line, lastLine int
	text           stamp.Stamp

	file func() (*Document, error) `cache:"-"` // reads it once for all its sections
}

func placesIn(doc *Document) (places []place) {
	for _, s := range Split(doc) {
		last, _ := doc.Position(s.End - 1)
		places = append(places, place{name: s.Name, topic: s.Topic, span: s.Span, line: s.Line, lastLine: last, text: stamp.Empty.WithText(s.In(doc.Text))})
	}
	return places
}

// IsSection reports whether the lesson is one of many in its file.
func (f File) IsSection() bool { return f.place != nil }

// Line returns the first line of a section; 0 for a whole file.
func (f File) Line() int { return cmp.Or(f.place, &place{}).line }

// Offset returns where a section starts in the text of its file; 0 for a whole file.
func (f File) Offset() int { return cmp.Or(f.place, &place{}).span.Start }

// Topic returns the heading above a section, or "".
func (f File) Topic() string { return cmp.Or(f.place, &place{}).topic }

// Place returns where to open the lesson: its file's path, with ":line" for a section.
func (f File) Place() string {
	if f.place == nil {
		return f.Path()
	}
	return FileOf(f.Path()) + ":" + strconv.Itoa(f.place.line)
}

// Compare orders the lessons of a folder by their files' names, and the sections of one file as they stand there.
func (f File) Compare(other File) int {
	return cmp.Or(strings.Compare(FileOf(f.Name), FileOf(other.Name)), f.Line()-other.Line())
}

// HasLine reports whether the lesson is a section, and has this line of the file at this path.
func (f File) HasLine(file string, line int) bool {
	return f.place != nil && f.place.line <= line && line <= f.place.lastLine && FileOf(f.Path()) == file
}

// LessonAt returns the path of the section that has a line of a file, or else the file's own.
func (l *Listing) LessonAt(file string, line int) string {
	if folder := l.Folder(path.Dir(file)); folder != nil {
		prefix := path.Base(file) + "#"
		first, _ := slices.BinarySearchFunc(folder.Files, prefix, byName)
		for _, f := range folder.Files[first:] {
			if !strings.HasPrefix(f.Name, prefix) {
				break
			} else if f.HasLine(file, line) {
				return f.Path()
			}
		}
	}
	return file
}

func byName(f File, name string) int { return strings.Compare(f.Name, name) }

// OnDisk returns the folder's files as git and the disk know them: whole lessons, logs and the index.
func (f *Folder) OnDisk() []File {
	return append(slices.DeleteFunc(slices.Clone(f.Files), File.IsSection), f.containers()...)
}

// containers returns the files that may hold sections.
func (f *Folder) containers() []File {
	if f.Index == nil {
		return f.Logs
	}
	return append(slices.Clip(f.Logs), *f.Index)
}

// addSections lists the sections of one of the folder's files. A section's stamp is made from its
// text, so what was derived from it is kept while its neighbours change.
func (f *Folder) addSections(container File, places []place, read func() (*Document, error)) {
	if len(places) == 0 {
		return
	}
	for i := range places {
		p := &places[i]
		p.file = read
		f.Files = append(f.Files, File{f, container.Name + "#" + p.name, p.text.WithText(p.topic), int64(p.span.End - p.span.Start), container.modTime, p})
	}
	slices.SortFunc(f.Files, func(a, b File) int { return byName(a, b.Name) })
}

// findSections adds the sections of every log and index, reading only the files that have changed.
func (s *Store) findSections(listing *Listing) {
	var containers []File
	for _, folder := range listing.Folders {
		if !folder.Archived {
			containers = append(containers, folder.containers()...)
		}
	}
	if len(containers) == 0 {
		return
	}
	saved := cache.Keyed[map[stamp.Stamp][]place]{Dir: s.cache, Name: "sections"}
	known, _ := saved.Load()
	delete(known, stamp.Unsettled)
	keys, reads, places := make([]stamp.Stamp, len(containers)), make([]func() (*Document, error), len(containers)), make([][]place, len(containers))
	var changed []int
	for i, file := range containers {
		keys[i], reads[i] = file.Stamp.WithText(file.Path()), sync.OnceValues(func() (*Document, error) { return s.Document(file) })
		var found bool
		if places[i], found = known[keys[i]]; !found {
			changed = append(changed, i)
		}
	}
	parallel.Each(len(changed), func(n int) {
		if doc, err := reads[changed[n]](); err == nil {
			places[changed[n]] = placesIn(doc)
		} else {
			keys[changed[n]] = stamp.Unsettled // lint reports it
		}
	})
	if slices.ContainsFunc(changed, func(i int) bool { return keys[i] != stamp.Unsettled }) {
		current := make(map[stamp.Stamp][]place, len(keys))
		for i, key := range keys {
			current[key] = places[i]
		}
		saved.Save(stamp.Empty, &current)
	}
	for i, file := range containers {
		file.Folder.addSections(file, places[i], reads[i])
	}
}

// Put makes a listed folder one in which a file has this content, or for stamp.Missing, is absent.
// It is for a caller that lists another state of the files, such as a commit.
func (f *Folder) Put(name string, mark stamp.Stamp, content []byte) {
	gone := func(file File) bool { return FileOf(file.Name) == name }
	f.Files, f.Logs = slices.DeleteFunc(f.Files, gone), slices.DeleteFunc(f.Logs, gone)
	if f.Index != nil && gone(*f.Index) {
		f.Index = nil
	}
	if mark == stamp.Missing {
		return
	}
	file := File{Folder: f, Name: name, Stamp: mark}
	if f.add(file) && !f.Archived {
		if doc, err := Decode(file.Path(), content); err == nil {
			f.addSections(file, placesIn(doc), func() (*Document, error) { return doc, nil })
		}
	}
	slices.SortFunc(f.Files, func(a, b File) int { return byName(a, b.Name) })
}

// read returns a listed section's text, from where it was unless the file has changed since.
func (p *place) read(lesson string) ([]byte, error) {
	doc, err := p.file()
	if err != nil {
		return nil, err
	}
	if p.span.End <= len(doc.Text) && stamp.Empty.WithText(p.span.In(doc.Text)) == p.text {
		return []byte(p.span.In(doc.Text)), nil
	}
	span, err := sectionNamed(doc, lesson)
	return []byte(span.In(doc.Text)), err
}

func sectionNamed(doc *Document, lesson string) (Span, error) {
	_, name := cutSection(lesson)
	for _, section := range Split(doc) {
		if section.Name == name {
			return section.Span, nil
		}
	}
	return Span{}, fmt.Errorf("%s cannot be read: %w", lesson, fs.ErrNotExist)
}

// Within returns a lesson's text from the bytes of its file. For a section that they lack, the error is fs.ErrNotExist.
func Within(lesson string, raw []byte) ([]byte, error) {
	if !IsSection(lesson) {
		return raw, nil
	}
	doc, err := Decode(FileOf(lesson), raw)
	if err != nil {
		return nil, err
	}
	span, err := sectionNamed(doc, lesson)
	if err != nil {
		return nil, err
	}
	return []byte(span.In(doc.Text)), nil
}

// A draftedSection is a section as the draft last knew it. It keeps the name that it had on disk,
// whatever becomes of its title and its neighbours.
type draftedSection struct {
	text  string // "" once it is removed
	start int
}

// section returns a section's file as it is in the draft, and where it stands there. The span is
// empty if there is no such section.
func (d *Draft) section(lesson string) (*Document, Span, error) {
	file := FileOf(lesson)
	change, err := d.touch(file)
	if err != nil || change.Before == nil || change.After == nil {
		return nil, Span{}, err
	}
	if d.sections[file] == nil {
		before, err := Decode(file, change.Before)
		if err != nil {
			return nil, Span{}, err
		}
		d.sections[file] = map[string]*draftedSection{}
		for _, s := range Split(before) {
			d.sections[file][file+"#"+s.Name] = &draftedSection{s.In(before.Text), s.Start}
		}
	}
	doc, err := Decode(file, change.After)
	known := d.sections[file][lesson]
	if err != nil || known == nil || known.text == "" {
		return doc, Span{}, err
	}
	if start := nearestCopy(doc.Text, known.text, known.start); start >= 0 {
		return doc, Span{start, start + len(known.text)}, nil
	}
	span, _ := sectionNamed(doc, lesson) // a step has changed it through its file
	return doc, span, nil
}

// nearestCopy returns where these whole lines stand in a text, as near to an offset as they do; -1 if nowhere.
func nearestCopy(text, lines string, offset int) int {
	best := -1
	for from := 0; ; from++ {
		at := strings.Index(text[from:], lines)
		if at < 0 {
			return best
		}
		if from += at; (from == 0 || text[from-1] == '\n') && (best < 0 || from-offset < offset-best) {
			best = from
		}
	}
}

func (d *Draft) sectionBytes(lesson string) ([]byte, error) {
	doc, span, err := d.section(lesson)
	if span.End == 0 {
		return nil, err
	}
	return []byte(span.In(doc.Text)), nil
}

// setSection replaces a section's lines, or for nil, takes them out.
func (d *Draft) setSection(lesson string, content []byte) error {
	doc, span, err := d.section(lesson)
	switch {
	case err != nil || span.End == 0 && content == nil || span.End > 0 && span.In(doc.Text) == string(content):
		return err
	case span.End == 0:
		return Refuse("%s is not there, and memo adds no entry to %s", lesson, FileOf(lesson))
	case NewDocument("", string(content)).HasFrontmatter():
		return Refuse("%s is an entry of a file that holds many, so it can have no frontmatter; memo mv makes it a file of its own", lesson)
	case leavesOpen(string(content)) && !leavesOpen(span.In(doc.Text)):
		return Refuse("this text leaves a code block or a comment open, which would take in the entries after %s; close it", lesson)
	}
	edit := Cut(doc, span)
	if content != nil {
		lines := strings.TrimRight(string(content), "\r\n")
		if old := span.In(doc.Text); strings.HasSuffix(old, "\n") {
			lines += old[len(strings.TrimRight(old, "\r\n")):]
		}
		edit = Edit{span.Start, span.End, lines}
	}
	for _, other := range d.sections[doc.Path] {
		if other.start >= span.End {
			other.start += len(edit.New) - (edit.End - edit.Start)
		}
	}
	*d.sections[doc.Path][lesson] = draftedSection{edit.New, edit.Start}
	return d.Write(doc.With(edit))
}

// leavesOpen reports whether a heading after this text would be read as part of it.
func leavesOpen(text string) bool {
	doc := NewDocument("", text+"\n\n# next\n")
	return !slices.ContainsFunc(doc.Outline().Blocks, func(b Block) bool { return b.Kind == Heading && b.Start > len(text) })
}

// PathAfter returns the path that a lesson has once the draft is committed. That of a section follows its title.
func (d *Draft) PathAfter(lesson string) string {
	if IsSection(lesson) {
		if doc, span, _ := d.section(lesson); span.End > 0 {
			for _, s := range Split(doc) {
				if s.Contains(span.Start) {
					return doc.Path + "#" + s.Name
				}
			}
		}
	}
	return lesson
}
