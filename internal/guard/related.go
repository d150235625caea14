package guard

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"memo/internal/words"
)

//go:embed related.txt
var relatedText string

// kin is the lines of related.txt on which a word can be stood for, and can stand for others.
type kin struct {
	general, special []int
}

// longestRelated is the most words in an entry of related.txt.
const longestRelated = 4

var related = sync.OnceValue(func() map[string]kin {
	table := map[string]kin{}
	for n, line := range strings.Split(relatedText, "\n") {
		if strings.HasPrefix(line, "#") {
			continue
		}
		general, special, directed := strings.Cut(line, ">")
		if !directed {
			special = general
		}
		for entry := range strings.SplitSeq(general, ",") {
			k := table[stems(entry)]
			table[stems(entry)] = kin{append(k.general, n), k.special}
		}
		for entry := range strings.SplitSeq(special, ",") {
			k := table[stems(entry)]
			table[stems(entry)] = kin{k.general, append(k.special, n)}
		}
	}
	return table
})

// stems closes a phrase up, so that RabbitMQ is found however it was split.
func stems(phrase string) string {
	return words.Stem(strings.Join(strings.Fields(phrase), ""))
}

// markKin gives each word the kin of every entry that it is part of.
func markKin(all []word) {
	for start := range all {
		var phrase strings.Builder
		for end := start; end < min(len(all), start+longestRelated); end++ {
			phrase.WriteString(all[end].Word)
			k := related()[stems(phrase.String())]
			for i := start; i <= end; i++ {
				all[i].kin = kin{append(all[i].kin.general, k.general...), append(all[i].kin.special, k.special...)}
			}
		}
	}
}

// mayMean reports whether a word may be another way to say the wanted one.
func (w *word) mayMean(want *word) bool {
	return slices.ContainsFunc(w.kin.special, func(line int) bool { return slices.Contains(want.kin.general, line) })
}
