// Package plain makes untrusted text safe to show. Memory arrives by git pull, so
// all of it passes through here on its way to a terminal or an agent.
package plain

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"memo/internal/secret"
)

// Text returns s with secrets masked, and with each character that would drive a
// terminal or hide or reorder text replaced by U+FFFD. Tabs and line feeds stay.
func Text(s string) string {
	return strings.Map(func(c rune) rune {
		switch {
		case c == '\n' || c == '\t':
			return c
		case c == '\r':
			return -1
		case isUnsafe(c):
			return utf8.RuneError
		}
		return c
	}, secret.Mask(s))
}

// Line is Text for a place where s must not start a new line.
func Line(s string) string {
	return strings.Map(func(c rune) rune {
		if c == '\n' || c == '\t' {
			return ' '
		}
		return c
	}, Text(s))
}

func isUnsafe(c rune) bool {
	switch {
	case c < 0x2000:
		return unicode.IsControl(c)
	case c == 0x2028 || c == 0x2029: // line and paragraph separators
		return true
	case 0x202a <= c && c <= 0x202e || 0x2066 <= c && c <= 0x2069: // direction overrides and isolates
		return true
	}
	return 0xe0000 <= c && c <= 0xe007f // tags, which can spell out unseen text
}

// Cut shortens s to at most n characters, at a space if one is near, and marks
// the cut with an ellipsis. Mask first: half a secret is not recognised.
func Cut(s string, n int) string {
	if utf8.RuneCountInString(s) <= n {
		return s
	}
	end, count := 0, 0
	for end = range s {
		if count++; count >= n {
			break
		}
	}
	if space := strings.LastIndexByte(s[:end+1], ' '); space > end*3/4 {
		end = space
	}
	return strings.TrimRight(s[:end], " ") + "…"
}

// Tokens estimates what s costs a model: a token for four ASCII characters, and
// one for each other character.
func Tokens(s string) int {
	quarters := 0
	for _, c := range s {
		if quarters++; c >= utf8.RuneSelf {
			quarters += 3
		}
	}
	return (quarters + 3) / 4
}

// ExpandIndent turns the tabs that start lines into spaces, which YAML requires.
func ExpandIndent(text string) string {
	var expanded strings.Builder
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(line, "\t")
		expanded.WriteString(strings.Repeat("  ", len(line)-len(rest)) + rest)
	}
	return expanded.String()
}

// ShortID cuts a commit's name to the length of memo's own ids.
func ShortID(id string) string { return id[:min(len(id), 8)] }
