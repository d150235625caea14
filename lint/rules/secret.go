package rules

import (
	"path"

	"memo/internal/secret"
	"memo/lint/analysis"
	"memo/memory"
)

var secretRule = analysis.Rule{
	Name:     "secret",
	Severity: analysis.Error,
	Summary:  "A token, key or password is written out",
	Explanation: `Memory is committed, pushed and sent to a model, so a credential pasted as evidence
reaches all three.

Reported: tokens with a known issuer's prefix, private keys, passwords in URLs, and
generated-looking values given to a name such as ` + "`API_KEY`" + `. Commit hashes, variable names,
placeholders and the examples in vendors' manuals are not.

Say where the credential is kept instead, and revoke it if it has left this machine.
` + "`memo forget`" + ` purges a lesson from memo's local history; git's history is yours to rewrite.

This is the one rule that reads every file in a memory folder, since all are committed:
archives, a README, dot files, scripts, and files that are too large or too odd to be lessons.`,
	On:    analysis.Everything | analysis.Unserved,
	Check: checkSecrets,
	Judge: func(pass *analysis.Pass) error {
		for _, doc := range pass.All() {
			if doc.Kind == analysis.Unserved && doc.Fault != "" && doc.Wanted {
				pass.NotChecked(doc.Path + " " + doc.Fault)
			}
		}
		return nil
	},
}

func checkSecrets(page *analysis.Page) {
	help := "revoke it, and write where it is kept instead"
	if page.Kind == analysis.Lessons || page.Kind == analysis.Unserved && path.Base(path.Dir(page.Doc.Path)) == memory.ArchiveName {
		help += "; `memo forget` purges the lesson from local history"
	}
	for _, match := range secret.Find(page.Doc.Text) {
		page.Report(analysis.Finding{
			Start: match.Start, End: match.End,
			Message: match.Kind + " in plain text",
			Target:  secret.Masked,
			Help:    help,
		})
	}
}
