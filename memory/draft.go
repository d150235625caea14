package memory

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"slices"
)

// A Change is one file before and after an operation. Nil stands for no file;
// an empty file is an empty slice.
type Change struct {
	Path          string
	Before, After []byte
}

// SameContent compares two sides of a Change, telling an empty file from none.
func SameContent(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// A Draft holds changes in memory, on top of the files on disk, so that several
// steps can build on each other and then be shown, or made, as one.
type Draft struct {
	store *Store
	files map[string]*Change
}

// Draft starts a draft with no changes.
func (s *Store) Draft() *Draft { return &Draft{s, map[string]*Change{}} }

// touch reads a file once, so that every step sees the same content and Commit
// can tell whether it is still there.
func (d *Draft) touch(path string) (*Change, error) {
	if change := d.files[path]; change != nil {
		return change, nil
	}
	raw, err := d.store.ReadBytes(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	d.files[path] = &Change{path, raw, raw}
	return d.files[path], nil
}

// Bytes returns a file's content in the draft, or nil if it has no such file.
func (d *Draft) Bytes(path string) ([]byte, error) {
	change, err := d.touch(path)
	if err != nil {
		return nil, err
	}
	return change.After, nil
}

// Exists reports whether the draft has a file at path. One that cannot be read
// does not count, but neither can it be written.
func (d *Draft) Exists(path string) bool {
	raw, _ := d.Bytes(path)
	return raw != nil
}

// Read returns a file as it is in the draft. For none, the error is fs.ErrNotExist.
func (d *Draft) Read(path string) (*Document, error) {
	raw, err := d.Bytes(path)
	if err != nil {
		return nil, err
	}
	if raw == nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fs.ErrNotExist}
	}
	return Decode(path, raw)
}

// Write puts a document at its path, in the encoding that it was read in.
func (d *Draft) Write(doc *Document) error { return d.SetBytes(doc.Path, doc.Encode(doc.Text)) }

// Remove deletes a file.
func (d *Draft) Remove(path string) error { return d.SetBytes(path, nil) }

// SetBytes gives a file exactly this content, or for nil, deletes it.
func (d *Draft) SetBytes(path string, content []byte) error {
	change, err := d.touch(path)
	if err == nil {
		change.After = content
	}
	return err
}

// Changes returns the files that differ from those on disk, by path.
func (d *Draft) Changes() []Change {
	var changes []Change
	for _, path := range slices.Sorted(maps.Keys(d.files)) {
		if c := *d.files[path]; !SameContent(c.Before, c.After) {
			changes = append(changes, c)
		}
	}
	return changes
}

// An Outcome is what an operation did, as one step in history.
type Outcome struct {
	ID      string   `json:"id"` // "" if nothing changed
	Summary string   `json:"summary"`
	Changed []string `json:"changed"` // the paths written or removed
}
