package search

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sahilm/fuzzy"

	"memo/internal/vocabulary"
	"memo/internal/words"
)

// What each kind of term counts for, beside 1 for a plain word as typed. The
// figures here and in rank.go are the middles of broad plateaus on the queries
// described in docs/search.md.
const (
	everydayWeight = 0.6
	pairWeight     = 0.5  // pairs of CJK characters overlap, so each character counts twice
	joinedWeight   = 0.6  // an identifier as a whole, on top of its parts
	spacedWeight   = 0.25 // an identifier or compound that was typed with spaces
	relatedWeight  = 0.5  // a synonym, or a longer word that an unknown one starts
	repairedWeight = 0.8
)

const (
	// longestCompound is the number of words that may be one identifier.
	longestCompound = 5
	// maxTerms bounds the work that a pasted page can cause.
	maxTerms = 96
)

// A term is one word of a query, in all the forms that stand for it.
type term struct {
	word     string // folded, as typed
	stem     string
	weight   float64
	compound bool // it is made of other terms, and is not asked for in itself
	everyday bool
	forms    []form
}

type form struct {
	postingList
	origin origin
	weight float64 // with the term's own weight and the form's rarity
}

type origin uint8

const (
	typed origin = iota
	related
	guessed
)

// known reports whether any document has the term as it was typed.
func (t *term) known() bool { return len(t.forms) > 0 && t.forms[0].origin == typed }

func (t *term) unspaced() bool {
	first, _ := utf8.DecodeRuneInString(t.word)
	return words.Unspaced(first)
}

// terms looks up the words of a text.
func (c *corpus) terms(text string) []term {
	var terms []term
	add := func(t term) {
		if len(terms) < maxTerms && !slices.ContainsFunc(terms, func(other term) bool { return other.stem == t.stem }) {
			c.addForm(&t, t.stem, typed, 1)
			if !t.compound || t.known() {
				terms = append(terms, t)
			}
		}
	}
	var spaced []string
	for _, token := range words.Tokens(text) {
		if token.Kind != words.Joined {
			spaced = append(spaced, token.Text)
		}
		if words.IsStop(token.Text) || len(terms) == maxTerms {
			continue
		}
		t := term{word: token.Text, stem: words.Stem(token.Text), weight: 1}
		if t.unspaced() {
			t.weight = pairWeight
		}
		if t.everyday = listed(everyday, t.word, t.stem); t.everyday {
			t.weight *= everydayWeight
		}
		if token.Kind == words.Joined {
			t.weight, t.compound = joinedWeight, true
		}
		add(t)
	}
	for i := range terms {
		c.addRelated(&terms[i])
	}
	spaced = spaced[:min(len(spaced), maxTerms)]
	for i, compound := range spaced {
		for _, next := range spaced[i+1 : min(len(spaced), i+longestCompound)] {
			if !isASCII(compound) || !c.hasPrefix(compound) {
				break
			}
			// The stemmer may take the last word for an ending, but must leave the others.
			if stem := words.Stem(compound + next); strings.HasPrefix(stem, compound) {
				add(term{word: compound + next, stem: stem, weight: spacedWeight, compound: true})
			}
			compound += next
		}
	}
	return terms
}

// addForm lets an indexed term stand for t, and reports whether any document has it.
func (c *corpus) addForm(t *term, indexed string, from origin, weight float64) bool {
	if slices.ContainsFunc(t.forms, func(f form) bool { return f.term == indexed }) {
		return false
	}
	list := c.list(indexed)
	if list.count == 0 {
		return false
	}
	importance := c.importance(list)
	if t.known() { // a rare synonym of a common word says no more than the word
		importance = min(importance, c.importance(t.forms[0].postingList))
	}
	t.forms = append(t.forms, form{list, from, t.weight * weight * importance})
	return true
}

// importance is higher for a term that is rare, and for one that descriptions
// use: that makes it a subject, not a word in passing.
func (c *corpus) importance(list postingList) float64 {
	const (
		usualShare = 0.15 // of a term's documents that have it in their head
		priorDocs  = 5    // the weight of the usual share, in documents
		emphasis   = 0.3
	)
	share := (float64(list.inHeads) + usualShare*priorDocs) / (float64(list.count) + priorDocs)
	return c.idf(list.count) * math.Pow(share/usualShare, emphasis)
}

// idf is BM25's inverse document frequency. The store is counted with a prior of
// lessons on other subjects. Without them, the words of its main subject would be
// worthless beside any word that one lesson happens to use in passing.
func (c *corpus) idf(count int) float64 {
	const priorLessons = 300
	return math.Log(1 + (float64(c.live+priorLessons-count)+0.5)/(float64(count)+0.5))
}

func isASCII(word string) bool { return utf8.RuneCountInString(word) == len(word) }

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
func (c *corpus) repairInitial(t *term) {
	meant := slices.Sorted(maps.Keys(oneEditFrom(t.word)))
	c.addRepairs(t, slices.DeleteFunc(meant, func(term string) bool { return term[0] == t.word[0] }))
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
