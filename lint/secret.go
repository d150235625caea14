package lint

import (
	"slices"

	"memo/internal/secret"
	"memo/memory"
)

const secretName = "secret"

var secretRule = Rule{
	Name:     secretName,
	Severity: Error,
	Summary:  "A token, key or password is written out",
	Explanation: `Memory is committed, pushed and sent to a model, so a credential pasted as evidence
reaches all three.

Reported: tokens with a known issuer's prefix, private keys, passwords in URLs, and
generated-looking values given to a name such as ` + "`API_KEY`" + `. Commit hashes, variable names,
placeholders and the examples in vendors' manuals are not.

Say where the credential is kept instead, and revoke it if it has left this machine.
` + "`memo forget`" + ` purges a lesson from memo's local history; git's history is yours to rewrite.

This is the one rule that also reads archives, since they are committed too.`,
	On: Everything,
	Check: func(page *Page) {
		for _, f := range secretsIn(page.Doc, page.Lesson != nil) {
			page.Report(f)
		}
	},
	Judge: judgeArchivedSecrets,
}

func secretsIn(doc *memory.Document, isLesson bool) (findings []Finding) {
	help := "revoke it, and write where it is kept instead"
	if isLesson {
		help += "; `memo forget` purges the lesson from local history"
	}
	for _, match := range secret.Find(doc.Text) {
		findings = append(findings, Finding{
			Start: match.Start, End: match.End,
			Message: match.Kind + " in plain text",
			Target:  secret.Masked,
			Help:    help,
		})
	}
	return findings
}

func judgeArchivedSecrets(pass *Pass) error {
	derivation := memory.Derivation[[]Finding]{
		Name: "secrets", Indexes: true,
		Derive: func(file memory.File) ([]Finding, bool) {
			doc, err := pass.Read(file.Path())
			if err != nil {
				pass.NotChecked(err.Error())
				return nil, false
			}
			return archivedSecrets(doc), true
		},
	}
	for _, byFile := range derivation.Of(pass.Store, pass.run.view.listing.Archives()) {
		for _, f := range slices.Concat(byFile...) {
			if pass.run.doc(f.Path) == nil { // one that was named by path has been checked like any other
				pass.Report(f.Path, f)
			}
		}
	}
	return nil
}

// archivedSecrets applies the document's silencers itself, as the engine knows only those of files in use.
func archivedSecrets(doc *memory.Document) []Finding {
	findings := secretsIn(doc, !memory.IsIndex(doc.Path))
	if len(findings) == 0 {
		return nil
	}
	findings = findings[:min(len(findings), mostPerFile)]
	for i := range findings {
		f := &findings[i]
		f.Rule, f.Path = secretName, doc.Path
		f.Line, _ = doc.Position(f.Start)
	}
	findings, _ = silence(findings, findSilencers(doc))
	return findings
}
