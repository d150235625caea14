package similar

import (
	"cmp"
	"slices"
)

// A Pair is two texts that are likely duplicates, by position, with A before B.
type Pair struct {
	A, B  int
	Score float64
}

// Pairs returns the likely duplicates among sketches, ordered by B and then
// from the most alike to the least.
//
// Each text is compared with only the few earlier ones that share the most of
// its rarest terms, so the time grows with the number of texts, and a large
// group of copies is connected by some of its pairs rather than by all. Where
// even a text's rarest terms are common, nearer texts are preferred: keep those
// that matter most to each other, such as one folder's, together.
func Pairs(sketches []Sketch) []Pair {
	terms := make([][]uint32, len(sketches))
	for i, s := range sketches {
		terms[i] = slices.Concat(s.body, s.heading)
		for j := len(s.body); j < len(terms[i]); j++ {
			terms[i][j] = ^terms[i][j] // a word of a heading is rarer there than in bodies
		}
	}
	var pairs []Pair
	neighbours(terms, func(a, b int) { pairs = appendIfLikely(pairs, sketches, a, b) })
	return sorted(pairs)
}

// PairsWith is Pairs for only those that involve one of a few chosen positions,
// each of which is compared with every text.
func PairsWith(sketches []Sketch, chosen []int) []Pair {
	var pairs []Pair
	for _, one := range chosen {
		for other := range sketches {
			if other != one {
				pairs = appendIfLikely(pairs, sketches, min(one, other), max(one, other))
			}
		}
	}
	return slices.Compact(sorted(pairs))
}

func appendIfLikely(pairs []Pair, sketches []Sketch, a, b int) []Pair {
	if score := Score(sketches[a], sketches[b]); score >= Likely {
		return append(pairs, Pair{a, b, score})
	}
	return pairs
}

func sorted(pairs []Pair) []Pair {
	slices.SortFunc(pairs, func(p, q Pair) int {
		return cmp.Or(cmp.Compare(p.B, q.B), cmp.Compare(q.Score, p.Score), cmp.Compare(p.A, q.A))
	})
	return pairs
}

// neighbours calls visit(a, b) for each item b, in order, and the few earlier
// items a that share the most of its rarest terms.
// The work for each item is bounded, however much the items repeat.
func neighbours(terms [][]uint32, visit func(a, b int)) {
	const (
		probes     = 24 // rarest terms of an item that are looked up
		reach      = 48 // earlier users of a term that get its vote
		candidates = 8  // items with the most votes that are visited
	)
	users := map[uint32][]int32{}
	votes := make([]uint8, len(terms))
	var lists [][]int32
	var byRarity []uint64 // the length of a list<<32 | its position
	var voted, best []int32
	for b, own := range terms {
		lists, byRarity = lists[:0], byRarity[:0]
		for _, term := range own {
			earlier := users[term]
			if len(earlier) > 0 {
				byRarity = append(byRarity, uint64(len(earlier))<<32|uint64(len(lists)))
				lists = append(lists, earlier)
			}
			users[term] = append(earlier, int32(b))
		}
		slices.Sort(byRarity)
		voted, best = voted[:0], best[:0]
		for _, rare := range byRarity[:min(len(lists), probes)] {
			earlier := lists[uint32(rare)]
			for _, a := range earlier[max(0, len(earlier)-reach):] {
				if votes[a]++; votes[a] == 1 {
					voted = append(voted, a)
				}
			}
		}
		for _, a := range voted {
			at := len(best)
			for at > 0 && votes[best[at-1]] < votes[a] {
				at--
			}
			if at < candidates && int(a) != b {
				best = slices.Insert(best[:min(len(best), candidates-1)], at, a)
			}
		}
		for _, a := range best {
			visit(int(a), b)
		}
		for _, a := range voted {
			votes[a] = 0
		}
	}
}
