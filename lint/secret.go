package lint

import "memo/internal/secret"

var secretRule = Rule{
	Name:     "secret",
	Severity: Error,
	Summary:  "A token, key or password is written out",
	Explanation: `Memory is committed, pushed and sent to a model, so a credential pasted as evidence
reaches all three.

Reported: tokens with a known issuer's prefix, private keys, passwords in URLs, and
generated-looking values given to a name such as ` + "`API_KEY`" + `. Commit hashes, variable names,
placeholders and the examples in vendors' manuals are not.

Say where the credential is kept instead, and revoke it if it has left this machine.
` + "`memo forget`" + ` purges a lesson from memo's local history; git's history is yours to rewrite.`,
	On:    Everything,
	Check: checkSecrets,
}

func checkSecrets(page *Page) {
	help := "revoke it, and write where it is kept instead"
	if page.Lesson != nil {
		help += "; `memo forget` purges the lesson from local history"
	}
	for _, match := range secret.Find(page.Doc.Text) {
		page.Report(Finding{
			Start: match.Start, End: match.End,
			Message: match.Kind + " in plain text",
			Target:  secret.Masked,
			Help:    help,
		})
	}
}
