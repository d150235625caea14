package memory

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/sahilm/fuzzy"
	"golang.org/x/text/unicode/norm"
)

// maxName keeps a name and its extension well inside a file system's 255 bytes.
const maxName = 120

func isWordRune(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) || unicode.IsMark(c) }

// Slug returns the form in which names are compared and files are named: the
// words in lower case, joined by hyphens. "Code_Reviewer" is "code-reviewer".
func Slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFC.String(name)), func(c rune) bool { return !isWordRune(c) })
	return strings.Join(words, "-")
}

// withoutType drops a leading type from a slug, as in "feedback-no-mocks".
func withoutType(slug string) string {
	if prefix, rest, found := strings.Cut(slug, "-"); found && slices.Contains(Types(), prefix) {
		return rest
	}
	return slug
}

// CheckName reports why name cannot be that of an agent's folder or of a lesson's
// file, on any system that the repository may be checked out on.
func CheckName(name string) error {
	var reason error
	switch slug := Slug(name); {
	case slug == "":
		reason = errors.New("it needs a letter or a digit")
	case len(name) > maxName:
		reason = fmt.Errorf("it is longer than %d bytes", maxName)
	case strings.ContainsAny(name, `/\<>:"|?*`) || strings.ContainsFunc(name, func(c rune) bool { return !unicode.IsPrint(c) }):
		reason = errors.New(`it holds a control character or one of / \ < > : " | ? *`)
	case strings.ContainsAny(name[:1]+name[len(name)-1:], ". "):
		reason = errors.New("it starts or ends with a dot or a space")
	case slug == "memory" || slug == "readme" || slug == ArchiveName:
		reason = errors.New("it is reserved")
	case isDevice(name) || isDevice(slug):
		reason = errors.New("it is reserved on Windows")
	default:
		return nil
	}
	return fmt.Errorf("%q cannot be a name: %w", name, reason)
}

// isDevice reports whether Windows takes a name for a device, as it does whatever the extension.
func isDevice(name string) bool {
	base, _, _ := strings.Cut(strings.ToLower(name), ".")
	base = strings.TrimRight(base, " ")
	switch base {
	case "con", "prn", "aux", "nul", "conin$", "conout$":
		return true
	}
	port := []rune(base)
	return len(port) == 4 && (base[:3] == "com" || base[:3] == "lpt") && strings.ContainsRune("0123456789¹²³", port[3])
}

// Near returns up to three of the names that the user may have meant by typed:
// those that it abbreviates, then those a slip or two away.
func Near(typed string, names []string) []string {
	const most, longestPattern = 3, 36 // the matcher's score overflows at 40 adjacent characters
	slugs := make([]string, len(names))
	for i, name := range names {
		slugs[i] = Slug(name)
	}
	pattern := []rune(Slug(typed))
	pattern = pattern[:min(len(pattern), longestPattern)]
	matches := fuzzy.Find(string(pattern), slugs)
	for i := 0; len(matches) == 0 && len(pattern) > 3 && i < len(pattern); i++ {
		// Without one of its letters, a mistyped name is an abbreviation again.
		matches = fuzzy.Find(string(pattern[:i])+string(pattern[i+1:]), slugs)
	}
	var near []string
	for _, match := range matches[:min(len(matches), most)] {
		near = append(near, names[match.Index])
	}
	return near
}

// sameText reports whether two names differ at most in how accents are encoded.
func sameText(a, b string) bool { return norm.NFC.String(a) == norm.NFC.String(b) }
