package txn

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

// AddExclusion lists a root in this clone's info/exclude, once.
func AddExclusion(r *git.Repo, root *memory.Root) error {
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

// HideLocalRoots has git ignore each root of these files that is private by its name alone,
// which `git add -A` would otherwise publish. One in which git tracks a file is left as it is.
func HideLocalRoots(ctx context.Context, store *memory.Store, written ...string) {
	if git.Of(store) == nil || store.Detached {
		return
	}
	for _, root := range store.Roots {
		at := slices.IndexFunc(written, func(file string) bool { return strings.HasPrefix(file, root.Path+"/") })
		if at < 0 || path.Base(root.Path) != "agent-memory-local" || !filepath.IsLocal(root.Path) {
			continue
		}
		if ignored, err := git.Of(store).Ignored(ctx, written[at:at+1]); err != nil || ignored[written[at]] {
			continue
		}
		if tracked, err := git.Of(store).Tracks(ctx, root.Path); err != nil || tracked {
			store.Warnf("%s is meant to be private, but git tracks files in it; run git rm -r --cached %[1]s", root.Path)
		} else if err := AddExclusion(git.Of(store), root); err != nil {
			store.Warnf("%s is meant to be private; add it to .gitignore (%v)", root.Path, err)
		} else {
			store.Warnf("%s is private, so it is now listed in git's info/exclude", root.Path)
		}
	}
}
