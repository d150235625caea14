package memory

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"memo/internal/atomicfile"
)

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
