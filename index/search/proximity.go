package search

import "slices"

// Where a document has the query's words counts as well as how often. The weights here
// multiply those of the terms.
const (
	// Words within a sentence's length of each other, in any order, are about one thing.
	sentence       = 16
	sentenceWeight = 1.2
	// A lesson states its point first and the story behind it afterwards. A word
	// that first appears this many terms in gets half of openingWeight.
	openingLength = 50
	openingWeight = 1.0
)

// placement scores the positions of the terms in one document.
func placement(terms []term, found []occurrence) (score float64) {
	mentions := make([]mention, 0, 4*maxPositions)
	for i, o := range found {
		if o.form == nil || terms[i].compound {
			continue
		}
		score += openingWeight * o.form.weight * openingLength / (openingLength + float64(le.Uint16(o.positions)))
		for at := 0; at < len(o.positions); at += positionSize {
			mentions = append(mentions, mention(le.Uint16(o.positions[at:]))<<16|mention(i))
		}
	}
	slices.Sort(mentions)
	return score + sentenceWeight*bestSentence(mentions, found)
}

// A mention is a position and then the number of a term, so that mentions sort by position.
type mention uint32

func (m mention) position() int { return int(m >> 16) }
func (m mention) term() int     { return int(uint16(m)) }

// bestSentence returns the most weight that meets in one sentence, not counting
// its heaviest term: a word by itself meets nothing.
func bestSentence(mentions []mention, found []occurrence) (best float64) {
	var seenFrom [maxTerms]int32 // the last start, counting from 1, at which each term was met
	for i, first := range mentions {
		sum, heaviest := 0.0, 0.0
		for _, next := range mentions[i:] {
			if next.position()-first.position() >= sentence {
				break
			}
			if t := next.term(); seenFrom[t] != int32(i+1) {
				seenFrom[t] = int32(i + 1)
				sum, heaviest = sum+found[t].form.weight, max(heaviest, found[t].form.weight)
			}
		}
		best = max(best, sum-heaviest)
	}
	return best
}
