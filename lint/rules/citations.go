package rules

import (
	"context"
	"errors"
	"fmt"
	"time"

	"memo/internal/plain"
	"memo/internal/shell"
	"memo/lint/analysis"
	"memo/memory/cite"
)

// judgeCitations holds the citations that a fact collected against the pass's tree.
func judgeCitations(pass *analysis.Pass, fact *analysis.Fact[[]cite.Citation], judge func(context.Context, cite.Request) (cite.Report, error)) ([]cite.CheckedCitation, error) {
	request := cite.Request{Staged: pass.Tree().Staged, Commit: pass.Tree().Commit}
	if pass.Watching() {
		request.Watch, request.WatchExists = pass.Watch, pass.WatchExists
	}
	for _, doc := range pass.Docs {
		if !doc.Wanted {
			continue
		}
		if citations := fact.Of(doc); len(citations) > 0 {
			request.Sources = append(request.Sources, cite.Source{Path: doc.Path, Citations: citations})
		}
	}
	report, err := judge(pass.Context, request)
	if errors.Is(err, cite.ErrNoRepository) {
		report.Unchecked, err = []string{"this is no git repository, so there is no history to judge citations by"}, nil
	}
	for _, reason := range report.Unchecked {
		pass.NotChecked(reason)
	}
	return report.Verdicts, err
}

// citationFinding starts the finding for a verdict, and returns a phrase that
// says when its subject was removed.
func citationFinding(pass *analysis.Pass, v cite.CheckedCitation) (f analysis.Finding, when string) {
	f = analysis.Finding{Start: v.Start, End: v.End, Target: v.Text, Suggestion: v.Suggestion}
	switch {
	case v.Removal != nil:
		const shortName, subjectLength = 8, 50
		f.Commit = v.Removal.Name
		return f, fmt.Sprintf("in %s (%s, %q)", f.Commit[:shortName],
			v.Removal.Authored.Format(time.DateOnly), plain.Cut(plain.Line(v.Removal.Subject), subjectLength))
	case pass.Tree().Staged:
		return f, "in this commit"
	}
	return f, "in the work tree"
}

// editCommand tells how to reword the document that a verdict is about.
func editCommand(pass *analysis.Pass, v cite.CheckedCitation) string {
	if doc := pass.Doc(v.Source); doc != nil && doc.Kind == analysis.Lessons {
		return " with `memo edit " + shell.Quote(doc.File.Ref()) + "`"
	}
	return ""
}
