package guard

import (
	"slices"

	"memo/internal/english"
	"memo/internal/vocabulary"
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

// Retries reports whether the proposal says no more than "try again".
func (p *Proposal) Retries() bool {
	again := func(w english.Word) bool { return w.Is("again", "retry", "rerun", "same", "more") }
	return slices.ContainsFunc(p.words, again) && len(subject(p.words).words) <= 3
}
