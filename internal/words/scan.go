package words

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWord is the length in bytes past which a token is data, not a word. It
// leaves room for a SHA-256 digest and for long test names.
const maxWord = 96

// Scan calls visit for each of the [Tokens] of text without allocating for them.
// The bytes of word are valid only during the call.
func Scan(text string, visit func(word []byte, start, end int, kind TokenKind)) {
	s := scanner{text: text, visit: visit, folded: make([]byte, 0, maxWord)}
	for i := 0; i < len(text); {
		// Two words in three are small letters and then a space, and need no closer look.
		end := i
		for end < len(text) && text[end]-'a' < 26 {
			end++
		}
		if end < len(text) && text[end] == ' ' {
			s.emit(append(s.folded[:0], text[i:end]...), i, end, Word)
			i = end + 1
			continue
		}
		switch c, width := classAt(text, i); {
		case c.startsWord():
			i = s.identifier(i)
		case c == unspaced:
			i = s.pairs(i)
		default:
			i += width
		}
	}
}

type scanner struct {
	text   string
	visit  func(word []byte, start, end int, kind TokenKind)
	folded []byte
}

func (s *scanner) emit(word []byte, start, end int, kind TokenKind) {
	if len(word) > 0 && len(word) <= maxWord {
		s.visit(word, start, end, kind)
	}
}

// identifier emits the word, or the parts and whole of the identifier, at start,
// and returns where it ends.
func (s *scanner) identifier(start int) int {
	s.folded = s.folded[:0]
	for at := start; ; {
		from := len(s.folded)
		end := s.part(at)
		next := end
		for next < len(s.text) && s.text[next] == '_' {
			next++
		}
		if next == end && next < len(s.text) && s.text[next] == '-' {
			next++
		}
		following, _ := classAt(s.text, next)
		if !following.startsWord() && at == start {
			s.emit(s.folded, start, end, Word)
			return end
		}
		s.emit(s.folded[from:], at, end, Part)
		if !following.startsWord() {
			s.emit(s.folded, start, end, Joined)
			return end
		}
		at = next
	}
}

// part folds one word or piece of an identifier and returns where it ends.
func (s *scanner) part(start int) int {
	text := s.text
	if end := versionEnd(text, start); end > start {
		s.folded = append(s.folded, strings.TrimLeft(text[start:end], "vV")...)
		return end
	}
	previous, width := classAt(text, start)
	i := start + width
	for {
		for previous == lower && i < len(text) && text[i]-'a' < 26 {
			i++
		}
		c, width := classAt(text, i)
		if c == other || c == unspaced || c == upper && startsPart(text, i+width, previous) {
			break
		}
		if c != mark {
			previous = c
		}
		i += width
	}
	s.folded = appendFolded(s.folded, text[start:i])
	return s.contraction(i)
}

// startsPart reports whether a capital, which ends at offset i, begins a new part:
// the D of retryDelay and the S of HTTPServer, but not the L of URLs or the last E of E2E.
func startsPart(text string, i int, previous class) bool {
	if previous == lower {
		return true
	}
	next, width := classAt(text, i)
	for next == mark {
		i += width
		next, width = classAt(text, i)
	}
	if next != lower {
		return false
	}
	after, _ := classAt(text, i+width)
	plural := text[i] == 's' && after != lower && after != mark
	return !plural
}

// contraction takes in the ending of an English contraction or possessive at offset i.
func (s *scanner) contraction(i int) int {
	mark, width := utf8.DecodeRuneInString(s.text[i:])
	switch mark {
	case '\'', '’', '‘', 'ʼ', '´', '＇':
	case '`': // typed for an apostrophe in don`t, but otherwise the end of code
		if s.text[i-1]|0x20 != 'n' || !strings.EqualFold(s.text[i+1:min(len(s.text), i+2)], "t") {
			return i
		}
	default:
		return i
	}
	rest := s.text[i+width:]
	for _, ending := range [...]string{"s", "t", "d", "m", "ll", "re", "ve"} {
		if len(rest) < len(ending) || !strings.EqualFold(rest[:len(ending)], ending) {
			continue
		}
		if after, _ := classAt(rest, len(ending)); after != other {
			continue
		}
		// Only "not" changes the word: "we'll" and "I'd" must not become "well" and "id".
		if ending == "t" {
			s.folded = append(s.folded, 't')
		}
		return len(s.text) - len(rest) + len(ending)
	}
	return i
}

// versionEnd returns the end of a dotted number such as 1.2.3 or v0.5 at start,
// or start if there is none.
func versionEnd(text string, start int) int {
	i, dotted := start, false
	if text[i]|0x20 == 'v' {
		i++
	}
	for first := i; i < len(text); i++ {
		if text[i] == '.' && i > first && i+1 < len(text) && text[i+1]-'0' < 10 {
			dotted = true
		} else if text[i]-'0' >= 10 {
			break
		}
	}
	if !dotted {
		return start
	}
	return i
}

// pairs emits each two neighbouring characters of the unspaced run at start, or
// its only character, and returns where the run ends.
func (s *scanner) pairs(start int) int {
	end := start
	for c, width := classAt(s.text, end); c == unspaced || c == mark; c, width = classAt(s.text, end) {
		end += width
	}
	if !strings.ContainsFunc(s.text[start:end], func(r rune) bool { return !isPlainUnspaced(r) }) {
		const width = 3
		for at, size := start, min(end-start, 2*width); at+size <= end; at += width {
			s.emit(append(s.folded[:0], s.text[at:at+size]...), at, at+size, Word)
		}
		return end
	}
	previous := -1
	for at := start; at < end; {
		next := at + norm.NFKC.NextBoundaryInString(s.text[at:end], true)
		if previous >= 0 {
			s.composed(previous, next)
		} else if next == end {
			s.composed(at, next)
		}
		previous, at = at, next
	}
	return end
}

func (s *scanner) composed(start, end int) {
	s.folded = norm.NFKC.AppendString(s.folded[:0], s.text[start:end])
	s.emit(s.folded, start, end, Word)
}
