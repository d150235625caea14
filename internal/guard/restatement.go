package guard

import (
	"slices"
	"strings"

	"memo/internal/english"
)

// isForeign reports whether a word has a subject of its own that the idea lacks.
func (it idea) isForeign(w english.Word) bool {
	return w.IsContent() && phrase{words: english.Words{w}}.cover(it.words, anyStance) == 0
}

// isPlainIn reports whether a clause that has the idea's words does nothing else with them: it has no verb
// of its own, is no condition, keeps nothing that the idea leaves, and has nothing else in the place of a part.
func (it idea) isPlainIn(clause english.Words) bool {
	clause = joinIdentifiers(clause)
	var links []string
	for _, part := range splitPhrases(it.words) {
		if part.link != "" && part.link != "of" {
			links = append(links, part.link)
		}
	}
	replaced := slices.ContainsFunc(splitPhrases(clause), func(p phrase) bool {
		return p.follows(links...) && p.words[0].Polarity == english.Affirmed && !slices.ContainsFunc(p.words, func(w english.Word) bool { return !it.isForeign(w) })
	})
	supposed := subject(it.words).cover(clause, func(w english.Word) bool { return w.Subordinate }) > 0.5
	kept := it.origin.cover(clause, func(w english.Word) bool { return w.Stance == english.Taken && w.Chosen }) == 1
	// To the reader, upgrading and downgrading are both moves.
	goesDown := func(all english.Words) bool { return strings.HasPrefix(all.At(all.Leader()).Text, "down") }
	return !replaced && !supposed && !kept && goesDown(clause) == goesDown(it.words) && !hasOwnVerb(clause, it.words)
}

// isInOrderIn reports whether a clause has the idea's words in the idea's order. "The server polls
// the client" has all the words of its reverse.
func (it idea) isInOrderIn(clause english.Words) bool {
	about, next := subject(it.words), 0
	for at := range clause {
		for next < len(about.words) && about.find(next, clause[:at+1], func(w english.Word) bool { return w.Start == clause[at].Start }) > 0 {
			next++
		}
	}
	return next == len(about.words)
}

// isReversedIn reports whether two parts of the idea have changed places: "merge orders into billing"
// for "merge billing into orders".
func (it idea) isReversedIn(sentence english.Words) bool {
	parts, theirs := splitPhrases(it.words), splitPhrases(sentence)
	// holds is true if the place of one part has a word that only the other has.
	holds := func(place, other phrase) bool {
		own := phrase{words: slices.DeleteFunc(slices.Clone(other.words), func(w english.Word) bool {
			return w.Leading || phrase{words: english.Words{w}}.cover(place.words, anyStance) > 0
		})}
		return slices.ContainsFunc(theirs, func(p phrase) bool {
			return p.link == place.link && p.words[0].Polarity == place.words[0].Polarity && own.cover(p.words, anyStance) > 0.5
		})
	}
	for i, a := range parts {
		for _, b := range parts[:i] {
			if a.follows("to", "into", "onto", "from") && a.link != b.link && holds(a, b) && holds(b, a) {
				return true
			}
		}
	}
	return false
}

// qualifiesOther reports whether a clause has a phrase only to describe something that the idea
// lacks, as "a MongoDB importer" has MongoDB.
func (it idea) qualifiesOther(p phrase, clause english.Words) bool {
	last := phrase{words: p.words[len(p.words)-1:]}
	clause = joinIdentifiers(clause)
	for i := range clause {
		if next := clause.At(i + 1); last.cover(clause[i:i+1], anyStance) > 0 &&
			(!clause.At(i-len(p.words)).Is("a", "an", "the") || next.Gap != " " || !it.isForeign(*next) || strings.HasSuffix(next.Text, "ly")) {
			return false
		}
	}
	return last.cover(clause, anyStance) > 0
}

// hasOtherObjectIn reports whether a clause does what the idea does, to something else:
// "mock the mail server" for "mock the database".
func (it idea) hasOtherObjectIn(clause english.Words) bool {
	phrases := splitPhrases(clause)
	if len(phrases) == 0 || len(it.setting) == 0 {
		return false
	}
	ours, theirs := it.setting[0], phrases[0].words
	if len(ours.words) < 2 || !ours.words[0].Leading || ours.find(0, theirs[:min(2, len(theirs))], anyStance) < 1 {
		return false
	}
	object := phrase{words: slices.DeleteFunc(slices.Clone(ours.words[1:]), func(w english.Word) bool { return strings.HasSuffix(w.Text, "ly") })}
	return len(object.words) > 0 && object.find(len(object.words)-1, clause, anyStance) == 0 && object.cover(clause, anyStance) < 0.6 &&
		len(theirs) > 2 && it.isForeign(theirs[len(theirs)-1]) && it.isForeign(theirs[len(theirs)-2])
}
