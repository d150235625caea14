package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/atomicfile"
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
	w.hideLocalRoots(ctx, path.Join(root.Path, memory.IndexName))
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
	if err := addExclusion(r, root); err != nil {
		return err
	}
	if !store.Private(ctx, root) {
		return memory.Refuse("a .gitignore brings %s back with a \"!\" line, which outranks info/exclude; remove that line", root.Path)
	}
	return nil
}

// addExclusion lists a root in this clone's info/exclude, once.
func addExclusion(r *git.Repo, root *memory.Root) error {
	file, line := r.ExcludeFile(), git.ExcludeLine(root.Path+"/")
	patterns, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(patterns) > 0 && patterns[len(patterns)-1] != '\n' {
		patterns = append(patterns, '\n')
	}
	if strings.Contains("\n"+string(patterns), "\n"+line) {
		return nil
	}
	return atomicfile.Write(file, append(patterns, line...), 0o666)
}

// hideLocalRoots has git ignore each root of these files that is private by its name alone,
// which `git add -A` would otherwise publish. One in which git tracks a file is left as it is.
func (w *Workspace) hideLocalRoots(ctx context.Context, written ...string) {
	if git.Of(w.Store) == nil || w.Store.Detached {
		return
	}
	for _, root := range w.Store.Roots {
		at := slices.IndexFunc(written, func(file string) bool { return strings.HasPrefix(file, root.Path+"/") })
		if at < 0 || path.Base(root.Path) != "agent-memory-local" || !filepath.IsLocal(root.Path) {
			continue
		}
		if ignored, err := git.Of(w.Store).Ignored(ctx, written[at:at+1]); err != nil || ignored[written[at]] {
			continue
		}
		if tracked, err := git.Of(w.Store).Tracks(ctx, root.Path); err != nil || tracked {
			w.Store.Warnf("%s is meant to be private, but git tracks files in it; run git rm -r --cached %[1]s", root.Path)
		} else if err := addExclusion(git.Of(w.Store), root); err != nil {
			w.Store.Warnf("%s is meant to be private; add it to .gitignore (%v)", root.Path, err)
		} else {
			w.Store.Warnf("%s is private, so it is now listed in git's info/exclude", root.Path)
		}
	}
}
