package lint

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/plain"
	"memo/lint/analysis"
	"memo/lint/rules"
	"memo/memory"
	"memo/memory/stamp"
)

// ratchet reports the findings that a change brings: those that the state after
// it has and no state before it had. Both are judged on the same day by the same
// settings, so the passing of time brings nothing.
func (l *linter) ratchet(ctx context.Context, work *view) (*Report, error) {
	r := git.Of(l.store)
	if r == nil {
		return nil, errors.New("--staged and --since compare with git's history, and this is no git repository; run memo lint without them")
	}
	past := &past{linter: l, repo: r, work: work, toWorkTree: map[string][]git.Delta{}}
	head := r.Head().Commit
	bases := append([]string{head}, r.MergeHeads()...)
	past.brought = l.Staged && head != "" && len(bases) == 1
	var after *view
	var err error
	if l.Staged {
		after, err = past.staged(ctx, head)
	} else {
		after, bases = work.drafted(l.Draft, l.isOther), make([]string, 1)
		bases[0], err = past.partedAt(ctx, l.Since)
	}
	if err != nil {
		return nil, err
	}
	report, err := l.check(ctx, after)
	for _, base := range bases {
		if err == nil && len(report.Findings) > 0 {
			err = past.subtract(ctx, report, after, base)
		}
	}
	if err != nil {
		return nil, err
	}
	for i := range report.Findings {
		// Each side's lines fitted, and settling the index keeps them all. Making room is for the next commit.
		if f := &report.Findings[i]; f.Rule == "index-size" && len(bases) > 1 {
			f.Severity = min(f.Severity, Warning)
		}
	}
	report.Unchecked = append(report.Unchecked, past.doubts...)
	return report, nil
}

// past makes views of what git holds.
type past struct {
	*linter
	repo *git.Repo
	work *view
	// toWorkTree has, by commit, how the work tree differs from it.
	toWorkTree map[string][]git.Delta
	doubts     []Unchecked // why the comparison may be off
	brought    bool        // the index is compared with HEAD alone
}

func (p *past) doubt(format string, args ...any) {
	p.doubts = append(p.doubts, Unchecked{Rule: "comparison", Reason: plain.Line(fmt.Sprintf(format, args...))})
}

// partedAt returns the commit at which HEAD parted from a revision, or where a
// shallow clone does not reach that far, the revision's own.
func (p *past) partedAt(ctx context.Context, revision string) (string, error) {
	base, exact, err := p.repo.PartedAt(ctx, revision)
	if !exact {
		p.doubt("this shallow clone does not reach back to where HEAD parted from %s, so it was compared with that as it is now", revision)
	}
	return base, err
}

// blobs returns how a commit differs from the work tree. Memory that is kept out
// of git, by being ignored or by never having been added, stays as it is now.
func (p *past) blobs(ctx context.Context, commit string) (map[string]string, error) {
	changes, known := p.toWorkTree[commit]
	if !known {
		var err error
		if changes, err = p.repo.Uncommitted(ctx, commit); err != nil {
			return nil, err
		}
		p.toWorkTree[commit] = changes
	}
	blobs := make(map[string]string, len(changes))
	for _, change := range changes {
		if change.Mode != git.Symlink {
			blobs[change.Path] = change.Before
		}
	}
	for _, root := range p.store.Roots {
		untracked, err := p.neverAdded(ctx, root, changes)
		if err != nil {
			return nil, err
		}
		if untracked {
			maps.DeleteFunc(blobs, func(file, _ string) bool { return under(root.Path, file) })
		}
	}
	return blobs, nil
}

// neverAdded reports whether a root has untracked files and no others.
func (p *past) neverAdded(ctx context.Context, root *memory.Root, changes []git.Delta) (bool, error) {
	inRoot := slices.DeleteFunc(slices.Clone(changes), func(c git.Delta) bool { return !under(root.Path, c.Path) })
	if len(inRoot) == 0 || slices.ContainsFunc(inRoot, func(c git.Delta) bool { return c.Before != "" }) {
		return false, nil
	}
	tracked, err := p.repo.Tracks(ctx, root.Path)
	return !tracked, err
}

func (p *past) view(ctx context.Context, tree analysis.Tree, blobs map[string]string) (*view, error) {
	store, changed := p.store.Including(slices.Collect(maps.Keys(blobs))), make(map[string]version, len(blobs))
	var paths, names []string
	for file, blob := range blobs {
		changed[file] = version{blob: blob}
		if blob != "" && (isMarkdown(file) || store.Holds(file) || p.isOther(file)) {
			paths, names = append(paths, file), append(names, blob)
		}
	}
	err := p.repo.BlobsUpTo(ctx, names, maxScanned, func(i int, data []byte) {
		changed[paths[i]] = version{names[i], true, slices.Clone(data)}
	})
	if err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(paths, func(file string) bool {
		_, inMemory := store.Classify(file) // as opposed to a submodule there, which has no text
		return changed[file].loaded || !inMemory && !p.isOther(file)
	})
	if len(missing) > 0 {
		p.doubt("this clone lacks the earlier text of %d changed files, so their findings count as old", len(missing))
	}
	return p.work.with(tree, changed, p.isOther), nil
}

// staged returns the view of what is about to be committed.
func (p *past) staged(ctx context.Context, head string) (*view, error) {
	changes, err := p.repo.Staged(ctx, head)
	if err != nil {
		return nil, err
	}
	if p.brought && !slices.ContainsFunc(changes, func(c git.Delta) bool { return p.mayBeDocument(c.Path) }) {
		if err := p.keepToCode(ctx, head); err != nil {
			return nil, err
		}
	}
	blobs, err := p.blobs(ctx, head)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		if change.Mode != git.Symlink {
			blobs[change.Path] = change.After
		}
	}
	for _, change := range p.toWorkTree[head] {
		if blob, differs := blobs[change.Path]; differs && blob == change.After {
			delete(blobs, change.Path) // staged as it is on disk
		}
	}
	return p.view(ctx, analysis.Tree{Staged: true, Brought: p.brought}, blobs)
}

