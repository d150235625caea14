package statement

import (
	"encoding/binary"
	"slices"

	"memo/internal/cache"
)

// Encode writes statements for a cache. Those that could contradict another, a
// minority in real lessons, go first, so that they can be read alone.
func Encode(statements []Statement) []byte {
	var assertions, others, e cache.Encoder
	for i := range statements {
		if s := &statements[i]; s.standsAlone() {
			s.encode(&assertions)
		} else {
			s.encode(&others)
		}
	}
	e.Bytes(assertions.Data)
	return slices.Concat(e.Data, others.Data)
}

func (s *Statement) encode(e *cache.Encoder) {
	e.Int(s.Start)
	e.Int(s.End - s.Start)
	e.Bool(s.Headline)
	e.Bool(s.negated)
	e.Bool(s.contextual)
	e.Int(int(s.contrast))
	e.Text(s.figures)
	terms := make([]byte, 0, 4*mostTerms)
	for _, term := range s.terms {
		terms = binary.LittleEndian.AppendUint32(terms, term)
	}
	e.Bytes(terms)
}

// Decode reverses Encode.
func Decode(data []byte) []Statement {
	d := cache.NewDecoder(data)
	d.Bytes()
	statements := decodeRest(DecodeAssertions(data), d, len(data))
	slices.SortFunc(statements, func(a, b Statement) int { return a.Start - b.Start })
	return statements
}

// DecodeAssertions returns only the statements that [Contradictions] has a use for.
func DecodeAssertions(data []byte) []Statement {
	section := cache.NewDecoder(data).Bytes()
	return decodeRest(nil, cache.NewDecoder(section), len(section))
}

// decodeRest appends the statements left in d, which has at most size bytes.
func decodeRest(statements []Statement, d *cache.Decoder, size int) []Statement {
	const typicalSize = 48
	terms := make([]uint32, 0, size/4)
	statements = slices.Grow(statements, size/typicalSize)
	for d.More() {
		var s Statement
		s.Start = d.Int()
		s.End = s.Start + d.Int()
		s.Headline, s.negated, s.contextual, s.contrast, s.figures = d.Bool(), d.Bool(), d.Bool(), uint32(d.Int()), d.Text()
		first := len(terms)
		for raw := d.Bytes(); len(raw) >= 4; raw = raw[4:] {
			terms = append(terms, binary.LittleEndian.Uint32(raw))
		}
		s.terms = terms[first:]
		statements = append(statements, s)
	}
	return statements
}
