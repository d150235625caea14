package guard

import (
	"slices"
	"strings"

	"memo/internal/vocabulary"
	"memo/internal/words"
)

// idea is a rejected idea taken apart. "Use Redis for the session cache" has a choice,
// Redis, and a setting, the session cache. "Retry failed jobs for ever" is all setting.
type idea struct {
	words   []word
	choice  phrase
	setting []phrase
	origin  phrase // what a move would have left
}

// phrase is the words from one preposition to the next.
type phrase struct {
	link  string
	words []word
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
			last.Key, last.role = words.Stem(last.Word), subjectMatter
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
			open = phrase{link: w.Word}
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
	if verb == adopts || verb == removes || phrases[0].words[0].stance == dropped {
		return 0
	}
	for i, p := range slices.Backward(phrases) {
		if first := p.words[0]; !first.chosen || first.stance != taken || i == 0 && len(phrases) > 1 && p.link == "" {
			continue
		}
		arrives := verb >= replaces && verb <= moves && oneOf(p.link, "to", "into", "onto", "with", "in")
		if arrives || p.link != "for" && slices.ContainsFunc(p.words, word.isName) || oneOf(p.link, "with", "using", "via", "as") {
			return i
		}
	}
	if len(phrases[0].words) == 1 && (len(phrases) == 1 || phrases[0].words[0].isName()) || len(phrases) > 1 && phrases[1].link == "for" && phrases[0].words[0].opens && len(phrases[0].words) == 1 {
		return 0 // "MongoDB", "Kafka for events"
	}
	return -1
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
	want, best := p.words[i], 0.0
	whole := words.Stem(strings.ReplaceAll(want.Word, " ", ""))
	for j, w := range text {
		if !counts(w) {
			continue
		}
		if w.mayMean(want) {
			best = partCredit
		}
		if w.Key == "" {
			continue
		}
		if w.Key == want.Key || words.Stem(w.Word) == whole || abbreviates(w, p.words, i) || abbreviates(want, text, j) {
			return 1
		}
		if spells(want, text, j) || spells(w, p.words, i) {
			return 1
		}
		for part := range strings.FieldsSeq(w.Word) {
			// Under four letters, too many words begin alike.
			if stem := words.Stem(part); min(len(stem), len(whole)) >= 4 && (strings.HasPrefix(stem, whole) || strings.HasPrefix(whole, stem) && !want.isName()) {
				best = partCredit
			}
		}
	}
	return best
}

// spells reports whether a word is word i of a run closed up with its neighbour: 16GB, 16 GB.
func spells(closed word, run []word, i int) bool {
	joins := func(j int) bool {
		return j > 0 && j < len(run) && run[j].Start-run[j-1].End <= 1 && strings.HasPrefix(closed.Word, run[j-1].Word) &&
			words.Stem(run[j-1].Word+run[j].Word) == words.Stem(closed.Word)
	}
	return joins(i) || joins(i+1)
}

// abbreviates reports whether short is the initials of a run of words that includes word i.
func abbreviates(short word, run []word, i int) bool {
	letters := strings.TrimRight(short.written, "s0123456789")
	if len(letters) < 2 || len(letters) > 5 || letters != strings.ToUpper(letters) {
		return false
	}
	letters = strings.ToLower(letters)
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
