package rules

import (
	"strings"

	"memo/lint/analysis"
	"memo/memory"
)

// ConflictMarker is the rule on merge conflicts. A file that breaks it is never fixed.
var ConflictMarker = analysis.Rule{
	Name:     "conflict-marker",
	Severity: analysis.Error,
	On:       analysis.Everything,
	Summary:  "A merge conflict was left in the file",
	Explanation: "An agent reads both sides of a conflict as if both were true. In a lesson, keep the side that is " +
		"right and delete the markers. In an index, `memo index` settles it: every lesson stays listed, no deleted " +
		"one comes back, and the notes of both sides are kept.\n\n" +
		"Markers inside a code block are taken for an example, unless this clone has just merged the file and " +
		"neither side had them.",
	Check: checkConflictMarkers,
	Needs: []analysis.AnyFact{conflictsInCode},
	Judge: judgeConflictsInCode,
}

const conflictLeft, settleByHand = "a merge conflict was left here", "keep the side that is right and delete the markers"

func checkConflictMarkers(page *analysis.Page) {
	for _, marker := range page.Doc.ConflictMarkers() {
		help := settleByHand
		if page.Kind == analysis.Indexes && len(memory.Conflicts(page.Doc.Text)) > 0 || page.Doc.DisputesOnlyConfirmation() {
			help = "run `memo index`"
		}
		page.Report(analysis.Finding{Start: marker.Start, End: marker.End, Message: conflictLeft, Help: help})
	}
}

// conflictsInCode is whether a document has conflicts, all of which the Check takes for examples.
var conflictsInCode = &analysis.Fact[bool]{Collect: func(page *analysis.Page) bool {
	return len(memory.Conflicts(page.Doc.Text)) > 0 && !page.Doc.Conflicted()
}}

func judgeConflictsInCode(pass *analysis.Pass) error {
	for _, listed := range pass.Docs {
		if !listed.Wanted || !conflictsInCode.Of(listed) || watchedRepo(pass) == nil {
			continue
		}
		doc, err := pass.Read(listed.Path)
		if err != nil {
			return err
		}
		conflicts, err := pass.Store().MergeConflicts(pass.Context, doc)
		if err != nil {
			return err
		}
		for _, c := range conflicts[:min(len(conflicts), analysis.MostPerFile)] {
			end := c.Start + strings.IndexAny(c.In(doc.Text), "\r\n")
			pass.Report(doc.Path, analysis.Finding{Start: c.Start, End: end, Message: conflictLeft, Help: settleByHand})
		}
	}
	return nil
}
