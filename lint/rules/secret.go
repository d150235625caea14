package rules

import (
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

This is the one rule that also reads archives, since they are committed too.`,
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
	if page.Kind != analysis.Others && !memory.IsIndex(page.Doc.Path) {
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
