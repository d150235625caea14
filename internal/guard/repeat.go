package guard

import (
	"cmp"
	"slices"

	"memo/internal/english"
)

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
	same := func(a, b english.Word) bool { return a.Text == b.Text }
	if len(p.words) > 0 && slices.EqualFunc(p.words, english.Read(ideaText), same) {
		return verbatim
	}
	it, risk := readIdea(p.vocabulary, ideaText), 0.0
	for i, sentence := range p.sentences {
		around := p.around(i)
		if len(it.choice.words) > 0 {
			risk = max(risk, it.riskOfChoice(sentence, around))
		} else {
			risk = max(risk, it.riskOfPractice(sentence, around))
		}
	}
	return risk
}

func anyStance(english.Word) bool { return true }

func isDisplaced(w english.Word) bool { return w.Polarity == english.Displaced }

// riskOfChoice judges an idea that picks a tool or a way: the sentence must pick it too,
// and then the words around it show whether it is for the same purpose.
func (it idea) riskOfChoice(sentence, around english.Words) float64 {
	wanted := it.choice.words[0].Stance
	agrees := func(w english.Word) bool { return w.Stance == wanted }
	choice := it.choice.cover(sentence, agrees)
	if choice <= 0.5 || choice < 1 && it.choice.cover(sentence, func(w english.Word) bool { return !agrees(w) }) == 1 {
		return elsewhere * choice
	}
	var setting phrase
	for _, part := range it.setting {
		setting.words = append(setting.words, part.words...)
	}
	clause := it.clauseOf(sentence)
	if setting.cover(clause, isDisplaced) == 1 && setting.cover(it.words, isDisplaced) == 0 && wanted == english.Taken {
		return elsewhere // "use X for queues, not for the cache"
	}
	within := max(setting.cover(clause, anyStance), it.origin.cover(sentence, anyStance))
	nearby := max(setting.cover(around, anyStance), it.origin.cover(around, anyStance))
	outright := len(setting.words)+len(it.origin.words) == 0
	picked := it.choice.cover(sentence, func(w english.Word) bool { return agrees(w) && (w.Chosen || wanted == english.Dropped) }) == 1
	whole := it.choice.cover(joinIdentifiers(sentence), anyStance) == 1 // and not the Git of GitHub
	switch {
	case picked && whole && (outright || within > 0.6) && it.isMeant(sentence):
		return restated
	case outright || nearby >= 0.3:
		return likely
	case nearby > 0 || choice >= partCredit && !it.isForOther(sentence, picked):
		return possible
	}
	return elsewhere
}

// isForOther reports whether a sentence that has the idea's choice, and none of its setting,
// shows a purpose of its own.
func (it idea) isForOther(sentence english.Words, picked bool) bool {
	clause := it.clauseOf(sentence)
	switch others := len(subject(clause).words) - len(it.choice.words); {
	case len(it.origin.words) > 0: // any move to it is suspect, but not any talk of it
		return !picked && others >= 2 || hasPhrase(clause, "for", it)
	case it.choice.link != "": // something else is put there
		return others >= 2
	}
	return hasPhrase(clause, "for", it) || hasPhrase(clause, "to", it) || hasPhrase(clause, "when", it)
}

// riskOfPractice judges an idea that is a way of working: every part of it counts, since
// changing any one ("at boot" for "at the factory") makes another idea.
func (it idea) riskOfPractice(sentence, around english.Words) float64 {
	var found, total float64
	var missing []phrase
	for _, part := range it.setting {
		agrees := func(w english.Word) bool { return w.Stance == part.words[0].Stance || w.Stance == english.Left }
		cover := part.cover(sentence, agrees)
		if cover < part.cover(sentence, anyStance) && part.words[0].Stance == english.Taken {
			return 0 // it turns this part down, or only talks of it
		}
		if slices.ContainsFunc(splitPhrases(sentence), part.isAtOtherTime) {
			return 0
		}
		if cover <= 0.45 {
			missing = append(missing, part)
		}
		size := 1 + float64(len(part.words))/2
		found, total = found+size*(cover+part.cover(around, agrees))/2, total+size
	}
	switch share := found / max(total, 1); {
	case share > 0.99 && subject(sentence).cover(it.words, anyStance) > 0.5 && it.isMeant(sentence):
		return restated
	case len(missing) == 0 && share > 0.55:
		return likely
	case share > 0.45 && it.setting[0].cover(around, anyStance) > 0 && !it.hasRival(missing, sentence):
		return possible
	default:
		return elsewhere * share
	}
}

// hasRival reports whether the sentence fills the place of a missing phrase with something
// else: "in UTC" where the idea has "in local time".
func (it idea) hasRival(missing []phrase, sentence english.Words) bool {
	return slices.ContainsFunc(missing, func(p phrase) bool {
		return p.link != "" && hasPhrase(sentence, p.link, it)
	})
}

// hasPhrase reports whether a text has a phrase after such a preposition that is not from the idea.
func hasPhrase(text english.Words, link string, it idea) bool {
	return slices.ContainsFunc(splitPhrases(text), func(p phrase) bool {
		return p.answersLike(phrase{link: link}) && p.cover(it.words, anyStance) < 1
	})
}

// clauseOf returns the clause of a sentence that has most of the idea's choice, or of all of it.
func (it idea) clauseOf(sentence english.Words) english.Words {
	wanted := it.choice
	if len(wanted.words) == 0 {
		wanted = subject(it.words)
	}
	return slices.MaxFunc(sentence.Clauses(), func(a, b english.Words) int {
		return cmp.Compare(wanted.cover(a, anyStance), wanted.cover(b, anyStance))
	})
}

// isMeant reports whether the clause that has most of the idea is known to put it into
// effect. After an unfamiliar verb ("sanitise X", "budget for X") the guard is unsure.
func (it idea) isMeant(sentence english.Words) bool {
	clause := it.clauseOf(sentence)
	narrows := func(w english.Word) bool { return w.Is("only", "except", "except for") }
	if slices.ContainsFunc(clause, narrows) && !slices.ContainsFunc(it.words, narrows) {
		return false
	}
	return !hasOwnVerb(clause, it.words)
}

// isAtOtherTime tells "before the release" from "after the release".
func (p phrase) isAtOtherTime(other phrase) bool {
	times := []string{"before", "during", "after"}
	return p.link != other.link && p.follows(times...) && other.follows(times...) && p.cover(other.words, anyStance) > 0
}
