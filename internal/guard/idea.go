package guard

import (
	"cmp"
	"slices"

	"memo/internal/english"
	"memo/internal/vocabulary"
	"memo/internal/words"
)

// idea is a rejected idea taken apart. "Use Redis for the session cache" has a choice,
// Redis, and a setting, the session cache. "Retry failed jobs for ever" is all setting.
type idea struct {
	words   english.Words
	choice  phrase
	setting []phrase
	origin  phrase // what a move would have left
}

func readIdea(v *vocabulary.Vocabulary, text string) idea {
	all := joinIdentifiers(v.Read(text))
	phrases := splitPhrases(all)
	it := idea{words: all}
	chosen := findChoice(all, phrases)
	seen := map[string]bool{}
	if chosen >= 0 {
		it.choice = phrases[chosen].unseen(seen)
	}
	for i, p := range phrases {
		switch p = p.unseen(seen); {
		case i == chosen || len(p.words) == 0:
		case p.words[0].Stance != english.Taken && chosen >= 0 && it.choice.words[0].Stance == english.Taken:
			it.origin.words = append(it.origin.words, p.words...)
		default:
			it.setting = append(it.setting, p)
		}
	}
	return it
}

// joinIdentifiers makes one word again of a name such as OpenSSL, whose parts mean nothing.
func joinIdentifiers(all english.Words) english.Words {
	var joined english.Words
	for _, w := range all {
		if n := len(joined) - 1; n >= 0 && w.Start == joined[n].End && w.Written[0] < 0x80 && joined[n].Written[0] < 0x80 {
			last := &joined[n]
			last.Text, last.Written, last.End = last.Text+w.Text, last.Written+w.Written, w.End
			if last.Stem != w.Stem { // or else the vocabulary knows the whole
				last.Stem = words.Stem(last.Text)
			}
			continue
		}
		joined = append(joined, w)
	}
	return joined
}

func splitPhrases(all english.Words) []phrase {
	var phrases []phrase
	var open phrase
	for i, w := range all {
		if w.IsContent() {
			open.words = append(open.words, w)
		}
		if endsPhrase(w) || i == len(all)-1 {
			if len(open.words) > 0 {
				phrases = append(phrases, open)
			}
			if !w.Is("each", "every") || len(open.words) > 0 { // "before each release" is one phrase
				open = phrase{link: w.Text}
			}
		}
	}
	return phrases
}

func endsPhrase(w english.Word) bool {
	switch w.Role {
	case english.Preposition, english.Divides, english.Negation, english.Contrast, english.Prohibits:
		return true
	}
	return w.Is("of")
}

