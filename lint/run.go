package lint

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/internal/parallel"
	"memo/internal/plain"
	"memo/memory"
)

// A run is the checking of one view.
type run struct {
	view    *view
	docs    []*Doc // by path, the unreadable ones too
	catalog func() *memory.Catalog
	// indexes holds the result of Pass.indexes, which three rules share.
	indexes struct {
		sync.Once
		list []checkedIndex
	}
	watches *watches

	mu        sync.Mutex
	judged    map[string][]Finding // by path
	unchecked []Unchecked
	volatile  bool // another run might go differently with nothing changed
}

func (r *run) add(f Finding) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.judged[f.Path] = append(r.judged[f.Path], f)
}

// foundBy returns what a rule has reported so far.
func (r *run) foundBy(rule *Rule) (found []Finding) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, findings := range r.judged {
		for _, f := range findings {
			if f.Rule == rule.Name {
				found = append(found, f)
			}
		}
	}
	return found
}

func (r *run) skip(u Unchecked) {
	r.mu.Lock()
	defer r.mu.Unlock()
	u.Reason = plain.Line(u.Reason)
	r.unchecked = append(r.unchecked, u)
}

// doc returns the document at path, or nil.
func (r *run) doc(path string) *Doc {
	i, found := slices.BinarySearchFunc(r.docs, path, func(d *Doc, path string) int { return strings.Compare(d.Path, path) })
	if !found {
		return nil
	}
	return r.docs[i]
}

// check runs the rules on a view, for a report that is not kept.
func (l *linter) check(ctx context.Context, v *view) (*Report, error) {
	report, _, err := l.checkWatching(ctx, v, &watches{})
	return report, err
}

func (l *linter) checkWatching(ctx context.Context, v *view, w *watches) (*Report, *run, error) {
	rules := Rules()
	var docs []*Doc
	var err error
	parallel.Both(func() { docs, err = newExaminer(v, rules).docs(ctx) }, func() {
		if l.severities[deadPath.Name] != 0 || l.severities[deadSymbol.Name] != 0 {
			l.Cite.Prepare(ctx)
		}
	})
	if err != nil {
		return nil, nil, err
	}
	r := &run{view: v, docs: docs, judged: map[string][]Finding{}, watches: w}
	r.catalog = sync.OnceValue(r.buildCatalog)
	report := &Report{}
	for _, doc := range r.docs {
		r.volatile = r.volatile || doc.volatile
		if doc.Wanted = l.wants(doc.Path); doc.Wanted {
			report.Files++
		}
	}
	rules = slices.DeleteFunc(rules, func(rule *Rule) bool { return rule.Judge == nil || l.severities[rule.Name] == 0 })
	failures := make([]error, len(rules))
	parallel.AtOnce(len(rules), func(i int) { failures[i] = l.newPass(ctx, r, rules[i]).judge() })
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	for i, err := range failures {
		if err != nil {
			r.volatile = true
			r.skip(Unchecked{Rule: rules[i].Name, Reason: err.Error()})
		}
	}
	slices.SortFunc(r.unchecked, func(a, b Unchecked) int {
		return cmp.Or(strings.Compare(a.Rule, b.Rule), strings.Compare(a.Reason, b.Reason))
	})
	report.Unchecked = slices.Compact(r.unchecked)
	report.Findings = l.conclude(r, report.Unchecked)
	return report, r, nil
}

func (l *linter) newPass(ctx context.Context, r *run, rule *Rule) *Pass {
	pass := &Pass{
		Context: ctx, Tree: r.view.tree, Store: l.store, Repo: git.Of(l.store),
		Cache: cache.Of(l.store), Cite: l.Cite, Now: l.Now, rule: rule, run: r, Docs: make([]*Doc, 0, len(r.docs)),
	}
	for _, doc := range r.docs {
		if doc.fault == "" && rule.On&doc.Kind != 0 {
			pass.Docs = append(pass.Docs, doc)
		}
	}
	return pass
}

func (r *run) buildCatalog() *memory.Catalog {
	entries := make([]memory.Entry, 0, len(r.docs))
	for _, doc := range r.docs {
		if doc.Kind == Lessons {
			header := memory.Header{Name: doc.Name, Description: doc.Description, Type: doc.Type}
			entries = append(entries, memory.Entry{File: doc.file, Header: header})
		}
	}
	return memory.NewCatalog(append(entries, r.view.store.Catalog(r.view.listing.Archives()).Entries...))
}

// conclude gathers the findings of each wanted file, and makes them ready to show.
func (l *linter) conclude(r *run, unchecked []Unchecked) []Finding {
	judged := r.judged
	var paths []string
	for _, doc := range r.docs {
		if doc.Wanted && (len(doc.findings) > 0 || len(doc.silencers) > 0) && judged[doc.Path] == nil {
			paths = append(paths, doc.Path)
		}
	}
	for path := range judged {
		if l.wants(path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	byFile := make([][]Finding, len(paths))
	parallel.Each(len(paths), func(i int) { byFile[i] = l.concludeFile(r, paths[i], judged[paths[i]], unchecked) })
	return slices.Concat(byFile...)
}

func (l *linter) concludeFile(r *run, path string, findings []Finding, unchecked []Unchecked) []Finding {
	read := r.reader()
	doc := cmp.Or(r.doc(path), &Doc{})
	if !l.presentAsBefore(doc, findings) {
		present(read(path), findings)
	}
	findings = slices.DeleteFunc(append(findings, doc.findings...), func(f Finding) bool { return l.severities[f.Rule] == 0 })
	findings, idle := silence(findings, doc.silencers)
	if unused := l.unusedSilencers(idle, unchecked); len(unused) > 0 {
		present(read(path), unused)
		unused, _ = silence(unused, slices.DeleteFunc(slices.Clone(doc.silencers), func(s silencer) bool { return s.rule == "" }))
		findings = append(findings, unused...)
	}
	for i := range findings {
		f := &findings[i]
		f.Path, f.digest = path, doc.digest
		f.Severity = min(cmp.Or(f.Severity, Error), l.severities[f.Rule])
		f.Fixable = len(f.Edits) > 0 || f.ListIn != ""
		for j := range f.Related {
			related := &f.Related[j]
			if related.Line = 1; related.Start > 0 {
				other := read(related.Path)
				related.Line, _ = other.Position(min(related.Start, len(other.Text)))
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(a.Start-b.Start, strings.Compare(a.Rule, b.Rule), strings.Compare(a.Message, b.Message))
	})
	return findings
}

// reader returns a function that reads each file once, for the sake of its lines;
// no Markdown is parsed. One that cannot be read is empty, so its findings are on line 1.
func (r *run) reader() func(path string) *memory.Document {
	known := map[string]*memory.Document{}
	return func(path string) *memory.Document {
		if known[path] == nil {
			text, err := r.view.read(path)
			if err != nil {
				text = memory.NewDocument(path, "")
			}
			known[path] = text
		}
		return known[path]
	}
}
