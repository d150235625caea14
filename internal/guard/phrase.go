package guard

import (
	"slices"
	"strings"

	"memo/internal/english"
	"memo/internal/words"
)

// phrase is the words from one preposition to the next.
type phrase struct {
	link  string
	words english.Words
}

// follows reports whether the phrase comes after one of some prepositions.
func (p phrase) follows(links ...string) bool { return slices.Contains(links, p.link) }

// unseen returns the phrase without the stems in seen, to which it adds the others.
func (p phrase) unseen(seen map[string]bool) phrase {
	fresh := phrase{link: p.link}
	for _, w := range p.words {
		if !seen[w.Stem] {
			seen[w.Stem], fresh.words = true, append(fresh.words, w)
		}
	}
	return fresh
}

// weight is how much the phrase's word i sets it apart. A name does most; in "spot instances"
// the last noun is what the alternatives share; and a verb is the first thing reworded.
func (p phrase) weight(i int) float64 {
	switch w := p.words[i]; {
	case w.IsName() && (i == 0 || i < len(p.words)-1 || w.Written != strings.ToUpper(w.Written)): // not the API of "GraphQL API"
		return 1.5
	case len(p.words) > 1 && i == len(p.words)-1:
		return 0.7
	case len(p.words) > 1 && w.Leading:
		return 0.5
	}
	return 1
}

// cover is the share of the phrase, by weight, found among the words that pass the filter.
func (p phrase) cover(text english.Words, counts func(english.Word) bool) float64 {
	var found, total float64
	for i := range p.words {
		found += p.weight(i) * p.find(i, text, counts)
		total += p.weight(i)
	}
	if total == 0 {
		return 0
	}
	return found / total
}

// A word gets part of the credit for a longer one that it begins, as Redux does for reduxjs,
// unless it is so short that it begins too many.
const (
	partCredit   = 0.8
	shortestPart = 4
)

// find scores the best match for the phrase's word i, from 0 to 1.
func (p phrase) find(i int, text english.Words, counts func(english.Word) bool) float64 {
	want, best := &p.words[i], 0.0
	for j := range text {
		w := &text[j]
		switch {
		case w.Stem != "" && (w.Stem == want.Stem ||
			spells(want, text, j) || spells(w, p.words, i) || abbreviates(w, p.words, i) || abbreviates(want, text, j)):
			if counts(*w) {
				return 1
			}
		case len(want.Stem) >= shortestPart && strings.HasPrefix(w.Stem, want.Stem) && counts(*w):
			best = partCredit
		}
	}
	return best
}

// spells reports whether a word is word i of a run closed up with its neighbour: 16GB, 16 GB.
func spells(closed *english.Word, run english.Words, i int) bool {
	joins := func(j int) bool {
		return j > 0 && j < len(run) && run[j].Start-run[j-1].End <= 1 && len(closed.Text) > len(run[j-1].Text) &&
			strings.HasPrefix(closed.Text, run[j-1].Text) &&
			words.Stem(run[j-1].Text+run[j].Text) == closed.Stem
	}
	return joins(i) || joins(i+1)
}

// abbreviates reports whether short, such as JWTs, is the initials of a run of words that
// includes word i. Two initials do not count, since they turn up by chance.
func abbreviates(short *english.Word, run english.Words, i int) bool {
	if short.Written[0] >= 'a' { // most words
		return false
	}
	letters := strings.TrimRight(short.Written, "s0123456789")
	if len(letters) < 3 || len(letters) > 5 || letters != strings.ToUpper(letters) {
		return false
	}
	for start := max(0, i-len(letters)+1); start <= min(i, len(run)-len(letters)); start++ {
		initials := ""
		for _, w := range run[start : start+len(letters)] {
			initials += w.Text[:1]
		}
		if strings.EqualFold(initials, letters) {
			return true
		}
	}
	return false
}
