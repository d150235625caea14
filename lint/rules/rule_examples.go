package rules

import (
	"strings"

	"memo/internal/enforce"
	"memo/lint/analysis"
)

var ruleExamples = analysis.Rule{
	Name:     "rule-examples",
	Severity: analysis.Warning,
	On:       analysis.Lessons,
	Summary:  "A `deny` or `pattern` rule is faulty, lacks examples or fails them",
	Explanation: "A rule that matches nothing protects nothing, and one that matches too much stops good work. So a lesson with " +
		"`deny` or `pattern` lists `examples`: under `match`, at least one for each rule, and under `miss`, near misses " +
		"that no rule may stop.\n\n" +
		"Examples are matched as text and never run. `branches` and `paths` play no part in it.",
	Check: checkExamples,
}

func checkExamples(page *analysis.Page) {
	if !page.Lesson.Enforces {
		return
	}
	for _, fault := range enforce.TryExamples(page.Lesson) {
		rest, _, _ := strings.Cut(page.Doc.Text[fault.Offset:], "\n")
		page.Report(analysis.Finding{
			Start: fault.Offset, End: fault.Offset + len(strings.TrimRight(rest, "\r")), Message: fault.Message,
			Help: "mend the rule or its examples, which read `examples: {match: [...], miss: [...]}`",
		})
	}
}
