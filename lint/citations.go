package lint

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"memo/internal/plain"
	"memo/memory"
	"memo/memory/cite"
)

// judgeCitations holds the citations that a fact collected against the pass's tree.
func judgeCitations(pass *Pass, fact *Fact, judge func(context.Context, cite.Request) (cite.Report, error)) ([]cite.Verdict, error) {
	request := cite.Request{Staged: pass.Tree.Staged, Commit: pass.Tree.Commit}
	if pass.run.watches.kept() {
		request.Watch, request.WatchExists = pass.Watch, pass.WatchExists
	}
	for _, doc := range pass.Docs {
		if packed := doc.Fact(fact); doc.Wanted && len(packed) > 0 {
			request.Sources = append(request.Sources, cite.Source{Path: doc.Path, Citations: cite.Decode(packed)})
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
func citationFinding(pass *Pass, v cite.Verdict) (f Finding, when string) {
	f = Finding{Start: v.Start, End: v.End, Target: v.Text, Suggestion: v.Suggestion}
	switch {
	case v.Removal != nil:
		const shortName, subjectLength = 8, 50
		f.Commit = v.Removal.Name
		return f, fmt.Sprintf("in %s (%s, %q)", f.Commit[:shortName],
			v.Removal.Authored.Format(time.DateOnly), plain.Cut(plain.Line(v.Removal.Subject), subjectLength))
	case pass.Tree.Staged:
		return f, "in this commit"
	}
	return f, "in the work tree"
}

// editCommand tells how to reword the document that a verdict is about.
func editCommand(pass *Pass, v cite.Verdict) string {
	if doc := pass.run.doc(v.Source); doc != nil && doc.Kind == Lessons {
		return " with `memo edit " + shellWord(doc.file.Ref()) + "`"
	}
	return ""
}

// Citations returns what a document cites, less what it has told lint to pass over.
func Citations(doc *memory.Document) []cite.Citation {
	silencers := findSilencers(doc)
	return slices.DeleteFunc(cite.Extract(doc), func(c cite.Citation) bool {
		if len(silencers) == 0 {
			return false
		}
		f := Finding{Rule: deadPath.Name}
		if f.Line, _ = doc.Position(c.Start); c.Kind == cite.Symbol {
			f.Rule = deadSymbol.Name
		}
		kept, _ := silence([]Finding{f}, silencers)
		return len(kept) == 0
	})
}
