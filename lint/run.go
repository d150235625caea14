package lint

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"memo/internal/parallel"
	"memo/internal/plain"
	"memo/lint/analysis"
	"memo/lint/rules"
	"memo/memory"
)

// check runs the rules on a view.
func (l *linter) check(ctx context.Context, v *view) (report *Report, err error) {
	var docs []*examined
	parallel.Both(func() { docs, err = l.examine(ctx, v) }, func() {
		if !v.tree.Brought && (l.severities[rules.DeadPath.Name] != 0 || l.severities[rules.DeadSymbol.Name] != 0) {
			l.Cite.Prepare(ctx)
		}
	})
	if err != nil {
		return nil, err
	}
	report = &Report{}
	s := &analysis.Snapshot{
		Store: l.store, Tree: v.tree, Listing: v.listing, Docs: make([]*analysis.Doc, len(docs)),
		Now: l.Now, Cite: l.Cite, Exists: v.exists, Watch: v.watch,
	}
	s.Read = func(path string) (*memory.Document, error) {
		if v.watch != nil && s.Doc(path) == nil {
			v.watch(path, false)
		}
		return v.read(path)
	}
	for i, doc := range docs {
		s.Docs[i], report.volatile = &doc.Doc, report.volatile || doc.volatile
		if doc.Wanted = l.wants(doc.Path); doc.Wanted && doc.Kind != analysis.Unserved && !doc.File.IsSection() {
			report.Files++
		}
	}
	judged := l.judgeAll(ctx, s, report)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	report.Findings = l.conclude(v, docs, judged, report.Unchecked)
	return report, nil
}

// judgeAll runs the Judges side by side, and returns their findings by path. One
// that fails is listed in the report as unchecked.
func (l *linter) judgeAll(ctx context.Context, s *analysis.Snapshot, report *Report) map[string][]Finding {
	judges := slices.DeleteFunc(slices.Clone(l.all), func(rule *Rule) bool { return rule.Judge == nil || l.severities[rule.Name] == 0 })
	judgements, failures := make([]analysis.RuleResult, len(judges)), make([]error, len(judges))
	parallel.AtOnce(len(judges), func(i int) { judgements[i], failures[i] = l.judge(ctx, s, judges[i]) })
	judged := map[string][]Finding{}
	var unchecked []Unchecked
	for i, judgement := range judgements {
		for _, f := range judgement.Findings {
			judged[f.Path] = append(judged[f.Path], f)
		}
		if unchecked = append(unchecked, judgement.Unchecked...); failures[i] != nil {
			unchecked, report.volatile = append(unchecked, Unchecked{Rule: judges[i].Name, Reason: failures[i].Error()}), true
		}
	}
	for i := range unchecked {
		unchecked[i].Reason = plain.Line(unchecked[i].Reason)
	}
	slices.SortFunc(unchecked, func(a, b Unchecked) int {
		return cmp.Or(strings.Compare(a.Rule, b.Rule), strings.Compare(a.Reason, b.Reason))
	})
	report.Unchecked = slices.Compact(unchecked)
	return judged
}

// conclude gathers the findings of each wanted file, and makes them ready to show.
func (l *linter) conclude(v *view, docs []*examined, judged map[string][]Finding, unchecked []Unchecked) []Finding {
	judged = v.byFile(docs, judged)
	files := map[string]*examined{}
	for path := range judged {
		if l.wants(path) {
			files[path] = &examined{Doc: analysis.Doc{Path: path}} // it need not be a document
		}
	}
	for _, doc := range docs {
		if doc.Wanted && !doc.File.IsSection() && (len(doc.findings) > 0 || len(doc.silencers) > 0 || files[doc.Path] != nil) {
			files[doc.Path] = doc
		}
	}
	paths := slices.Sorted(maps.Keys(files))
	byFile := make([][]Finding, len(paths))
	parallel.Each(len(paths), func(i int) { byFile[i] = l.concludeFile(v, files[paths[i]], judged[paths[i]], unchecked) })
	return slices.DeleteFunc(slices.Concat(byFile...), func(f Finding) bool { return !l.wantsLine(v, f.Path, f.Line) })
}

