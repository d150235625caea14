package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"memo/internal/english"
	"memo/internal/plain"
	"memo/internal/secret"
	"memo/internal/words"
	"memo/memory"
)

// A Wording is a lesson as it is written, with no reading of what its words mean. It is the
// check on the verdict [Same]: one word or sign, in any language, can turn a sentence round.
type Wording []*sentence

// A sentence is one of prose, or a whole block of code.
type sentence struct {
	text   string  // that the tokens lie in
	tokens []token // in order
	sorted []word  // their hashes, repeats included
	isCode bool
}

// A token is a word, a number, a sign, or spacing that is more than a break between words.
type token struct {
	memory.Span
	key string // the stem of a plain word, and anything else as it stands
}

// WordingOf returns the description and the body of a lesson, with secrets masked.
func WordingOf(lesson *memory.Lesson) (w Wording) {
	for _, text := range [...]string{lesson.Description, lesson.Body()} {
		// The empty frontmatter keeps a body that opens with a rule from being taken for one.
		doc := memory.NewDocument("", "---\n---\n"+strings.ReplaceAll(norm.NFC.String(secret.Mask(text)), "\r\n", "\n"))
		at, outline := len(doc.Text)-len(doc.Body()), doc.Outline()
		prose := func(until int) {
			for start, end := range english.Sentences(doc.Text[at:max(at, until)]) {
				w = w.add(doc.Text, memory.Span{Start: at + start, End: at + end}, outline.Code, false)
			}
		}
		for _, block := range outline.Blocks {
			if block.Kind == memory.CodeBlock {
				prose(block.Start)
				w, at = w.add(doc.Text, block.Span, nil, true), block.End
			}
		}
		prose(len(doc.Text))
	}
	return w
}

// add appends the sentence in a span of text, unless it has no token. In prose it overlooks
// articles, inflections, emphasis, commas and the capital of the first word.
func (w Wording) add(text string, span memory.Span, inlineCode []memory.Span, isCode bool) Wording {
	s := &sentence{text: text, isCode: isCode}
	for at := span.Start; at < span.End; {
		t := token{Span: memory.Span{Start: at, End: at + tokenLength(text[at:span.End])}}
		t.key, at = t.In(text), t.End
		for len(inlineCode) > 0 && inlineCode[0].End <= t.Start {
			inlineCode = inlineCode[1:]
		}
		if !isCode && (len(inlineCode) == 0 || inlineCode[0].Start > t.Start) {
			if len(s.tokens) == 0 {
				t.key = strings.ToLower(t.key)
			}
			// A word that touches a sign is part of a flag, a path or the like.
			if alone := t.Start == span.Start || unicode.IsSpace(rune(text[t.Start-1])); alone && t.key == strings.ToLower(t.key) {
				t.key = words.Stem(t.key)
			}
			if slices.Contains([]string{"a", "an", "the", ",", "*", "`"}, t.key) || strings.Contains(t.key, "\n") {
				continue
			}
		}
		if t.key != " " {
			s.tokens, s.sorted = append(s.tokens, t), append(s.sorted, hash(t.key))
		}
	}
	if len(s.tokens) == 0 {
		return w
	}
	slices.Sort(s.sorted)
	return append(w, s)
}

// tokenLength measures the run of letters and digits, or of spaces, that opens a text.
// Any other character, and one of a script that has no spaces, stands alone.
func tokenLength(text string) int {
	inWord := func(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M) && !words.Unspaced(r) }
	_, size := utf8.DecodeRuneInString(text)
	return max(size, len(text)-len(strings.TrimLeftFunc(text, inWord)), len(text)-len(strings.TrimLeftFunc(text, unicode.IsSpace)))
}

func sameKey(a, b token) bool { return a.key == b.key }

func (s *sentence) equals(other *sentence) bool {
	return slices.EqualFunc(s.tokens, other.tokens, sameKey)
}

// Repeats reports whether other has every sentence of w, in the same order.
func (w Wording) Repeats(other Wording) bool {
	for _, s := range other {
		if len(w) > 0 && w[0].equals(s) {
			w = w[1:]
		}
	}
	return len(w) == 0
}

// Variant looks for a sentence that the two have in nearly the same words, or for code that
// differs. It returns what each has at that place, fit to be shown.
func (w Wording) Variant(other Wording) (ours, theirs string, found bool) {
	those := other.without(w)
	for _, s := range w.without(other) {
		if at := slices.IndexFunc(those, s.varies); at >= 0 {
			return s.excerpt(those[at]), those[at].excerpt(s), true
		}
	}
	return "", "", false
}

// without returns the sentences of w that other lacks.
func (w Wording) without(other Wording) Wording {
	const most = 1000 // more would make the pairs too many
	return slices.DeleteFunc(slices.Clone(w[:min(len(w), most)]), func(s *sentence) bool { return slices.ContainsFunc(other, s.equals) })
}

// varies reports whether one of two sentences could be the other with a few tokens changed
// or a clause added. With more changes it is a rewording, or about something else.
func (s *sentence) varies(other *sentence) bool {
	const mostChanged = 3
	shared, sizes := set(s.sorted).shared(other.sorted), []int{len(s.tokens), len(other.tokens)}
	return s.isCode && other.isCode || slices.Min(sizes)-shared <= mostChanged && 2*shared >= slices.Max(sizes)-1
}

// excerpt returns the part of s that differs from other, with a few tokens on each side.
func (s *sentence) excerpt(other *sentence) string {
	const context = 3
	before, after := commonEnds(s.tokens, other.tokens, sameKey)
	shown := s.tokens[max(0, before-context) : len(s.tokens)-max(0, after-context)]
	return plain.Cut(strings.ReplaceAll(s.text[shown[0].Start:shown[len(shown)-1].End], "\n", " "), 120)
}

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
