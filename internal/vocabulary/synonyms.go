package vocabulary

import (
	_ "embed"
	"slices"
	"strings"

	"memo/internal/english"
	"memo/internal/words"
)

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