// findChoice returns the phrase without which a proposal is another idea, or -1.
func findChoice(all english.Words, phrases []phrase) int {
	if len(phrases) == 0 {
		return -1
	}
	verb := all[all.Leader()].Role
	if at := slices.IndexFunc(phrases, func(p phrase) bool { return p.follows("without") }); at >= 0 && verb != english.Adopts {
		return at
	}
	if verb == english.Adopts || verb == english.Removes || phrases[0].words[0].Stance == english.Dropped {
		return 0
	}
	for i, p := range slices.Backward(phrases) {
		if first := p.words[0]; !first.Chosen || first.Stance != english.Taken {
			continue
		}
		arrives := verb >= english.Replaces && verb <= english.Moves && p.follows("to", "into", "onto", "with", "in")
		named := slices.ContainsFunc(p.words, func(w english.Word) bool { return w.IsName() })
		if arrives || named || p.follows("with", "using", "via", "as") {
			return i
		}
	}
	if first := phrases[0].words; len(first) == 1 && (len(phrases) == 1 || first[0].IsName()) {
		return 0 // "MongoDB", "Kafka for events"
	}
	return -1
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
	same := func(a, b english.Word) bool { return a.Text == b.Text }
	if len(p.words) > 0 && slices.EqualFunc(p.words, english.Read(ideaText), same) {
		return verbatim
	}
	it, risk := readIdea(p.vocabulary, ideaText), 0.0
	for i, sentence := range p.sentences {
		around := p.around(i)
		judge := it.riskOfPractice
		if len(it.choice.words) > 0 {
			judge = it.riskOfChoice
		}
		here := judge(sentence, around)
		if here > elsewhere && it.isReversedIn(sentence) {
			here = elsewhere
		}
		risk = max(risk, here)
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
	if choice <= 0.5 {
		return elsewhere * choice
	}
	var setting phrase
	for _, part := range it.setting {
		setting.words = append(setting.words, part.words...)
	}
	clause := it.choice.clauseIn(sentence)
	if setting.cover(clause, isDisplaced) == 1 && setting.cover(it.words, isDisplaced) == 0 && wanted == english.Taken {
		return elsewhere // "use X for queues, not for the cache"
	}
	within := max(setting.cover(clause, anyStance), it.origin.cover(sentence, anyStance))
	nearby := max(setting.cover(around, anyStance), it.origin.cover(around, anyStance))
	outright := len(setting.words)+len(it.origin.words) == 0
	picked := it.choice.cover(sentence, func(w english.Word) bool { return agrees(w) && (w.Chosen || wanted == english.Dropped) }) == 1
	whole := it.choice.cover(joinIdentifiers(sentence), anyStance) == 1 // and not the Git of GitHub
	switch common := len(it.choice.words) == 1 && !it.choice.words[0].IsName(); {
	case common && (!whole || it.qualifiesOther(it.choice, clause)):
		return elsewhere // "the latest screenshots", for the tag "latest"
	case picked && whole && (outright || within > 0.6) && it.isPlainIn(clause) && !it.qualifiesOther(it.choice, clause):
		return restated
	case outright || nearby >= 0.3:
		return likely
	case nearby > 0 || choice >= partCredit && !it.isForOther(clause, picked):
		return possible
	}
	return elsewhere
}

// isForOther reports whether a clause that has the idea's choice, and none of its setting,
// shows a purpose of its own.
func (it idea) isForOther(clause english.Words, picked bool) bool {
	switch others := len(subject(clause).words) - len(it.choice.words); {
	case len(it.origin.words) > 0: // any move to it is suspect, but not any talk of it
		return !picked && others >= 2 || it.hasRival(clause, "for")
	case it.choice.link != "": // something else is put there
		return others >= 2
	}
	return it.hasRival(clause, "for", "to", "in", "on", "at", "when")
}

// riskOfPractice judges an idea that is a way of working: every part of it counts, since
// changing any one ("at boot" for "at the factory") makes another idea.
func (it idea) riskOfPractice(sentence, around english.Words) float64 {
	var found, total float64
	missing, rivalled := false, false
	for _, part := range it.setting {
		agrees := func(w english.Word) bool { return w.Stance == part.words[0].Stance }
		cover := part.cover(sentence, agrees)
		if cover < part.cover(sentence, anyStance) && part.words[0].Stance == english.Taken {
			return 0 // it turns this part down, or only talks of it
		}
		if slices.ContainsFunc(splitPhrases(sentence), part.isAtOtherTime) {
			return 0
		}
		if cover <= 0.45 {
			missing, rivalled = true, rivalled || part.link != "" && it.hasRival(sentence, part.link)
		}
		size := 1 + float64(len(part.words))/2
		found, total = found+size*(cover+part.cover(around, agrees))/2, total+size
	}
	if found == 0 {
		return 0
	}
	clause := subject(it.words).clauseIn(sentence)
	switch share := found / max(total, 1); {
	case share > 0.45 && it.hasOtherObjectIn(clause):
		return elsewhere * share
	case share > 0.99 && subject(sentence).cover(it.words, anyStance) > 0.5 && it.isPlainIn(clause) &&
		subject(it.words).cover(clause, anyStance) == 1 && it.isInOrderIn(clause):
		return restated
	case !missing && share > 0.55:
		return likely
	case share > 0.45 && it.setting[0].cover(around, anyStance) > 0 && !rivalled:
		return possible
	default:
		return elsewhere * share
	}
}

// hasRival reports whether a text has something else than the idea after one of some prepositions:
// "in UTC" where the idea has "in local time".
func (it idea) hasRival(text english.Words, links ...string) bool {
	return slices.ContainsFunc(splitPhrases(text), func(p phrase) bool { return p.follows(links...) && p.cover(it.words, anyStance) < 1 })
}

// clauseIn returns the clause of a sentence that has most of the phrase.
func (p phrase) clauseIn(sentence english.Words) english.Words {
	return slices.MaxFunc(sentence.Clauses(), func(a, b english.Words) int {
		return cmp.Compare(p.cover(a, anyStance), p.cover(b, anyStance))
	})
}

// isAtOtherTime tells "before the release" from "after the release".
func (p phrase) isAtOtherTime(other phrase) bool {
	times := []string{"before", "during", "after"}
	return p.link != other.link && p.follows(times...) && other.follows(times...) && p.cover(other.words, anyStance) > 0
}
