package search

import (
	"context"
	"maps"
	"slices"

	"memo/memory"
)

// MaxRecalled is the most lessons that Recall returns.
const MaxRecalled = 5

// A lesson that scores less than this share of the best one is not served beside it.
const weakestShare = 0.6

// A Cue is a piece of work. Any of its fields may be empty.
type Cue struct {
	Task    string   // what was asked for, in words
	Failure string   // the output of a command that failed
	Files   []string // relative to the top of the store
	Command Command
	Scope   Scope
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
	unit := c.idf(1)
	found := map[ref]candidate{}
	offer := func(r ref, score float64, highlight string) {
		if weight := weights[r.base+r.doc]; weight > 0 {
			one := found[r]
			score *= float64(weight)
			// The strongest reference counts in full, and the others a little.
			found[r] = candidate{ref: r, match: All, highlights: append(one.highlights, highlight), score: max(one.score, score) + min(one.score, score)/10}
		}
	}
	if len(cue.Files) > 0 {
		c.referringToFiles(cue.Files, offer)
	}
	c.referringToCommand(cue.Command, offer)

	referring := maps.Clone(found)
	for _, p := range append(taskPassages(cue.Task), failurePassages(cue.Failure)...) {
		terms := c.promptTerms(p.text)
		ranked, _ := c.rank(terms, weights, reranked)
		applies := len(ranked) > 0 && c.confidence(terms, ranked[0]) > p.threshold
		for i, one := range ranked {
			byReference, refers := referring[one.ref]
			if !refers && (!applies || i >= MaxRecalled || one.score < weakestShare*ranked[0].score) {
				continue
			}
			if one.score = byReference.score + p.weight*one.score/unit; refers {
				one.match, one.highlights = All, append(one.highlights, byReference.highlights...)
			}
			if one.score > found[one.ref].score {
				found[one.ref] = one
			}
		}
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
