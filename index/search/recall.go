package search

import (
	"context"
	"maps"
	"math"
	"slices"

	"memo/memory"
)

// MaxRecalled is the most lessons that Recall returns.
const MaxRecalled = 5

// A lesson is served beside the best one only if it has this share of its score. That for words
// is the lowest that sends under three lessons a prompt on each set of queries in docs/search.md.
const (
	wordsShare = 0.73
	fileShare  = 0.6
)

// mostForFile is how many of the lessons that cite a file are few.
const mostForFile = 3

// standingOut counts the first of a ranking, up to most, that have a share of the best score.
func standingOut(ranked []candidate, share float64, most int) (n int) {
	for n < min(len(ranked), most) && ranked[n].score >= share*ranked[0].score {
		n++
	}
	return n
}

// A Cue is a piece of work. Any of its fields may be empty.
type Cue struct {
	Task    string   // what was asked for, in words
	Failure string   // the output of a command that failed
	Files   []string // relative to the top of the store
	Command Command
	Scope   Scope
	// Few keeps, of the lessons that cite a file, only those that are most about it.
	Few bool
	// Skip leaves out hits, without letting weaker ones take their place.
	Skip func(Hit) bool
}

// A Command is a command line, already parsed.
type Command struct {
	Programs []string // those that it starts, without their folders
	// Runs reports whether it does what an entry of a commands key describes.
	Runs func(prefix string) bool
}

// Recall returns the lessons that apply to a piece of work: those that refer to its
// files or its command, and those that its words make likely. Its scores are relative
// to that of a word found once in one lesson.
func Recall(ctx context.Context, store *memory.Store, listing *memory.Listing, cue Cue) (Result, error) {
	return answer(ctx, store, listing, func(c *corpus) Result {
		ranked := c.recall(cue)
		omitted := max(0, len(ranked)-MaxRecalled)
		ranked = ranked[:len(ranked)-omitted]
		if cue.Skip != nil {
			ranked = slices.DeleteFunc(ranked, func(one candidate) bool { return cue.Skip(c.hit(one.ref)) })
		}
		return Result{Hits: c.hits(ranked), Omitted: omitted}
	})
}

func (c *corpus) recall(cue Cue) []candidate {
	weights := c.weights(cue.Scope)
	referring := c.referring(cue, weights)
	found := maps.Clone(referring)
	fit := func(p passage, reason Reason) {
		terms := c.promptTerms(p.text)
		ranked, _ := c.rank(terms, weights, reranked)
		standing := 0
		if len(ranked) > 0 && c.confidence(terms, ranked[0]) > p.threshold {
			standing = standingOut(ranked, wordsShare, MaxRecalled)
		}
		for i, one := range ranked {
			byReference, refers := referring[one.ref]
			if !refers && i >= standing {
				continue
			}
			if one.score = byReference.score + p.weight*one.score/c.idf(1); refers {
				one.match, one.highlights, one.cites = All, append(one.highlights, byReference.highlights...), byReference.cites
			}
			had := found[one.ref]
			if one.score <= had.score {
				one = had
			}
			if one.reason = had.reason; i < standing {
				one.reason = had.reason.or(reason)
			}
			found[one.ref] = one
		}
	}
	for _, p := range taskPassages(cue.Task) {
		fit(p, FitsTask)
	}
	for _, p := range failurePassages(cue.Failure) {
		fit(p, FitsFailure)
	}
	return slices.SortedFunc(maps.Values(found), byRank)
}

// promptTerms is terms for text that may well be about nothing in the store, where
// most unknown words are spelt as they were meant.
func (c *corpus) promptTerms(text string) []term {
	const shortestRepaired, maxRepaired = 6, 2
	terms := c.terms(text)
	repaired := 0
	for i := range terms {
		if t := &terms[i]; t.guessable() && len(t.word) >= shortestRepaired && repaired < maxRepaired {
			repaired++
			c.repair(t)
		}
	}
	return terms
}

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
