package vocabulary

import (
	"slices"
	"strings"

	"memo/internal/words"
)

// longestPhrase is the most words that an entry can have and still be found.
const longestPhrase = 5

// phrases maps the [spellings] of entries to what they stand for.
type phrases[T any] map[string]T

// spellings returns an entry as separate words and as one, so that "front end"
// also finds frontend and FrontEnd.
func spellings(entry string) []string {
	run := tokens(entry)
	switch len(run) {
	case 0:
		return nil
	case 1:
		return []string{run[0].Text}
	}
	return []string{join(run, " "), join(run, "")}
}

// longest finds the longest entry at the start of run, which are tokens of text,
// and returns the number of tokens that it covers.
func (p phrases[T]) longest(text string, run []words.Token) (value T, n int) {
	for n = min(longestPhrase, len(run)); n > 0; n-- {
		written := text[run[0].Start:run[n-1].End]
		if strings.ContainsAny(written, ",;:()\n") || strings.Contains(written, ". ") {
			continue
		}
		forms := BaseForms(join(run[:n], " "))
		// PostgreSQL arrives in two parts, but "check out" is not checkout.
		if n > 1 && !strings.Contains(written, " ") {
			forms = append(forms, BaseForms(join(run[:n], ""))...)
		}
		for _, form := range forms {
			if value, ok := p[form]; ok {
				return value, n
			}
		}
	}
	return value, 0
}

// BaseForms returns a folded word and whatever it may be the plural, past or
// participle of. Stems would go too far here: responsive is not a response, nor
// localization local.
func BaseForms(word string) []string {
	forms := []string{word}
	for _, ending := range [...]struct{ inflected, base string }{
		{"s", ""}, {"es", ""}, {"ies", "y"}, {"ied", "y"}, {"ed", "e"}, {"ed", ""}, {"ing", "e"}, {"ing", ""},
	} {
		root, ok := strings.CutSuffix(word, ending.inflected)
		if !ok || len(root) < 2 || len(root)+len(ending.base) < 3 && ending.inflected != "s" {
			continue
		}
		forms = append(forms, root+ending.base)
		if last := len(root) - 1; ending.base == "" && ending.inflected != "s" && root[last] == root[last-1] {
			forms = append(forms, root[:last])
		}
	}
	return forms
}

// tokens returns each word of text once: an identifier as its parts only.
func tokens(text string) []words.Token {
	return slices.DeleteFunc(words.Tokens(text), func(t words.Token) bool { return t.Kind == words.Joined })
}

func join(run []words.Token, separator string) string {
	texts := make([]string, len(run))
	for i, token := range run {
		texts[i] = token.Text
	}
	return strings.Join(texts, separator)
}
