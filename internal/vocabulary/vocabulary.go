// Package vocabulary knows engineers' words: which of them are names for the same thing
// (k8s and Kubernetes), and which area of work each belongs to.
//
// The knowledge is general and kept as data, in layers.txt, concerns.txt and
// synonyms.txt. A project adds its own words through its settings.
package vocabulary

import (
	"iter"
	"strings"
	"sync"

	"memo/internal/english"
	"memo/internal/words"
	"memo/memory/settings"
)

// A Vocabulary is the built-in words and a project's additions. It is safe for
// concurrent use.
type Vocabulary struct {
	synonyms func() phrases[string]
	areas    func() *areaTable
}

// New returns a vocabulary that parses each of its tables on first use.
func New(extra settings.Vocabulary) *Vocabulary {
	return &Vocabulary{
		synonyms: sync.OnceValue(func() phrases[string] { return parseSynonyms(extra.Synonyms) }),
		areas:    sync.OnceValue(func() *areaTable { return parseAreas(extra.Areas) }),
	}
}

// phrases maps the [spellings] of entries to what they stand for.
type phrases[T any] map[string]T

// longestPhrase is the most words that an entry can have and still be found.
const longestPhrase = 5

// spellings returns an entry in all its forms, both as separate words and closed up, so
// that "front end" also finds frontends and FrontEnd. The first is the entry closed up.
func spellings(entry string) []string {
	var parts []string
	for _, token := range words.Tokens(entry) {
		if token.Kind != words.Joined {
			parts = append(parts, token.Text+english.Signs(entry[token.End:]))
		}
	}
	if len(parts) == 0 {
		return nil
	}
	forms := english.Forms(strings.Join(parts, ""))
	if len(parts) > 1 {
		forms = append(forms, english.Forms(strings.Join(parts, " "))...)
	}
	return forms
}

// in yields each run of words that spells an entry, the longest first and without overlap.
func (p phrases[T]) in(all english.Words) iter.Seq2[english.Words, T] {
	return func(yield func(english.Words, T) bool) {
		for len(all) > 0 {
			value, n := p.longest(all[:min(len(all), longestPhrase)])
			if n > 0 && !yield(all[:n], value) {
				return
			}
			all = all[max(n, 1):]
		}
	}
}

// longest returns the longest entry at the start of a run, and its number of words.
func (p phrases[T]) longest(run english.Words) (value T, n int) {
	spaced, closed := "", ""
	for i, w := range run {
		if i > 0 && (w.StartsSentence || strings.ContainsAny(w.Gap, ",;:()\n")) {
			break
		}
		spaced, closed = strings.TrimPrefix(spaced+" "+w.Text, " "), closed+w.Text
		if found, ok := p[spaced]; ok {
			value, n = found, i+1
		} else if found, ok := p[closed]; ok && closed == w.Identifier { // PostgreSQL, but "check out" is not checkout
			value, n = found, i+1
		}
	}
	return value, n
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
