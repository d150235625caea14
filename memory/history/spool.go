package history

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// alternatesFile is how git lets one repository read another's objects. A spool
// has it when its entries continue those in Dir.
const alternatesFile = "objects/info/alternates"

// drainedSuffix names a spool while it is being deleted.
const drainedSuffix = ".drained"

// prepare creates the target repository and decides which ones to read from.
func (h *History) prepare() error {
	dir, spool := h.options.Dir, h.options.Spool
	if h.target == dir {
		h.dirs = []string{dir}
		if exists(spool) {
			h.dirs = []string{spool, dir}
		}
		return create(dir)
	}
	if !exists(spool) && exists(packDir(dir)) {
		if err := h.linkSpool(); err != nil {
			return err
		}
	}
	h.dirs = []string{spool}
	if exists(filepath.Join(spool, alternatesFile)) {
		h.dirs = []string{spool, dir}
	}
	return create(spool)
}

// refuseLinks fails on a symbolic link at or under the paths. The spool lies in
// the work tree, where a pull could put one that leads anywhere.
func refuseLinks(paths ...string) error {
	for _, path := range paths {
		err := filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type() == fs.ModeSymlink {
				return fmt.Errorf("%s is a symbolic link; remove it", path)
			}
			return err
		})
		if err != nil && !isAbsent(err) {
			return err
		}
	}
	return nil
}

func (h *History) linkSpool() error {
	spool := h.options.Spool
	objects := filepath.Join(h.options.Dir, "objects")
	if relative, err := filepath.Rel(filepath.Join(spool, "objects"), objects); err == nil {
		objects = relative
	}
	if err := create(spool); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(filepath.Join(spool, alternatesFile)), 0o777); err != nil {
		return err
	}
	if err := writeFile(spool, alternatesFile, filepath.ToSlash(objects)+"\n"); err != nil {
		return err
	}
	// An operation that was cut short in Dir has to be settled here.
	if pending, _ := readRef(h.options.Dir, h.pendingRef()); !pending.IsZero() {
		return writeRef(spool, h.pendingRef(), pending)
	}
	return nil
}

// drainSpool moves waiting entries into Dir once it can be written. Each step
// can be repeated, so a killed run is completed by the next.
func (h *History) drainSpool() error {
	dir, spool := h.options.Dir, h.options.Spool
	if h.target != dir || !slices.Contains(h.dirs, spool) {
		return nil
	}
	if waiting := h.packsIn(spool); len(waiting) > 0 {
		if _, err := h.mergePacks(waiting, nil); err != nil {
			return err
		}
	}
	if err := h.keepOvertakenEntries(); err != nil {
		return err
	}
	for _, name := range []string{h.headRef(), h.pendingRef()} {
		id, err := readRef(spool, name)
		if err == nil && !id.IsZero() {
			err = writeRef(dir, name, id)
		}
		if err != nil {
			return err
		}
	}
	h.closePacks()
	// Half a spool would pass for a damaged one, so it goes in one step.
	if err := errors.Join(os.RemoveAll(spool+drainedSuffix), os.Rename(spool, spool+drainedSuffix), os.RemoveAll(spool+drainedSuffix)); err != nil {
		return err
	}
	h.dirs = []string{dir}
	return h.reloadPacks()
}

// keepOvertakenEntries gives this work tree's entries in Dir a ref of their own
// if the spool does not continue them, as when Dir could not even be read.
func (h *History) keepOvertakenEntries() error {
	old, err := readRef(h.options.Dir, h.headRef())
	if err != nil || old.IsZero() {
		return err
	}
	for c, err := range h.ancestry(h.headRef()) {
		if err != nil || c.id == old {
			return err
		}
	}
	return writeRef(h.options.Dir, h.headRef()+"-"+old.String()[:idLength], old)
}
