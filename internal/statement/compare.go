package statement

import (
	"slices"
	"strings"
)

// A Clash is the way in which two statements on one subject disagree.
type Clash uint8

// The kinds of clash. The zero Clash is none.
const (
	Figures Clash = iota + 1
	Polarity
)

// clash compares two statements that have nearly the same terms.
func clash(a, b *Statement) Clash {
	sameFigures := figuresAgree(a.figures, b.figures)
	switch {
	case sameFigures && a.negated != b.negated && a.contrast == b.contrast:
		return Polarity
	case sameFigures && a.negated == b.negated && a.contrast != b.contrast && a.contrast != 0 && b.contrast != 0:
		return Polarity // "use A, not B" and "use B, not A"
	// "Use 20" agrees with "do not use 18", and two denials can both hold.
	case !a.negated && !b.negated && a.figures != b.figures && differInOne(a.figures, b.figures):
		return Figures
	}
	return 0
}

// differInOne reports whether two lists of figures disagree in exactly one place.
// Sentences that differ in several are usually about different things.
func differInOne(a, b string) bool {
	these, those := strings.Fields(a), strings.Fields(b)
	if len(these) != len(those) {
		return false
	}
	differing := 0
	for i := range these {
		if !figuresAgree(these[i], those[i]) {
			differing++
		}
	}
	return differing == 1
}

// figuresAgree ignores order, and takes version 1.22 to cover 1.22.3.
func figuresAgree(a, b string) bool {
	if a == b {
		return true
	}
	these, those := strings.Fields(a), strings.Fields(b)
	slices.Sort(these)
	slices.Sort(those)
	return slices.EqualFunc(these, those, func(x, y string) bool {
		return strings.HasPrefix(x+".", y+".") || strings.HasPrefix(y+".", x+".")
	})
}

// A Contradiction is a statement that disagrees with one in another document.
// Documents are known by their positions.
type Contradiction struct {
	Clash
	Doc, OtherDoc    int
	Statement, Other *Statement
}

// Contradictions returns the statements that have the words of one in an earlier
// document, give or take one, and another figure or the opposite polarity. The
// time grows with the number of words, however often sentences repeat.
//
// The documents from position summaries on are expected to repeat the others,
// as an index does, and answer only for what they say differently.
func Contradictions(docs [][]Statement, summaries int) []Contradiction {
	count := 0
	for _, statements := range docs {
		count += len(statements)
	}
	subjects := make(subjects, count)
	reported := map[*Statement]bool{}
	for doc, statements := range docs {
		for i := range statements {
			if s := &statements[i]; subjects.add(place{doc, s}) && doc >= summaries {
				reported[s] = true
			}
		}
	}
	var found []Contradiction
	compare := func(here place, subject uint64) {
		for _, there := range subjects.comparable(subject) {
			earlier, later := there, here
			if earlier.doc > later.doc {
				earlier, later = later, earlier
			}
			if earlier.doc == later.doc {
				continue
			}
			if kind := clash(earlier.Statement, later.Statement); kind != 0 && !reported[later.Statement] {
				reported[later.Statement] = true
				found = append(found, Contradiction{kind, later.doc, earlier.doc, later.Statement, earlier.Statement})
			}
		}
	}
	for doc, statements := range docs {
		for i := range statements {
			s := &statements[i]
			if !s.standsAlone() {
				continue
			}
			subject := s.subject()
			compare(place{doc, s}, subject)
			// An added word often narrows the subject ("the staging timeout"), or
			// is the very reason for a denial. It is overlooked beside a figure
			// and among enough others.
			if len(s.terms) > 4 && s.figures != "" {
				for _, term := range s.terms {
					compare(place{doc, s}, subject-spread(term))
				}
			}
		}
	}
	return found
}

// standsAlone reports whether s says enough to be understood away from its paragraph.
func (s *Statement) standsAlone() bool {
	return !s.contextual && (len(s.terms) >= 3 || s.figures != "" || s.Headline)
}

type place struct {
	doc int
	*Statement
}

// subjects holds, for each set of terms, the first statement of each variant.
type subjects map[uint64][]place

// mostVariants is how many different figures one sentence can be seen with
// before it is taken for a form that each document fills in for itself.
const mostVariants = 3

// add reports whether the same statement was known already.
func (all subjects) add(p place) (known bool) {
	if !p.standsAlone() {
		return false
	}
	subject := p.subject()
	variants := all[subject]
	known = slices.ContainsFunc(variants, func(v place) bool {
		return v.figures == p.figures && v.negated == p.negated && v.contrast == p.contrast
	})
	if !known && len(variants) <= mostVariants {
		all[subject] = append(variants, p)
	}
	return known
}

// comparable returns the variants of a subject, unless it is a form, or one
// document gives two of them, which shows that they hold in different cases.
func (all subjects) comparable(subject uint64) []place {
	variants := all[subject]
	for i := 1; i < len(variants); i++ {
		if i == mostVariants || variants[i].doc == variants[i-1].doc {
			return nil
		}
	}
	return variants
}

// subject is a hash of the terms from which one term can be subtracted.
func (s *Statement) subject() uint64 {
	var sum uint64
	for _, term := range s.terms {
		sum += spread(term)
	}
	return sum
}

func spread(term uint32) uint64 {
	x := uint64(term) * 0x9e3779b97f4a7c15
	return (x ^ x>>29) * 0xbf58476d1ce4e5b9
}
