package memory

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// MaxFileSize is the size of the largest file that is read: twenty times that of
// the largest lesson seen in the wild, and room for an index of 30,000 entries.
const MaxFileSize = 4 << 20

// ErrNotText means that a file holds something other than text.
var ErrNotText = errors.New("holds NUL bytes, so it is not text; save it as UTF-8")

// A Document is a Markdown file: a lesson, an index or any other.
// It is safe for concurrent use, and its fields must not be changed.
type Document struct {
	// Path has forward slashes and is relative to the top of the store, or
	// absolute for a file outside it.
	Path string
	// Text is the content without a byte order mark, with its own line endings.
	// Every offset in this package is a byte offset into it.
	Text string
	Frontmatter

	encoding savedForm
	outline  func() *Outline
	lines    func() []int
}

// NewDocument parses text as the content of the file at path.
func NewDocument(path, text string) *Document {
	d := &Document{Path: path, Text: text, Frontmatter: parseFrontmatter(text)}
	d.outline = sync.OnceValue(func() *Outline { return ParseOutline(text, d.BodyStart) })
	d.lines = sync.OnceValue(func() []int {
		starts := []int{0}
		for line := range strings.Lines(text) {
			starts = append(starts, starts[len(starts)-1]+len(line))
		}
		if !strings.HasSuffix(text, "\n") && text != "" {
			starts = starts[:len(starts)-1]
		}
		return starts
	})
	return d
}

// Decode parses a file's bytes: UTF-8, or UTF-16 with a byte order mark.
// Bytes that are not valid UTF-8 are kept as they are.
func Decode(path string, raw []byte) (*Document, error) {
	text, form, err := decodeText(raw)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	d := NewDocument(path, text)
	d.encoding = form
	return d, nil
}

// DecodeText is Decode for a file of which only the text is wanted.
func DecodeText(raw []byte) (string, error) {
	text, _, err := decodeText(raw)
	return text, err
}

// Encode returns text in the encoding that the document came in.
func (d *Document) Encode(text string) []byte {
	if d.encoding.bareCR {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	encoded, _ := d.encoding.mark.codec().NewEncoder().String(text) // these encoders replace; they do not fail
	return append([]byte(d.encoding.mark), encoded...)
}

// A savedForm is how a file's bytes differ from its text.
type savedForm struct {
	mark   byteOrderMark
	bareCR bool // its lines end in a carriage return alone, and in the text in a line feed
}

type byteOrderMark string

const (
	markUTF8    byteOrderMark = "\xef\xbb\xbf"
	markUTF16LE byteOrderMark = "\xff\xfe"
	markUTF16BE byteOrderMark = "\xfe\xff"
)

func (m byteOrderMark) codec() encoding.Encoding {
	switch m {
	case markUTF16LE:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case markUTF16BE:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	default:
		return encoding.Nop
	}
}

// decodeText also returns the form, so that the file is written back as it came.
func decodeText(raw []byte) (text string, form savedForm, err error) {
	for _, known := range [...]byteOrderMark{markUTF8, markUTF16LE, markUTF16BE} {
		if rest, marked := bytes.CutPrefix(raw, []byte(known)); marked {
			form.mark = known
			raw, err = known.codec().NewDecoder().Bytes(rest)
			break
		}
	}
	if err != nil || bytes.IndexByte(raw, 0) >= 0 {
		return "", form, ErrNotText
	}
	if form.bareCR = bytes.IndexByte(raw, '\n') < 0 && bytes.IndexByte(raw, '\r') >= 0; form.bareCR {
		raw = bytes.ReplaceAll(raw, []byte("\r"), []byte("\n"))
	}
	return string(raw), form, nil
}

// Body returns the text after the frontmatter.
func (d *Document) Body() string { return d.Text[d.BodyStart:] }

// Outline returns the Markdown structure of the body, parsed on first use.
func (d *Document) Outline() *Outline { return d.outline() }

// Position returns the line and column of an offset. Both count from 1, the
// column in characters.
func (d *Document) Position(offset int) (line, column int) {
	starts := d.lines()
	line, _ = slices.BinarySearch(starts, offset+1)
	return line, utf8.RuneCountInString(d.Text[starts[line-1]:offset]) + 1
}

// Line returns line n without its ending, or "" if there is none.
func (d *Document) Line(n int) string {
	starts := d.lines()
	if n < 1 || n > len(starts) {
		return ""
	}
	line, _, _ := strings.Cut(d.Text[starts[n-1]:], "\n")
	return strings.TrimSuffix(line, "\r")
}

// WholeLines widens a span to the lines that it touches, with their endings.
func (d *Document) WholeLines(s Span) Span {
	start, end := strings.LastIndexByte(d.Text[:s.Start], '\n')+1, max(s.Start, s.End-1)
	if n := strings.IndexByte(d.Text[end:], '\n'); n >= 0 {
		return Span{start, end + n + 1}
	}
	return Span{start, len(d.Text)}
}

// Native returns text with the line endings that the document uses.
func (d *Document) Native(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if first, _, found := strings.Cut(d.Text, "\n"); found && strings.HasSuffix(first, "\r") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// With returns the document as it is after the edits. See Apply.
func (d *Document) With(edits ...Edit) *Document {
	edited := NewDocument(d.Path, Apply(d.Text, edits...))
	edited.encoding = d.encoding
	return edited
}

// A Span is the bytes of a text from Start up to End.
type Span struct{ Start, End int }

// In returns the part of text that the span covers.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// Contains reports whether the byte at offset is in the span.
func (s Span) Contains(offset int) bool { return s.Start <= offset && offset < s.End }

// An Edit replaces the bytes from Start up to End with New.
type Edit struct {
	Start, End int
	New        string
}

// Apply returns text with the edits made and every other byte kept. Offsets refer
// to the text as given. An edit that overlaps an earlier one is skipped;
// insertions at one place keep their order.
func Apply(text string, edits ...Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var out strings.Builder
	done := 0
	for _, edit := range edits {
		if edit.Start >= done {
			out.WriteString(text[done:edit.Start])
			out.WriteString(edit.New)
			done = edit.End
		}
	}
	return out.String() + text[done:]
}

// CodeAt returns the code block that holds an offset; an empty span if none does.
func (d *Document) CodeAt(offset int) Span {
	blocks := d.Outline().Blocks
	next := sort.Search(len(blocks), func(i int) bool { return blocks[i].End > offset })
	if next == len(blocks) || blocks[next].Kind != CodeBlock || !blocks[next].Contains(offset) {
		return Span{}
	}
	return blocks[next].Span
}
