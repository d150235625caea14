package compare

import (
	"slices"

	"memo/memory"
)

// An Original is a document that others may repeat. It is for one goroutine.
type Original struct {
	passages []passage
	users    map[word][]int // the passages that have each term
	shared   []int          // scratch: by passage, the terms in common with a claim
	touched  []int
}

// A passage is a paragraph or a list item.
type passage struct {
	statements []Statement
	size       int // its distinct terms
}

// NewOriginal indexes the prose of a document.
func NewOriginal(doc *memory.Document) *Original {
	// A term in more passages than this does not help to pick one, and would cost the most.
	const mostUsers = 64
	source := &Original{users: map[word][]int{}}
	statements := slices.DeleteFunc(Statements(doc), func(s Statement) bool { return s.Headline })
	for _, block := range doc.Outline().Blocks {
		n := 0
		for n < len(statements) && block.Contains(statements[n].Start) {
			n++
		}
		terms := termsOf(statements[:n]...)
		for _, term := range terms {
			if users := source.users[term]; len(users) < mostUsers {
				source.users[term] = append(users, len(source.passages))
			}
		}
		source.passages, statements = append(source.passages, passage{statements[:n], len(terms)}), statements[n:]
	}
	source.shared = make([]int, len(source.passages))
	return source
}

// Says returns where the source already makes a claim, which is one or more
// statements, or nil. That is in a passage which has most of the claim's words
// and disagrees with no part of it.
func (source *Original) Says(claim []Statement) *Statement {
	terms := termsOf(claim...)
	source.touched = source.touched[:0]
	for _, term := range terms {
		for _, i := range source.users[term] {
			if source.shared[i]++; source.shared[i] == 1 {
				source.touched = append(source.touched, i)
			}
		}
	}
	var best *Statement
	most := 2 // two words in common are a subject, not a statement
	for _, i := range source.touched {
		shared, p := source.shared[i], &source.passages[i]
		source.shared[i] = 0
		// In real stores, descriptions with under 60% of their words in a passage
		// only share its subject. Short claims need a little more, and a long
		// passage has any few words somewhere.
		if shared > most && 5*shared >= 3*len(terms)+2 && 8*shared >= p.size && !p.disagrees(claim) {
			best, most = p.nearest(terms), shared
		}
	}
	return best
}

func (p *passage) disagrees(claim []Statement) bool {
	return slices.ContainsFunc(claim, func(s Statement) bool {
		other := p.nearest(termsOf(s))
		d := differenceOf(&s, other)
		return differsInOneWord(s.words, other.words) || clash(&s, other, false) != 0 || d.shared >= 3*d.own[0] && (d.negates() || d.substitutes(name) || departs(s.figures, other.figures))
	})
}

// differsInOneWord reports whether a is b with one word changed, or one term added. Whatever
// that word is, it may be the point of a.
func differsInOneWord(a, b []word) bool {
	a, b = trimCommon(a, b)
	return len(a) == 1 && (len(b) == 1 || len(b) == 0 && a[0]&filler == 0)
}

func (p *passage) nearest(terms set) (best *Statement) {
	most := -1
	for i := range p.statements {
		if shared := terms.shared(termsOf(p.statements[i])); shared > most {
			best, most = &p.statements[i], shared
		}
	}
	return best
}
