package rules

import (
	"fmt"

	"memo/internal/plain"
	"memo/lint/analysis"
)

var longLesson = analysis.Rule{
	Name:     "long-lesson",
	Severity: analysis.Warning,
	Summary:  "A lesson has grown into a document",
	Explanation: `An agent that opens a lesson pays for all of it. A long one is usually several lessons under
one hook, a running log, or a description of the code that belongs beside the code.

Reported above about 3,000 tokens, six times the size of a typical lesson.

Split it into lessons that each make one point, or move the reference material into the
project's documentation and cite it.`,
	On:    analysis.Lessons,
	Check: checkLongLesson,
}

// longestLesson is in tokens. Of 698 real lessons, the median has about 500 and 2% have more than this.
const longestLesson = 3000

func checkLongLesson(page *analysis.Page) {
	if tokens := plain.Tokens(page.Doc.Body()); tokens > longestLesson {
		page.Report(analysis.Finding{
			Message: fmt.Sprintf("costs about %d tokens to read; the limit is %d", (tokens+99)/100*100, longestLesson),
			Help:    "split it into lessons that each make one point, or move the reference material to the project's docs",
		})
	}
}
