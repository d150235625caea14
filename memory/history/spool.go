package history

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/protected"
	"memo/memory"
)

// alternatesFile is how git lets one repository read another's objects. A spool
// has it when its entries continue those in the main repository.
const alternatesFile = "objects/info/alternates"

// drainedSuffix names a spool while it is being deleted.
const drainedSuffix = ".drained"

// spoolFolder holds the spool. It lies in the work tree, but where no pull can write.
func (h *History) spoolFolder() protected.Folder { return protected.In(h.store.StateDir, "history") }

// oldSpool is where earlier releases kept the spool, within reach of a pull.
func (h *History) oldSpool() string { return filepath.Join(h.store.StateDir, repositoryName) }

// locateSpool returns the place for entries that have to wait, or "" if none is safe.
// An old spool is used until it has been drained.
func (h *History) locateSpool() string {
	if exists(h.oldSpool()) && h.isUsersOwn(h.oldSpool()) {
		return h.oldSpool()
	}
	folder := h.spoolFolder()
	if exists(folder.Path()) && !folder.Exists() { // it is behind a link
		return ""
	}
	return filepath.Join(folder.Path(), repositoryName)
}

// isUsersOwn reports whether a repository at or beside the old spool cannot have come with a
// pull: no link leads to it or out of it, and git has never tracked any part of it. Otherwise
// it warns.
func (h *History) isUsersOwn(dir string) bool {
	err := refuseLinks(dir, lockPath(dir))
	if state, _ := os.Lstat(h.store.StateDir); state == nil || !state.IsDir() {
		err = errors.New("a symbolic link leads to it")
	}
	if err == nil && h.repo != nil {
		var tracked bool
		tracked, err = h.repo.EverTracked(h.ctx, memory.StateName, func(file string) bool {
			_, inside, _ := strings.Cut(strings.ToLower(file), "/")
			return inside == "" || strings.HasPrefix(inside, repositoryName) // a submodule has nothing inside
		})
		if tracked {
			err = errors.New("git has tracked it")
		}
	}
	if err != nil {
		h.store.Warnf("%s is not used as history, since it may have come with a pull (%v); delete it", h.store.Rel(dir), err)
	}
	return err == nil
}

// prepare creates the target repository and decides which ones to read from.
func (h *History) prepare() error {
	dir, spool := h.dir, h.spool
	if h.target == dir {
		h.dirs = []string{dir}
		if exists(spool) {
			h.dirs = []string{spool, dir}
		}
		if err := h.finishForgetting(); err != nil {
			return err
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

// refuseLinks fails on a symbolic link at or under the paths.
func refuseLinks(paths ...string) error {
	for _, path := range paths {
		err := filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type() == fs.ModeSymlink {
				return fmt.Errorf("%s is a symbolic link", entry.Name())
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
	spool := h.spool
	objects := filepath.Join(h.dir, "objects")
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
	// An operation that was cut short in the main repository has to be settled here.
	if pending, _ := readRef(h.dir, h.pendingRef()); !pending.IsZero() {
		return writeRef(spool, h.pendingRef(), pending)
	}
	return nil
}

// drainSpool moves waiting entries into the main repository once it can be written. Each step
// can be repeated, so a killed run is completed by the next.
func (h *History) drainSpool() error {
	dir, spool := h.dir, h.spool
	if h.target != dir || !slices.Contains(h.dirs, spool) {
		return nil
	}
	if waiting := h.packsIn(spool); len(waiting) > 0 {
		if _, err := h.mergePacks(waiting); err != nil {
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

// keepOvertakenEntries gives this work tree's entries in the main repository a ref of their own
// if the spool does not continue them, as when the main repository could not even be read.
func (h *History) keepOvertakenEntries() error {
	old, err := readRef(h.dir, h.headRef())
	if err != nil || old.IsZero() {
		return err
	}
	for c, err := range h.ancestry(h.headRef()) {
		if err != nil || c.id == old {
			return err
		}
	}
	return writeRef(h.dir, h.headRef()+"-"+old.String()[:idLength], old)
}
