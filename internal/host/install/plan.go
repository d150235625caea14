package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/atomicfile"
	"memo/internal/githook"
)

// A Plan is the changes to make, in order. It has none if all is as it should be.
type Plan struct {
	Changes []Change
	// Notes say what was left out or left alone, and why.
	Notes []string
	// Approvals say what the user must do in each host before memo runs there.
	Approvals []string

	top     string
	receipt *githook.Change
}

// A Change writes, removes or renames one file.
type Change struct {
	githook.Change
	What []string // the parts that it adds or removes
}

const gatePart = "commit gate"

func (plan *Plan) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(plan.Notes, note) {
		plan.Notes = append(plan.Notes, note)
	}
}

func (plan *Plan) addGate(gate githook.Plan, err error) error {
	for _, change := range gate.Changes {
		plan.Changes = append(plan.Changes, Change{change, []string{gatePart}})
	}
	plan.Notes = append(plan.Notes, gate.Notes...)
	return err
}

// Apply makes the changes. It stops at a file that has changed since the plan
// was made; planning again then carries on from there.
func (plan *Plan) Apply() error {
	for _, change := range plan.Changes {
		perm := fs.FileMode(0o666)
		if change.Executable {
			perm = 0o777
		}
		if err := plan.apply(change.Change, perm); err != nil {
			return err
		}
	}
	if plan.receipt != nil {
		return plan.apply(*plan.receipt, 0o600) // settings can hold keys
	}
	return nil
}

func (plan *Plan) apply(change githook.Change, perm fs.FileMode) (err error) {
	defer func() {
		if errors.Is(err, atomicfile.ErrChanged) {
			err = fmt.Errorf("%s was %w; try again", change.Path, err)
		}
	}()
	switch {
	case change.MovedFrom != "":
		if err := atomicfile.MkdirAll(filepath.Dir(change.Path)); err != nil {
			return err
		}
		return os.Rename(change.MovedFrom, change.Path)
	case change.After == nil:
		defer plan.removeEmptyFolders(filepath.Dir(change.Path))
		return atomicfile.Remove(change.Path, change.Before)
	}
	staged, err := atomicfile.Stage(change.Path, change.After, perm)
	if err != nil {
		return err
	}
	defer staged.Discard()
	if err := staged.Replace(change.Before); err != nil {
		return err
	}
	return atomicfile.SyncDir(filepath.Dir(change.Path))
}

// removeEmptyFolders works up from dir, in the work tree only.
func (plan *Plan) removeEmptyFolders(dir string) {
	inside, ok := strings.CutPrefix(filepath.ToSlash(dir), filepath.ToSlash(plan.top)+"/")
	if ok && !strings.HasPrefix(inside+"/", ".git/") && os.Remove(dir) == nil {
		plan.removeEmptyFolders(filepath.Dir(dir))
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
