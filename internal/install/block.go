package install

import (
	"fmt"
	"slices"
	"strings"

	"memo/memory"
)

// markers are the two lines between which memo keeps its text in a file that
// belongs to somebody else.
type markers struct {
	begin, end string
	indented   bool // the lines may be indented; in Markdown, that would make them an example
}

// A block is a marked text: whole lines, with and without the markers.
type block struct{ whole, inside memory.Span }

// find returns the first block, or nil. Markers that do not pair up are an
// error, since it is then unknown whose text is whose.
func (m markers) find(text string) (*block, error) {
	var b block
	offset, number, opened := 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		start, content := offset, strings.TrimRight(line, whitespace)
		offset += len(line)
		if m.indented {
			content = strings.TrimLeft(content, whitespace)
		}
		if content == m.end && opened > 0 {
			b.whole.End, b.inside.End = offset, start
			return &b, nil
		}
		if content == m.begin {
			if opened > 0 {
				break
			}
			b.whole.Start, b.inside.Start, opened = start, offset, number
		}
	}
	if opened > 0 {
		return nil, fmt.Errorf("memo's block at line %d is not closed by %q", opened, m.end)
	}
	return nil, nil
}

func (m markers) around(lines string) string { return m.begin + "\n" + lines + m.end + "\n" }

// put makes lines the text of the block, which becomes the last paragraph if there is none.
func (m markers) put(text, lines string) (string, error) {
	b, err := m.find(text)
	if b == nil {
		return appendParagraph(text, m.around(lines)), err
	}
	return text[:b.inside.Start] + withLineEnding(lines, text) + text[b.inside.End:], nil
}

// cut reverses put. It removes every block, since a merge can leave two.
func (m markers) cut(text string) (string, error) {
	for {
		b, err := m.find(text)
		if b == nil {
			return text, err
		}
		text = cutParagraph(text, b.whole)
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
func cutParagraph(text string, lines memory.Span) string {
	before, after, newline := text[:lines.Start], text[lines.End:], lineEnding(text)
	switch {
	case before == "":
		after = strings.TrimPrefix(after, newline)
	case strings.HasSuffix(strings.TrimSuffix(before, newline), "\n") && (after == "" || strings.HasPrefix(after, newline)):
		before = strings.TrimSuffix(before, newline)
	}
	return before + after
}

// insertLines puts lines, indented, after as many lines of text. Where that is the
// end of a text without a final line break, the result has none either, which is how
// replaceLines knows to restore it so.
func insertLines(text string, after int, lines string, indent int, newline string) string {
	all := slices.Collect(strings.Lines(text))
	head, added := strings.Join(all[:min(after, len(all))], ""), ""
	for line := range strings.Lines(lines) {
		added += strings.Repeat(" ", indent) + strings.TrimSuffix(line, "\n") + newline
	}
	if head != "" && !strings.HasSuffix(head, "\n") {
		return text + newline + strings.TrimSuffix(added, newline)
	}
	return head + added + text[len(head):]
}

// replaceLines puts kept in the place of whole lines. With nothing kept, it reverses insertLines.
func replaceLines(text string, lines memory.Span, kept string) string {
	head := text[:lines.Start] + kept
	if !strings.HasSuffix(lines.In(text), "\n") {
		head = strings.TrimSuffix(strings.TrimSuffix(head, "\n"), "\r")
	}
	return head + text[lines.End:]
}

// lineEnding returns what ends the first line of text.
func lineEnding(text string) string { return withLineEnding("\n", text) }

func withLineEnding(lines, like string) string { return (&memory.Document{Text: like}).Native(lines) }
