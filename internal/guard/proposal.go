package guard

import (
	"slices"

	"memo/internal/vocabulary"
)

// Proposal is what an agent means to do, read once for comparing with many ideas.
// Negation and the direction of a move are understood in English only.
type Proposal struct {
	vocabulary *vocabulary.Vocabulary
	words      []word
	sentences  [][]word
}

// ReadProposal reads a sentence, or a whole plan.
func ReadProposal(v *vocabulary.Vocabulary, text string) *Proposal {
	all := read(v, text)
	return &Proposal{v, all, sentences(all)}
}

// The risks that a repeat is given. By default the first two block and the next two warn.
const (
	verbatim  = 1.0
	restated  = 0.9 // all of the idea, in other words
	likely    = 0.65
	possible  = 0.45
	elsewhere = 0.25 // some of its words, put to another use
)

// Repeats returns the risk, from 0 to 1, that the proposal brings an idea back. Naming the
// idea in order to remove it, leave it or write about it is no repeat.
func (p *Proposal) Repeats(ideaText string) float64 {
	same := func(a, b word) bool { return a.Word == b.Word }
	if len(p.words) > 0 && slices.EqualFunc(p.words, splitWords(p.vocabulary, ideaText), same) {
		return verbatim
	}
	it, risk := readIdea(p.vocabulary, ideaText), 0.0
	for _, sentence := range p.sentences {
		if len(it.choice.words) > 0 {
			risk = max(risk, p.repeatsChoice(it, sentence))
		} else {
			risk = max(risk, p.repeatsPractice(it, sentence))
		}
	}
	return risk
}

func anyStance(word) bool { return true }

// repeatsChoice judges an idea that picks a tool or a way: the sentence must pick it too,
// and then the rest of the proposal shows whether it is for the same purpose.
func (p *Proposal) repeatsChoice(it idea, sentence []word) float64 {
	wanted := it.choice.words[0].stance
	agrees := func(w word) bool { return w.stance == wanted }
	choice := it.choice.cover(sentence, agrees)
	if choice <= 0.5 || choice < it.choice.cover(sentence, anyStance) && choice <= partCredit {
		return elsewhere * choice
	}
	var setting phrase
	for _, part := range it.setting {
		setting.words = append(setting.words, part.words...)
	}
	near := max(setting.cover(sentence, anyStance), it.origin.cover(sentence, anyStance))
	anywhere := max(setting.cover(p.words, anyStance), it.origin.cover(p.words, anyStance))
	outright := len(setting.words)+len(it.origin.words) == 0
	picked := it.choice.cover(sentence, func(w word) bool { return agrees(w) && (w.chosen || wanted == dropped) }) == 1
	switch {
	case picked && (outright || near > 0.6) && it.isMeant(sentence):
		return restated
	case outright || anywhere >= 0.3:
		return likely
	case anywhere > 0 || len(it.origin.words) > 0:
		return possible
	case it.hasRival(it.setting, sentence), it.choice.link != "" && len(subject(sentence).words) >= len(it.choice.words)+2:
		return elsewhere // it is for something else, or something else is put there
	}
	return possible
}

// repeatsPractice judges an idea that is a way of working: every part of it counts, since
// changing any one ("at boot" for "at the factory") makes another idea.
func (p *Proposal) repeatsPractice(it idea, sentence []word) float64 {
	var found, total float64
	var missing []phrase
	for _, part := range it.setting {
		agrees := func(w word) bool { return w.stance == part.words[0].stance || w.stance == left }
		cover := part.cover(sentence, agrees)
		if cover < part.cover(sentence, anyStance) && part.words[0].stance == taken {
			return 0 // it turns this part down, or only talks of it
		}
		if cover <= 0.45 {
			missing = append(missing, part)
		}
		size := 1 + float64(len(part.words))/2
		found, total = found+size*(cover+part.cover(p.words, agrees))/2, total+size
	}
	switch share := found / max(total, 1); {
	case share > 0.99 && subject(sentence).cover(it.words, anyStance) > 0.5 && it.isMeant(sentence):
		return restated
	case len(missing) == 0 && share > 0.55:
		return likely
	case share > 0.45 && it.setting[0].cover(p.words, anyStance) > 0 && !it.hasRival(missing, sentence):
		return possible
	default:
		return elsewhere * share
	}
}

// hasRival reports whether the sentence fills the place of a missing phrase with something
// else: "in UTC" where the idea has "in local time".
func (it idea) hasRival(missing []phrase, sentence []word) bool {
	return slices.ContainsFunc(missing, func(p phrase) bool {
		return p.link != "" && slices.ContainsFunc(splitPhrases(sentence), func(other phrase) bool {
			return alikeLinks(p.link, other.link) && other.cover(it.words, anyStance) < 1
		})
	})
}

// isMeant reports whether the clause that has most of the idea is known to put it into
// effect. After an unfamiliar verb ("sanitise X", "budget for X") the guard is unsure.
func (it idea) isMeant(sentence []word) bool {
	all, best, meant := subject(it.words), 0.0, false
	if len(it.choice.words) > 0 {
		all = it.choice
	}
	for _, clause := range clauses(sentence) {
		if cover := all.cover(clause, anyStance); cover > best {
			verb := leader(clause)
			best, meant = cover, !verb.matters() || phrase{words: []word{verb}}.cover(it.words, anyStance) == 1
		}
	}
	return meant
}

// subject returns the words of a text that have a subject of their own, each once.
func subject(all []word) phrase {
	return phrase{words: slices.DeleteFunc(slices.Clone(all), func(w word) bool { return !w.matters() })}.unseen(map[string]bool{})
}

// sameWork is the share of its words that each of two tellings of one job has in the other.
// "Test the limiter" has half of its own in "Wrote the limiter".
const sameWork = 0.6

// Redoes reports whether a sentence of the proposal is a piece of work over again. Building
// on the work, or undoing it, is not.
func (p *Proposal) Redoes(work string) bool {
	all := read(p.vocabulary, work)
	done := subject(all)
	agrees := func(w word) bool { return w.stance == done.words[0].stance }
	return len(done.words) > 0 && slices.ContainsFunc(p.sentences, func(sentence []word) bool {
		return done.cover(sentence, agrees) >= sameWork && subject(sentence).cover(all, anyStance) >= sameWork
	})
}

// Touches reports whether the proposal is about what a statement is about: it has
// two of its words, which make a third of the whole.
func (p *Proposal) Touches(statement string) bool {
	about := subject(joinIdentifiers(read(p.vocabulary, statement)))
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
	again := func(w word) bool { return oneOf(w.Word, "again", "retry", "rerun", "same", "more") }
	return slices.ContainsFunc(p.words, again) && len(subject(p.words).words) <= 3
}
