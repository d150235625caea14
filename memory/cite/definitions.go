package cite

import (
	"slices"
	"strings"
	"unicode/utf8"

	"memo/internal/git"
)

// A sourceFile is one version of a text file, read as lines and definitions. It goes by what
// most languages share, so that one it has never seen still gets indentation and keywords.
type sourceFile struct {
	lines   []string // without their endings
	bare    []string // of each line: see bareLine
	defined map[string][]definition

	bareText string // the bare lines, each ended by a line feed
}

// A definition is the line, counted from 0, at which a name is given its meaning.
type definition struct {
	line int
	// firm is set for a function, a type or a constant of the file. The rest are keys, fields
	// and variables, which look the same where they are only set.
	firm bool
}

// A lineRange is the lines from start up to end, counted from 0.
type lineRange struct{ start, end int }

// readSource returns an empty file for what is not text.
func readSource(path, content string) *sourceFile {
	f := &sourceFile{defined: map[string][]definition{}}
	if git.IsBinary(content) {
		return f
	}
	code, count := isCode(path), strings.Count(content, "\n")+1
	bare := make([]byte, 0, len(content)+1)
	f.lines, f.bare = make([]string, 0, count), make([]string, 0, count)
	for line := range strings.Lines(strings.TrimPrefix(content, "\ufeff")) {
		line = strings.TrimRight(line, "\r\n")
		text := strings.TrimSpace(line)
		if code && len(text) > 1 {
			text = withoutComment(text)
			if name, firm := definedBy(text, indentOf(line) == 0); name != "" {
				f.defined[name] = append(f.defined[name], definition{len(f.lines), firm})
			}
		}
		f.lines, bare = append(f.lines, line), append(appendBare(bare, text), '\n')
	}
	f.bareText = string(bare)
	for line := range strings.Lines(f.bareText) {
		f.bare = append(f.bare, line[:len(line)-1])
	}
	return f
}

// bareLine drops what formatters change: spacing, quotes and separators.
func bareLine(line string) string { return string(appendBare(nil, line)) }

func appendBare(bare []byte, line string) []byte {
	for _, c := range line {
		switch c {
		case ' ', '\t', '\r', '\n', '"', '\'', '`', ',', ';':
		default:
			bare = utf8.AppendRune(bare, c)
		}
	}
	return bare
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// mostSites is how many lines of one file may set or mention a name before it is too common to
// point at any of them.
const mostSites = 8

// definitions returns where the file defines a name: firmly, if it does so anywhere.
func (f *sourceFile) definitions(name string) (found []lineRange) {
	sites := f.defined[name]
	if firm := filter(sites, func(d definition) bool { return d.firm }); len(firm) > 0 {
		sites = firm
	}
	if len(sites) > mostSites {
		return nil
	}
	for _, site := range sites {
		found = append(found, f.extent(site.line))
	}
	return found
}

// mentions returns the lines that hold a bare text, if they are few.
func (f *sourceFile) mentions(bare string) (found []lineRange) {
	for line, rest := 0, f.bareText; rest != ""; line++ {
		at := index(rest, bare)
		if at < 0 {
			break
		}
		line, rest = line+strings.Count(rest[:at], "\n"), rest[lineEnd(rest, at)+1:]
		if found = append(found, lineRange{line, line + 1}); len(found) > mostSites {
			return nil
		}
	}
	return found
}

// newSince says of each line whether an earlier version lacks it. None is new if all would be.
func (f *sourceFile) newSince(earlier *sourceFile) []bool {
	isNew, old := make([]bool, len(f.bare)), make(map[string]bool, len(earlier.bare))
	if earlier == f || len(earlier.bare) == 0 {
		return isNew
	}
	for _, line := range earlier.bare {
		old[line] = true
	}
	for i, line := range f.bare {
		isNew[i] = line != "" && !old[line]
	}
	return isNew
}

// distinctLines returns the lines that are not blank, without their indentation.
func distinctLines(text string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines[line] = true
		}
	}
	return lines
}

// extent returns the definition that opens at a line, from its annotations to its closing bracket.
func (f *sourceFile) extent(at int) lineRange {
	r, indent := lineRange{at, at + 1}, indentOf(f.lines[at])
	for r.start > 0 && (strings.HasPrefix(f.bare[r.start-1], "@") || strings.HasPrefix(f.bare[r.start-1], "#[")) && indentOf(f.lines[r.start-1]) == indent {
		r.start--
	}
	for i := r.end; i < len(f.lines); i++ {
		line, depth := f.bare[i], indentOf(f.lines[i])
		switch {
		case line == "":
		case depth > indent, depth == indent && (strings.IndexByte("{)]}", line[0]) >= 0 || line == "end" || line == "where"),
			depth == indent && line[0] == '-' && strings.HasSuffix(f.bare[at], ":"): // a list in YAML
			r.end = i + 1
			if depth == indent && line == "}" {
				return r
			}
		case depth == 0 && r.end > at+1 && f.closes(i, indent):
			// A label, a directive or the inside of a long string.
		default:
			return r
		}
	}
	return r
}

