// Package githook plans the edits that put memo's commit gate into a
// repository's pre-commit hook, and those that take it out again.
//
// The gate goes wherever the repository already keeps its hooks: git's own
// folder, core.hooksPath, husky, lefthook or the pre-commit framework. It is a
// marked block, so removing it gives back the bytes that were there. The
// package only reads; callers show or apply the [Plan].
package githook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"memo/internal/git"
)

// A Plan is the changes to make, in order. It has none if all is as it should be.
type Plan struct {
	Changes []Change
	// Notes say what the user should know or must still do.
	Notes []string
}

// A Change writes, removes or renames one file.
type Change struct {
	Path string // absolute
	// MovedFrom, if set, is a file to rename to Path, replacing what is there.
	// It may be a symbolic link or a binary, and the fields below are unset.
	MovedFrom string
	// Before and After are the contents; nil means that there is no file.
	Before, After []byte
	// Executable says that a new file must be executable. Others keep their mode.
	Executable bool
}

// Install plans adding the gate. With local, it changes no file that is shared
// through git.
func Install(ctx context.Context, r *git.Repo, local bool) (Plan, error) {
	s, err := survey(ctx, r)
	if err != nil {
		return Plan{}, err
	}
	if s.runsGate() {
		return Plan{}, nil
	}
	switch s.manager {
	case husky:
		return s.addToHusky(local)
	case lefthook:
		return s.addToLefthook(local)
	case framework:
		return s.addToFramework(local)
	default:
		return s.addToPlainHook(local)
	}
}

// Installed reports whether the gate is among the hooks that the repository uses.
func Installed(ctx context.Context, r *git.Repo) (bool, error) {
	s, err := survey(ctx, r)
	return err == nil && s.runsGate(), err
}

// Uninstall plans removing the gate from every place where Install may have put
// it, also if the repository has changed its hook manager since.
func Uninstall(ctx context.Context, r *git.Repo) (Plan, error) {
	s, err := survey(ctx, r)
	if err != nil {
		return Plan{}, err
	}
	var plan Plan
	for _, path := range s.everyPlace() {
		before, err := readRegular(path)
		if errors.Is(err, errNotRegular) {
			continue
		} else if err != nil {
			return Plan{}, err
		}
		after, err := removeBlock(before)
		switch {
		case err != nil:
			return Plan{}, fmt.Errorf("%s: %w", s.display(path), err)
		case bytes.Equal(after, before):
			if callsGate(before) {
				plan.Notes = append(plan.Notes, s.display(path)+" runs memo in lines that memo did not write; remove them by hand.")
			}
		case string(after) == wrapperScript && exists(s.movedAside(path)):
			plan.Changes = append(plan.Changes, Change{Path: path, MovedFrom: s.movedAside(path)})
		case slices.Contains([]string{newScript, wrapperScript, newFile}, string(bytes.ReplaceAll(after, []byte("\r"), nil))):
			plan.Changes = append(plan.Changes, Change{Path: path, Before: before})
		default:
			plan.Changes = append(plan.Changes, Change{Path: path, Before: before, After: after})
		}
	}
	return plan, nil
}

var errNotRegular = errors.New("is a link or a folder, which memo does not edit")

// readRegular returns nil for a file that is not there. It follows no link,
// since one that came with the repository may lead anywhere.
func readRegular(path string) ([]byte, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, err
	case err != nil:
		return nil, nil //nolint:nilerr // a missing file, or a missing folder above it
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s %w", path, errNotRegular)
	}
	return os.ReadFile(path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
