package words

import (
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

func TestPlainUnspacedLettersAreWhatTheTablesSay(t *testing.T) {
	for r := range unicode.MaxRune {
		if text := string(r); isPlainUnspaced(r) && (len(text) != 3 || !unicode.IsLetter(r) || !norm.NFKC.IsNormalString(text) || !norm.NFKC.PropertiesString(text).BoundaryBefore()) {
			t.Fatalf("%U is not plain", r)
		}
	}
}
