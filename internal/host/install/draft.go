package install

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"memo/internal/githook"
	"memo/memory"
)

// A draft is the project's files as they will be. It reads each file once, and
// knows it by its real path, since CLAUDE.md is often a link to AGENTS.md.
type draft struct {
	store *memory.Store
	files []*file
}

type file struct {
	path     string // the real one, relative to the top
	before   []byte // nil if there was no file
	document *memory.Document
	text     string   // as it will be; "" removes the file, unless keep is set
	keep     bool     // an empty file is to stay
	what     []string // the parts that were added or removed
}

func (d *draft) open(path string) (*file, error) {
	resolved, err := d.store.Resolve(path)
	if err != nil {
		return nil, err
	}
	path = d.store.Rel(resolved)
	if i := slices.IndexFunc(d.files, func(f *file) bool { return f.path == path }); i >= 0 {
		return d.files[i], nil
	}
	before, err := d.store.ReadBytes(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	f, err := newFile(path, before)
	if err == nil {
		d.files = append(d.files, f)
	}
	return f, err
}

func newFile(path string, before []byte) (*file, error) {
	document, err := memory.Decode(path, before)
	if err != nil {
		return nil, err
	}
	return &file{path: path, before: before, document: document, text: document.Text}, nil
}

// peek returns the text of a file, or "" if it cannot be had.
func (d *draft) peek(path string) string {
	if f, err := d.open(path); err == nil {
		return f.text
	}
	return ""
}

// exists counts a file that cannot be read, so that the cause is reported.
func (d *draft) exists(path string) bool {
	f, err := d.open(path)
	return err != nil || f.before != nil || f.text != ""
}

func (f *file) edit(what, text string) {
	if text != f.text && !slices.Contains(f.what, what) {
		f.what = append(f.what, what)
	}
	f.text = text
}

func (f *file) changed() bool { return f.text != f.document.Text }

func (f *file) gone() bool { return f.text == "" && !f.keep && (f.before == nil || f.changed()) }

func (f *file) refuse(err error) error {
	return fmt.Errorf("%s: %w; nothing was changed, so mend that file and try again", f.path, err)
}

func (d *draft) changes() (changes []Change) {
	for _, f := range d.files {
		if !f.changed() {
			continue
		}
		change := Change{Change: githook.Change{Path: d.store.Abs(f.path), Before: f.before}, What: f.what}
		if !f.gone() {
			change.After = f.document.Encode(f.text)
		}
		changes = append(changes, change)
	}
	return changes
}

// openOwn adds a file in the git directory, where open refuses to go.
func (d *draft) openOwn(abs string) (*file, error) {
	before, err := readIfThere(abs)
	if err != nil {
		return nil, err
	}
	f, err := newFile(d.store.Rel(abs), before)
	if err == nil {
		d.files = append(d.files, f)
	}
	return f, err
}
