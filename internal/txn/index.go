package txn

import (
	"errors"
	"io/fs"
	"slices"

	"memo/index"
	"memo/memory"
)

// Index returns the index that lists a folder's lessons, empty if there is none yet.
func (tx *Tx) Index(folder *memory.Folder) *index.Index {
	x, err := tx.readIndex(folder)
	tx.fail(err)
	return x
}

// readIndex is Index for a step that can do without one. With an error, it is empty.
func (tx *Tx) readIndex(folder *memory.Folder) (*index.Index, error) {
	doc, err := tx.Files.Read(folder.IndexPath())
	if last := tx.lastIndex; err == nil && last != nil && last.Path == doc.Path && last.Text == doc.Text {
		return last, nil
	}
	if err != nil {
		doc = memory.NewDocument(folder.IndexPath(), "")
	}
	if tx.lastIndex = index.Parse(doc); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return tx.lastIndex, err
}

// edit drafts an index with these edits, if there are any.
func (tx *Tx) edit(x *index.Index, edits []memory.Edit) {
	if len(edits) > 0 {
		tx.Put(x.With(edits...))
	}
}

// A Line is what an index is to say of a lesson.
type Line struct {
	Lesson string // its path
	Header memory.Header
	Hook   string // one that someone wrote; "" for the description
}

// List adds lines to a folder's index. A line that is already there for a lesson's path stays.
func (tx *Tx) List(folder *memory.Folder, lines ...Line) {
	x := tx.Index(folder)
	listed := x.Targets(x.Entries)
	var additions []index.Addition
	for _, line := range lines {
		addition := x.AdditionFor(line.Lesson, line.Header)
		if line.Hook != "" {
			addition.Line = index.Line(x.Path, line.Lesson, memory.Header{Name: line.Header.Name}) + " — " + line.Hook
		}
		if !slices.Contains(listed, line.Lesson) {
			additions = append(additions, addition)
		}
	}
	tx.edit(x, x.Insert(additions...))
}

// Unlist takes lessons' lines out of their indexes, each of which it parses once. It passes
// over a lesson that is out already, so an operation on many begins by unlisting them all.
func (tx *Tx) Unlist(lessons ...*memory.Entry) {
	leaving := map[*memory.Folder]map[string]*memory.Entry{}
	for _, lesson := range lessons {
		if _, out := tx.unlisted[lesson.Path()]; out {
			continue
		}
		owner := lesson.File.Folder.Owner()
		if leaving[owner] == nil {
			leaving[owner] = map[string]*memory.Entry{}
		}
		leaving[owner][lesson.Path()], tx.unlisted[lesson.Path()] = lesson, ""
	}
	for owner, byPath := range leaving {
		tx.drop(tx.Index(owner), byPath)
	}
}

// drop takes the lessons out of an index, and keeps their hooks.
func (tx *Tx) drop(x *index.Index, lessons map[string]*memory.Entry) {
	var edits []memory.Edit
	for _, entry := range x.AllEntries() {
		lesson := lessons[x.Lesson(entry, tx.Catalog())]
		if lesson == nil {
			continue
		}
		edits = append(edits, x.Drop(entry))
		if entry.Alone && tx.unlisted[lesson.Path()] == "" && !x.Generated(entry, lesson.Description) {
			tx.unlisted[lesson.Path()] = entry.Hook.In(x.Text)
		}
	}
	tx.edit(x, edits)
}
