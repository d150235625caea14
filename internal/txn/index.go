package txn

import (
	"errors"
	"io/fs"
	"slices"

	"memo/index"
	"memo/memory"
)

// Index returns the index that lists a folder's lessons, empty if there is none yet.
func (tx *Tx) Index(folder *memory.Folder) (*index.Index, error) {
	doc, err := tx.Files.Read(folder.IndexPath())
	if last := tx.lastIndex; err == nil && last != nil && last.Path == doc.Path && last.Text == doc.Text {
		return last, nil
	}
	if errors.Is(err, fs.ErrNotExist) {
		doc, err = memory.NewDocument(folder.IndexPath(), ""), nil
	}
	if err != nil {
		return nil, err
	}
	tx.lastIndex = index.Parse(doc)
	return tx.lastIndex, nil
}

// EditIndex makes the edits that change returns to a folder's index.
func (tx *Tx) EditIndex(folder *memory.Folder, change func(*index.Index) []memory.Edit) error {
	x, err := tx.Index(folder)
	if err != nil {
		return err
	}
	if edits := change(x); len(edits) > 0 {
		return tx.Files.Write(x.With(edits...))
	}
	return nil
}

// List gives the lesson at this path an index line, with a hook that someone wrote
// or else its description. A line that is already there for that path stays.
func (tx *Tx) List(folder *memory.Folder, lesson string, header memory.Header, hook string) error {
	return tx.EditIndex(folder, func(x *index.Index) []memory.Edit {
		if slices.ContainsFunc(x.Entries, func(entry index.Entry) bool { return x.Target(entry) == lesson }) {
			return nil
		}
		return x.Insert(Addition(x, lesson, header, hook))
	})
}

// Addition returns a lesson's index line, with this hook unless it is empty.
func Addition(x *index.Index, lesson string, header memory.Header, hook string) index.Addition {
	addition := x.AdditionFor(lesson, header)
	if hook != "" {
		addition.Line = index.Line(x.Path, lesson, memory.Header{Name: header.Name}) + " — " + hook
	}
	return addition
}

// Unlist takes lessons' lines out of their indexes, each of which it parses once. It passes
// over a lesson that is out already, so an operation on many begins by unlisting them all.
func (tx *Tx) Unlist(lessons ...*memory.Entry) error {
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
		if err := tx.EditIndex(owner, func(x *index.Index) []memory.Edit { return tx.drop(x, byPath) }); err != nil {
			return err
		}
	}
	return nil
}

// drop returns the edits that take the lessons out of an index, and keeps their hooks.
func (tx *Tx) drop(x *index.Index, lessons map[string]*memory.Entry) (edits []memory.Edit) {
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
	return edits
}
