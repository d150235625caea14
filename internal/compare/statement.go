// Package compare tells whether two texts say the same, the opposite, or different things.
//
// [Judge] is the one verdict on two lessons, for add, lint and prune alike. A [Sketch] is what
// is cached of a lesson to find the few others worth judging it against. [Contradictions] and
// [Source] hold single statements against many documents, and [Canonical] defines an exact copy.
//
// All of it goes by words, not meaning: it finds what was copied and then changed in one
// place, and misses a free paraphrase. So a verdict is a reason to look, never to delete.
package compare

import (
	"iter"
	"strings"
	"unicode"

	"memo/internal/english"
	"memo/memory"
)

// A Statement is one sentence of a document, or a clause that punctuation sets apart.
// It is a cache record.
type Statement struct {
	memory.Span
	// Headline says that it is part of the document's description.
	Headline bool

	words        []word // in order, without articles, negations and figures
	mask         uint64 // a bit for each of its terms, which rules out most pairs at a glance
	figures      string // its numbers and versions, in order, separated by spaces
	oddNegations bool   // it has an odd number of negations and contrasts
	// contextual says that it leans on the text around it, and occasional that it tells of
	// one occasion, so that another document may well say otherwise.
	contextual, occasional bool
}

// A word is the hash of a stem or a name, with marks in its low bits. A term that is
// repeated has all of its marks at its first place, and is filler at the others.
type word uint32

const (
	filler   word = 1 << iota // grammar, or a repeat: it is no term of the statement
	affirmed                  // a term may be both affirmed and denied, in different clauses
	denied
	earlier // in a statement with "before" or "after"
	later
	name      // written as identifiers, paths and products are
	value     // it answers "which one?", as the last word of "install with npm" does
	qualifier // it follows a preposition or "use", and so adds to what the statement is about

	part  = filler | name // one piece of the compound name before it
	marks = qualifier<<1 - 1
)

func (w word) term() word { return w &^ marks }

// terms yields the words that say what s is about, each once.
func (s *Statement) terms() iter.Seq[word] {
	return func(yield func(word) bool) {
		for _, w := range s.words {
			if w&filler == 0 && !yield(w) {
				return
			}
		}
	}
}

// find returns the term of s that has the stem of w, or 0.
func (s *Statement) find(w word) word {
	for _, own := range s.words {
		if own&^marks == w.term() && own&filler == 0 {
			return own
		}
	}
	return 0
}

// gatherRepeats gives each repeated term all of its marks at its first place.
func (s *Statement) gatherRepeats() {
	for i, w := range s.words {
		for first := 0; first < i && w&filler == 0; first++ {
			if own := s.words[first]; own&filler == 0 && own.term() == w.term() {
				s.words[first], s.words[i] = own|w, w|filler
				break
			}
		}
	}
}

// Size is the number of distinct terms in s.
func (s *Statement) Size() (size int) {
	for range s.terms() {
		size++
	}
	return size
}

// A statement with fewer terms depends on its context. One with more is a paragraph.
const fewestTerms, mostTerms = 2, 64

// longestSentence, in bytes, spares reading what is sure to have too many terms.
const longestSentence = 1500

// Statements returns those of a document's description and prose. Headings,
// tables, code, quotations and questions assert nothing that could be compared,
// and nor does a document with an unresolved merge conflict.
func Statements(doc *memory.Document) []Statement {
	if doc.Conflicted() {
		return nil
	}
	r := readers.Get().(*reader)
	defer readers.Put(r)
	all := r.statements(make([]Statement, 0, len(doc.Text)/64), doc.Text, DescriptionSpan(doc), true)
	for _, block := range doc.Outline().Blocks {
		if (block.Kind == memory.Paragraph || block.Kind == memory.ListItem) && !block.Quoted {
			all = r.statements(all, doc.Text, block.Span, false)
		}
	}
	return all
}

// statements appends those of a block of text.
func (r *reader) statements(all []Statement, text string, block memory.Span, headline bool) []Statement {
	for start, end := range english.Statements(block.In(text)) {
		span := memory.Span{Start: block.Start + start, End: block.Start + end}
		if end-start > longestSentence || !headline && text[span.End-1] == '?' {
			continue
		}
		for _, s := range r.read(span.In(text), headline) {
			// "Set it to 30" and "**Timeout:** 30s" say something in a lesson that is like another.
			size, hasUnit := s.Size(), strings.ContainsFunc(s.figures, unicode.IsLetter)
			if size <= mostTerms && (size >= fewestTerms || size > 0 && (headline || s.figures != "") || hasUnit) {
				s.Span, s.contextual = span, s.contextual || size < fewestTerms && !headline
				for w := range s.terms() {
					s.mask |= 1 << (w >> 26)
				}
				all = append(all, s)
			}
		}
	}
	return all
}

// DescriptionSpan returns where the description key of doc has its value; an empty span if it has none.
func DescriptionSpan(doc *memory.Document) memory.Span {
	field := doc.Field("description")
	if field.Value == "" {
		return memory.Span{}
	}
	rest := strings.TrimLeft(doc.Text[field.Offset():field.End], " \t\r\n*\"")
	start := field.End - len(rest)
	return memory.Span{Start: start, End: start + len(strings.TrimRight(rest, " \t\r\n"))}
}
