// Package statement reduces sentences to what they are about, the figures they
// give and whether they affirm or deny, so that one sentence can be found to
// repeat or contradict another. It goes by words, not meaning: it finds what was
// copied and then changed in one place, and misses a free paraphrase.
package statement

import (
	"strings"

	"memo/memory"
)

// A Statement is one sentence or clause of a document.
type Statement struct {
	memory.Span
	// Headline says that it is part of the document's description.
	Headline bool

	terms    []uint32 // the hashes of its subject words, sorted, without repeats
	figures  string   // its numbers and versions, in order, separated by spaces
	negated  bool
	contrast uint32 // the term after ", not" or "instead of"; 0 if there is none
	// contextual says that it holds only where it stands: it tells of one
	// occasion, or leans on the text around it.
	contextual bool
}

// A statement with fewer terms depends on its context. One with more is a paragraph.
const fewestTerms, mostTerms = 2, 64

// longestSentence, in bytes, spares reading what is sure to have too many terms.
const longestSentence = 1500

// In returns the statements of a document's description and prose. Headings,
// tables, code, quotations and questions assert nothing that could be compared.
func In(doc *memory.Document) []Statement {
	reader := readers.Get().(*reader)
	defer readers.Put(reader)
	var all []Statement
	collect := func(block memory.Span, headline bool) {
		for sentence := range Sentences(doc, block) {
			text := sentence.In(doc.Text)
			if len(text) > longestSentence {
				continue
			}
			if s := reader.read(text, headline); len(s.terms) >= fewestTerms && len(s.terms) <= mostTerms && !strings.HasSuffix(text, "?") {
				s.Span = sentence
				all = append(all, s)
			}
		}
	}
	collect(DescriptionSpan(doc), true)
	for _, block := range doc.Outline().Blocks {
		if (block.Kind == memory.Paragraph || block.Kind == memory.ListItem) && !block.Quoted {
			collect(block.Span, false)
		}
	}
	return all
}

// Size is the number of distinct subject words in s.
func (s *Statement) Size() int { return len(s.terms) }
