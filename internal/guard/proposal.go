package guard

import (
	"slices"
	"strings"

	"memo/internal/english"
	"memo/internal/vocabulary"
	"memo/internal/words"
)

// Proposal is what an agent means to do, read once for comparing with many ideas.
// Negation and the direction of a move are understood in English only.
type Proposal struct {
	vocabulary *vocabulary.Vocabulary
	words      english.Words
	sentences  []english.Words
}

// ReadProposal reads a sentence, or a whole plan.
func ReadProposal(v *vocabulary.Vocabulary, text string) *Proposal {
	all := v.Read(text)
	return &Proposal{v, all, all.Sentences()}
}

// around returns the words of a sentence, the two before it and the one after. A plan states
// its problem just before its answer, and words from further off meet by chance.
func (p *Proposal) around(sentence int) english.Words {
	return slices.Concat(p.sentences[max(0, sentence-2):min(len(p.sentences), sentence+2)]...)
}

// subject returns the words of a text that have a subject of their own, each once.
func subject(all english.Words) phrase {
	return phrase{words: slices.DeleteFunc(slices.Clone(all), func(w english.Word) bool { return !w.IsContent() })}.unseen(map[string]bool{})
}

// sameWork is the share of its words that each of two tellings of one job has in the other.
// "Add alerts to the limiter" has half of its own in "Wrote the limiter".
const sameWork = 0.6

// Redoes reports whether a sentence of the proposal is a piece of work over again. Building
// on the work, or undoing it, is not.
func (p *Proposal) Redoes(work string) bool {
	all := p.vocabulary.Read(work)
	done := subject(all)
	agrees := func(w english.Word) bool { return w.Stance == done.words[0].Stance }
	return len(done.words) > 0 && slices.ContainsFunc(p.sentences, func(sentence english.Words) bool {
		return done.cover(sentence, agrees) >= sameWork && subject(sentence).cover(all, anyStance) >= sameWork && !hasOwnVerb(sentence, all)
	})
}

// hasOwnVerb reports whether a clause does something that the other text does not: its verb
// is neither a general one, such as add or use, nor found there. After such a verb
// ("sanitise X", "budget for X") the guard is unsure that X is put into effect.
func hasOwnVerb(clause, other english.Words) bool {
	verb := clause[clause.Leader()]
	return verb.IsContent() && phrase{words: english.Words{verb}}.cover(other, anyStance) < 1
}

// Touches reports whether the proposal is about what a statement is about: it has
// two of its words, which make a third of the whole.
func (p *Proposal) Touches(statement string) bool {
	about := subject(joinIdentifiers(p.vocabulary.Read(statement)))
	shared := 0
	for i := range about.words {
		if about.find(i, p.words, anyStance) == 1 {
			shared++
		}
	}
	return shared > 0 && shared >= min(2, len(about.words)) && about.cover(p.words, anyStance) >= 0.3
}

// Has returns the share of a statement's subject that the proposal names, to whatever end.
func (p *Proposal) Has(statement string) float64 {
	return subject(joinIdentifiers(p.vocabulary.Read(statement))).cover(p.words, anyStance)
}

// Retries reports whether the proposal says no more than "try again".
func (p *Proposal) Retries() bool {
	again := func(w english.Word) bool { return w.Is("again", "retry", "rerun", "same", "more") }
	return slices.ContainsFunc(p.words, again) && len(subject(p.words).words) <= 3
}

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
	startsWith := func(w english.Word, letter byte) bool { return strings.EqualFold(w.Text[:1], string(letter)) }
	for start := max(0, i-len(letters)+1); start <= min(i, len(run)-len(letters)); start++ {
		if slices.EqualFunc(run[start:start+len(letters)], []byte(letters), startsWith) {
			return true
		}
	}
	return false
}
