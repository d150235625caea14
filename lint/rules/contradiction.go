package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"memo/internal/compare"
	"memo/internal/pathglob"
	"memo/internal/plain"
	"memo/internal/secret"
	"memo/lint/analysis"
	"memo/memory"
)

var contradiction = analysis.Rule{
	Name:     "contradiction",
	Severity: analysis.Warning,
	Summary:  "Nearly the same statement elsewhere is negated, reversed, or has another number or name",
	Explanation: `An agent that is told both follows whichever it read last.

Reported when a sentence has the words of one in another lesson, an index, ` + "`CLAUDE.md`" + `,
` + "`AGENTS.md`" + ` or another linted file of the same project, and denies what the other affirms,
swaps two things ("A instead of B"), gives another figure, or chooses another tool or language.
Accounts of one occasion, changelogs, tables, code and lessons about different files are left out. The rule goes by words, so
it misses a contradiction that is freely reworded.

Find out which is true, and keep it in one place. If both hold, make each say when.`,
	On:    analysis.Everything,
	Needs: []analysis.AnyFact{statementsFact, sketches},
	Judge: judgeContradictions,

	Memoize: true,
}

// statementsFact leaves out status notes and changelogs, which speak of other times.
var statementsFact = &analysis.Fact[compare.Packed]{Collect: func(page *analysis.Page) compare.Packed {
	if page.Breaks(&statusNote) || strings.EqualFold(memory.Stem(page.Doc.Path), "changelog") && page.Kind == analysis.Others {
		return compare.Packed{}
	}
	return compare.Pack(compare.Statements(page.Doc))
}}

func judgeContradictions(pass *analysis.Pass) error {
	reported, applyTo := map[[2]string]bool{}, map[string][]string{}
	for _, doc := range pass.Docs {
		applyTo[doc.Path] = doc.Paths
	}
	report := func(kind compare.Clash, here, there side) {
		if !here.wanted {
			here, there = there, here
		}
		if reported[[2]string{here.path, there.path}] = true; here.wanted && !pathglob.Disjoint(applyTo[here.path], applyTo[there.path]) {
			pass.Report(here.path, analysis.Finding{
				Start: here.Start, End: here.End,
				Message: fmt.Sprintf("%s %s: “%s”", path.Base(there.path), kind.Phrase(), sentenceAt(pass, there.path, there.Span)),
				Target:  sentenceAt(pass, here.path, here.Span),
				Help:    "find out which is true, and keep it in one place",
				Related: []analysis.Related{{Path: there.path, Start: there.Start, Note: "the other statement"}},
			})
		}
	}
	for project, docs := range byProject(pass.Docs) {
		// The later of two documents is reported, so they go in order of authority.
		var paths []string
		var statements []compare.Packed
		for _, file := range instructionFiles(pass, project) {
			paths, statements = append(paths, file.Path), append(statements, compare.Pack(compare.Statements(file)))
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
		for _, c := range compare.Contradictions(statements, indexes) {
			here, there := paths[c.Doc], paths[c.OtherDoc]
			report(c.Clash, side{c.Statement.Span, here, wanted[here]}, side{c.Other.Span, there, wanted[there]})
		}
	}
	// Lessons that are much alike can disagree in a sentence that means little alone.
	for _, pair := range judgedPairs.Of(pass) {
		a, b := pair.docs[0], pair.docs[1]
		if pair.Verdict == compare.Opposite && !reported[[2]string{a.Path, b.Path}] && !reported[[2]string{b.Path, a.Path}] {
			report(pair.Clash, sideOf(pass, b, pair.Where[1]), sideOf(pass, a, pair.Where[0]))
		}
	}
	return nil
}

// A side is one half of a contradiction.
type side struct {
	memory.Span
	path   string
	wanted bool
}

// sideOf takes an empty span for the lesson's description, or the title that stands in for it.
func sideOf(pass *analysis.Pass, lesson *analysis.Doc, span memory.Span) side {
	if doc, err := pass.Read(lesson.Path); err == nil && span.End == 0 {
		if span = compare.DescriptionSpan(doc); span.End == 0 && len(doc.Outline().Blocks) > 0 {
			span = doc.Outline().Blocks[0].Span
		}
	}
	return side{span, lesson.Path, lesson.Wanted}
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
