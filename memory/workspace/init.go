package workspace

import (
	"context"

	"memo/internal/git"
	"memo/memory"
)

// Initialised reports where the store is.
type Initialised struct {
	Root    string `json:"root"`
	Created bool   `json:"created"`
	Private bool   `json:"private"` // git ignores it
}

// Init makes the store's folder and nothing in it. A private store is kept out of
// git by this clone's info/exclude, and lives in the main checkout, where every
// linked worktree finds it.
func (w *Workspace) Init(ctx context.Context, private bool) (Initialised, error) {
	store := w.Store
	if private {
		if git.Of(w.Store) == nil || store.Detached {
			return Initialised{}, memory.Refuse("--private keeps a repository's store out of git, and this is none; run memo init without it")
		}
		if main := git.Of(w.Store).Main(); main != nil {
			var err error
			if store, err = memory.Open(ctx, main.Top, memory.Options{}); err != nil {
				return Initialised{}, err
			}
		}
		if err := exclude(ctx, store); err != nil {
			return Initialised{}, err
		}
	}
	root, created, err := store.Init()
	if err != nil {
		return Initialised{}, err
	}
	w.Store.HideLocalRoots()
	return Initialised{w.Store.Rel(store.Abs(root.Path)), created, store.Private(ctx, root)}, nil
}

// exclude has git ignore the root that new lessons go to.
func exclude(ctx context.Context, store *memory.Store) error {
	root, r := store.Home(), git.Of(store)
	tracked, err := r.Tracks(ctx, root.Path)
	if err != nil {
		return err
	}
	if tracked {
		return memory.Refuse("git already tracks files in %s, and would go on; run git rm -r --cached %[1]s first", root.Path)
	}
	if store.Private(ctx, root) {
		return nil
	}
	if err := r.Exclude(git.ExcludeLine(root.Path + "/")); err != nil {
		return err
	}
	if !store.Private(ctx, root) {
		return memory.Refuse("a .gitignore brings %s back with a \"!\" line, which outranks info/exclude; remove that line", root.Path)
	}
	return nil
}
