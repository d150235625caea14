package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"memo/memory"
)

// Canonical returns the body of a document in a form that is equal only for exact copies.
// It leaves out what an editor or a checkout changes by itself: line endings, and in prose,
// the wrapping and Unicode normal form. Code and indentation stay as they are, and so does
// the spacing within lines, unless there is no quotation mark or sign to make it count.
func Canonical(doc *memory.Document) string {
	outline := doc.Outline()
	if outline.Err != nil { // there is no telling what is code
		return doc.Body()
	}
	verbatim := slices.Concat(outline.Code, outline.HTML)
	for _, block := range outline.Blocks {
		if block.Kind == memory.CodeBlock {
			block.End = len(doc.Text) - len(strings.TrimLeft(doc.Text[block.End:], " \t"))
			verbatim = append(verbatim, block.Span)
		}
	}
	slices.SortFunc(verbatim, func(a, b memory.Span) int { return cmp.Compare(a.Start, b.Start) })
	spacingCounts := strings.ContainsFunc(doc.Body(), func(r rune) bool {
		return unicode.In(r, unicode.P, unicode.S) && !strings.ContainsRune(".,;:!?-*#`", r)
	})
	var text strings.Builder
	at := len(doc.Text) - len(doc.Body())
	for _, code := range append(verbatim, memory.Span{Start: len(doc.Text), End: len(doc.Text)}) {
		code.Start, code.End = max(at, code.Start), max(at, code.End) // they may overlap
		for line := range strings.Lines(norm.NFC.String(doc.Text[at:code.Start])) {
			if rest := strings.TrimLeft(line, " \t"); rest != line && strings.Trim(rest, "\r\n") != "" || rest == "" {
				text.WriteString("\n" + line[:len(line)-len(rest)])
			}
			if line = strings.TrimSpace(line); !spacingCounts {
				line = strings.Join(strings.Fields(line), " ")
			}
			if line != "" {
				text.WriteString(line + " ")
			}
		}
		text.WriteString(strings.ReplaceAll(code.In(doc.Text), "\r\n", "\n"))
		at = code.End
	}
	return text.String()
}

// Substance returns the [Canonical] body of a lesson and the keys that say where it applies
// and what it stops. Two lessons with the same substance have the same effect. Pinning is
// left out, since of two copies the pinned one is kept.
func Substance(lesson *memory.Lesson) string {
	var keys []string
	for _, key := range memory.Keys() {
		if field := lesson.Field(key.Name); key.Binds && key.Form == memory.FormGlobs {
			keys = append(keys, strings.Join(field.CommaList(), "\n"))
		} else if key.Binds && key.Name != "pinned" {
			keys = append(keys, strings.ReplaceAll(field.In(lesson.Text), "\r\n", "\n"))
		}
	}
	return fmt.Sprintf("%t %q %s", lesson.Type == memory.Rejected, keys, Canonical(lesson.Document))
}
