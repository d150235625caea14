package lint

import (
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "memo/internal/seeded"
	"memo/lint/analysis"
	"memo/memory"
)

// Wherever a finding starts and ends, nothing shown of it holds a part of a secret.
func TestFindingsNeverShowASecret(t *testing.T) {
	const hidden = "Qz7Xk2Wv9Jp4Zq8Kx3Vw6Pj5Qk1Zx0Wj7Kv2"
	rapid.Check(t, func(t *rapid.T) {
		filler := rapid.StringOf(rapid.SampledFrom([]rune("ab  \n\t\x1b語")))
		text := filler.Draw(t, "before") + " ghp_" + hidden + " " + filler.Draw(t, "after")
		start := rapid.IntRange(0, len(text)).Draw(t, "start")
		end := rapid.IntRange(start, len(text)).Draw(t, "end")
		findings := []Finding{{Start: start, End: end, Target: text[start:end], Message: "about " + text[start:end]}}
		present(memory.NewDocument("a.md", text), findings)

		line := findings[0].Excerpt
		shown := fmt.Sprint(line.Before, line.Fault, line.After, findings[0].Target, findings[0].Message)
		for i := range len(hidden) - 3 {
			if strings.Contains(shown, hidden[i:i+4]) {
				t.Fatalf("shown: %q", shown)
			}
		}
		if strings.ContainsFunc(shown, unicode.IsControl) || utf8.RuneCountInString(line.Before+line.Fault+line.After) > excerptWidth {
			t.Fatalf("shown: %q", shown)
		}
	})
}

func FuzzCheck(f *testing.F) {
	f.Add("---\nlint-ignore: [a, -]\ndate: 1/2/2026\n---\n<!-- lint-ignore x (y) -->\nlast week <!-- lint-ignore-file -->")
	f.Add("<<<<<<< a\n- [a](a.md)\n=======\n>>>>>>> b\n2 days ago")
	f.Add("---\ndescription: \"\nmetadata: {date: x, lint-ignore: y}\n---\n<!-->")
	f.Fuzz(func(t *testing.T, text string) {
		doc := memory.NewDocument("a.md", text)
		_, findings := analysis.NewSuite(Rules()...).Examine(doc, analysis.Lessons)
		for _, found := range findings {
			if found.Start < 0 || found.Start > found.End || found.End > len(text) {
				t.Fatalf("%s reports %d to %d of %d bytes", found.Rule, found.Start, found.End, len(text))
			}
		}
		present(doc, findings)
		for _, s := range doc.Silencers() {
			if s.Start > s.End || s.End > len(text) || s.FirstLine > s.LastLine {
				t.Fatalf("silencer %+v in %d bytes", s, len(text))
			}
		}
	})
}
