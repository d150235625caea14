package search

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"memo/internal/words"
)

// What each kind of term counts for, beside 1 for a plain word as typed. The
// figures here, in rank.go and in proximity.go are the middles of broad plateaus on the queries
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
