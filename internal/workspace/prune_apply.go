package workspace

import (
	"context"
	"fmt"
	"path"
	"slices"

	"memo/lint"
	"memo/memory"
	"memo/prune"
)

// A PruneRequest is the chosen steps of a plan.
type PruneRequest struct {
	Steps []prune.Step
	// Digests are the plan's, by which a lesson that has changed since is noticed.
	Digests map[string]string
	// Publish allows a merge from a private root into one that git tracks.
	Publish bool
}

// Pruned reports a prune.
type Pruned struct {
	Operation
	Steps []prune.Step `json:"steps"` // those that were carried out
	// Saves is measured on the indexes as they were written.
	Saves prune.Cost `json:"saves"`
	// Merged lists the lessons that now hold two texts.
	Merged []string `json:"merged"`
}

// Prune carries out steps as one operation: all of them or, after any error, none.
// If a lesson has changed since the plan was made, the error is a [prune.ChangedError].
func (w *Workspace) Prune(ctx context.Context, request PruneRequest) (pruned Pruned, err error) {
	steps, err := prune.Order(request.Steps)
	if err != nil {
		return pruned, memory.Refusal{Err: err}
	}
	pruned = Pruned{Operation: Operation{Summary: "prune", Changed: []string{}}, Steps: append([]prune.Step{}, steps...), Merged: []string{}}
	if len(steps) == 0 {
		return pruned, nil
	}
	pruned.Operation, err = w.write(ctx, "prune: "+prune.Tally(steps), func(tx *transaction) error {
		p := &pruning{transaction: tx, publish: request.Publish}
		if err := p.checkUnchanged(steps, request.Digests); err != nil {
			return err
		}
		if err := p.fix(steps); err != nil {
			return err
		}
		if err := p.unlist(p.leavers(steps)...); err != nil {
			return err
		}
		for _, step := range steps {
			if err := p.take(step); err != nil {
				return err
			}
		}
		if err := p.mindTheRest(steps); err != nil {
			return err
		}
		pruned.Saves, pruned.Merged = p.saved(), p.mergedLessons()
		return nil
	})
	return pruned, err
}

type pruning struct {
	*transaction
	publish bool
	grown   []string // the starting paths of the lessons that took in another's text
}

func (p *pruning) checkUnchanged(steps []prune.Step, digests map[string]string) error {
	var changed []string
	for _, step := range steps {
		if step.Action == prune.Fix && memory.IsIndex(step.Path) {
			continue // what to fix is worked out afresh, and any new lesson changes an index
		}
		for _, file := range step.Files() {
			entry := p.catalog().At(file)
			digest, planned := digests[file]
			// A merge only adds to its target, so any lesson will do for one.
			if !planned && (entry == nil || step.Action != prune.Merge || file != step.Into) {
				return memory.Refuse("%s is not a lesson of this plan; check the path, or run memo prune again", file)
			}
			if entry != nil && entry.File.Folder.Archived {
				return memory.Refuse("%s is archived; memo restore brings it back", file)
			}
			doc, err := p.files.Read(file)
			if (entry == nil || err != nil || planned && prune.Digest(doc.Text) != digest) && !slices.Contains(changed, file) {
				changed = append(changed, file)
			}
		}
	}
	if len(changed) > 0 {
		return memory.Refusal{Err: &prune.ChangedError{Paths: changed}}
	}
	return nil
}

