package search

import "math"

// The share of lessons, in any project, that have a word of each kind.
const (
	everydayShare = 0.16
	softwareShare = 0.13
	otherShare    = 0.015
)

// evidence is what a prompt has in common with a store and with its best lesson.
// Each figure is a sum of the weights of the prompt's terms.
type evidence struct {
	asked   float64
	unknown float64 // those that no lesson has
	// topical counts each by how much more this store uses it than any store would.
	topical float64
	// particular counts the best lesson's mentions of those that are neither
	// everyday words nor software terms.
	particular  float64
	matched     float64 // those that the best lesson has
	distinctive int     // how many of these are not everyday words
}

// smoothedSize counts a few more lessons than there are, since a store of one says
// little about which words are common or foreign.
func (c *corpus) smoothedSize() float64 { return float64(c.live + 5) }

func (c *corpus) weigh(terms []term, best candidate) (e evidence) {
	for i, t := range terms {
		if t.compound {
			continue
		}
		mentions := len(best.found[i].positions) / positionSize
		if mentions > 0 {
			if e.matched += t.weight; !t.everyday {
				e.distinctive++
			}
		}
		usual := otherShare
		switch {
		case t.everyday:
			usual = everydayShare
		case listed(softwareTerms, t.word, t.stem):
			usual = softwareShare
		default:
			e.particular += t.weight * float64(mentions)
		}
		weight := t.weight
		if t.known() {
			e.topical += weight * math.Log(max(1, float64(t.forms[0].count)/c.smoothedSize()/usual))
		} else {
			if t.unspaced() { // as likely as not, it straddles two words
				weight /= 2
			}
			e.unknown += weight
		}
		e.asked += weight
	}
	return e
}

// confidence returns the log odds that the best candidate is there by more than
// chance: some lesson always shares a word or two with a prompt. The factors come from
// a logistic regression on the prompts described in docs/search.md, with the bias
// moved towards speaking up.
func (c *corpus) confidence(terms []term, best candidate) float64 {
	const (
		bias          = -6.5
		forScore      = 3.8
		forTopical    = 1.3
		forParticular = 0.8
		forUnknown    = -0.32 // and the more lessons lack a word, the more foreign it is
		forLength     = -4.0
	)
	const usualLength = 12 // terms in a typed task; a longer text shares more with any lesson
	e := c.weigh(terms, best)
	// One word in common is chance, unless it is half of what was said.
	if e.distinctive == 0 || e.distinctive == 1 && e.matched < e.asked/2 {
		return math.Inf(-1)
	}
	return bias +
		forScore*math.Log(best.score/c.idf(1)) +
		forTopical*math.Log1p(e.topical) +
		forParticular*math.Log1p(e.particular) +
		forUnknown*math.Log1p(e.unknown)*math.Log(c.smoothedSize()) +
		forLength*math.Log(max(1, e.asked/usualLength))
}
