// Package pathglob gives a glob its one meaning, wherever the user writes it.
//
// A glob names what the same line of a .gitignore would, including all that lies under a
// folder it names. In addition, {a,b} stands for a and for b, and brackets also stand for
// themselves, as in the route app/[id]/**. In a list the last glob that names a path decides,
// and one that begins with ! excludes it. Unlike in git, that holds inside a folder that an
// earlier glob named. An accent matches whether it is composed or not, as macOS hands out both.
package pathglob

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// A List is globs in the order given, ready for matching.
type List []compiled

type compiled struct {
	excludes bool
	patterns []pattern
}

// A pattern is one of the things that a glob stands for.
type pattern struct {
	parts      string // between slashes, each ** or a pattern for one name in doublestar's syntax
	anchored   bool
	folderOnly bool
}

// Compile prepares globs for matching. One that is [TooSlow] names nothing.
func Compile(globs ...string) List {
	list := make(List, len(globs))
	for i, glob := range globs {
		glob, list[i].excludes = strings.CutPrefix(norm.NFC.String(glob), "!")
		if TooSlow(glob) {
			continue
		}
		for _, choice := range expandBraces(trimSpaces(glob)) {
			if choice == "" {
				continue
			}
			list[i].patterns = append(list[i].patterns, newPattern(choice))
			if strings.Contains(choice, "[") {
				list[i].patterns = append(list[i].patterns, newPattern(escape(choice, "[")))
			}
		}
	}
	return list
}

func newPattern(glob string) pattern {
	parts := strings.TrimPrefix(path.Clean(glob), "/")
	switch {
	case parts == "." || parts == "":
		return pattern{parts: "*"}
	case spansFolders(path.Base(parts)):
		parts += "/*" // what is in the folder, and not the folder itself
	}
	return pattern{escape(respellClasses(parts), "{}"), isAnchored(glob), strings.HasSuffix(glob, "/")}
}

func spansFolders(part string) bool {
	return strings.HasPrefix(part, "**") && strings.Trim(part, "*") == ""
}

// Match reports whether the list names a file, or a folder given with a closing slash. Paths
// are slash-separated and start at the top. Several are other spellings of the same path.
func (l List) Match(spellings ...string) bool {
	if slices.ContainsFunc(spellings, func(file string) bool { return norm.NFC.QuickSpanString(file) < len(file) }) {
		spellings = slices.Clone(spellings)
		for i, file := range spellings {
			spellings[i] = norm.NFC.String(file)
		}
	}
	for _, glob := range slices.Backward(l) {
		for _, p := range glob.patterns {
			if slices.ContainsFunc(spellings, p.match) {
				return !glob.excludes
			}
		}
	}
	return false
}

// match reports whether the parts fit a file or a folder above it. At a dead end it lets the
// latest ** take one folder more, which is enough to try every way.
func (p pattern) match(file string) bool {
	parts, retryParts, retryFile := p.parts, p.parts, ""
	if !p.anchored {
		retryFile = file
	}
	for file != "" {
		part, laterParts, more := strings.Cut(parts, "/")
		name, rest, isFolder := strings.Cut(file, "/")
		switch {
		case spansFolders(part):
			parts, retryParts, retryFile = laterParts, laterParts, file
		case !doublestar.MatchUnvalidated(part, name):
			_, retryFile, _ = strings.Cut(retryFile, "/")
			parts, file = retryParts, retryFile
		case more:
			parts, file = laterParts, rest
		default:
			return isFolder || !p.folderOnly
		}
	}
	return false
}

// Match reports whether one glob names a path.
func Match(glob, file string) bool { return Compile(glob).Match(file) }

// Excludes reports whether a glob takes paths out of what those before it name.
func Excludes(glob string) bool { return strings.HasPrefix(glob, "!") }

func isAnchored(glob string) bool { return strings.Contains(strings.TrimSuffix(glob, "/"), "/") }

// Anchor respells a glob so that it applies from the top only, and not at any depth.
func Anchor(glob string) string {
	switch {
	case isAnchored(glob):
		return glob
	case Excludes(glob):
		return "!/" + glob[1:]
	}
	return "/" + glob
}

