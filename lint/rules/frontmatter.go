package rules

import (
	"strings"

	"memo/lint/analysis"
	"memo/memory"
)

var frontmatter = analysis.Rule{
	Name:     "frontmatter",
	Severity: analysis.Warning,
	On:       analysis.Lessons,
	Fixable:  true,
	Summary:  "A YAML parser would reject the frontmatter, or read something else",
	Explanation: "memo takes each line as it was typed, but other readers parse the block as YAML. There an unquoted " +
		"`: ` or a leading backtick loses the whole block, and ` #52` silently cuts the value short. " +
		"`--fix` puts such a value in quotes. A block that is never closed, a key given twice and a line that is " +
		"no `key: value` need a person.\n\nA lesson with no frontmatter at all is fine.",
	Check: func(page *analysis.Page) {
		for _, problem := range page.Doc.Problems {
			line, _, _ := strings.Cut(page.Doc.Text[problem.Offset:], "\n")
			f := analysis.Finding{Start: problem.Offset, End: problem.Offset + len(strings.TrimRight(line, " \r"))}
			f.Message = problem.Message
			if at := strings.LastIndex(f.Message, "; "); at >= 0 { // what is wrong; how to mend it
				f.Message, f.Help = f.Message[:at], f.Message[at+len("; "):]
			}
			if problem.Fix != nil {
				f.Edits = []memory.Edit{*problem.Fix}
			}
			page.Report(f)
		}
	},
}
