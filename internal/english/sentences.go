package english

import (
	"iter"
	"strings"
)

// Sentences yields the start and end of each sentence of a text, which may be Markdown.
// A sentence ends at a full stop, a blank line or the next list item, heading or table row,
// but not at a wrapped line, after an abbreviation or inside inline code. White space and
// the closing mark are left out, except for a question mark.
func Sentences(text string) iter.Seq2[int, int] { return split(text, false) }

// Statements is [Sentences], also cut where a semicolon, a dash or a bold label sets apart
// something that can be read alone.
func Statements(text string) iter.Seq2[int, int] { return split(text, true) }

// mayBreak spares nearly every byte a closer look. The last three begin "—", "。" and "；".
var mayBreak = [256]bool{'.': true, '!': true, '?': true, ';': true, ':': true, '\n': true, '`': true, 0xE2: true, 0xE3: true, 0xEF: true}

func split(text string, fine bool) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start := 0
		emit := func(end int) bool {
			rest := strings.TrimLeft(text[start:end], " \t\r\n*)\"")
			from := end - len(rest)
			rest = strings.TrimRight(rest, " \t\r\n")
			return rest == "" || yield(from, from+len(rest))
		}
		for at := 0; at < len(text); at++ {
			if !mayBreak[text[at]] {
				continue
			}
			if text[at] == '`' {
				at = codeEnd(text, at) - 1
				continue
			}
			width := sentenceMark(text, at)
			if width == 0 && fine {
				width = statementMark(text, at)
			}
			if width == 0 {
				continue
			}
			end := at
			if text[at] == '?' || strings.HasPrefix(text[at:], "？") {
				end += width
			}
			if !emit(end) {
				return
			}
			start, at = at+width, at+width-1
		}
		emit(len(text))
	}
}

// sentenceMark returns the length of the mark at text[at] that ends a sentence, or 0.
func sentenceMark(text string, at int) int {
	switch text[at] {
	case '.', '!', '?':
		if closes(text[at+1:]) && !endsInAbbreviation(text[:at]) && !endsInItemNumber(text[:at]) {
			return 1
		}
	case '\n':
		if StartsBlock(text[at+1:]) {
			return 1
		}
	default:
		return prefixLength(text[at:], "。", "！", "？")
	}
	return 0
}

// statementMark is sentenceMark for the weaker marks.
func statementMark(text string, at int) int {
	switch text[at] {
	case ';':
		if closes(text[at+1:]) {
			return 1
		}
	case ':': // a label, as in "**Why:** …"
		if strings.HasPrefix(text[at:], ":**") || strings.HasSuffix(text[:at], "**") {
			return 1
		}
	default:
		return prefixLength(text[at:], "— ", "；")
	}
	return 0
}

func prefixLength(text string, marks ...string) int {
	for _, mark := range marks {
		if strings.HasPrefix(text, mark) {
			return len(mark)
		}
	}
	return 0
}

// closes reports whether only closing quotes and emphasis come before the next white space.
func closes(rest string) bool {
	rest = strings.TrimLeft(rest[:min(len(rest), 8)], `*_"')”’`)
	return rest == "" || rest[0] <= ' ' || strings.HasPrefix(rest, "\u00a0")
}

func endsInAbbreviation(text string) bool {
	tail := strings.ToLower(text[max(0, len(text)-3):])
	return tail == "e.g" || tail == "i.e" || tail == " vs" || tail == " cf"
}

func endsInItemNumber(text string) bool {
	line := strings.TrimRight(text, "0123456789")
	indent := strings.TrimRight(line, " \t")
	return len(line) < len(text) && (indent == "" || strings.HasSuffix(indent, "\n"))
}

// StartsBlock reports whether a line is blank or opens a Markdown block.
func StartsBlock(line string) bool {
	line = strings.TrimLeft(line, " \t")
	return isListItem(line) || prefixLength(line, "\n", "\r", "# ", "##", "|", "```", "---") > 0
}

func isListItem(line string) bool {
	if marker := strings.TrimLeft(line, "0123456789"); marker != line {
		return prefixLength(marker, ". ", ") ") > 0
	}
	return prefixLength(line, "- ", "* ", "+ ") > 0
}

// longestCode, in bytes, bounds the search for the end of inline code, which keeps reading linear.
const longestCode = 1000

// codeEnd returns the end of the inline code that opens at text[at], or of just its
// backticks if nothing closes them within the paragraph.
func codeEnd(text string, at int) int {
	run := func(from int) int { return len(text) - from - len(strings.TrimLeft(text[from:], "`")) }
	opener := run(at)
	for i := at + opener; i < min(len(text), at+longestCode); i++ {
		if text[i] == '\n' && StartsBlock(text[i+1:]) {
			break
		}
		if text[i] == '`' {
			closer := run(i)
			if i += closer; closer == opener {
				return i
			}
			i--
		}
	}
	return at + opener
}
