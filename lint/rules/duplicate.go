package rules

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"memo/internal/compare"
	"memo/internal/shell"
	"memo/lint/analysis"

	"golang.org/x/text/unicode/norm"
)

var duplicate = analysis.Rule{
	Name:     "duplicate",
	Severity: analysis.Error,
	On:       analysis.Lessons,
	Summary:  "Two lessons in one folder have the same text",
	Explanation: "Each copy takes a line of the index, and the day one is corrected the other becomes wrong. " +
		"Bodies are compared without regard to how their prose is wrapped; code, indentation and quoted text must match " +
		"exactly, and so must `paths`, `commands`, `deny`, `pattern` and `branches`. Where a body is only a few words, the " +
		"description must be the same too, and descriptions that differ in a negation, a number or a name are never copies. " +
		"`memo prune --apply` removes exact copies.\n\n" +
		"Copies in different agents' folders are not reported, since each agent loads only its own.",
	Needs: []analysis.AnyFact{substance, sketches},
	Judge: judgeDuplicates,
}

// ownSubstance is the length in bytes from which a body says something by itself.
// A shorter one, such as "See the runbook.", leans on its description.
const ownSubstance = 40

// substance is a hash of what a lesson says; "" if it says nothing.
var substance = &analysis.Fact[string]{Collect: func(page *analysis.Page) string {
	text, body := compare.Substance(page.Lesson), strings.TrimSpace(page.Doc.Body())
	if len(body) < ownSubstance {
		if text += norm.NFC.String(page.Lesson.Description); body+page.Lesson.Description == "" {
			return ""
		}
	}
	sum := sha256.Sum256([]byte(text))
	return string(sum[:16])
}}

func judgeDuplicates(pass *analysis.Pass) error {
	type place struct{ folder, substance string }
	copies := make(map[place][]*analysis.Doc, len(pass.Docs))
	for _, doc := range pass.Docs {
		if sum := substance.Of(doc); sum != "" {
			at := place{doc.File.Folder.Path, sum}
			copies[at] = append(copies[at], doc)
		}
	}
	for _, group := range copies {
		if len(group) < 2 {
			continue
		}
		// A shared lesson is kept, since the team has no other. Then a pinned one, and then the
		// shorter name, since a copy is usually named by adding to the original's.
		private := privateFiles.Of(pass)
		rank := func(doc *analysis.Doc) (n int) {
			if private[doc.Path] {
				n = 2
			}
			if !doc.Pinned {
				n++
			}
			return n
		}
		slices.SortStableFunc(group, func(a, b *analysis.Doc) int {
			return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(len(a.Path), len(b.Path)))
		})
		originals := map[string]*analysis.Doc{group[0].Description: group[0]}
		for _, doc := range group[1:] {
			kept := originals[doc.Description]
			if kept == nil {
				if !compare.Agree(new(sketches.Of(doc)), new(sketches.Of(group[0]))) {
					originals[doc.Description] = doc
					continue
				}
				kept = group[0]
			}
			help := "run `memo rm " + shell.Quote(doc.File.Ref()) + "`"
			if doc.Description != kept.Description {
				help = "their descriptions differ: if those agree, " + help + "; if not, remove the wrong one"
			}
			pass.Report(doc.Path, analysis.Finding{
				Message: fmt.Sprintf("this lesson has the same text as %s", kept.File.Name),
				Related: []analysis.Related{{Path: kept.Path, Note: "the copy to keep"}},
				Help:    help,
			})
		}
	}
	return nil
}
