package history

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/atomicfile"
	"memo/internal/cache"
	"memo/internal/protected"
	"memo/memory"
)

const repositoryName = "history.git"

// locate finds the store's history: in the git directory that all work trees share,
// or without one, in the user's state folder.
func (h *History) locate() (err error) {
	switch {
	case h.dir != "":
		return nil
	case h.store.Detached:
		h.dir = filepath.Join(h.store.StateDir, repositoryName)
		return nil
	case h.repo == nil:
		h.dir, err = memory.UserStateDir(h.store.Top)
		if h.dir = filepath.Join(h.dir, repositoryName); err == nil {
			h.followMove()
		}
	default:
		h.dir = filepath.Join(h.repo.CommonDir, "memo", repositoryName)
		if h.repo.GitDir != h.repo.CommonDir {
			h.workTree = linkedName(filepath.Base(h.repo.GitDir))
		}
	}
	h.spool = h.locateSpool()
	return err
}

// topNote is the file in which writers note where a project without git is.
func (h *History) topNote() string { return filepath.Join(h.store.StateDir, "top") }

// followMove fetches the history of a project without git from under the path that its folder had
// before a move. A copy of the folder begins a history of its own.
func (h *History) followMove() {
	former, _ := os.ReadFile(h.topNote())
	if len(former) == 0 || exists(string(former)) || exists(h.dir) {
		return
	}
	state, _ := memory.UserStateDir(string(former))
	_ = os.MkdirAll(filepath.Dir(h.dir), 0o777) // if it fails, so do the renames
	entries, _ := os.ReadDir(state)
	for _, entry := range entries { // those that were set aside go too
		if name := entry.Name(); strings.HasPrefix(name, repositoryName) && os.Rename(filepath.Join(state, name), filepath.Join(filepath.Dir(h.dir), name)) != nil {
			h.dir = filepath.Join(state, repositoryName) // it stays readable where it is
			return
		}
	}
}

// noteTop lets followMove find a history that is in its place.
func (h *History) noteTop() {
	if h.repo == nil && !h.store.Detached && h.target == h.dir && !atomicfile.Holds(h.topNote(), []byte(h.store.Top)) {
		_ = atomicfile.Write(h.topNote(), []byte(h.store.Top), 0o666) // without it, a move begins a new history
	}
}

// linkedName makes git's own name for a linked work tree, which survives a move, safe for a ref.
func linkedName(name string) string {
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		name = cache.Name(name)
	}
	return "worktree-" + name
}

// localPath spells a path from any work tree's entries as this work tree does today, and says
// whether all of them share the file. That is so in a private root, which has a relative path
// in the main checkout. Linked work trees borrow it by its absolute path, whose beginning is
// out of date once the main checkout has moved.
func (h *History) localPath(path string) (local string, shared bool) {
	if h.repo == nil || h.store.Detached {
		return h.store.Rel(h.store.Abs(path)), false
	}
	main := cmp.Or(h.repo.Main(), h.repo)
	top := filepath.ToSlash(main.Top)
	if !filepath.IsAbs(filepath.FromSlash(path)) {
		if _, borrowed := h.store.Classify(top + "/" + path); borrowed {
			return top + "/" + path, true
		}
		return path, false
	}
	local, longest := path, ""
	for _, root := range h.store.PossibleRoots() {
		root = "/" + strings.TrimPrefix(root, top+"/") + "/"
		if i := strings.LastIndex(path, root); i >= 0 && len(root) > len(longest) {
			local, longest = top+path[i:], root
		}
	}
	if main == h.repo {
		local = h.store.Rel(filepath.FromSlash(local))
	}
	return local, true
}

func (h *History) localLinks(links map[string]string) map[string]string {
	local := make(map[string]string, len(links))
	for path, target := range links {
		path, _ = h.localPath(path)
		local[path] = target
	}
	return local
}

// alternatesFile is how git lets one repository read another's objects. A spool
// has it when its entries continue those in the main repository.
const alternatesFile = "objects/info/alternates"

// drainedSuffix names a spool while it is being deleted.
const drainedSuffix = ".drained"

// spoolFolder holds the spool. It lies in the work tree, but where no pull can write.
func (h *History) spoolFolder() protected.Place { return protected.In(h.store.StateDir, "history") }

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
	err := cmp.Or(refuseLinks(dir), refuseLinks(lockPath(dir)))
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
func (h *History) prepare() (err error) {
	h.dirs = []string{h.target}
	if h.target == h.dir {
		err = h.finishForgetting()
	} else if !exists(h.spool) && exists(packDir(h.dir)) {
		err = h.linkSpool()
	}
	if h.target == h.dir && exists(h.spool) || h.target == h.spool && exists(filepath.Join(h.spool, alternatesFile)) {
		h.dirs = []string{h.spool, h.dir}
	}
	if err != nil {
		return err
	}
	return create(h.target)
}

// refuseLinks fails on a symbolic link at or under a path.
func refuseLinks(path string) error {
	return filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if isAbsent(err) {
			return nil
		} else if err == nil && entry.Type() == fs.ModeSymlink {
			return fmt.Errorf("%s is a symbolic link", entry.Name())
		}
		return err
	})
}

// linkSpool begins a spool whose entries continue those in the main repository.
func (h *History) linkSpool() error {
	objects := filepath.Join(h.dir, "objects")
	if relative, err := filepath.Rel(filepath.Join(h.spool, "objects"), objects); err == nil {
		objects = relative
	}
	if err := create(h.spool); err != nil {
		return err
	}
	if err := atomicfile.Write(filepath.Join(h.spool, alternatesFile), []byte(filepath.ToSlash(objects)+"\n"), 0o666); err != nil {
		return err
	}
	// An operation that was cut short in the main repository has to be settled here.
	if pending, _ := readRef(h.dir, h.pendingRef()); !pending.IsZero() {
		return writeRef(h.spool, h.pendingRef(), pending)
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
	for entry, err := range h.Entries() {
		if err != nil || entry.commit == old {
			return err
		}
	}
	return writeRef(h.dir, h.headRef()+"-"+old.String()[:idLength], old)
}
