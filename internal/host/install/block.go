package install

import (
	"fmt"
	"strings"
)

// markers are the two lines between which memo keeps its text in a file that
// belongs to somebody else.
type markers struct{ begin, end string }

var markdownMarkers = markers{"<!-- memo:begin (memo install rewrites this block) -->", "<!-- memo:end -->"}

// A block is the span of a marked text, and of what lies between its markers.
type block struct{ start, inside, insideEnd, end int }

// find returns the first block, or nil. Markers that do not pair up are an
// error, since it is then unknown whose text is whose.
func (m markers) find(text string) (*block, error) {
	var open *block
	offset, number, opened := 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		switch strings.TrimRight(line, whitespace) {
		case m.begin:
			if open != nil {
				return nil, m.unclosed(opened)
			}
			open, opened = &block{start: offset, inside: offset + len(line)}, number
		case m.end:
			if open != nil {
				open.insideEnd, open.end = offset, offset+len(line)
				return open, nil
			}
		}
		offset += len(line)
	}
	if open != nil {
		return nil, m.unclosed(opened)
	}
	return nil, nil
}

func (m markers) unclosed(line int) error {
	return fmt.Errorf("memo's block at line %d is not closed by %q", line, m.end)
}

// put makes content the text of the block, which is added at the end if there
// is none.
func (m markers) put(text, content string) (string, error) {
	b, err := m.find(text)
	switch {
	case err != nil:
		return "", err
	case b == nil:
		return appendParagraph(text, m.begin+"\n"+content+m.end+"\n"), nil
	}
	return text[:b.inside] + withLineEnding(content, text) + text[b.insideEnd:], nil
}

// cut removes every block. A merge can leave two.
func (m markers) cut(text string) (string, error) {
	for {
		b, err := m.find(text)
		if b == nil {
			return text, err
		}
		text = cutParagraph(text, b.start, b.end)
	}
}

// appendParagraph adds lines after a blank one.
func appendParagraph(text, lines string) string {
	switch {
	case text == "":
		return lines
	case strings.HasSuffix(text, "\n"):
		return text + withLineEnding("\n"+lines, text)
	}
	return text + withLineEnding("\n\n"+lines, text)
}

// cutParagraph removes whole lines and the blank one that set them apart.
func cutParagraph(text string, start, end int) string {
	before, after, newline := text[:start], text[end:], lineEnding(text)
	switch {
	case before == "":
		after = strings.TrimPrefix(after, newline)
	case strings.HasSuffix(strings.TrimSuffix(before, newline), "\n") && (after == "" || strings.HasPrefix(after, newline)):
		before = strings.TrimSuffix(before, newline)
	}
	return before + after
}

// lineEnding returns what ends the first line of text.
func lineEnding(text string) string {
	if first, _, ok := strings.Cut(text, "\n"); ok && strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

func withLineEnding(lines, like string) string {
	return strings.ReplaceAll(lines, "\n", lineEnding(like))
}
