package compare

import (
	"cmp"
	"slices"
)

// A Pair is two lessons that are worth judging, by position, with A before B.
type Pair struct {
	A, B  int
	Score float64
}

// Pairs returns the [Related] pairs among sketches that involve a chosen position,
// and perhaps others, ordered by B and then from the most alike to the least.
//
// Unless few are chosen, each lesson is compared with only the few earlier ones that share
// the most of its rarest terms, so the time grows with the number of lessons, and a large
// group of copies is connected by some of its pairs rather than by all. Where
// even a lesson's rarest terms are common, nearer ones are preferred: keep those
// that matter most to each other, such as one folder's, together.
func Pairs(sketches []*Sketch, chosen []int) []Pair {
	var pairs []Pair
	consider := func(a, b int) {
		if score, related := Related(sketches[a], sketches[b]); related {
			pairs = append(pairs, Pair{a, b, score})
		}
	}
	// Finding every pair costs as much as holding some thirty lessons against all the rest.
	const few = 16
	if len(chosen) <= few {
		for _, one := range chosen {
			for other := range sketches {
				if other != one {
					consider(min(one, other), max(one, other))
				}
			}
		}
	} else {
		neighbours(sketches, consider)
	}
	slices.SortFunc(pairs, func(p, q Pair) int {
		return cmp.Or(cmp.Compare(p.B, q.B), cmp.Compare(q.Score, p.Score), cmp.Compare(p.A, q.A))
	})
	return slices.Compact(pairs)
}

// neighbours calls visit(a, b) for each item b, in order, and the few earlier
// items a that share the most of its rarest terms.
// The work for each item is bounded, however much the items repeat.
func neighbours(sketches []*Sketch, visit func(a, b int)) {
	const (
		probes     = 24 // rarest terms of an item that are looked up
		reach      = 48 // earlier users of a term that get its vote
		candidates = 8  // items with the most votes that are visited
	)
	terms, users := numberTerms(sketches)
	votes := make([]uint8, len(sketches))
	var lists [][]int32
	var byRarity []uint64 // the length of a list<<32 | its position
	var voted, best []int32
	for b, sketch := range sketches {
		n := len(sketch.body) + len(sketch.heading)
		lists, byRarity = lists[:0], byRarity[:0]
		for _, term := range terms[:n] {
			earlier := users[term]
			if len(earlier) > 0 {
				byRarity = append(byRarity, uint64(len(earlier))<<32|uint64(len(lists)))
				lists = append(lists, earlier)
			}
			users[term] = append(earlier, int32(b))
		}
		terms = terms[n:]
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

// numberTerms returns a number for each term of each sketch in turn, and by number an
// empty list with room for all the users of that term.
func numberTerms(sketches []*Sketch) (terms []int32, users [][]int32) {
	numbers, terms := map[word]int32{}, make([]int32, 0, len(sketches)*(keyTerms+8))
	var uses []int32
	add := func(term word) {
		number, known := numbers[term]
		if !known {
			number = int32(len(uses))
			numbers[term], uses = number, append(uses, 0)
		}
		terms = append(terms, number)
		uses[number]++
	}
	for _, sketch := range sketches {
		for _, term := range sketch.body {
			add(term)
		}
		for _, term := range sketch.heading {
			add(^term) // a word of a heading is rarer there than in bodies
		}
	}
	users, room := make([][]int32, len(uses)), make([]int32, len(terms))
	for i, n := range uses {
		users[i], room = room[:0:n], room[n:]
	}
	return terms, users
}
