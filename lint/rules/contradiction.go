package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"memo/internal/plain"
	"memo/internal/secret"
	"memo/internal/statement"
	"memo/lint/analysis"
	"memo/memory"
)

var contradiction = analysis.Rule{
	Name:     "contradiction",
	Severity: analysis.Warning,
	Summary:  "Nearly the same statement elsewhere has another number, version or polarity",
	Explanation: `An agent that is told both follows whichever it read last.

Reported when a sentence has the words of one in another lesson, an index, ` + "`CLAUDE.md`" + `,
` + "`AGENTS.md`" + ` or another linted file of the same project, and gives a different figure or
denies what the other affirms. Accounts of one occasion, status notes, changelogs, tables and
code are left out. The rule goes by words, so it misses a contradiction that is freely reworded.

Find out which is true, and keep it in one place.`,
	On:    analysis.Everything,
	Needs: []analysis.AnyFact{statementsFact},
	Judge: judgeContradictions,

	Memoize: true,
}

// statementsFact leaves out status notes and changelogs, which speak of other times.
var statementsFact = &analysis.Fact[[]statement.Statement]{Collect: func(page *analysis.Page) []statement.Statement {
	if page.Breaks(&statusNote) || strings.EqualFold(memory.Stem(page.Doc.Path), "changelog") && page.Kind == analysis.Others {
		return nil
	}
	return statement.In(page.Doc)
}}

func judgeContradictions(pass *analysis.Pass) error {
	for project, docs := range byProject(pass) {
		// The later of two documents is reported, so they go in order of authority.
		var paths []string
		var statements [][]statement.Statement
		for _, file := range instructionFiles(pass, project) {
			paths, statements = append(paths, file.Path), append(statements, statement.In(file))
		}
		instructions := len(paths)
		wanted := map[string]bool{}
		indexes := 0
		for _, kind := range []analysis.Kind{analysis.Others, analysis.Lessons, analysis.Indexes} {
			indexes = len(paths)
			for _, doc := range docs {
				if wanted[doc.Path] = doc.Wanted; doc.Kind == kind && !slices.Contains(paths[:instructions], doc.Path) {
					paths, statements = append(paths, doc.Path), append(statements, statementsFact.Of(doc))
				}
			}
		}
		for _, c := range statement.Contradictions(statements, indexes) {
			if !wanted[paths[c.Doc]] {
				c.Doc, c.Statement, c.OtherDoc, c.Other = c.OtherDoc, c.Other, c.Doc, c.Statement
			}
			if wanted[paths[c.Doc]] {
				reportContradiction(pass, paths[c.Doc], paths[c.OtherDoc], c)
			}
		}
	}
	return nil
}

func reportContradiction(pass *analysis.Pass, here, there string, c statement.Contradiction) {
	verb := "says the opposite"
	if c.Clash == statement.Figures {
		verb = "gives another figure"
	}
	pass.Report(here, analysis.Finding{
		Start: c.Statement.Start, End: c.Statement.End,
		Message: fmt.Sprintf("%s %s: “%s”", path.Base(there), verb, sentenceAt(pass, there, c.Other.Span)),
		Target:  sentenceAt(pass, here, c.Statement.Span),
		Help:    "find out which is true, and keep it in one place",
		Related: []analysis.Related{{Path: there, Start: c.Other.Start, Note: "the other statement"}},
	})
}

// sentenceAt quotes a span of a file on one short line, so that reflowing does not change it.
// Secrets are looked for in the whole file: the label that gives one away may be outside the span.
func sentenceAt(pass *analysis.Pass, file string, span memory.Span) string {
	doc, err := pass.Read(file)
	if err != nil || span.End > len(doc.Text) { // it changed during the run
		return ""
	}
	return plain.Cut(strings.Join(strings.Fields(plain.Line(secret.MaskPart(doc.Text, span.Start, span.End, secret.Find(doc.Text)))), " "), 160)
}
