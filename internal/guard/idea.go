package guard

import (
	"slices"

	"memo/internal/vocabulary"
)

// idea is a rejected idea taken apart. "Use Redis for the session cache" has a choice,
// Redis, and a setting, the session cache. "Retry failed jobs for ever" is all setting.
type idea struct {
	words   []word
	choice  phrase
	setting []phrase
	origin  phrase // what a move would have left
}

func readIdea(v *vocabulary.Vocabulary, text string) idea {
	all := joinIdentifiers(read(v, text))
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
		case p.words[0].stance != taken && chosen >= 0 && it.choice.words[0].stance == taken:
			it.origin.words = append(it.origin.words, p.words...)
		default:
			it.setting = append(it.setting, p)
		}
	}
	return it
}

// joinIdentifiers makes one word again of a name such as OpenSSL, whose parts mean nothing.
func joinIdentifiers(all []word) []word {
	var joined []word
	for _, w := range all {
		if n := len(joined) - 1; n >= 0 && w.Start == joined[n].End && w.written[0] < 0x80 && joined[n].written[0] < 0x80 {
			last := &joined[n]
			last.Word, last.written, last.End = last.Word+w.Word, last.written+w.written, w.End
			last.Key, last.stem, last.role = stems(last.Word), stems(last.Word), subjectMatter
			continue
		}
		joined = append(joined, w)
	}
	return joined
}

func splitPhrases(all []word) []phrase {
	var phrases []phrase
	var open phrase
	for i, w := range all {
		if w.matters() {
			open.words = append(open.words, w)
		}
		if divided := w.role == links || w.Word == "of" || w.role == divides || w.role == negates; divided || i == len(all)-1 {
			if len(open.words) > 0 {
				phrases = append(phrases, open)
			}
			if len(open.words) > 0 || open.link == "" || !oneOf(w.Word, "each", "every") {
				open = phrase{link: w.Word}
			}
		}
	}
	return phrases
}

// findChoice returns the phrase without which a proposal is another idea, or -1.
func findChoice(all []word, phrases []phrase) int {
	if len(phrases) == 0 {
		return -1
	}
	verb := leader(all).role
	if at := slices.IndexFunc(phrases, func(p phrase) bool { return p.link == "without" }); at >= 0 && verb != adopts {
		return at
	}
	if verb == adopts || verb == removes || phrases[0].words[0].stance == dropped {
		return 0
	}
	for i, p := range slices.Backward(phrases) {
		if first := p.words[0]; !first.chosen || first.stance != taken {
			continue
		}
		arrives := verb >= replaces && verb <= moves && oneOf(p.link, "to", "into", "onto", "with", "in")
		if arrives || p.link != "for" && slices.ContainsFunc(p.words, word.isName) || oneOf(p.link, "with", "using", "via", "as") {
			return i
		}
	}
	if first := phrases[0].words; len(first) == 1 && (len(phrases) == 1 || first[0].isName() || first[0].opens && phrases[1].link == "for") {
		return 0 // "MongoDB", "Kafka for events"
	}
	return -1
}
