package plain

import (
	"strconv"
	"strings"
)

// Few returns the first n items and, if there are others, one more that counts them.
func Few(items []string, n int) []string {
	if len(items) <= n {
		return items
	}
	return append(items[:n:n], "and "+strconv.Itoa(len(items)-n)+" more")
}

// List is [Few] as a phrase: "a, b and 3 more".
func List(items []string, n int) string {
	if len(items) <= n {
		return strings.Join(items, ", ")
	}
	return strings.Join(items[:n], ", ") + " " + Few(items, n)[n]
}

// Count returns a number with its noun, as in "1 entry" and "2 entries".
func Count(n int, noun string) string {
	switch stem, endsInRy := strings.CutSuffix(noun, "ry"); {
	case n == 1:
	case endsInRy:
		noun = stem + "ries"
	case strings.HasSuffix(noun, "x"):
		noun += "es"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
