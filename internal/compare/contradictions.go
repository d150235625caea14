package compare

import (
	"iter"
	"slices"

	"memo/internal/cache"
)

// Packed is the statements of a document as a cache record. Most bodies have no subject
// in common with another document, and the keys show that without their being decoded.
type Packed struct {
	headline []Statement
	body     []byte
	keys     []uint32 // the low half of each key of the body's statements
}

// Pack packs what [Statements] returned.
func Pack(statements []Statement) Packed {
	n := 0
	for n < len(statements) && statements[n].Headline {
		n++
	}
	body := statements[n:]
	p := Packed{headline: statements[:n:n], body: cache.CodecFor[[]Statement]().Append(nil, &body)}
	for i := range body {
		for key := range body[i].keys() {
			p.keys = append(p.keys, uint32(key))
		}
	}
	return p
}

// Unpack returns the statements.
func (p Packed) Unpack() []Statement {
	var body []Statement
	cache.CodecFor[[]Statement]().Unmarshal(p.body, &body)
	return slices.Concat(p.headline, body)
}

// unpackShared returns the headline of each document, with its body if that has a key
// that another document has too. No other body can take part in a contradiction.
func unpackShared(packed []Packed) [][]Statement {
	count := 0
	for _, p := range packed {
		count += len(p.keys)
	}
	owners, shares := make(map[uint32]int32, count), make([]bool, len(packed))
	meets := func(doc int, key uint32) bool {
		owner, taken := owners[key]
		if taken = taken && int(owner) != doc; taken {
			shares[owner] = true
		}
		return taken
	}
	for doc, p := range packed {
		for _, key := range p.keys {
			if meets(doc, key) {
				shares[doc] = true
			} else {
				owners[key] = int32(doc)
			}
		}
	}
	for doc, p := range packed {
		for i := range p.headline {
			for key := range p.headline[i].keys() {
				meets(doc, uint32(key))
			}
		}
	}
	docs := make([][]Statement, len(packed))
	for doc, p := range packed {
		if docs[doc] = p.headline; shares[doc] {
			docs[doc] = p.Unpack()
		}
	}
	return docs
}

// A Contradiction is a statement that disagrees with one in another document.
// Documents are known by their positions.
type Contradiction struct {
	Clash
	Doc, OtherDoc    int
	Statement, Other *Statement
}

// Contradictions returns the statements that have the words of one in an earlier
// document, give or take one, and [Clash] with it. The
// time grows with the number of words, however often sentences repeat.
//
// The documents from position summaries on are expected to repeat the others,
// as an index does, and answer only for what they say differently.
func Contradictions(packed []Packed, summaries int) []Contradiction {
	docs, count := unpackShared(packed), 0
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
			if kind := clash(earlier.Statement, later.Statement, false); kind != 0 && !reported[later.Statement] {
				reported[later.Statement] = true
				found = append(found, Contradiction{kind, later.doc, earlier.doc, later.Statement, earlier.Statement})
			}
		}
	}
	for doc, statements := range docs {
		for i := range statements {
			for key := range statements[i].keys() {
				compare(place{doc, &statements[i]}, key)
			}
		}
	}
	return found
}

// keys yields the keys in [subjects] under which s looks for what it may contradict.
// They include all under which it is filed.
func (s *Statement) keys() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		subject := s.subject()
		if !s.standsAlone() || !yield(subject) {
			return
		}
		shortened := s.Headline || s.figures != "" && s.Size() > 4 // see clash
		for w := range s.terms() {
			if shortened && !yield(subject-spread(w)) || w&value != 0 && !yield(^(subject-spread(w))) {
				return
			}
		}
	}
}

// standsAlone reports whether s says enough to be understood away from its paragraph.
func (s *Statement) standsAlone() bool {
	return !s.contextual && !s.occasional && (s.figures != "" || s.Headline || s.Size() >= 3)
}

type place struct {
	doc int
	*Statement
}

// subjects holds the first statement of each variant, under its subject, and for each of its
// values under the complement of its subject without that value.
type subjects map[uint64][]place

// mostVariants is how many different figures or names one sentence can be seen with
// before it is taken for a form that each document fills in for itself.
const mostVariants = 3

// add reports whether the same statement was known already.
func (all subjects) add(p place) (known bool) {
	if !p.standsAlone() {
		return false
	}
	subject := p.subject()
	if slices.ContainsFunc(all[subject], func(v place) bool { return v.repeats(p.Statement) }) {
		return true
	}
	file := func(key uint64) {
		if len(all[key]) <= mostVariants {
			all[key] = append(all[key], p)
		}
	}
	file(subject)
	for w := range p.terms() {
		if w&value != 0 {
			file(^(subject - spread(w)))
		}
	}
	return false
}

// repeats reports whether two statements with the same terms say the same.
func (s *Statement) repeats(other *Statement) bool {
	return s.figures == other.figures && (slices.Equal(s.words, other.words) || clash(s, other, false) == 0 && s.denies() == other.denies())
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
	for w := range s.terms() {
		sum += spread(w)
	}
	return sum
}

func spread(w word) uint64 {
	x := uint64(w.term()) * 0x9e3779b97f4a7c15
	return (x ^ x>>29) * 0xbf58476d1ce4e5b9
}
