package compare

import (
	"slices"

	"memo/internal/english"
	"memo/memory"
)

const (
	// keyTerms is how many of a body's most used terms stand for it. On real
	// lessons these separate duplicates better than all of the terms do.
	keyTerms = 48
	// longestHeadline and longestBody bound the work on oversized texts, in bytes.
	longestHeadline = 400
	longestBody     = 16 << 10
)

// A Sketch is the few hundred bytes that are kept of a lesson to find others like it. It is
// a cache record, and depends on no other lesson. The zero Sketch resembles nothing.
type Sketch struct {
	headline []Statement // of its description, or of the title that stands in for one
	// heading has the terms of its description. A title gives none, since a series of
	// reports shares most of it.
	heading set
	names   set // the parts of its identifiers and paths
	body    set // the key terms of the body
}

// A set holds terms without their marks, sorted and without repeats.
type set []word

// SketchOf sketches a lesson. One with an unresolved merge conflict says nothing yet.
func SketchOf(lesson *memory.Lesson) Sketch {
	if lesson.Conflicted() {
		return Sketch{}
	}
	r := readers.Get().(*reader)
	defer readers.Put(r)
	s := Sketch{body: keyTermsOf(lesson.Body())}
	s.headline = r.statements(nil, lesson.Description, memory.Span{End: min(len(lesson.Description), longestHeadline)}, true)
	if lesson.Field("description").Value != "" || memory.IsSection(lesson.Path) {
		s.heading = termsOf(s.headline...)
	}
	for _, statement := range s.headline {
		for _, w := range statement.words {
			if w&marks == part {
				s.names = append(s.names, w.term())
			}
		}
	}
	s.names = newSet(s.names)
	return s
}

// Sketches returns the sketch of each lesson of each folder, from the one cache of them.
// A lesson that has changed is sketched from what read returns for it.
func Sketches(store *memory.Store, folders []*memory.Folder, read func(memory.File) (*memory.Document, error)) [][]Sketch {
	return memory.Derivation[Sketch]{
		Name: "sketches", Costly: true,
		Derive: func(file memory.File) (Sketch, bool) {
			doc, err := read(file)
			if err != nil {
				return Sketch{}, false
			}
			return SketchOf(memory.NewLesson(doc)), true
		},
	}.Of(store, folders)
}

// keyTermsOf picks the terms that a body uses most, counting long words for
// more than short ones. Ties go by hash, so that two texts break them alike.
func keyTermsOf(body string) set {
	const heaviest = 6
	body = body[:min(len(body), longestBody)]
	uses := make([]word, 0, len(body)/6)
	english.Stems(body, func(stem string) {
		uses = append(uses, hash(stem)|word(min(len(stem), heaviest))) // its weight takes the place of the marks
	})
	slices.Sort(uses)
	ranked := make([]uint64, 0, len(uses)) // weight<<32 | term
	for i, use := range uses {
		if len(ranked) == 0 || use != uses[i-1] {
			ranked = append(ranked, uint64(use.term()))
		}
		ranked[len(ranked)-1] += uint64(use&marks) << 32
	}
	slices.Sort(ranked)
	terms := make(set, 0, min(len(ranked), keyTerms))
	for _, entry := range ranked[max(0, len(ranked)-keyTerms):] {
		terms = append(terms, word(entry))
	}
	return newSet(terms)
}

// hash is FNV-1a, which unlike maphash is the same in every process, folded to leave room for marks.
func hash(text string) word {
	h := uint32(2166136261)
	for i := range len(text) {
		h = (h ^ uint32(text[i])) * 16777619
	}
	return word(h ^ h<<24).term()
}

// termsOf returns the terms of statements, with the parts of each compound name in its place.
func termsOf(statements ...Statement) (terms set) {
	for _, s := range statements {
		for i, w := range s.words {
			hasParts := i+1 < len(s.words) && s.words[i+1]&marks == part
			if w&marks == part || w&filler == 0 && !hasParts {
				terms = append(terms, w.term())
			}
		}
	}
	return newSet(terms)
}

func newSet(terms set) set {
	slices.Sort(terms)
	return slices.Compact(terms)
}

// shared counts the terms in both sets.
func (s set) shared(other set) int {
	count := 0
	for i, j := 0, 0; i < len(s) && j < len(other); {
		// This compiles to no jump, where a switch would be guessed wrong half the time.
		this, that := s[i], other[j]
		count, i, j = count+oneIf(this == that), i+oneIf(this <= that), j+oneIf(this >= that)
	}
	return count
}

// sharedAtMost is a bound on shared, and several times quicker.
func (s set) sharedAtMost(other set) (count int) {
	var has [1 << 9]uint8
	for _, w := range other {
		has[w>>23] = 1
	}
	for _, w := range s {
		count += int(has[w>>23])
	}
	return count
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// departsFrom reports whether each set has a term that the other lacks.
func (s set) departsFrom(other set) bool {
	return s.shared(other) < min(len(s), len(other))
}
