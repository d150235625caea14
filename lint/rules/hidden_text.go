package rules

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"memo/lint/analysis"
)

var hiddenText = analysis.Rule{
	Name:     "hidden-text",
	Severity: analysis.Error,
	Summary:  "Invisible or direction-changing characters",
	Explanation: `A model reads characters that a reviewer cannot see, so they can carry instructions
past review, or make a line show something other than what it says.

Reported, once a line: control characters, zero-width characters, the line and paragraph
separators that only some readers break a line at, direction overrides, tag characters
and runs of variation selectors. Emoji sequences, flags, and the joiners and
direction marks that a script needs beside its own letters are fine.

Delete the characters. To write about one, give its code point, such as U+200B.`,
	On:    analysis.Lessons | analysis.Indexes,
	Check: checkHiddenText,
}

func checkHiddenText(page *analysis.Page) {
	offset := 0
	for line := range strings.Lines(page.Doc.Text) {
		if at, count := firstHidden(line); count > 0 {
			c, width := utf8.DecodeRuneInString(line[at:])
			f := analysis.Finding{
				Start: offset + at, End: offset + at + width,
				Message: fmt.Sprintf("%s %U", hiddenKind(c), c),
				Target:  fmt.Sprintf("%U", c),
				Help:    "delete it: a model reads what a reviewer cannot see",
			}
			if count > 1 {
				f.Message += fmt.Sprintf(", and %d more on this line", count-1)
			}
			page.Report(f)
		}
		offset += len(line)
	}
}

// firstHidden returns the offset of the first hidden character in line, and how many there are.
func firstHidden(line string) (first, count int) {
	knowsDirection, rightToLeft := false, false
	for at := 0; at < len(line); {
		if b := line[at]; b >= ' ' && b < 0x7f || b == '\t' || b == '\n' || b == '\r' {
			at++
			continue
		}
		if flag := flagLength(line[at:]); flag > 0 {
			at += flag
			continue
		}
		c, width := utf8.DecodeRuneInString(line[at:])
		if hiddenKind(c) != "" {
			if !knowsDirection {
				knowsDirection, rightToLeft = true, strings.ContainsFunc(line, isRightToLeft)
			}
			before, _ := utf8.DecodeLastRuneInString(line[:at])
			after, _ := utf8.DecodeRuneInString(line[at+width:])
			if !servesItsScript(before, c, after, rightToLeft) {
				if count++; count == 1 {
					first = at
				}
			}
		}
		at += width
	}
	return first, count
}

// hiddenKind names a character that is not drawn; for any other it returns "".
func hiddenKind(c rune) string {
	switch {
	case unicode.IsControl(c) && c != '\f':
		return "control character"
	case c == 0x2028 || c == 0x2029:
		return "line separator"
	case c == 0x061c || c == 0x200e || c == 0x200f || 0x202a <= c && c <= 0x202e || 0x2066 <= c && c <= 0x2069:
		return "direction-changing character"
	case 0x200b <= c && c <= 0x200d || 0x2060 <= c && c <= 0x206f || c == 0xfeff || 0xfff9 <= c && c <= 0xfffb,
		c == 0x115f || c == 0x1160 || c == 0x3164 || c == 0xffa0: // Hangul fillers
		return "invisible character"
	case 0xe0000 <= c && c <= 0xe007f:
		return "invisible tag character"
	case isVariationSelector(c):
		return "stray variation selector"
	}
	return ""
}

func isVariationSelector(c rune) bool {
	return 0xfe00 <= c && c <= 0xfe0f || 0xe0100 <= c && c <= 0xe01ef
}

func isRightToLeft(c rune) bool {
	return c >= 0x0590 && unicode.IsLetter(c) && unicode.In(c, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko)
}

// servesItsScript reports whether an undrawn character has its ordinary job to do between these two.
func servesItsScript(before, c, after rune, rightToLeftLine bool) bool {
	drawn := func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError && hiddenKind(r) == "" }
	switch {
	case isVariationSelector(c):
		return drawn(before) || after == 0x20e3 // a keycap has an ASCII base
	case c == 0x200c || c == 0x200d: // joiners, in emoji and in Arabic and Indic scripts
		return drawn(before) || before == 0xfe0f || drawn(after) && unicode.IsLetter(after)
	case c == 0x200b: // the word break of scripts without spaces
		return unicode.In(before, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
	case c == 0x202d || c == 0x202e: // overrides reverse any text
		return false
	}
	return rightToLeftLine && hiddenKind(c) == "direction-changing character"
}

// flagLength returns the length of the regional flag, such as Scotland's, that
// text starts with, or 0. It is a black flag, a short code in tags and a closing tag.
func flagLength(text string) int {
	const blackFlag, closingTag, longestCode = "\U0001f3f4", "\U000e007f", 6
	rest, isFlag := strings.CutPrefix(text, blackFlag)
	if !isFlag {
		return 0
	}
	after := strings.TrimLeftFunc(rest, func(c rune) bool { return 0xe0030 <= c && c <= 0xe007a })
	if len(rest)-len(after) > longestCode*len(closingTag) || !strings.HasPrefix(after, closingTag) {
		return 0
	}
	return len(text) - len(after) + len(closingTag)
}
