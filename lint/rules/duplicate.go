package rules

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"memo/lint/analysis"

	"golang.org/x/text/unicode/norm"
)

var duplicate = analysis.Rule{
	Name:     "duplicate",
	Severity: analysis.Error,
	On:       analysis.Lessons,
	Summary:  "Two lessons in one folder have the same text",
	Explanation: "Each copy takes a line of the index, and the day one is corrected the other becomes wrong. " +
		"Bodies are compared without regard to line breaks and spacing. Where a body is only a few words, the " +
		"description must be the same too. `memo prune --apply` removes exact copies.\n\n" +
		"Copies in different agents' folders are not reported, since each agent loads only its own.",
	Needs: []analysis.AnyFact{substance},
	Judge: judgeDuplicates,
}

// ownSubstance is the length in bytes from which a body says something by itself.
// A shorter one, such as "See the runbook.", leans on its description.
const ownSubstance = 40

// substance is a hash of what a lesson says; "" if it says nothing.
var substance = &analysis.Fact[string]{Collect: func(page *analysis.Page) string {
	text := page.Doc.Body()
	if len(strings.TrimSpace(text)) < ownSubstance {
		text = page.Lesson.Description + "\n" + text
	}
	spaced := make([]byte, 0, len(text)+1)
	for word := range strings.FieldsSeq(norm.NFC.String(text)) {
		spaced = append(append(spaced, word...), ' ')
	}
	if len(spaced) == 0 {
		return ""
	}
	sum := sha256.Sum256(spaced)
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
		kept := group[0]
		for _, doc := range group[1:] {
			if betterCopy(doc, kept) {
				kept = doc
			}
		}
		for _, doc := range group {
			if doc != kept {
				pass.Report(doc.Path, analysis.Finding{
					Message: fmt.Sprintf("this lesson has the same text as %s", kept.File.Name),
					Related: []analysis.Related{{Path: kept.Path, Note: "the copy to keep"}},
					Help:    "run `memo rm " + shellWord(doc.File.Ref()) + "`",
				})
			}
		}
	}
	return nil
}

// betterCopy prefers a pinned lesson, then the shorter name, since a copy is
// usually named by adding to the original's.
func betterCopy(a, b *analysis.Doc) bool {
	if a.Pinned != b.Pinned {
		return a.Pinned
	}
	return len(a.Path) < len(b.Path)
}
