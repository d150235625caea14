package vocabulary

import (
	"slices"
	"strings"

	"memo/internal/words"
)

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
