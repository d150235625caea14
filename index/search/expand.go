package search

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sahilm/fuzzy"

	"memo/internal/vocabulary"
	"memo/internal/words"
)

const (
	// Shorter words are one edit, or a few letters, from too many others.
	shortestExpanded = 4
	// A related term is longer by no more than this: "config" and "configur".
	longestEnding = 4
	// A word in more documents than this finds enough without its many related terms.
	commonWord = 50
	// sahilm/fuzzy's score overflows on long patterns, and no abbreviation is long.
	longestGuessed = 24
	// A guess takes a third of a millisecond in a large store.
	maxGuessed = 6
	// An abbreviation stands for at most this many words.
	maxExpansions = 3
)

// spelling starts a term that is a word of some head, unstemmed: people abbreviate
// words, not stems.
const spelling = "\x05"

// addRelated adds t's synonyms and, if no document has t, the terms that start with it.
// Those of a known word are more often strangers: "list" and "listen", "mode" and "model".
func (c *corpus) addRelated(t *term) {
	if t.weight < 1 || t.known() && t.forms[0].count > commonWord {
		return
	}
	others := vocabulary.Synonyms(t.stem)
	if !t.known() && len(t.stem) >= shortestExpanded && isLetters(t.stem) {
		others = append(others, c.termsFrom(t.stem, func(term []byte) bool { return len(term) <= len(t.stem)+longestEnding })...)
	}
	for _, term := range others {
		c.addForm(t, term, related, relatedWeight)
	}
}

// searchTerms is terms for someone who expects to find something, so a word that
// no document has is probably misspelt or cut short.
func (c *corpus) searchTerms(text string) []term {
	terms := c.terms(text)
	guesses := 0
	for i := range terms {
		t := &terms[i]
		if t.unspaced() && utf8.RuneCountInString(t.word) == 1 { // only pairs are indexed
			for _, pair := range c.termsFrom("", func(term []byte) bool { return bytes.Contains(term, []byte(t.word)) }) {
				c.addForm(t, pair, typed, 1)
			}
		}
		if !t.guessable() || guesses == maxGuessed {
			continue
		}
		guesses++
		if !c.repair(t) && !c.expand(t) {
			c.repairInitial(t)
		}
	}
	return terms
}

func (t *term) guessable() bool {
	return !t.known() && t.weight == 1 && len(t.word) > 2 && len(t.word) <= longestGuessed && isLetters(t.word)
}

// repair adds the terms that are one edit from t, and start with its letter.
func (c *corpus) repair(t *term) bool {
	meant := oneEditFrom(t.word)
	return c.addRepairs(t, c.termsFrom(t.word[:1], func(term []byte) bool { return meant[string(term)] }))
}

// repairInitial is repair for a typo in the first letter, which is rarer and dearer to find.
func (c *corpus) repairInitial(t *term) bool {
	meant := slices.Sorted(maps.Keys(oneEditFrom(t.word)))
	return c.addRepairs(t, slices.DeleteFunc(meant, func(term string) bool { return term[0] == t.word[0] }))
}

func (c *corpus) addRepairs(t *term, repairs []string) (found bool) {
	for _, term := range repairs {
		t.forms = slices.DeleteFunc(t.forms, func(f form) bool { return f.term == term }) // taken for a merely related term
		found = c.addForm(t, term, guessed, repairedWeight) || found
	}
	return found
}

// oneEditFrom returns the stems of the words that differ by a letter dropped, added,
// changed or swapped.
func oneEditFrom(word string) map[string]bool {
	if len(word) < shortestExpanded {
		return nil
	}
	stems := map[string]bool{}
	add := func(word string) { stems[words.Stem(word)] = true }
	for i := range len(word) + 1 {
		before, rest := word[:i], word[i:]
		for letter := 'a'; letter <= 'z'; letter++ {
			add(before + string(letter) + rest)
			if rest != "" {
				add(before + string(letter) + rest[1:])
			}
		}
		if rest != "" {
			add(before + rest[1:])
		}
		if len(rest) > 1 {
			add(before + rest[1:2] + rest[:1] + rest[2:])
		}
	}
	return stems
}

// expand adds the words of hooks and names that t abbreviates, as "smsng" does "samsung".
func (c *corpus) expand(t *term) bool {
	var candidates []string
	for _, term := range c.termsFrom(spelling+t.word[:1], func(term []byte) bool { return len(term) <= 1+3*len(t.word) }) {
		candidates = append(candidates, term[len(spelling):])
	}
	matches := fuzzy.Find(t.word, candidates)
	slices.SortFunc(matches, func(a, b fuzzy.Match) int { return cmp.Or(b.Score-a.Score, a.Index-b.Index) })
	added := 0
	for _, match := range matches {
		if added < maxExpansions && c.list(spelling+match.Str).count > 0 && c.addForm(t, words.Stem(match.Str), guessed, relatedWeight) {
			added++
		}
	}
	return added > 0
}

func isLetters(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
}
