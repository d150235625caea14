package guard

import (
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
			if len(open.words) > 0 || open.link == "" || !w.Is("each", "every") {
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

func isName(w english.Word) bool { return w.IsName() }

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
		if arrives || p.link != "for" && slices.ContainsFunc(p.words, isName) || p.follows("with", "using", "via", "as") {
			return i
		}
	}
	if first := phrases[0].words; len(first) == 1 && (len(phrases) == 1 || first[0].IsName() || first[0].Leading && phrases[1].link == "for") {
		return 0 // "MongoDB", "Kafka for events"
	}
	return -1
}
