package memory

import (
	"os"
	"path/filepath"
	"strings"

	"memo/internal/pathglob"
)

// GlobFromTop checks a glob, and respells it from the top of the repository if it was plainly
// typed from elsewhere: it is absolute, begins with ./ or ../, or begins with a path that is
// only in the user's folder. Any other, and one that leads outside, stays as typed.
func (s *Store) GlobFromTop(typed string) (string, error) {
	if err := RefuseSecret(typed, "the glob", "write * in its place"); err != nil {
		return "", err
	}
	typed = filepath.ToSlash(typed)
	if err := pathglob.Check(typed); err != nil {
		return "", Refuse("%q %w", typed, err)
	}
	glob := strings.TrimPrefix(typed, "!")
	first, _, nested := strings.Cut(glob, "/")
	exists := func(dir, name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	// In a repository at /app, the glob /app/models may well start at the top.
	absolute := filepath.IsAbs(glob) && !exists(s.Top, pathglob.Base(glob))
	fromHere := first == "." || first == ".." || first != "" && nested && exists(s.Dir, first) && !exists(s.Top, first)
	if !absolute && !fromHere {
		return typed, nil
	}
	inside := s.Path(glob)
	switch {
	case !filepath.IsLocal(inside):
		return typed, nil
	case inside == ".":
	case strings.HasSuffix(glob, "/"):
		inside = pathglob.Anchor(inside + "/")
	default:
		inside = pathglob.Anchor(inside)
	}
	return strings.TrimSuffix(typed, glob) + inside, nil
}