// Base returns the path that holds or is everything that a glob names: "." for the top.
func Base(glob string) string {
	if glob = trimSpaces(glob); !isAnchored(glob) {
		return "."
	}
	if special := strings.IndexAny(glob, `*?[{\`); special >= 0 {
		glob, _ = path.Split(glob[:special])
	}
	return path.Clean(strings.TrimLeft(glob, "/"))
}

// Check returns what is wrong with a glob, as a phrase to follow it.
func Check(glob string) error {
	glob = strings.TrimPrefix(glob, "!")
	switch {
	case !doublestar.ValidatePattern(respellClasses(glob)):
		return errors.New("is not a valid glob; check its brackets and braces")
	case TooSlow(glob):
		return errors.New("has too many choices in braces, and so too many ways of matching; split it into several globs")
	}
	return nil
}

// CheckList returns why a list does not name what it seems to, as a phrase to follow "a glob".
func CheckList(globs []string) error {
	switch {
	case slices.ContainsFunc(globs, TooSlow):
		return errors.New("has too many choices in braces, so it is not used; write it as several")
	case len(globs) > 0 && !slices.ContainsFunc(globs, func(glob string) bool { return !Excludes(glob) }):
		return errors.New(`begins with ! but has nothing to exclude from; put another before it, such as "**"`)
	}
	return nil
}

// maxWays is a hundred times the figure for {src,lib}/**/*.{test,spec}.{js,ts,tsx}.
const maxWays = 10_000

// TooSlow reports whether a glob has too many ways of matching to try them all.
// Each group in braces multiplies them by its choices, and by the places where a
// star next to it may end. A very long glob counts as several.
func TooSlow(glob string) bool {
	const placesForStar, usualLength = 8, 1024
	ways := 1 + len(glob)/usualLength
	for group := range strings.SplitSeq(glob, "{") {
		if ways *= 1 + max(strings.Count(group, ","), strings.Count(group, "}")); strings.Contains(group, "*") {
			ways *= placesForStar
		}
		if ways > maxWays {
			return true
		}
	}
	return false
}

// trimSpaces drops the spaces at the end of a glob, but for one that is escaped.
func trimSpaces(glob string) string {
	trimmed := strings.TrimRight(glob, " ")
	if strings.HasSuffix(trimmed, `\`) && trimmed != glob {
		return trimmed + " "
	}
	return trimmed
}

// expandBraces returns a glob once for each choice in its braces. Braces with no comma
// between them also stand for themselves, as in {{project}}/README.md.
func expandBraces(glob string) []string {
	var marks []int // of the innermost open brace, and the commas since
	for i := 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case c == '\\':
			i++
		case c == '{':
			marks = []int{i}
		case c == ',' && marks != nil:
			marks = append(marks, i)
		case c == '}' && marks != nil:
			before, after := glob[:marks[0]], glob[i+1:]
			var globs []string
			if len(marks) == 1 {
				globs = expandBraces(before + `\` + glob[marks[0]:i] + `\}` + after)
			}
			for n, end := range append(marks[1:], i) {
				globs = append(globs, expandBraces(before+glob[marks[n]+1:end]+after)...)
			}
			return globs
		}
	}
	return []string{glob}
}

// escape puts a backslash before each of the characters that has none.
func escape(glob, characters string) string {
	if !strings.ContainsAny(glob, characters) {
		return glob
	}
	for i := 0; i < len(glob); i++ {
		if strings.IndexByte(characters, glob[i]) >= 0 {
			glob = glob[:i] + `\` + glob[i:]
		}
		if glob[i] == '\\' {
			i++
		}
	}
	return glob
}

// respellClasses rewrites what git allows between brackets and doublestar does not: the
// named classes, and a closing bracket that comes first.
func respellClasses(glob string) string {
	if strings.Count(glob, "]") < 2 {
		return glob
	}
	return strings.NewReplacer(
		`\\`, `\\`, `\[`, `\[`, "[]", `[\]`, "[!]", `[!\]`, "[^]", `[^\]`,
		"[:alnum:]", "a-zA-Z0-9", "[:alpha:]", "a-zA-Z", "[:digit:]", "0-9", "[:xdigit:]", "0-9a-fA-F",
		"[:lower:]", "a-z", "[:upper:]", "A-Z", "[:blank:]", " \t", "[:space:]", " \t-\r",
		"[:punct:]", ":-@!-.[-`{-~", "[:graph:]", `\!-~`, "[:print:]", " -~", "[:cntrl:]", "\x00-\x1f\x7f",
	).Replace(glob)
}

// Under respells from the top a line of the .gitignore in a folder.
func Under(folder, line string) string {
	glob, excludes := strings.CutPrefix(line, "!")
	if folder == "." {
		return line
	} else if !isAnchored(glob) {
		glob = "**/" + glob
	}
	if glob = "/" + folder + "/" + strings.TrimPrefix(glob, "/"); excludes {
		return "!" + glob
	}
	return glob
}

// Disjoint reports whether two lists plainly name no file in common: neither is empty, and their
// globs lie in different folders or end in different extensions.
func Disjoint(these, those []string) bool {
	mayMeet := func(a, b string) bool {
		x, y := path.Ext(a), path.Ext(b)
		if strings.Contains(a, "*"+x) && strings.Contains(b, "*"+y) && x != y && x != "" && y != "" && !strings.ContainsAny(x+y, "*?[{}") {
			return false
		}
		x, y = norm.NFC.String(Base(a))+"/", norm.NFC.String(Base(b))+"/"
		return x == "./" || y == "./" || strings.HasPrefix(x, y) || strings.HasPrefix(y, x)
	}
	for _, a := range these {
		if slices.ContainsFunc(those, func(b string) bool { return !Excludes(a) && !Excludes(b) && mayMeet(a, b) }) {
			return false
		}
	}
	return len(these) > 0 && len(those) > 0
}
