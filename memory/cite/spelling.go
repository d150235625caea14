package cite

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"memo/memory"
)

// maxNameLength is the longest path that Linux opens.
const maxNameLength = 4096

// appendWords adds each word of the span that is shaped like a path.
func appendWords(found []Citation, text string, span memory.Span, isCode bool) []Citation {
	for start := span.Start; start < span.End; {
		end, next := wordEnd(text[:span.End], start, isCode)
		word := text[start:end]
		if len(word) <= maxNameLength && (isCode || strings.ContainsFunc(word, func(c rune) bool { return c == '.' || c == '/' })) {
			lead, word := trimPunctuation(word, isCode)
			if c, ok := readPath(word, isCode); ok {
				c.Start, c.End = start+lead, start+lead+len(word)
				found = append(found, c)
			}
		}
		start = next
	}
	return found
}

// appendIdeographicPaths adds the names in prose that have Chinese, Japanese or Korean in them.
// No space need set such a name off, so it ends where its extension does.
func appendIdeographicPaths(found []Citation, text string, span memory.Span) []Citation {
	if !strings.ContainsFunc(span.In(text), isIdeograph) {
		return found
	}
	for start := span.Start; start < span.End; {
		end, next := wordEnd(text[:span.End], start, true)
		for ascii, at := start, start; at < end; { // ascii is where the last ideograph ended
			c, size := utf8.DecodeRuneInString(text[at:end])
			if isIdeograph(c) && hasExtension(text[ascii:at]) {
				found, start = appendReadings(found, text, start, at), at
			}
			if at += size; isIdeograph(c) {
				ascii = at
			}
		}
		found, start = appendReadings(found, text, start, end), next
	}
	return found
}

// appendReadings adds a word as a path once for each place where its first part could start.
func appendReadings(found []Citation, text string, start, end int) []Citation {
	const maxFirstPart = 24 // characters
	if end-start > maxNameLength {
		return found
	}
	lead, word := trimPunctuation(text[start:end], false)
	for n, from := 0, strings.IndexAny(word, "./"); from >= 0 && n <= maxFirstPart; n++ {
		before, size := utf8.DecodeLastRuneInString(word[:from])
		if (from == 0 || isIdeograph(before) && n > 0) && strings.ContainsFunc(word[from:], isIdeograph) {
			if c, ok := readPath(word[from:], false); ok {
				c.Start, c.End = start+lead+from, start+lead+len(word)
				found = append(found, c)
			}
		}
		from -= max(size, 1)
	}
	return found
}

// wordEnd returns where the word at start ends, and where the next one starts.
func wordEnd(text string, start int, isCode bool) (end, next int) {
	for i := start; i < len(text); i++ {
		switch b := text[i]; b {
		case ' ', '\t', '\r', '\n', '"', '\'', '`', ';', '|', '=':
			return i, i + 1
		case ',':
			if i+1 == len(text) || !isDigit(text[i+1]) { // a.go:12,40 is one word
				return i, i + 1
			}
		default:
			if b < utf8.RuneSelf {
				continue
			}
			c, size := utf8.DecodeRuneInString(text[i:])
			// Chinese, Japanese and Korean prose runs right up to a path.
			if !unicode.In(c, unicode.Letter, unicode.Mark, unicode.Number) || !isCode && isIdeograph(c) {
				return i, i + size
			}
			i += size - 1
		}
	}
	return len(text), len(text)
}

// isIdeograph is true of Chinese, Japanese and Korean script.
func isIdeograph(c rune) bool { return c >= '\u2e80' }

// trimPunctuation takes off what belongs to the sentence, and says how many
// bytes went from the front. Brackets stay if the word needs them, as in
// (auth)/login and users/[id].
func trimPunctuation(word string, isCode bool) (lead int, trimmed string) {
	for word != "" {
		first, last := word[0], word[len(word)-1]
		switch {
		case strings.IndexByte(".,:!?([", last) >= 0, !isCode && last == '*',
			last == ')' && unpaired(word, ")", "("), last == ']' && unpaired(word, "]", "["):
			word = word[:len(word)-1]
		case !isCode && first == '*', first == '@' && hasExtension(word) && !strings.HasPrefix(word, "@/"),
			first == '(' && (last == ')' || unpaired(word, "(", ")")), first == '[' && (last == ']' || unpaired(word, "[", "]")):
			lead, word = lead+1, word[1:]
		default:
			return lead, word
		}
	}
	return lead, word
}

func unpaired(word, bracket, partner string) bool {
	return strings.Count(word, bracket) > strings.Count(word, partner)
}

