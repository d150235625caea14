package rules

import (
	"fmt"
	"slices"
	"strings"

	"memo/index"
	"memo/lint/analysis"
	"memo/memory"
)

var duplicateEntry = analysis.Rule{
	Name:     "duplicate-entry",
	Severity: analysis.Warning,
	On:       analysis.Lessons | analysis.Indexes,
	Fixable:  true,
	Summary:  "An index has two lines for one lesson",
	Explanation: "This mostly comes of two branches wording a hook differently. Both lines are paid for on every " +
		"task, and one is usually out of date. Keep the better one. `--fix` drops a line only if it repeats " +
		"another word for word.\n\nEntries for different `#sections` of a lesson are not repeats.",
	Needs: []analysis.AnyFact{listedLinks},
	Judge: judgeDuplicateEntries,
}

func judgeDuplicateEntries(pass *analysis.Pass) error {
	for _, x := range checkedIndexes.Of(pass) {
		if x.conflicted {
			continue
		}
		line := func(entry index.ListEntry) string { return strings.TrimSpace(entry.Lines.In(x.Text)) }
		for _, group := range x.Repeated(pass.Catalog()) {
			for i, entry := range group[1:] {
				link := entry.Link.Target
				f := analysis.Finding{
					Start: link.Start, End: link.End, Target: link.In(x.Text),
					Message: fmt.Sprintf("%s is listed already", entry.Link.Dest),
					Related: []analysis.Related{{Path: x.Path, Start: group[0].Link.Start, Note: "its first entry"}},
					Help:    "keep the better line and delete the other",
				}
				if entry.Alone && slices.ContainsFunc(group[:i+1], func(earlier index.ListEntry) bool { return line(earlier) == line(entry) }) {
					f.Help, f.Edits = "run `memo lint --fix`", []memory.Edit{x.Drop(entry)}
				}
				pass.Report(x.Path, f)
			}
		}
	}
	return nil
}
