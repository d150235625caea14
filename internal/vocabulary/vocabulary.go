// Package vocabulary knows what engineers' words mean: which of them say the same
// thing (k8s and Kubernetes), and which area of work each belongs to.
//
// The knowledge is general and kept as data, in layers.txt, concerns.txt and
// synonyms.txt. A project adds its own words through its settings.
package vocabulary

import (
	_ "embed"
	"strings"
	"sync"

	"memo/internal/words"
	"memo/memory/settings"
)

//go:embed synonyms.txt
var synonymsText string

// A Vocabulary is the built-in words and a project's additions. It is safe for
// concurrent use.
type Vocabulary struct {
	synonyms func() phrases[string]
	atlas    func() *atlas
}

// New returns a vocabulary that parses each of its tables on first use.
func New(extra settings.Vocabulary) *Vocabulary {
	return &Vocabulary{
		synonyms: sync.OnceValue(func() phrases[string] { return parseSynonyms(extra.Synonyms) }),
		atlas:    sync.OnceValue(func() *atlas { return parseAreas(extra.Areas) }),
	}
}

// A Term is a word, or a phrase that has synonyms.
type Term struct {
	// Word is folded and not stemmed. The words of a phrase are joined by spaces.
	Word string
	// Key is equal for terms that mean the same, and empty for a stop word.
	Key string
	// Start and End are byte offsets in the text.
	Start, End int
}

// Terms returns the terms of text in order, stop words included. An identifier
// that the vocabulary does not know gives a term for each of its parts.
func (v *Vocabulary) Terms(text string) []Term {
	var terms []Term
	for run := tokens(text); len(run) > 0; {
		key, n := v.synonyms().longest(text, run)
		if n == 0 {
			if n = 1; !words.IsStop(run[0].Text) {
				key = words.Stem(run[0].Text)
			}
		}
		terms = append(terms, Term{join(run[:n], " "), key, run[0].Start, run[n-1].End})
		run = run[n:]
	}
	return terms
}

func parseSynonyms(extra [][]string) phrases[string] {
	var groups [][]string
	for line := range strings.Lines(synonymsText) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			groups = append(groups, splitList(line))
		}
	}
	table := phrases[string]{}
	for _, group := range append(groups, extra...) {
		key := ""
		for _, member := range group {
			if known, ok := table[join(tokens(member), "")]; ok {
				key = known
				break
			}
			if key == "" {
				key = words.Stem(join(tokens(member), ""))
			}
		}
		for _, member := range group {
			for _, spelling := range spellings(member) {
				table[spelling] = key
			}
		}
	}
	return table
}

func splitList(list string) []string {
	var items []string
	for item := range strings.SplitSeq(list, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
