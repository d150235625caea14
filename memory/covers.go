package memory

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Covers reports whether a glob from a paths key names a file or a folder above it.
// As in .gitignore, a glob with no slash before its end applies at any depth.
// Brackets also stand for themselves, as in the route app/[id]/**.
func Covers(glob, file string) bool {
	if glob = strings.TrimSuffix(glob, "/"); !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(path.Clean(glob), "/")
	matches := func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
	}
	return glob == file || matches(glob) || strings.Contains(glob, "[") && matches(strings.ReplaceAll(glob, "[", `\[`))
}
