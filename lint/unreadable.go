package lint

var unreadable = Rule{
	Name:     "unreadable",
	Severity: Warning,
	On:       Everything,
	Summary:  "A file could not be read, so nothing in it was checked",
	Explanation: "The file or folder cannot be opened, is not text, is over 4 MB, is a link that leads out of the " +
		"repository, or is Markdown that would take too long to parse. The message says which. " +
		"memo passes over it and carries on with the rest.",
	Check: func(page *Page) {
		if err := page.Doc.Outline().Err; err != nil {
			page.Report(Finding{Message: "this file " + err.Error()})
		}
	},
	Judge: func(pass *Pass) error {
		for _, fault := range pass.run.view.listing.Skipped {
			pass.Report(fault.Path, Finding{Message: "this " + fault.Err.Error()})
		}
		for _, doc := range pass.run.docs {
			if doc.fault != "" {
				pass.Report(doc.Path, Finding{Message: "this file " + doc.fault})
			}
		}
		return nil
	},
}