func (l *linter) concludeFile(v *view, doc *examined, findings []Finding, unchecked []Unchecked) []Finding {
	path, read := doc.Path, v.reader()
	if !l.presentAsBefore(doc.Digest, findings) {
		present(read(path), findings)
	}
	if findings = append(findings, doc.findings...); slices.ContainsFunc(findings, isConflict) {
		withholdFixes(findings)
	}
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return l.severities[f.Rule] == 0 })
	findings, idle := silence(findings, doc.silencers)
	if unused := l.unusedSilencers(idle, unchecked); len(unused) > 0 && doc.Kind != analysis.Unserved && doc.Fault == "" {
		present(read(path), unused)
		unused, _ = silence(unused, slices.DeleteFunc(slices.Clone(doc.silencers), func(s memory.Silencer) bool { return s.Rule == "" }))
		findings = append(findings, unused...)
	}
	for i := range findings {
		f := &findings[i]
		f.Path, f.Digest = path, doc.Digest
		f.Severity = min(cmp.Or(f.Severity, Error), l.severities[f.Rule])
		l.asGuest(v, f)
		f.Fixable = len(f.Edits) > 0 || f.ListIn != ""
		for j := range f.Related {
			related := &f.Related[j]
			if related.Line = max(related.Line, 1); related.Start > 0 {
				other := read(related.Path)
				related.Line, _ = other.Position(min(related.Start, len(other.Text)))
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(a.Start-b.Start, strings.Compare(a.Rule, b.Rule), strings.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(findings, isRepeat)
}

func isConflict(f Finding) bool { return f.Rule == rules.ConflictMarker.Name }

// withholdFixes is for a file with a merge conflict, of which nobody knows yet what it means.
func withholdFixes(findings []Finding) {
	for i := range findings {
		if f := &findings[i]; len(f.Edits) > 0 || f.ListIn != "" {
			f.Edits, f.ListIn, f.Help = nil, "", "settle the merge conflict in this file first"
		}
	}
}

// reader returns a function that reads each file once, for the sake of its lines;
// no Markdown is parsed. One that cannot be read is empty, so its findings are on line 1.
func (v *view) reader() func(path string) *memory.Document {
	known := map[string]*memory.Document{}
	return func(path string) *memory.Document {
		if known[path] == nil {
			text, err := v.read(path)
			if err != nil {
				text = memory.NewDocument(path, "")
			}
			known[path] = text
		}
		return known[path]
	}
}

// silence drops the findings that are silenced, and returns the silencers that dropped none.
func silence(findings []Finding, silencers []memory.Silencer) (kept []Finding, idle []memory.Silencer) {
	used := make([]bool, len(silencers))
	kept = slices.DeleteFunc(findings, func(f Finding) (silenced bool) {
		for i, s := range silencers {
			if s.Silences(f.Rule, f.Line) && f.Rule != rules.NewBinding.Name {
				used[i], silenced = true, true
			}
		}
		return silenced
	})
	for i, s := range silencers {
		if !used[i] {
			idle = append(idle, s)
		}
	}
	return kept, idle
}

// unusedSilencers reports the idle silencers, but for those whose rule had no chance to find anything.
func (l *linter) unusedSilencers(idle []memory.Silencer, unchecked []Unchecked) []Finding {
	if l.severities[rules.UnusedSilencer.Name] == 0 {
		return nil
	}
	var findings []Finding
	for _, s := range idle {
		f := Finding{Rule: rules.UnusedSilencer.Name, Start: s.Start, End: s.End, Target: s.Rule, Help: "remove it"}
		skipped := slices.ContainsFunc(unchecked, func(u Unchecked) bool { return s.Rule == "" || u.Rule == s.Rule })
		switch _, unknown := find(l.all, s.Rule); {
		case unknown != nil && isForeign(s.Rule):
			continue
		case s.Rule != "" && unknown != nil:
			f.Message, f.Help = unknown.Error(), "correct the name, or remove it"
		case l.Staged && slices.Contains([]string{"", rules.ChangedCode.Name, rules.MovedLine.Name}, s.Rule): // they pass over what is not staged
			continue
		case skipped, s.Rule == rules.StaleDate.Name, s.Rule == rules.UnusedSilencer.Name:
			continue
		case s.Rule == "" && len(l.Rules) == 0:
			f.Message = "there is no finding here to silence"
		case l.severities[s.Rule] != 0:
			f.Message = fmt.Sprintf("there is no %s finding here to silence", s.Rule)
		default:
			continue
		}
		findings = append(findings, f)
	}
	return findings
}
