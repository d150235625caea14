// Package similar tells whether two texts are likely to say the same thing, and
// finds such pairs among many texts without comparing each with each.
//
// A text is a one-line heading and a body. Both are reduced to a [Sketch] of a
// few hundred bytes, which depends on no other text and so can be cached.
// Similarity is a reason to look, never to delete: texts on one subject share
// most of their words whether or not they make the same point.
package similar

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"memo/internal/words"
)

const (
	// keyTerms is how many of a body's most used terms stand for it. On real
	// lessons these separate duplicates better than all of the terms do.
	keyTerms = 48
	// longestHeading and longestBody bound the work on oversized texts, in bytes.
	longestHeading = 400
	longestBody    = 16 << 10
)

// A Sketch is what is kept of a text for comparison. The zero Sketch resembles nothing.
type Sketch struct {
	heading set // the stems of the heading
	numbers set // those of them that hold a digit
	names   set // its identifiers and the segments of its paths
	body    set // the key terms of the body
}

// A set holds the hashes of terms, sorted and without repeats.
type set []uint32

// Of sketches the text with the given heading and body. Either may be empty.
func Of(heading, body string) Sketch {
	heading = heading[:min(len(heading), longestHeading)]
	var s Sketch
	words.Scan(heading, func(word []byte, start, end int, kind words.Kind) {
		if kind != words.Part && isName(heading, start, end, kind) {
			s.names = append(s.names, hash(word))
		}
		if kind == words.Joined || words.IsStop(string(word)) {
			return
		}
		term := hash([]byte(words.Stem(string(word))))
		s.heading = append(s.heading, term)
		if bytes.ContainsAny(word, "0123456789") {
			s.numbers = append(s.numbers, term)
		}
	})
	return Sketch{newSet(s.heading), newSet(s.numbers), newSet(s.names), keyTermsOf(body)}
}

// isName reports whether text[start:end] is an identifier or part of a path or
// dotted name. A hyphen alone does not make one: "read-only" is English.
func isName(text string, start, end int, kind words.Kind) bool {
	if kind == words.Joined && !strings.Contains(text[start:end], "-") {
		return true
	}
	if start > 0 && strings.IndexByte("`/.", text[start-1]) >= 0 {
		return true
	}
	return end+1 < len(text) && (text[end] == '/' || text[end] == '.' && text[end+1]-'a' < 26)
}

// keyTermsOf picks the terms that a body uses most, counting long words for
// more than short ones. Ties go by hash, so that two texts break them alike.
func keyTermsOf(body string) set {
	// The first letters of a word serve as its stem, at a tenth of the cost.
	const stemLength = 6
	body = body[:min(len(body), longestBody)]
	uses := make([]uint64, 0, len(body)/6) // hash<<32 | weight
	words.Scan(body, func(word []byte, _, _ int, kind words.Kind) {
		if kind == words.Joined || words.IsStop(string(word)) {
			return
		}
		stem := bytes.TrimSuffix(word[:min(len(word), stemLength)], []byte("s"))
		uses = append(uses, uint64(hash(stem))<<32|uint64(len(stem)))
	})
	slices.Sort(uses)
	ranked := uses[:0] // weight<<32 | hash
	for i := 0; i < len(uses); {
		term, weight := uses[i]>>32, uint64(0)
		for ; i < len(uses) && uses[i]>>32 == term; i++ {
			weight += uint64(uint32(uses[i]))
		}
		ranked = append(ranked, weight<<32|term)
	}
	slices.Sort(ranked)
	var terms set
	for _, entry := range ranked[max(0, len(ranked)-keyTerms):] {
		terms = append(terms, uint32(entry))
	}
	return newSet(terms)
}

// hash is 32-bit FNV-1a, which unlike maphash is the same in every process.
func hash(word []byte) uint32 {
	h := uint32(2166136261)
	for _, c := range word {
		h = (h ^ uint32(c)) * 16777619
	}
	return h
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

// Bytes encodes the sketch for a cache.
func (s Sketch) Bytes() []byte {
	var data []byte
	for _, terms := range [...]set{s.heading, s.numbers, s.names, s.body} {
		data = binary.LittleEndian.AppendUint16(data, uint16(len(terms)))
		for _, term := range terms {
			data = binary.LittleEndian.AppendUint32(data, term)
		}
	}
	return data
}

// FromBytes reverses [Sketch.Bytes]. Truncated data gives the zero Sketch.
func FromBytes(data []byte) Sketch {
	var s Sketch
	all := make(set, 0, len(data)/4)
	for _, terms := range [...]*set{&s.heading, &s.numbers, &s.names, &s.body} {
		if len(data) < 2 {
			return Sketch{}
		}
		end := 2 + 4*int(binary.LittleEndian.Uint16(data))
		if len(data) < end {
			return Sketch{}
		}
		first := len(all)
		for at := 2; at < end; at += 4 {
			all = append(all, binary.LittleEndian.Uint32(data[at:]))
		}
		*terms, data = all[first:], data[end:]
	}
	return s
}
