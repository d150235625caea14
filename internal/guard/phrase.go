package guard

import (
	"strings"

	"memo/internal/words"
)

// phrase is the words from one preposition to the next.
type phrase struct {
	link  string
	words []word
}

func (p phrase) unseen(seen map[string]bool) phrase {
	fresh := phrase{link: p.link}
	for _, w := range p.words {
		if !seen[w.Key] {
			seen[w.Key], fresh.words = true, append(fresh.words, w)
		}
	}
	return fresh
}

// weight is how much the phrase's word i sets it apart. A name does most; in "spot instances"
// the last noun is what the alternatives share; and a verb is the first thing reworded.
func (p phrase) weight(i int) float64 {
	switch w := p.words[i]; {
	case w.isName() && (i == 0 || i < len(p.words)-1 || w.written != strings.ToUpper(w.written)): // not the API of "GraphQL API"
		return 1.5
	case len(p.words) > 1 && i == len(p.words)-1:
		return 0.7
	case len(p.words) > 1 && w.opens:
		return 0.5
	}
	return 1
}

// cover is the share of the phrase, by weight, found among the words that pass the filter.
func (p phrase) cover(text []word, counts func(word) bool) float64 {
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

// partCredit is for a word that is only related to another, or begins like it: Redux and reduxjs.
const partCredit = 0.8

// find scores the best match for the phrase's word i, from 0 to 1.
func (p phrase) find(i int, text []word, counts func(word) bool) float64 {
	want, best := &p.words[i], 0.0
	for j := range text {
		w := &text[j]
		switch {
		case w.Key != "" && (w.Key == want.Key || w.stem == want.stem ||
			spells(want, text, j) || spells(w, p.words, i) || abbreviates(w, p.words, i) || abbreviates(want, text, j)):
			if counts(*w) {
				return 1
			}
		case (w.mayMean(want) || w.beginsLike(want)) && counts(*w):
			best = partCredit
		}
	}
	return best
}

// beginsLike reports whether one word opens the other. Under four letters too many do, and
// the start of a name is not that name.
func (w *word) beginsLike(want *word) bool {
	return w.Key != "" && min(len(w.stem), len(want.stem)) >= 4 &&
		(strings.HasPrefix(w.stem, want.stem) || strings.HasPrefix(want.stem, w.stem) && !want.isName())
}

// spells reports whether a word is word i of a run closed up with its neighbour: 16GB, 16 GB.
func spells(closed *word, run []word, i int) bool {
	joins := func(j int) bool {
		return j > 0 && j < len(run) && run[j].Start-run[j-1].End <= 1 && len(closed.Word) > len(run[j-1].Word) &&
			strings.HasPrefix(closed.Word, run[j-1].Word) &&
			words.Stem(run[j-1].Word+run[j].Word) == closed.stem
	}
	return joins(i) || joins(i+1)
}

// initialsIn returns the letters of what is written as an abbreviation, such as JWTs or GA4.
func initialsIn(written string) string {
	letters := strings.TrimRight(written, "s0123456789")
	if len(letters) < 2 || len(letters) > 5 || letters != strings.ToUpper(letters) {
		return ""
	}
	return strings.ToLower(letters)
}

// abbreviates reports whether short is the initials of a run of words that includes word i.
func abbreviates(short *word, run []word, i int) bool {
	letters := short.initials
	if letters == "" {
		return false
	}
	for start := max(0, i-len(letters)+1); start <= i; start++ {
		initials := ""
		for end := start; end < len(run) && len(initials) < len(letters); end++ {
			for part := range strings.FieldsSeq(run[end].Word) {
				initials += part[:1]
			}
			// Two initials turn up by chance, unless they are those of a name.
			if end >= i && initials == letters && (len(letters) > 2 || run[start].isName() && run[end].isName()) {
				return true
			}
		}
	}
	return false
}
