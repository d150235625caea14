package report_test

import (
	"log"
	"os"

	"memo/lint"
	"memo/lint/report"
)

func ExampleText() {
	found := &lint.Report{Files: 1, Findings: []lint.Finding{{
		Rule: "relative-date", Severity: lint.Warning, Path: "quota.md", Line: 5, Column: 10,
		Message: `"yesterday" will not say when to a later reader`, Help: "write the date",
		Excerpt: lint.Excerpt{Before: "上限 rose ", Fault: "yesterday", After: "."},
	}}}
	if err := report.Text(os.Stdout, found, report.TextOptions{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// quota.md:5:10: warning: "yesterday" will not say when to a later reader [relative-date]
	//     上限 rose yesterday.
	//               ^^^^^^^^^
	//     help: write the date
	//
	// 1 warning; 1 file checked.
}
