package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/tamil"
	"golang.org/x/text/unicode/norm"
)

// Stem returns the Snowball stem of a folded word: English for the letters a to z, Russian for
// Cyrillic, and Arabic or Tamil for their scripts. Any other word, and one with a digit, is its own stem.
func Stem(word string) string {
	first, _ := utf8.DecodeRuneInString(word)
	switch {
	case len(word) < 3:
		return word
	case first < utf8.RuneSelf:
		for i := range len(word) {
			if word[i] < 'a' || word[i] > 'z' {
				return word
			}
		}
		return stemWith(english.Stem, word)
	case isIn(unicode.Cyrillic, word):
		return strings.ReplaceAll(stemWith(russian.Stem, withShortI(word)), "й", "и")
	case isIn(unicode.Arabic, word):
		return stemWith(arabic.Stem, norm.NFC.String(word))
	case isIn(unicode.Tamil, word):
		return stemWith(tamil.Stem, norm.NFC.String(word))
	}
	return word
}

func stemWith(stemmer func(*snowballstem.Env) bool, word string) string {
	env := snowballstem.NewEnv(word)
	if stemmer(env); env.Current() == "" {
		return word
	}
	return env.Current()
}

// isIn reports whether a word has only the letters of a script, and marks.
func isIn(script *unicode.RangeTable, word string) bool {
	for _, r := range word {
		if !unicode.Is(script, r) && !unicode.Is(unicode.Inherited, r) || unicode.IsDigit(r) {
			return false
		}
	}
	return true
}

// withShortI gives a Russian ending back its й, which folding has made an и.
func withShortI(word string) string {
	for _, after := range [...]string{"", "те", "ся", "тесь"} {
		if start, found := strings.CutSuffix(word, "и"+after); found {
			if last, _ := utf8.DecodeLastRuneInString(start); strings.ContainsRune("аеоуыя", last) {
				return start + "й" + after
			}
		}
	}
	return word
}
