package workspace

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// globFromTop respells a glob from the top of the repository if it was plainly typed
// from elsewhere: it is absolute, begins with ./ or ../, or begins with a path that is
// only in the user's folder. Any other, and one that leads outside, stays as typed.
func (w *Workspace) globFromTop(glob string) string {
	slashed := filepath.ToSlash(glob)
	first, _, nested := strings.Cut(slashed, "/")
	_, missingHere := os.Lstat(filepath.Join(w.dir, first))
	_, missingAtTop := os.Lstat(w.Store.Abs(first))
	if first == "." || first == ".." || filepath.IsAbs(glob) || nested && missingHere == nil && missingAtTop != nil {
		if inside := w.Path(glob); filepath.IsLocal(inside) {
			return inside
		}
	}
	return slashed
}

// fromTop respells globs in place with globFromTop, and checks them.
func (w *Workspace) fromTop(lists ...[]string) error {
	for _, globs := range lists {
		for i, typed := range globs {
			if globs[i] = w.globFromTop(typed); !filepath.IsLocal(globs[i]) || !doublestar.ValidatePattern(globs[i]) {
				return refuse("%q is not a valid glob inside the repository", typed)
			}
		}
	}
	return nil
}
