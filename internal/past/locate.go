package past

import (
	"path/filepath"
	"strings"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/memory"
	"memo/memory/history"
)

const repositoryName = "history.git"

// Locate says where a store's history lives: in the git directory that all work
// trees share, or without one, in the user's state folder.
func Locate(store *memory.Store) (history.Options, error) {
	switch {
	case store.Detached:
		return history.Options{Store: store, Dir: filepath.Join(store.StateDir, repositoryName)}, nil
	case git.Of(store) == nil:
		state, err := memory.UserStateDir(store.Top)
		// A sandbox may let memo write nowhere but in the project.
		return history.Options{Store: store, Dir: filepath.Join(state, repositoryName), Spool: spoolOf(store.Top)}, err
	}
	r := git.Of(store)
	return history.Options{Store: store, Dir: filepath.Join(r.CommonDir, "memo", repositoryName), Spool: spoolOf(r.Top), WorkTree: workTreeName(r)}, nil
}

func spoolOf(top string) string { return filepath.Join(top, memory.StateName, repositoryName) }

// workTreeName goes by git's own name for a linked worktree, which survives a
// move, made safe for a ref.
func workTreeName(r *git.Repo) string {
	if r.GitDir == r.CommonDir {
		return "main"
	}
	name := filepath.Base(r.GitDir)
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		name = cache.Name(name)
	}
	return "worktree-" + name
}

// localPath spells a path from any work tree's history as this one does. A
// private root has a relative path in the main checkout, and an absolute one in
// the linked worktrees that borrow it.
func localPath(store *memory.Store, path string) string {
	if filepath.IsAbs(filepath.FromSlash(path)) {
		return store.Rel(store.Abs(path))
	}
	if r := git.Of(store); r != nil && r.GitDir != r.CommonDir && r.Main() != nil && !store.Detached {
		inMain := filepath.ToSlash(filepath.Join(r.Main().Top, path))
		if _, borrowed := store.Classify(inMain); borrowed {
			return inMain
		}
	}
	return path
}
