package memory

import (
	"fmt"
	"slices"
	"testing"
)

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		name, path, text string
		want             []string // the line and title of each section
	}{
		{"dated headings", "log.md", "## 2026-01-05 - Kilns cool slowly\n**Learning:** Wait.\n**Action:** Wait.\n---\n## 2026-01-06: Clay slumps\n**Learning:** Dry it.\n",
			[]string{"1 Kilns cool slowly", "5 Clay slumps"}},
		{"headings that are fields", "log.md", "# Errors\n\nAbout.\n\n## [ERR-20260105-001] kiln\n\n### Summary\nThe kiln tripped\n\n### Error\n```\n## no heading\n```\n",
			[]string{"5 The kiln tripped"}},
		{"fields in another language", "log.md", "# L\n## Ofen\n### Fehler\nx\n### Regel\ny\n## Ton\n### Fehler\nx\n### Regel\ny\n", []string{"2 Ofen", "7 Ton"}},
		{"a container and a format", "log.md", "# L\n## Format\n- **Date**: when\n## Lessons\n### Preheat\nAn hour.\n### [YYYY-MM-DD] Title\nText\n", []string{"5 Preheat"}},
		{"items under topics", "log.md", "# L\n## Kiln\n- **Preheat**: an hour\n  - or two\n- Vent it\n## Clay\n- Dry it low\n", []string{"3 Preheat: an hour", "5 Vent it", "7 Dry it low"}},
		{"items that support a claim", "log.md", "# L\n## The kiln cracks glaze when it is cold\n- Preheat\n- Vent\n", []string{"2 The kiln cracks glaze when it is cold"}},
		{"items under a date", "log.md", "# L\n## 2026-01-05\n- Preheat\n- Vent\n", []string{"3 Preheat", "4 Vent"}},
		{"fields under a date", "log.md", "# L\n## 2026-01-05\n- Mistake: cold kiln\n- Rule: preheat\n", []string{"2 Mistake: cold kiln"}},
		{"a dated title over a field and other parts", "log.md", "# L\n## 2026-01-05: Cold kiln\n### Problem\nx\n### What helped\ny\n### Command\nz\n", []string{"2 Cold kiln"}},
		{"no-break spaces", "log.md", "# L\n##\u00a02026-01-05\u00a0-\u00a0Vent\u00a0it\nAt once.\n", []string{"2 Vent it"}},
		{"items alone", "log.md", "# L\n\nRead this first.\n\n1. Preheat\n2. Vent\n", []string{"5 Preheat", "6 Vent"}},
		{"rows", "log.md", "# L\n\n| Date | Lesson |\n|---|---|\n| 2026-01-05 | Preheat |\n", []string{"5 Preheat"}},
		{"placeholders", "log.md", "# L\n## Kiln\n_None yet._\n## Clay\n- (add here)\n## Glaze\n<!-- ## Title -->\n## Wheel\nNo lessons recorded yet.\n", nil},
		{"an index", "MEMORY.md", "# M\nOne line a lesson.\n## Kiln\n- [A](a.md) — hook\n- Glaze: [b](b.md) · [[c]]\n- See `d.md` for more\n- Preheat it\n\n| File | Hook |\n|---|---|\n| [e](e.md) | hook |\n",
			[]string{"7 Preheat it"}},
		{"entries under a label", "MEMORY.md", "- About kilns\n  - [A](a.md) — hook\n- Preheat it\n", []string{"3 Preheat it"}},
		{"a conflict", "log.md", "- a\n<<<<<<< ours\n- b\n=======\n- c\n>>>>>>> theirs\n- d\n", []string{"1 a", "2 b", "7 d"}},
	} {
		var got []string
		for _, section := range Split(NewDocument(c.path, c.text)) {
			got = append(got, fmt.Sprint(section.Line, " ", section.Title))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestCutLeavesNoDoubledGap(t *testing.T) {
	for text, want := range map[string]string{
		"## A\nx\n\n---\n\n## B\ny\n\n---\n\n## C\nz\n": "## A\nx\n\n---\n\n## C\nz\n",
		"## A\n- a\n- b\n\n## C\n- c\n":                 "## A\n- a\n\n## C\n- c\n",
	} {
		doc := NewDocument("log.md", text)
		if got := Apply(text, Cut(doc, Split(doc)[1].Span)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("# L\n## Kiln\n- a\n  ```\n  x\n  ```\n- a\n\n**B** c\n\n| d |\n| e |\n<<<<<<< a\n- b\n=======\n>>>>>>> b\n")
	f.Fuzz(func(t *testing.T, text string) {
		end, names := 0, map[string]bool{}
		for _, section := range Split(NewDocument("MEMORY.md", text)) {
			if section.Start < end || section.End <= section.Start || names[section.Name] {
				t.Fatalf("%+v overlaps another, is empty or has a taken name", section)
			}
			end, names[section.Name] = section.End, true
		}
	})
}
