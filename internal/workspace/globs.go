package workspace

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"memo/internal/pathglob"
	"memo/memory"
)

// globFromTop checks a glob, and respells it from the top of the repository if it was plainly
// typed from elsewhere: it is absolute, begins with ./ or ../, or begins with a path that is
// only in the user's folder. Any other, and one that leads outside, stays as typed.
func (w *Workspace) globFromTop(glob string) (string, error) {
	slashed := filepath.ToSlash(glob)
	if !doublestar.ValidatePattern(slashed) {
		return "", memory.Refuse("%q is not a valid glob; check its brackets and braces", glob)
	}
	if pathglob.TooSlow(slashed) {
		return "", memory.Refuse("%q has too many ways of matching; split it into several globs", glob)
	}
	if err := refuseSecret(glob, "the glob", "write * in its place"); err != nil {
		return "", err
	}
	first, _, nested := strings.Cut(slashed, "/")
	_, missingHere := os.Lstat(filepath.Join(w.Store.Dir, first))
	_, missingAtTop := os.Lstat(w.Store.Abs(first))
	if first == "." || first == ".." || filepath.IsAbs(glob) || nested && missingHere == nil && missingAtTop != nil {
		if inside := w.Store.Path(glob); filepath.IsLocal(inside) {
			return inside, nil
		}
	}
	return slashed, nil
}
