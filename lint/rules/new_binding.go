package rules

import (
	"memo/internal/enforce"
	"memo/internal/secret"
	"memo/lint/analysis"
)

// NewBinding is the rule that tells a reviewer of pins, denials and patterns. It finds all of
// them, and the engine runs it only where it then takes away those that were there before.
var NewBinding = analysis.Rule{
	Name:     "new-binding",
	Severity: analysis.Info,
	On:       analysis.Lessons,
	Summary:  "A branch pins a lesson, denies a command or forbids a pattern",
	Explanation: "These act on every agent of everyone who pulls them, and look like any other line of a diff. " +
		"The rule runs only under `--since`, and a lesson cannot silence it. `memo diff` shows all that a branch does to memory.",
	Check: func(page *analysis.Page) {
		if !page.Lesson.Pinned && !page.Lesson.Enforces {
			return
		}
		for _, b := range enforce.Bindings(page.Lesson) {
			key := page.Doc.Field(b.Key)
			said := b.Say(func(text string) string { return "`" + secret.Mask(text) + "`" })
			page.Report(analysis.Finding{
				Start: key.Start, End: key.Start + len(key.Key), Target: said,
				Message: "this lesson now " + said, Help: "make sure that this is meant; `memo diff` shows the rest",
			})
		}
	},
}
