package rules

import "memo/lint/analysis"

var unreadable = analysis.Rule{
	Name:     "unreadable",
	Severity: analysis.Warning,
	On:       analysis.Everything,
	Summary:  "A file could not be read, so at most its secrets were looked for",
	Explanation: "The file or folder cannot be opened, is not text, is over 4 MB, is a link that leads out of the " +
		"repository, or is Markdown that would take too long to parse. The message says which. " +
		"memo passes over it and carries on with the rest.",
	Check: func(page *analysis.Page) {
		if err := page.Doc.Outline().Err; err != nil {
			page.Report(analysis.Finding{Message: "this file " + err.Error()})
		}
	},
	Judge: func(pass *analysis.Pass) error {
		for _, fault := range pass.Listing().Skipped {
			pass.Report(fault.Path, analysis.Finding{Message: "this " + fault.Err.Error()})
		}
		for _, doc := range pass.All() {
			if doc.Fault != "" && doc.Kind != analysis.Unserved {
				pass.Report(doc.Path, analysis.Finding{Message: "this file " + doc.Fault})
			}
		}
		return nil
	},
}
