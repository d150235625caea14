package history

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"memo/internal/atomicfile"
	"memo/internal/cache"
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
	if h.repo != nil || h.store.Detached || h.target != h.dir {
		return
	}
	if !atomicfile.Holds(h.topNote(), []byte(h.store.Top)) {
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
