// Package vocabulary knows engineers' words: which of them are names for the same thing
// (k8s and Kubernetes), and which area of work each belongs to.
//
// The knowledge is general and kept as data, in layers.txt, concerns.txt and
// synonyms.txt. A project adds its own words through its settings.
package vocabulary

import (
	_ "embed"
	"iter"
	"slices"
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

//go:embed synonyms.txt
var synonymsText string

// Read is [english.Read], but words that mean the same have one Stem. Each word of a
// phrase such as "regular expression" gets the stem of the whole.
func (v *Vocabulary) Read(text string) english.Words {
	all := english.Read(text)
	for run, stem := range v.synonyms().in(all) {
		for i := range run {
			if run[i].Stem = stem; len(run) > 1 {
				run[i].Role = english.Content
			}
		}
	}
	return all
}

// parseSynonyms gives each group the stem of its first member, or that of a group with
// which it shares a member.
func parseSynonyms(extra [][]string) phrases[string] {
	var groups [][]string
	for line := range strings.Lines(synonymsText) {
		if !strings.HasPrefix(line, "#") {
			groups = append(groups, splitList(line))
		}
	}
	table := phrases[string]{}
	for _, group := range append(groups, extra...) {
		var forms []string
		for _, member := range group {
			forms = append(forms, spellings(member)...)
		}
		if len(forms) == 0 {
			continue
		}
		stem := words.Stem(forms[0])
		if known := slices.IndexFunc(forms, func(form string) bool { return table[form] != "" }); known >= 0 {
			stem = table[forms[known]]
		}
		for _, form := range forms {
			table[form] = stem
		}
	}
	return table
}

// Synonyms returns the stems of the single words that mean the same as a stem, in
// the built-in groups. It parses only the lines that may hold the word, and so
// suits a command that has no time to build a [Vocabulary].
func Synonyms(stem string) []string {
	var stems []string
	start := strings.TrimSuffix(stem, "i") // what is left of a final y
	for rest := synonymsText; start != ""; {
		at := strings.Index(rest, start)
		if at < 0 {
			break
		}
		line, after, _ := strings.Cut(rest[strings.LastIndexByte(rest[:at], '\n')+1:], "\n")
		if rest = after; !strings.HasPrefix(line, start) && !strings.Contains(line, ", "+start) || line[0] == '#' {
			continue
		}
		group := slices.DeleteFunc(splitList(line), func(member string) bool { return strings.ContainsAny(member, " .") })
		for i, word := range group {
			group[i] = words.Stem(word)
		}
		if slices.Contains(group, stem) {
			stems = append(stems, slices.DeleteFunc(group, func(other string) bool { return other == stem })...)
		}
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}
