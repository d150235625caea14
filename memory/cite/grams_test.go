package cite

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestIndexFindsTheFirstPlace(t *testing.T) {
	text := func(most int) *rapid.Generator[string] {
		return rapid.StringOfN(rapid.RuneFrom([]rune("eeQz")), 0, most, -1)
	}
	rapid.Check(t, func(t *rapid.T) {
		if code, wanted := text(40).Draw(t, "code"), text(4).Draw(t, "wanted"); index(code, wanted) != strings.Index(code, wanted) {
			t.Fatalf("%q is at %d of %q", wanted, index(code, wanted), code)
		}
	})
}

func TestGramsRuleOutNothingThatIsThere(t *testing.T) {
	text := strings.Repeat("func retryDelay(attempt int) é日本\n", 400)
	grams := gramsFor(100, text)
	for start := range 40 {
		for end := start; end < 40; end++ {
			if !grams.mayHave([]string{text[start:end], "RETRYdelay"}) {
				t.Errorf("%q is ruled out", text[start:end])
			}
		}
	}
	if grams.mayHave([]string{"retryDelay", "retryLimit"}) {
		t.Error("a word that is not there is not ruled out")
	}
}
