package lint

import (
	"slices"
	"strings"
	"unicode/utf8"

	"memo/internal/plain"
	"memo/internal/secret"
	"memo/memory"
	"memo/memory/stamp"
)

// A lesson's paragraph is often one line of a thousand characters. These keep an
// excerpt, with its indentation, within 100 columns of Latin text.
const (
	excerptWidth = 92
	longestFault = 60
)

// present works out where each finding is in its document, and makes all of its
// text safe to print.
func present(doc *memory.Document, findings []Finding) {
	if len(findings) == 0 {
		return
	}
	secrets := secret.Find(doc.Text) // in the whole text: a piece of one is not recognisable
	for i := range findings {
		f := &findings[i]
		f.Start = min(max(f.Start, 0), len(doc.Text))
		f.End = min(max(f.End, f.Start), len(doc.Text))
		f.Line, f.Column = doc.Position(f.Start)
		f.EndLine, f.EndColumn = doc.Position(f.End)
		if f.Extent == 0 {
			f.Identity = stamp.Empty.WithText(f.Target).WithText(strings.Join(strings.Fields(doc.Text[f.Start:f.End]), " "))
		}
		if f.End > 0 {
			f.Excerpt = excerpt(doc.Text, f.Start, f.End, secrets)
		}
		touchesSecret := slices.ContainsFunc(secrets, func(m secret.Credential) bool { return max(m.Start, f.Start) < min(m.End, f.End) })
		texts := []*string{&f.Message, &f.Target, &f.Suggestion, &f.Help, &f.Missing}
		for j := range f.Related {
			texts = append(texts, &f.Related[j].Note)
		}
		for _, text := range texts {
			if touchesSecret {
				*text = strings.ReplaceAll(*text, doc.Text[f.Start:f.End], shown(doc.Text, f.Start, f.End, secrets))
			}
			*text = plain.Line(*text)
		}
	}
}

// excerpt returns the stretch of line around the start of a fault.
func excerpt(text string, start, end int, secrets []secret.Credential) Excerpt {
	lineStart, lineEnd := strings.LastIndexByte(text[:start], '\n')+1, len(text)
	if n := strings.IndexByte(text[start:], '\n'); n >= 0 {
		lineEnd = start + n
	}
	for _, found := range secrets { // a mask is shown once, whole
		if found.Start < start && start < found.End {
			start = max(found.Start, lineStart)
		}
		if found.Start < end && end < found.End {
			end = found.End
		}
	}
	const ample = excerptWidth + 1 // what lies further off is cut in any case
	lineStart += lastRunes(text[lineStart:start], ample)
	end = start + firstRunes(text[start:min(end, lineEnd)], ample)
	lineEnd = end + firstRunes(text[end:lineEnd], ample)
	before := strings.TrimLeft(shown(text, lineStart, start, secrets), " ")
	fault := shown(text, start, end, secrets)
	after := strings.TrimRight(shown(text, end, lineEnd, secrets), " ")
	if utf8.RuneCountInString(fault) > longestFault {
		fault, after = plain.Cut(fault, longestFault), ""
	}
	room := excerptWidth - utf8.RuneCountInString(fault)
	before = keepEnd(before, max(room/2, room-utf8.RuneCountInString(after)))
	return Excerpt{Before: before, Fault: fault, After: plain.Cut(after, room-utf8.RuneCountInString(before))}
}

// shown returns text[start:end] as it may be printed.
func shown(text string, start, end int, secrets []secret.Credential) string {
	return plain.Line(secret.MaskPart(text, start, end, secrets))
}

// keepEnd shortens text to its last n characters or fewer, from a space if one is near.
func keepEnd(text string, n int) string {
	start := lastRunes(text, n)
	if start == 0 {
		return text
	}
	text = text[start:]
	if space := strings.IndexByte(text, ' '); space >= 0 && space < len(text)/3 {
		return "…" + text[space+1:]
	}
	_, size := utf8.DecodeRuneInString(text)
	return "…" + text[size:]
}

// firstRunes returns the offset at which the first n characters of text end.
func firstRunes(text string, n int) int {
	for offset := range text {
		if n--; n < 0 {
			return offset
		}
	}
	return len(text)
}

// lastRunes returns the offset at which the last n characters of text start.
func lastRunes(text string, n int) int {
	start := len(text)
	for ; n > 0 && start > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return start
}
