package pathglob

import "strings"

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
