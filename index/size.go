package index

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf16"

	"memo/memory/settings"
)

// A Size is the extent of an index, or the most of one that a host loads.
type Size struct {
	Lines int `json:"lines"`
	Units int `json:"units"` // UTF-16 code units, so a CJK character counts as one
}

// HostCap returns what Claude Code loads of an index. It drops the rest unseen.
func HostCap() Size { return Size{Lines: 200, Units: 25_000} }

// Measure sizes a text as the host does: trimmed, but with its comments, inner
// blank lines and carriage returns.
func Measure(text string) Size {
	if text = strings.TrimSpace(text); text == "" {
		return Size{}
	}
	return Size{strings.Count(text, "\n") + 1, units(text)}
}

func units(text string) int {
	n := 0
	for _, c := range text {
		n += utf16.RuneLen(c)
	}
	return n
}

// Share returns how full an index of this size is, by the tighter of the two
// limits: above 1 when some of it will not load.
func (s Size) Share(limit Size) float64 {
	return max(float64(s.Lines)/float64(limit.Lines), float64(s.Units)/float64(limit.Units))
}

// Cutoff returns the offset of the first line that does not load whole within
// limit, or the text's length if all of it does.
func Cutoff(text string, limit Size) int {
	offset := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	var used Size
	for line := range strings.Lines(strings.TrimSpace(text)) {
		used.Lines++
		used.Units += units(strings.TrimSuffix(line, "\n"))
		if used.Lines > limit.Lines || used.Units > limit.Units {
			return offset
		}
		used.Units++
		offset += len(line)
	}
	return len(text)
}

// Cap returns how much of an index is loaded by the settings, which default to HostCap.
func Cap(set *settings.Settings) Size {
	return Size{Lines: cmp.Or(int(set.Index.MaxLines), HostCap().Lines), Units: cmp.Or(int(set.Index.MaxChars), HostCap().Units)}
}
