package secret

import (
	"slices"
	"strings"
)

// escapeSpellings are the ways in which logs, JSON, shells and URLs write the escape character.
var escapeSpellings = [...]string{"\x1b", `\u001b`, `\x1b`, `\033`, `\33`, `\e`, `\u{1b}`, "^[", "%1b", "␛"}

// escapeLength returns the length of the terminal control sequence or the NUL byte
// that text starts with, or 0. Neither is drawn, so either may stand before a
// credential or, as when grep colours a match, within one.
func escapeLength(text string) int {
	switch text[0] {
	case 0:
		return 1
	case '[': // the escape character is often lost in pasting
		if end := controlEnd(text, 1); end > len("[m") {
			return end
		}
		return 0
	case "\u009b"[0]: // the one-character form of ESC [
		if strings.HasPrefix(text, "\u009b") {
			return controlEnd(text, len("\u009b"))
		}
		return 0
	case '\\', 0x1b, '^', '%', "␛"[0]:
	default:
		return 0
	}
	const mostBackslashes = 8 // of JSON within JSON
	at := max(skip(text[:min(len(text), mostBackslashes)], 0, func(c byte) bool { return c == '\\' })-1, 0)
	for _, spelling := range escapeSpellings {
		end := at + len(spelling)
		switch {
		case end >= len(text) || !strings.EqualFold(text[at:end], spelling):
		case text[end] == '[':
			return controlEnd(text, end+1)
		case strings.HasPrefix(text[end:], "%5B"):
			return controlEnd(text, end+len("%5B"))
		default: // such as ESC 7, or ESC ( B with its one intermediate byte
			return min(skip(text, end, func(c byte) bool { return c == '(' || c == ')' || c == '#' })+1, len(text))
		}
	}
	return 0
}

// controlEnd returns where the sequence ends whose parameters start at this offset, or 0 if it is none.
func controlEnd(text string, at int) int {
	const longest = 64
	end := skip(text[:min(len(text), longest)], at, func(c byte) bool { return '0' <= c && c <= '?' })
	if end == len(text) || !isLetter(text[end]) {
		return 0
	}
	return end + 1
}

// findPastEscapes adds to the matches those that control sequences hide. A sequence may
// part two words or lie within one, so the text is read once with spaces in their
// place and once without them.
func findPastEscapes(text string, matches []Credential) []Credential {
	spaced, joined := []byte(text), make([]byte, 0, len(text))
	for at := 0; at < len(text); {
		end := at + escapeLength(text[at:])
		if end == at {
			joined, at = append(joined, text[at]), at+1
		}
		for ; at < end; at++ {
			spaced[at] = ' '
		}
	}
	parted, _ := scan(string(spaced))
	whole, _ := scan(string(joined))
	at, kept := -1, -1 // the last byte reached in text, and its offset in joined
	original := func(offset int) int {
		for ; kept < offset; kept++ {
			for at++; escapeLength(text[at:]) > 0; {
				at += escapeLength(text[at:])
			}
		}
		return at
	}
	for i, match := range whole {
		whole[i].Start, whole[i].End = original(match.Start), original(match.End-1)+1
	}
	return mergeOverlaps(slices.Concat(matches, parted, whole))
}

func mergeOverlaps(matches []Credential) (merged []Credential) {
	slices.SortStableFunc(matches, func(a, b Credential) int { return a.Start - b.Start })
	for _, match := range matches {
		if last := len(merged) - 1; last >= 0 && match.Start < merged[last].End {
			merged[last].End = max(merged[last].End, match.End)
		} else {
			merged = append(merged, match)
		}
	}
	return merged
}

// isEscapeTail reports whether the letters and digits that follow the byte lead complete
// an escape, as in \n, \x0a, \u003e, \012, %3D or a colour code that is cut down to "[m".
func isEscapeTail(lead byte, tail string) bool {
	switch n := len(tail); lead {
	case '\\':
		isCode := tail[0] == 'x' && n == 3 || tail[0] == 'u' && n == 5 || tail[0] == 'U' && n == 9
		return n == 1 || isCode && isHash(tail[1:]) || n <= 4 && !has(tail, isLetter)
	case '%':
		return (n == 2 || n == 4) && isHash(tail)
	case '[', '(':
		return n == 1
	}
	return false
}