// fix mends the files of the steps that ask for it, by lint's findings on them as they are now.
func (p *pruning) fix(steps []prune.Step) error {
	var paths []string
	for _, step := range steps {
		if step.Fixes() {
			paths = append(paths, step.Path)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	report, err := p.Lint(p.ctx, LintOptions{})
	if err != nil {
		return err
	}
	_, err = p.applyFixes(slices.DeleteFunc(slices.Clone(report.Findings), func(f lint.Finding) bool {
		return !prune.Repairs(f) || !slices.Contains(paths, f.Path)
	}))
	return err
}

func (p *pruning) take(step prune.Step) error {
	entry := p.catalog().At(step.Path)
	if step.Action == prune.Fix {
		return nil
	}
	if entry.Pinned && step.Action.Removes() {
		return refusePinned(entry)
	}
	switch step.Action {
	case prune.Confirm:
		return p.confirm(entry)
	case prune.Edit:
		return p.rewrite(entry, step.Text)
	case prune.Merge:
		return p.merge(entry, step.Into)
	case prune.Promote:
		return p.promote(entry, step.With)
	case prune.Archive:
		_, err := p.archive(entry)
		return err
	}
	if step.Into != "" && p.successor(step.Into) != step.Path && p.checkPrivacy(p.catalog().At(step.Into), entry.File.Folder.Root) == nil {
		return p.removeFor(entry, step.Into)
	}
	return p.remove(entry)
}

func (p *pruning) rewrite(entry *memory.Entry, text string) error {
	doc, err := p.files.Read(entry.Path())
	if err == nil {
		_, err = p.edit(EditRequest{Ref: entry.Path(), Rewrite: &Rewrite{From: doc.Text, To: text}})
	}
	if err != nil {
		return fmt.Errorf("%s: %w", entry.File.Ref(), err)
	}
	return nil
}

// merge adds a lesson to another, or to whichever has replaced that, and removes it.
func (p *pruning) merge(from *memory.Entry, target string) error {
	into := p.catalog().At(p.successor(target))
	switch {
	case into == nil || into == from || !p.files.Exists(into.Path()):
		return memory.Refuse("%s is merged into %s, which the plan removes; change one of the two", from.File.Ref(), target)
	case from.Pinned:
		return refusePinned(from)
	case prune.Guards(from.Header):
		return memory.Refuse("memo check relies on %s, and would not find it inside another lesson; merge the other way", from.File.Ref())
	}
	if !p.publish {
		if err := p.checkPrivacy(from, into.File.Folder.Root); err != nil {
			return err
		}
	}
	source, err := p.files.Read(from.Path())
	if err != nil {
		return err
	}
	kept, err := p.files.Read(into.Path())
	if err != nil {
		return err
	}
	merged := prune.Merged(memory.NewLesson(kept), memory.NewLesson(source), p.linksFrom(source, into.Path()))
	if err := checkContent(merged, kept.Text+source.Text); err != nil {
		return err
	}
	if merged.Body() != kept.Body() {
		p.grown = append(p.grown, into.Path())
	}
	if err := p.files.Write(merged); err != nil {
		return err
	}
	return p.removeFor(from, into.Path())
}

// linksFrom returns the edits that keep a document's links leading to the same files
// when its text stands at another path.
func (p *pruning) linksFrom(doc *memory.Document, place string) (edits []memory.Edit) {
	for _, link := range doc.Outline().Links {
		if target, changed := p.respell(link, doc.Path, place, p.catalog()); changed {
			edits = append(edits, memory.Edit{Start: link.Target.Start, End: link.Target.End, New: target})
		}
	}
	return edits
}

// promote merges other agents' lessons into one, and moves that to its root's shared folder.
func (p *pruning) promote(entry *memory.Entry, others []string) error {
	for _, other := range others {
		if !p.files.Exists(other) {
			continue // an earlier promotion took it
		}
		if err := p.merge(p.catalog().At(other), entry.Path()); err != nil {
			return err
		}
	}
	if entry.Agent() == memory.Shared {
		return nil
	}
	shared, err := p.folderFor(memory.Shared, entry.File.Folder.Root)
	if err != nil {
		return err
	}
	holders, ext := p.nameHolders(shared), path.Ext(entry.File.Name)
	stem := numbered(memory.Stem(entry.File.Name), func(stem string) bool {
		return holders[memory.Slug(stem)] != nil || p.files.Exists(shared.Path+"/"+stem+ext)
	})
	return p.move(entry, shared, stem+ext)
}

// CheckRewrite refuses an edited text that could not be saved, such as one with a new
// secret, for a caller that will save it only later.
func CheckRewrite(before, after string) error {
	return checkContent(memory.NewDocument("", after), before)
}