// closes reports whether the next bracket at this indentation closes a block rather than opens one.
func (f *sourceFile) closes(from, indent int) bool {
	for i := from; i < min(len(f.lines), from+longDefinition); i++ {
		if line := f.bare[i]; line != "" && indentOf(f.lines[i]) == indent && (line[0] == '}' || strings.HasSuffix(line, "{")) {
			return line[0] == '}'
		}
	}
	return false
}

// longDefinition is the length in lines from which a file or a class is too big for every edit
// in it to bear on a lesson that names it.
const longDefinition = 150

// substance returns the bare text of some lines. Of a long class or module, it leaves out the
// bodies of the members.
func (f *sourceFile) substance(r lineRange) string {
	if r.end-r.start <= longDefinition {
		return strings.Join(f.bare[r.start:r.end], "")
	}
	bare := slices.Clone(f.bare[r.start:r.end])
	for _, sites := range f.defined {
		for _, site := range sites {
			if site.firm && r.start < site.line && site.line < r.end {
				if member := f.extent(site.line); member.start > r.start && member.end <= r.end {
					clear(bare[site.line+1-r.start : member.end-r.start])
				}
			}
		}
	}
	return strings.Join(bare, "")
}

// What a word at the start of a line says about that line.
const (
	opensDefinition = iota + 1
	opensVariable
	opensStatement
)

func keywordRole(word string) int {
	switch word {
	case "func", "function", "fn", "fun", "def", "defp", "defmodule", "sub", "class", "struct", "enum", "union", "interface", "trait",
		"protocol", "type", "typealias", "module", "object", "record", "macro_rules", "define", "message", "model", "TABLE", "FUNCTION", "VIEW":
		return opensDefinition
	case "const", "let", "var", "val":
		return opensVariable
	case "if", "else", "elif", "for", "foreach", "while", "switch", "match", "case", "when", "with", "catch", "except", "return", "yield", "throw",
		"raise", "await", "go", "defer", "new", "assert", "import", "from", "use", "using", "impl", "echo":
		return opensStatement
	}
	return 0
}

// definedBy returns the name that a line of code defines, or "". The line has no indentation
// and no comment.
func definedBy(line string, topLevel bool) (name string, firm bool) {
	const mostWords, longestLine = 8, 500 // more is prose, or generated
	if len(line) > longestLine {
		return "", false
	}
	rest, role, words := strings.TrimLeft(line, `#"'$`), 0, 0
	for ; words < mostWords; words++ {
		n := identifierLength(rest)
		for n > 0 && n < len(rest) && rest[n] == '-' { // a key, a target or a script
			n += 1 + identifierLength(rest[n+1:])
		}
		if n == 0 {
			break
		}
		name, rest = rest[:n], rest[n:]
		switch {
		case words == 0 && keywordRole(name) == opensStatement:
			return "", false
		case name == "pub" || name == "func" && strings.HasPrefix(rest, " ("): // pub(crate), or a receiver
			rest = strings.TrimLeft(rest, " ")
			role, rest = keywordRole(name), withoutBrackets(rest, '(', ')')
		case keywordRole(name) != 0 && strings.HasPrefix(strings.TrimLeft(rest, "*!"), " "):
			role = keywordRole(name)
		case name == "self" && strings.HasPrefix(rest, "."):
			rest = rest[1:]
		case role == opensDefinition && name != "IF" && name != "NOT" && name != "EXISTS":
			return name, true
		}
		rest = strings.TrimLeft(withoutBrackets(withoutBrackets(rest, '<', '>'), '[', ']'), " \t*&?!\"'")
		if role == opensVariable && keywordRole(name) == 0 && !strings.HasPrefix(rest, "(") && identifierLength(rest) == 0 {
			return name, topLevel || strings.Contains(rest, "=>")
		}
	}
	switch {
	case words == 0 || rest == "" || keywordRole(name) != 0 && rest[0] != ':':
	case rest[0] == '(': // a function without a keyword has a type before it, or a body after it
		opens := strings.HasSuffix(rest, "{") && strings.Count(rest, "(") == strings.Count(rest, ")")
		if opens || words > 1 && (!strings.HasSuffix(rest, ";") || strings.Contains(rest, "=>")) {
			return name, true
		}
	case strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "=>"):
	case rest[0] == '=' || rest[0] == ':' || rest[0] == '{' && words > 1:
		return name, topLevel
	}
	return "", false
}

// withoutBrackets drops a balanced pair of brackets, and what is in it, from the start of a text.
func withoutBrackets(text string, open, closing byte) string {
	for i, depth := 0, 0; i < len(text) && (depth > 0 || text[i] == open); i++ {
		switch text[i] {
		case open:
			depth++
		case closing:
			if depth--; depth == 0 {
				return text[i+1:]
			}
		}
	}
	return text
}

// definedNames is what is cached of a file to find definitions without reading it.
type definedNames struct{ firm, loose nameList }

func definedIn(code string) (names definedNames) {
	if git.IsBinary(code) {
		return names
	}
	for line := range strings.Lines(strings.TrimPrefix(code, "\ufeff")) {
		name, firm := definedBy(strings.TrimSpace(line), indentOf(line) == 0)
		if firm && len(name) >= minIdentifier {
			names.firm = names.firm.with(hashName(name))
		} else if isDistinctive(name, false) {
			names.loose = names.loose.with(hashName(name))
		}
	}
	return names
}