// keepToCode is for a commit that changes no document. It drops the built-in rules for which that
// changes nothing. Those that are left ask git about the code, so only documents are compared with the disk.
func (p *past) keepToCode(ctx context.Context, head string) (err error) {
	onCode := append([]*Rule{&rules.DeadPath, &rules.DeadSymbol, &rules.ChangedCode, &rules.UnusedSilencer}, p.Extra...)
	maps.DeleteFunc(p.severities, func(name string, _ Severity) bool {
		return !slices.ContainsFunc(onCode, func(rule *Rule) bool { return rule.Name == name })
	})
	if len(p.Extra)+len(p.Paths)+len(p.store.Settings.Also) > 0 { // which may read any file
		return nil
	}
	var roots []string
	for _, root := range p.store.Roots {
		if filepath.IsLocal(root.Path) {
			roots = append(roots, root.Path)
		}
	}
	p.toWorkTree[head], err = p.repo.UncommittedMarkdown(ctx, head, roots)
	return err
}

func (p *past) mayBeDocument(file string) bool {
	return isMarkdown(file) || p.store.Including([]string{file}).Holds(file) || p.isOther(file)
}

// subtract drops from the report what the commit base had already. Before the
// first commit, base is "" and only memory that is kept out of git has a past.
func (p *past) subtract(ctx context.Context, report *Report, after *view, base string) error {
	blobs, err := p.blobs(ctx, base)
	if err != nil {
		return err
	}
	tree := analysis.Tree{Commit: base, Staged: base == "", Brought: p.brought}
	before, err := p.view(ctx, tree, blobs)
	if err != nil {
		return err
	}
	for i := range report.Findings {
		// A renamed path has to be followed, also where the new one is longer and the index has no room.
		if f := &report.Findings[i]; f.Rule == "index-size" && onlyRepointed(before, after, f.Path) {
			f.Severity = min(f.Severity, Warning)
		}
	}
	earlier := *p.linter
	earlier.Paths, earlier.severities = nil, map[string]Severity{}
	for _, f := range report.Findings {
		earlier.severities[f.Rule] = p.severities[f.Rule]
	}
	if earlier.severities[rules.UnusedSilencer.Name] != 0 { // which rests on all the others
		earlier.severities = p.severities
	}
	old, err := earlier.check(ctx, before)
	if err != nil {
		return err
	}
	report.Findings, old.Findings = unmatched(report.Findings, old.Findings)
	if len(report.Findings) == 0 || len(old.Findings) == 0 || base == "" {
		return nil
	}
	renames, err := p.repo.StagedRenames(ctx, base)
	for i := range old.Findings {
		if moved, ok := renames[old.Findings[i].Path]; ok {
			old.Findings[i].Path = moved
		}
	}
	report.Findings, old.Findings = unmatched(report.Findings, old.Findings)
	report.Findings = slices.DeleteFunc(report.Findings, func(f Finding) bool {
		return slices.ContainsFunc(old.Findings, func(gone Finding) bool { return isMoved(&gone, &f) })
	})
	return err
}

// onlyRepointed reports whether a file has changed, and in nothing but how it spells paths.
func onlyRepointed(before, after *view, file string) bool {
	old, oldErr := before.read(file)
	now, nowErr := after.read(file)
	if oldErr != nil || nowErr != nil || old.Text == now.Text || strings.Count(old.Text, "\n") != strings.Count(now.Text, "\n") {
		return false
	}
	isPath := func(word string) bool { return strings.ContainsAny(strings.TrimRight(word, "."), "/.") }
	return slices.EqualFunc(strings.Fields(old.Text), strings.Fields(now.Text), func(a, b string) bool { return a == b || isPath(a) && isPath(b) })
}

// isMoved reports whether a finding is an old one whose line went to another file, as when lessons
// are merged or the notes of an index become lessons. All conflict markers look alike.
func isMoved(gone, f *Finding) bool {
	return f.Rule == gone.Rule && f.Identity == gone.Identity && f.Severity <= gone.Severity && f.Path != gone.Path &&
		f.End > 0 && f.Extent == 0 && f.Excerpt == gone.Excerpt && f.Rule != "conflict-marker"
}

// A findingKey is the same for a fault however the lines around it move.
type findingKey struct {
	rule, path string
	identity   stamp.Stamp
}

func keyOf(f *Finding) findingKey { return findingKey{f.Rule, f.Path, f.Identity} }

// unmatched pairs each finding with an old one that was at least as bad, and
// returns those of each list that are left over.
func unmatched(findings, old []Finding) (brought, mended []Finding) {
	waiting := map[findingKey][]int{}
	for i := range old {
		waiting[keyOf(&old[i])] = append(waiting[keyOf(&old[i])], i)
	}
	paired := make([]bool, len(old))
	for _, f := range findings {
		candidates := waiting[keyOf(&f)]
		n := slices.IndexFunc(candidates, func(i int) bool { return old[i].Severity >= f.Severity && old[i].Extent >= f.Extent })
		if n < 0 {
			brought = append(brought, f)
			continue
		}
		paired[candidates[n]] = true
		candidates[n] = candidates[0]
		waiting[keyOf(&f)] = candidates[1:]
	}
	for i, f := range old {
		if !paired[i] {
			mended = append(mended, f)
		}
	}
	return brought, mended
}
