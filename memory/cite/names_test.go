package cite

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "memo/internal/seeded"
)

// The masks give what the plain statement of the rule does, wherever the edges of their 64 bytes fall.
func TestNamesAreDistinctiveOrLookDefined(t *testing.T) {
	word, defining := regexp.MustCompile(`[\w\x{80}-\x{10ffff}]+`), regexp.MustCompile(`^ *([(=:<\[{!?,\r\n]|$)`)
	piece := rapid.SampledFrom([]string{"a", "abc", "word", "Q", "_", "7", "é", " ", " ", "(", ".", ")", "\t", "\r", strings.Repeat("x", 61), strings.Repeat(" ", 59)})
	rapid.Check(t, func(t *rapid.T) {
		line := strings.Join(rapid.SliceOfN(piece, 20, 200).Draw(t, "pieces"), "")
		var got, want []string
		byteClasses().eachName(line, func(start, end int) { got = append(got, line[start:end]) })
		for _, at := range word.FindAllStringIndex(line, -1) {
			if name := line[at[0]:at[1]]; len(name) >= minIdentifier && (strings.ContainsAny(name, "Q_") || defining.MatchString(line[at[1]:])) {
				want = append(want, name)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("in %q: %q, want %q", line, got, want)
		}
	})
}
