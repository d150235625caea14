package memory

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"memo/internal/atomicfile"
	"memo/internal/filelock"
	"memo/internal/git"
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
	// sections has, by file and then by path, the sections of the files in which one was asked for.
	sections map[string]map[string]*draftedSection
}

// Draft starts a draft with no changes.
func (s *Store) Draft() *Draft {
	return &Draft{s, map[string]*Change{}, map[string]map[string]*draftedSection{}}
}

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
	if IsSection(path) {
		return d.sectionBytes(path)
	}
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
	if IsSection(path) {
		return d.setSection(path, content)
	}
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

// ErrChanged means that a file was edited between reading and committing it.
var ErrChanged = atomicfile.ErrChanged

// syncsInFlight is how many files are written at once. They wait on the disk, not
// the processor, and a journalling file system commits concurrent syncs together.
const syncsInFlight = 16

// Commit makes the changes, and returns once they are on disk. The caller holds
// the lock.
//
// All new content is written and synced before the first file is replaced, so a
// full disk changes nothing. New files appear first and deletions come last: a
// crash may leave two copies of a lesson, never none. If a file no longer holds
// its Before, the error is ErrChanged, and the steps already made are taken back.
func (s *Store) Commit(changes []Change) error {
	steps := make([]commitStep, len(changes))
	defer func() {
		for _, step := range steps {
			step.staged.Discard()
		}
	}()
	var group errgroup.Group
	group.SetLimit(syncsInFlight)
	for i, change := range changes {
		group.Go(func() (err error) {
			steps[i], err = s.prepare(change)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	slices.SortStableFunc(steps, func(a, b commitStep) int { return a.phase() - b.phase() })
	unsynced := map[string]bool{}
	for i, step := range steps {
		if step.After == nil && (i == 0 || steps[i-1].After != nil) {
			if err := syncDirs(unsynced); err != nil {
				return errors.Join(err, s.takeBack(steps[:i]))
			}
		}
		if err := step.make(); err != nil {
			return errors.Join(fmt.Errorf("%s: %w", step.Path, err), s.takeBack(steps[:i]))
		}
		unsynced[filepath.Dir(step.abs)] = true
	}
	return syncDirs(unsynced)
}

type commitStep struct {
	Change
	abs    string
	staged atomicfile.Staged
}

func (s *Store) prepare(change Change) (step commitStep, err error) {
	step.Change = change
	if step.abs, err = s.Resolve(change.Path); err != nil {
		return step, err
	}
	if change.After == nil {
		step.abs = s.Abs(change.Path) // of a linked lesson, only the link goes
		return step, nil
	}
	step.staged, err = atomicfile.Stage(step.abs, change.After, 0o666)
	return step, err
}

func (c commitStep) phase() int {
	switch {
	case c.After == nil:
		return 3
	case IsIndex(c.Path):
		return 2
	case c.Before != nil:
		return 1
	}
	return 0
}

func (c commitStep) make() error {
	if c.After == nil {
		return atomicfile.Remove(c.abs, c.Before)
	}
	return c.staged.Replace(c.Before)
}

// takeBack reverses steps, last first, stopping at one that it cannot.
func (s *Store) takeBack(made []commitStep) error {
	for _, step := range slices.Backward(made) {
		reverse, err := s.prepare(Change{step.Path, step.After, step.Before})
		if err == nil {
			err = reverse.make()
		}
		reverse.staged.Discard()
		if err != nil {
			return fmt.Errorf("%s keeps its new content: %w", step.Path, err)
		}
	}
	return nil
}

// syncDirs syncs the folders and empties the set.
func syncDirs(dirs map[string]bool) error {
	defer clear(dirs)
	for dir := range dirs {
		if err := atomicfile.SyncDir(dir); err != nil {
			return err
		}
	}
	return nil
}

// Sweep removes the temporary files that interrupted writes left in a listing.
// The caller has held the lock since before the scan.
func (s *Store) Sweep(listing *Listing) {
	for _, path := range listing.leftovers {
		_ = os.Remove(s.Abs(path)) // one that stays does no harm
	}
}

// Lock waits until no other memo is writing to the store, and keeps them out
// until unlock is called or the process ends. It makes StateDir, which git ignores.
func (s *Store) Lock(ctx context.Context) (unlock func(), err error) {
	var releases []func()
	unlock = func() {
		for _, release := range releases {
			release()
		}
	}
	for _, dir := range s.locks {
		path := filepath.Join(dir, "lock")
		var release func()
		if err = s.makeStateDir(dir); err == nil {
			release, err = filelock.Exclusive(ctx, path)
		}
		if err != nil {
			unlock()
			return nil, fmt.Errorf("lock %s: %w", s.Rel(path), err)
		}
		releases = append(releases, release)
	}
	s.refresh() // the writer before may have made the first root
	return unlock, nil
}

func (s *Store) makeStateDir(dir string) error {
	ignore := filepath.Join(dir, ".gitignore")
	for _, path := range []string{dir, ignore, filepath.Join(dir, "lock")} {
		if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink != 0 {
			return fmt.Errorf("%s is a symbolic link; remove it", path)
		}
	}
	if info, err := os.Stat(ignore); err == nil && info.Size() > 0 {
		if patterns, _ := os.ReadFile(ignore); s.repo != nil && strings.TrimSpace(string(patterns)) != "*" {
			_ = s.repo.Exclude(git.ExcludeLine(StateName + "/")) // that file came by a pull, and may ignore nothing
		}
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return os.WriteFile(ignore, []byte("*\n"), 0o666)
}
