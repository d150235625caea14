package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/atomicfile"
	"memo/memory"
)

// A Plan is the changes to make, in order. It has none if all is as it should be.
type Plan struct {
	Changes []Change
	// Notes say what was left out or left alone, and why.
	Notes []string
	// Approvals say what the user must do in each agent before memo runs there.
	Approvals []string

	store   *memory.Store
	receipt memory.Change
}

// A Change writes, removes or renames one file. Unlike the changes that a store
// commits, it may be in the git directory or a folder of hooks anywhere.
type Change struct {
	memory.Change
	Parts []string // the names of those that it adds or removes
	// MovedFrom, if set, is a file to rename to Path, replacing what is there.
	// It may be a symbolic link or a binary, so Before and After are unset.
	MovedFrom string

	perm fs.FileMode // of a new file; 0 for the usual
}

func (plan *Plan) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(plan.Notes, note) {
		plan.Notes = append(plan.Notes, note)
	}
}

// Apply makes the changes. It stops at a file that has changed since the plan
// was made; planning again then carries on from there.
func (plan *Plan) Apply() error {
	receipt := Change{Change: plan.receipt, perm: 0o600} // settings can hold keys
	for _, change := range append(slices.Clip(plan.Changes), receipt) {
		if err := plan.apply(change); errors.Is(err, memory.ErrChanged) {
			return fmt.Errorf("%s was %w; try again", change.Path, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (plan *Plan) apply(change Change) error {
	abs := plan.store.Abs(change.Path)
	switch {
	case change.MovedFrom != "":
		return os.Rename(plan.store.Abs(change.MovedFrom), abs)
	case memory.SameContent(change.Before, change.After):
		return nil
	case change.After == nil:
		defer plan.removeEmptyFolders(path.Dir(plan.store.Rel(abs)))
		return atomicfile.Remove(abs, change.Before)
	}
	staged, err := atomicfile.Stage(abs, change.After, cmp.Or(change.perm, 0o666))
	if err != nil {
		return err
	}
	defer staged.Discard()
	if err := staged.Replace(change.Before); err != nil {
		return err
	}
	return atomicfile.SyncDir(filepath.Dir(abs))
}

// removeEmptyFolders works up from dir, in the work tree only.
func (plan *Plan) removeEmptyFolders(dir string) {
	for dir != "." && filepath.IsLocal(dir) && !strings.HasPrefix(dir+"/", ".git/") && os.Remove(plan.store.Abs(dir)) == nil {
		dir = path.Dir(dir)
	}
}

// readIfThere returns nil for a file that does not exist.
func readIfThere(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}
