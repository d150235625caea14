package memory

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"memo/internal/pathglob"
)

// GlobFromTop checks a glob, and respells it from the top of the repository if it was plainly
// typed from elsewhere: it is absolute, begins with ./ or ../, or begins with a path that is
// only in the user's folder. Any other, and one that leads outside, stays as typed.
func (s *Store) GlobFromTop(glob string) (string, error) {
	slashed := filepath.ToSlash(glob)
	if !doublestar.ValidatePattern(slashed) {
		return "", Refuse("%q is not a valid glob; check its brackets and braces", glob)
	}
	if pathglob.TooSlow(slashed) {
		return "", Refuse("%q has too many ways of matching; split it into several globs", glob)
	}
	if err := RefuseSecret(glob, "the glob", "write * in its place"); err != nil {
		return "", err
	}
	first, _, nested := strings.Cut(slashed, "/")
	_, missingHere := os.Lstat(filepath.Join(s.Dir, first))
	_, missingAtTop := os.Lstat(s.Abs(first))
	if first == "." || first == ".." || filepath.IsAbs(glob) || nested && missingHere == nil && missingAtTop != nil {
		if inside := s.Path(glob); filepath.IsLocal(inside) {
			return inside, nil
		}
	}
	return slashed, nil
}
