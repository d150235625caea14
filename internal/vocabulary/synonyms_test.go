package vocabulary

import (
	"strings"
	"testing"

	"memo/internal/words"
)

func TestSynonyms(t *testing.T) {
	for word, want := range map[string]string{
		"k8s":         "kube kubernet",
		"directories": "dir folder",
		"post":        "", // only the start of postgres
		"rivals":      "", // in a comment
		"pull":        "", // in a phrase
		"i":           "",
	} {
		if got := strings.Join(Synonyms(words.Stem(word)), " "); got != want {
			t.Errorf("%s has synonyms %q, want %q", word, got, want)
		}
	}
}
