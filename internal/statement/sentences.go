package statement

import (
	"iter"
	"sort"
	"strings"

	"memo/memory"
)

// Sentences yields the sentences of a block of doc, and the clauses that a
// semicolon, a spaced dash or a bold label sets apart.
// Inline code is never split.
func Sentences(doc *memory.Document, block memory.Span) iter.Seq[memory.Span] {
	return func(yield func(memory.Span) bool) {
		text, code := doc.Text[:block.End], codeFrom(doc, block.Start)
		start := block.Start
		for at := start; at < len(text); at++ {
			if len(code) > 0 && at >= code[0].Start {
				at, code = code[0].End, code[1:]
				continue
			}
			if !startsMark[text[at]] {
				continue
			}
			if width := breakWidth(text, at); width > 0 {
				end := at
				if text[at] == '?' {
					end++
				}
				if sentence := trimmed(text, start, end); sentence.End > sentence.Start && !yield(sentence) {
					return
				}
				start, at = at+width, at+width-1
			}
		}
		if sentence := trimmed(text, start, len(text)); sentence.End > sentence.Start {
			yield(sentence)
		}
	}
}

// codeFrom returns the inline code that starts at or after offset.
func codeFrom(doc *memory.Document, offset int) []memory.Span {
	code := doc.Outline().Code
	return code[sort.Search(len(code), func(i int) bool { return code[i].Start >= offset }):]
}

// startsMark spares nearly every byte a call of breakWidth. The last three begin "—", "。" and "；".
var startsMark = [256]bool{'.': true, '!': true, '?': true, ';': true, ':': true, 0xE2: true, 0xE3: true, 0xEF: true}

// breakWidth returns the length of the mark at text[at] that ends a sentence, or 0.
func breakWidth(text string, at int) int {
	switch text[at] {
	case '.', '!', '?', ';':
		rest := strings.TrimLeft(text[at+1:min(len(text), at+8)], `*_"')`)
		if rest != "" && rest[0] > ' ' || endsInAbbreviation(text[:at]) {
			return 0
		}
		return 1
	case ':': // a label, as in "**Why:** …"
		if strings.HasPrefix(text[at:], ":**") || strings.HasSuffix(text[:at], "**") {
			return 1
		}
	default:
		for _, mark := range [...]string{"— ", "。", "；", "！"} {
			if strings.HasPrefix(text[at:], mark) {
				return len(mark)
			}
		}
	}
	return 0
}

func endsInAbbreviation(text string) bool {
	return strings.HasSuffix(text, "e.g") || strings.HasSuffix(text, "i.e") || strings.HasSuffix(text, " vs")
}

func trimmed(text string, start, end int) memory.Span {
	rest := strings.TrimLeft(text[start:end], " \t\r\n*)\"")
	start = end - len(rest)
	return memory.Span{Start: start, End: start + len(strings.TrimRight(rest, " \t\r\n"))}
}

// DescriptionSpan returns where the description key of doc has its value; an empty span if it has none.
func DescriptionSpan(doc *memory.Document) memory.Span {
	field := doc.Field("description")
	if field.Value == "" {
		return memory.Span{}
	}
	return trimmed(doc.Text, field.Offset(), field.End)
}
