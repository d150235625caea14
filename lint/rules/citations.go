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

// judgeCitations holds the citations that some facts collected against the pass's tree.
func judgeCitations(pass *analysis.Pass, judge func(context.Context, cite.Request) (cite.Report, error), facts ...*analysis.Fact[[]cite.Citation]) ([]cite.CheckedCitation, error) {
	report, err := judge(pass.Context, citationRequest(pass, facts...))
	return verdictsOf(pass, report, err)
}

func citationRequest(pass *analysis.Pass, facts ...*analysis.Fact[[]cite.Citation]) cite.Request {
	request := cite.Request{Staged: pass.Tree().Staged, Commit: pass.Tree().Commit, Brought: pass.Tree().Brought}
	if pass.Watching() {
		request.Watch, request.WatchExists = pass.Watch, pass.WatchExists
	}
	for _, doc := range pass.Docs {
		if !doc.Wanted {
			continue
		}
		citations := facts[0].Of(doc)
		if len(citations) == 0 { // the other facts only help to judge these
			continue
		}
		for _, fact := range facts[1:] {
			citations = append(citations, fact.Of(doc)...)
		}
		request.Sources = append(request.Sources, cite.Source{Path: doc.Path, Citations: citations})
	}
	return request
}

// verdictsOf passes on what a report left unchecked.
func verdictsOf(pass *analysis.Pass, report cite.Report, err error) ([]cite.CheckedCitation, error) {
	if errors.Is(err, cite.ErrNoRepository) && pass.Store().Origin != "" { // global lessons are about no one repository
		return nil, nil
	} else if errors.Is(err, cite.ErrNoRepository) {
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