// readPath reads a word as a path. Outside code it must end in an extension or
// a slash, since prose is full of either/or.
func readPath(word string, isCode bool) (Citation, bool) {
	file, _ := cutLocation(word)
	hasSlash := strings.ContainsAny(file, `/\`)
	switch {
	case file == "", file[0] == '-', file[0] == '~', strings.Contains(word, "://"),
		strings.ContainsAny(file, "*?{}<>"), strings.Contains(file, "..") && !strings.Contains(file, "../"):
		return Citation{}, false
	case hasExtension(file):
	case strings.HasSuffix(file, "/") && (isCode || strings.Count(file, "/") > 1):
	case !isCode:
		return Citation{}, false
	case file[0] == '/' && strings.Count(file, "/") < 3: // a route or a slash command
		return Citation{}, false
	case !hasSlash && !isBuildFile(file):
		return Citation{}, false
	}
	name, form := cleanPath(file)
	return Citation{Text: word, Name: name, Form: form}, namesSomething(name)
}

// cutLocation splits a path from what points into the file: :12, :12-40, #L12, ::name.
func cutLocation(word string) (file, location string) {
	if i := strings.IndexAny(word, ":#"); i >= 0 {
		return word[:i], word[i:]
	}
	return word, ""
}

func cleanPath(file string) (string, Form) {
	file = norm.NFC.String(strings.ReplaceAll(file, `\`, "/"))
	form := Loose
	if strings.HasPrefix(file, "/") {
		form = Absolute
	} else if strings.HasPrefix(file, "./") || strings.HasPrefix(file, "../") {
		form = Relative
	}
	return path.Clean(file), form
}

// namesSomething is false for ".", "/" and "../..".
func namesSomething(name string) bool { return strings.Trim(name, "./") != "" }

// hasExtension is true of main.go and .env, and false of 1.25.
func hasExtension(file string) bool {
	extension := path.Ext(file)
	return strings.ContainsFunc(extension, unicode.IsLetter) && !strings.ContainsAny(extension, `()[] \`)
}

// isBuildFile knows the names that go without an extension: Makefile, Dockerfile and their kind.
func isBuildFile(name string) bool {
	return len(name) > len("file") && strings.HasSuffix(name, "file") && isUpper(name[0]) && name != "Profile"
}

// identifiers returns the distinctive names in code that is a name, a chain of
// names, or one of those called, assigned or used as a tag.
func identifiers(code string) []string {
	var names []string
	rest := strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(code, "&mut "), "[]"), "<$@*&.{")
	for {
		n := identifierLength(rest)
		if n == 0 {
			return nil
		}
		name := rest[:n]
		if rest = rest[n:]; isDistinctive(name, strings.HasPrefix(rest, "(")) {
			names = append(names, name)
		}
		rest = strings.TrimPrefix(rest, "()")
		joiner := joinerLength(rest)
		if joiner == 0 {
			break
		}
		if rest = rest[joiner:]; isFileExtension(rest) {
			return nil
		}
	}
	if rest = strings.TrimLeft(rest, " "); rest != "" && strings.IndexByte("(=<[!}>", rest[0]) < 0 && rest != "/>" {
		return nil
	}
	return append(names, typeArguments(rest)...)
}

// typeArguments returns the types in "<Key, Vec<Name>>" or "[Name]", which start with a capital.
func typeArguments(code string) (names []string) {
	if !strings.HasPrefix(code, "<") && !strings.HasPrefix(code, "[") || strings.ContainsAny(code, `"=(`) {
		return nil
	}
	return filter(tokensOf(code), func(token string) bool { return isUpper(token[0]) && len(token) >= minIdentifier })
}

func identifierLength(text string) int {
	n := 0
	for n < len(text) && isIdentifierByte(text[n]) {
		n++
	}
	return n
}

func joinerLength(text string) int {
	for _, joiner := range [...]string{".", "::", "->", "#", "?."} {
		if strings.HasPrefix(text, joiner) {
			return len(joiner)
		}
	}
	return 0
}

// isFileExtension tells retry_loop.py from retry_loop.count.
func isFileExtension(ending string) bool {
	switch ending, _ = cutLocation(ending); ending {
	case "cfg", "conf", "cpp", "css", "csv", "dart", "dat", "env", "hpp", "html", "ini", "java", "json", "jsonl", "jsx",
		"lock", "log", "lua", "mdx", "mjs", "php", "png", "proto", "scss", "sql", "svelte", "svg", "swift", "toml", "tsx",
		"txt", "vue", "xml", "yaml", "yml":
		return true
	}
	return len(ending) <= len("py")
}

// minIdentifier leaves out names so short that they turn up everywhere by chance.
const minIdentifier = 4

// isDistinctive reports whether a name cannot be an ordinary word: it has a
// capital or an underscore, or it is called.
func isDistinctive(name string, called bool) bool {
	return len(name) >= minIdentifier && !isDigit(name[0]) && (called || slices.ContainsFunc([]byte(name), isDistinctiveByte))
}

func isDistinctiveByte(b byte) bool { return isUpper(b) || b == '_' }

func isIdentifierByte(b byte) bool {
	return b|0x20 >= 'a' && b|0x20 <= 'z' || isDigit(b) || b == '_' || b >= utf8.RuneSelf
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }
