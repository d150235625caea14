// Package pathglob gives a glob its one meaning, wherever the user writes it.
package pathglob

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Match reports whether a glob from a paths key names a file or a folder above it.
// As in .gitignore, a glob with no slash before its end applies at any depth.
// Brackets also stand for themselves, as in the route app/[id]/**.
func Match(glob, file string) bool {
	if glob = strings.TrimSuffix(glob, "/"); !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(path.Clean(glob), "/")
	matches := func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
	}
	return glob == file || matches(glob) || strings.Contains(glob, "[") && matches(strings.ReplaceAll(glob, "[", `\[`))
}

// maxGlobWays is a hundred times the figure for {src,lib}/**/*.{test,spec}.{js,ts,tsx}.
const maxGlobWays = 10_000

// TooSlow reports whether a glob has too many ways of matching to try them all.
// Each group in braces multiplies them by its choices, and by the places where a
// star next to it may end.
func TooSlow(glob string) bool {
	const placesForStar = 8
	ways := 1
	for group := range strings.SplitSeq(glob, "{") {
		if ways *= 1 + strings.Count(group, ","); strings.Contains(group, "*") {
			ways *= placesForStar
		}
		if ways > maxGlobWays {
			return true
		}
	}
	return false
}
