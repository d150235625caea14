package cite

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "memo/internal/seeded"
)

// Whatever a version has and the one before lacks is in its additions, also across a line break,
// and they have nothing that the version lacks.
func TestAdditionsHoldAllThatIsNew(t *testing.T) {
	line := rapid.SampledFrom(strings.Fields("a b c d e f g h"))
	rapid.Check(t, func(t *rapid.T) {
		old := rapid.SliceOfN(line, 0, 40).Draw(t, "old")
		lines := slices.Clone(old)
		for range rapid.IntRange(0, 3).Draw(t, "edits") {
			from := rapid.IntRange(0, len(lines)).Draw(t, "from")
			lines = slices.Replace(lines, from, min(len(lines), from+rapid.IntRange(0, 2).Draw(t, "cut")), rapid.SliceOfN(line, 0, 2).Draw(t, "new")...)
		}
		before, after := strings.Join(old, "\n"), strings.Join(lines, "\n")
		added := additions(before, after)
		words := rapid.SliceOfN(line, 1, 2).Draw(t, "words")
		if hasWords(added, words) && !hasWords(after, words) || !hasWords(added, words) && hasWords(after, words) && !hasWords(before, words) {
			t.Fatalf("from %q to %q, the additions %q are wrong about %q", before, after, added, words)
		}
	})
}
