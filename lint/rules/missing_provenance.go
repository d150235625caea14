package rules

import (
	"slices"
	"strings"

	"memo/lint/analysis"
)

var missingProvenance = analysis.Rule{
	Name:     "missing-provenance",
	Severity: analysis.Warning,
	Summary:  "A lesson has a source and no date of retrieval",
	Explanation: `Outside knowledge changes without a commit here, so git cannot date it. Without
` + "`retrieved`" + `, nobody can tell which version of the source the lesson describes.

Reported for a ` + "`source`" + ` key without a ` + "`retrieved`" + ` key, unless the source is the work itself,
such as "user" or "session".

Check the source, and add ` + "`retrieved: YYYY-MM-DD`" + ` with the day on which you did.`,
	On:    analysis.Lessons,
	Check: checkProvenance,
}

func checkProvenance(page *analysis.Page) {
	source := page.Doc.Field("source")
	named := strings.Join(source.List(), ", ")
	firstHand := []string{"user", "human", "manual", "session", "conversation", "agent", "experience", "observed", "code", "codebase"}
	if named == "" || page.Doc.Field("retrieved").Value != "" || slices.Contains(firstHand, strings.ToLower(named)) {
		return
	}
	span := valueSpan(page.Doc, source)
	page.Report(analysis.Finding{
		Start: span.Start, End: span.End,
		Message: "does not say when its source was read",
		Target:  named,
		Help:    "check the source, then add `retrieved: YYYY-MM-DD`",
	})
}
