package statement

// A Source is a document that others may repeat. It is for one goroutine.
type Source struct {
	statements []Statement
	users      map[uint32][]int // the statements that have each term
	shared     []int            // scratch: by statement, the terms in common with another
	touched    []int
}

// NewSource indexes the statements of a document.
func NewSource(statements []Statement) *Source {
	// A term in more statements than this does not help to pick one, and would cost the most.
	const mostUsers = 64
	source := &Source{statements: statements, users: map[uint32][]int{}, shared: make([]int, len(statements))}
	for i := range statements {
		for _, term := range statements[i].terms {
			if users := source.users[term]; len(users) < mostUsers {
				source.users[term] = append(users, i)
			}
		}
	}
	return source
}

// Says returns the statement of the source that s repeats, or nil. That one has
// three quarters of the words of s, which make up a good part of its own, and
// the same figures and polarity.
func (source *Source) Says(s *Statement) *Statement {
	source.touched = source.touched[:0]
	for _, term := range s.terms {
		for _, i := range source.users[term] {
			if source.shared[i]++; source.shared[i] == 1 {
				source.touched = append(source.touched, i)
			}
		}
	}
	var best *Statement
	most := 2 // two words in common are a subject, not a statement
	for _, i := range source.touched {
		shared, other := source.shared[i], &source.statements[i]
		source.shared[i] = 0
		if shared > most && 4*shared >= 3*len(s.terms) && 5*shared >= 2*len(other.terms) &&
			s.negated == other.negated && clash(s, other) == 0 && (s.figures == "" || figuresAgree(s.figures, other.figures)) {
			best, most = other, shared
		}
	}
	return best
}
