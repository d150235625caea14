package prune

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"memo/index"
	"memo/internal/txn"
	"memo/lint"
	"memo/memory"
	"memo/memory/cite"
)

// A Selection is the chosen steps of a plan.
type Selection struct {
	Steps []Step
	// Digests are the plan's, by which a lesson that has changed since is noticed.
	Digests map[string]string
	// Publish allows a merge from a private root into one that git tracks.
	Publish bool
}

// Applied reports a prune.
type Applied struct {
	memory.Outcome
	Steps []Step `json:"steps"` // those that were carried out
	// Saves is measured on the indexes as they were written.
	Saves Cost `json:"saves"`
	// Merged lists the lessons that now hold two texts.
	Merged []string `json:"merged"`
}

// Apply carries out steps as one operation: all of them or, after any error, none.
// If a lesson has changed since the plan was made, the error is a [ChangedError].
func Apply(ctx context.Context, store *memory.Store, request Selection) (pruned Applied, err error) {
	steps, err := Order(request.Steps)
	if err != nil {
		return pruned, memory.Refusal{Err: err}
	}
	pruned = Applied{Outcome: memory.Outcome{Summary: "prune", Changed: []string{}}, Steps: append([]Step{}, steps...), Merged: []string{}}
	if len(steps) == 0 {
		return pruned, nil
	}
	pruned.Outcome, err = txn.Write(ctx, store, "prune: "+Tally(steps), func(tx *txn.Tx) error {
		p := &applier{Tx: tx}
		tx.Publish = request.Publish
		if err := p.checkUnchanged(steps, request.Digests); err != nil {
			return err
		}
		if err := cmp.Or(refusedMerges(steps, p.lesson, false)...); err != nil {
			return memory.Refusal{Err: err}
		}
		if err := p.fix(steps); err != nil {
			return err
		}
		if err := p.split(steps); err != nil {
			return err
		}
		leaving := filter(steps, func(s Step) bool { return s.Action.Removes() && s.Action != Promote }) // which may be shared already
		p.Unlist(distinct(leaving, func(s Step) *memory.Entry { return p.Catalog().At(s.Path) })...)
		for _, step := range steps {
			if err := p.apply(step); err != nil {
				return err
			}
		}
		p.indexOrphans(steps)
		pruned.Saves, pruned.Merged = p.saved(), append(pruned.Merged, distinct(p.grown, p.Successor)...)
		return p.checkStillShared(steps)
	})
	return pruned, err
}

type applier struct {
	*txn.Tx
	grown []string // the starting paths of the lessons that took in another's text
}

// lesson returns the lesson at a path, or nil.
func (p *applier) lesson(file string) *memory.Lesson {
	doc, err := p.Files.Read(file)
	if err != nil {
		return nil
	}
	return memory.NewLesson(doc)
}

func (p *applier) checkUnchanged(steps []Step, digests map[string]string) error {
	var changed []string
	for _, step := range steps {
		if memory.IsIndex(step.Path) {
			continue // what to do is worked out afresh, and any new lesson changes an index
		}
		for _, file := range step.Files() {
			entry := p.Catalog().At(file)
			digest, planned := digests[file]
			// A merge only adds to its target, so any lesson will do for one.
			if !planned && (entry == nil || step.Action != Merge || file != step.Into) {
				return memory.Refuse("%s is not a lesson of this plan; check the path, or run memo prune again", file)
			}
			if entry != nil && entry.File.Folder.Archived {
				return memory.Refuse("%s is archived; memo restore brings it back", file)
			}
			doc, err := p.Files.Read(file)
			if (entry == nil || err != nil || planned && Digest(doc.Text) != digest) && !slices.Contains(changed, file) {
				changed = append(changed, file)
			}
		}
	}
	if len(changed) > 0 {
		return memory.Refusal{Err: &ChangedError{Paths: changed}}
	}
	return nil
}

// fix mends or silences findings for the steps that ask for it, by lint's word on the files as they are now.
func (p *applier) fix(steps []Step) error {
	paths := distinct(filter(steps, Step.Fixes), func(step Step) string { return step.Path })
	dismissals := filter(steps, func(step Step) bool { return step.Action == Dismiss })
	if len(paths)+len(dismissals) == 0 {
		return nil
	}
	report, err := lint.Run(p.Ctx, p.Store, lint.Options{Now: p.Store.Now(), All: true})
	if err != nil {
		return err
	}
	p.ApplyFixes(filter(report.Findings, func(f lint.Finding) bool {
		return Repairs(f) && (slices.Contains(paths, f.Path) || slices.Contains(paths, p.Listing.LessonAt(f.Path, f.Line)))
	}))
	findings := lint.ByLesson(p.Listing, report.Findings)
	for _, step := range dismissals {
		doc, err := p.Settled(step.Path)
		if err != nil {
			return err
		}
		for _, f := range slices.Backward(findings) { // so that the offsets of the others hold
			if f.Path == step.Path && f.Rule == step.Dismisses() {
				doc = doc.Silenced(f.Rule, f.Start)
			}
		}
		p.Put(doc)
	}
	return nil
}

// split goes before any lesson leaves its index, since it lists those that are missing there.
func (p *applier) split(steps []Step) error {
	for _, step := range filter(steps, func(s Step) bool { return s.Action == Split }) {
		file, listed := p.Listing.File(step.Path)
		if !listed {
			return memory.Refuse("%s is not an index of this store; check the path, or run memo prune again", step.Path)
		}
		_, left, err := p.Split(file.Folder)
		if err != nil {
			return err
		}
		for _, remark := range left {
			p.Warnf("%s", remark)
		}
	}
	return nil
}

func (p *applier) apply(step Step) error {
	entry := p.Catalog().At(step.Path)
	if step.Action == Fix || step.Action == Split || step.Action == Dismiss {
		return nil
	}
	if entry.Pinned && step.Action.Removes() {
		return refusePinned(entry)
	}
	switch step.Action {
	case Confirm:
		return p.Answer(cite.Confirmed, entry)
	case Edit:
		return p.rewrite(entry, step.Text)
	case Merge:
		return p.merge(entry, step.Into)
	case Promote:
		return p.promote(entry, step.With)
	case Archive:
		_, err := p.Archive(entry)
		return err
	}
	if step.Into != "" && p.Successor(step.Into) != step.Path {
		p.RemoveFor(entry, step.Into)
	} else {
		p.Remove(entry)
	}
	return nil
}

func (p *applier) rewrite(entry *memory.Entry, text string) error {
	doc, err := p.Files.Read(entry.Path())
	if err == nil {
		err = p.Replace(entry, doc, doc.With(memory.Edit{End: len(doc.Text), New: text}))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", entry.File.Ref(), err)
	}
	return nil
}

// merge adds a lesson to another, or to whichever has replaced that, and removes it.
func (p *applier) merge(from *memory.Entry, target string) error {
	into := p.Catalog().At(p.Successor(target))
	switch {
	case into == nil || into == from || !p.Files.Exists(into.Path()):
		return memory.Refuse("%s is merged into %s, which the plan removes; change one of the two", from.File.Ref(), target)
	case into.File.IsSection():
		return memory.Refuse("%s is one entry of a file, and cannot take in another lesson; merge the other way", into.File.Place())
	case from.Pinned:
		return refusePinned(from)
	case Guards(from.Header):
		return memory.Refuse("memo check relies on %s, and would not find it inside another lesson; merge the other way", from.File.Ref())
	}
	p.Carry(from.Path(), into.Path())
	source, err := p.Settled(from.Path())
	if err != nil {
		return err
	}
	kept, err := p.Settled(into.Path())
	if err != nil {
		return err
	}
	merged, err := Merged(memory.NewLesson(kept), memory.NewLesson(source), p.linksFrom(source, into.Path()))
	if err != nil {
		return err
	}
	if err := memory.CheckContent(merged, kept.Text+source.Text); err != nil {
		return err
	}
	if merged.Body() != kept.Body() {
		p.grown = append(p.grown, into.Path())
	}
	p.Put(merged)
	p.RemoveFor(from, into.Path())
	return nil
}

// linksFrom returns the edits that keep a document's links leading to the same files
// when its text stands at another path.
func (p *applier) linksFrom(doc *memory.Document, place string) (edits []memory.Edit) {
	for _, link := range doc.Links() {
		if target, changed := p.Respell(link, doc.Path, place, p.Catalog()); changed {
			edits = append(edits, memory.Edit{Start: link.Target.Start, End: link.Target.End, New: target})
		}
	}
	return edits
}

// promote merges other agents' lessons into one, and moves that to its root's shared folder.
func (p *applier) promote(entry *memory.Entry, others []string) error {
	for _, other := range others {
		if !p.Files.Exists(other) {
			continue // an earlier promotion took it
		}
		if err := p.merge(p.Catalog().At(other), entry.Path()); err != nil {
			return err
		}
	}
	if entry.Agent() == memory.Shared {
		return nil
	}
	shared, err := p.FolderFor(memory.Shared, entry.File.Folder.Root)
	if err != nil {
		return err
	}
	holders, ext := p.NameHolders(shared), path.Ext(entry.File.Name)
	stem := txn.Numbered(memory.Stem(entry.File.Name), func(stem string) bool {
		return holders[memory.Slug(stem)] != nil || p.Files.Exists(shared.Path+"/"+stem+ext)
	})
	return p.Move(entry, shared, stem+ext)
}

// indexOrphans gives an index line to each lesson that was reached only by a link in one
// that has gone, and warns of links to deleted lessons.
func (p *applier) indexOrphans(steps []Step) {
	links, lists := p.Store.Links(p.Listing.Active()), index.Lists(p.Store, p.Listing.Active())
	for _, step := range steps {
		for _, link := range lists[step.Path] {
			left := p.Catalog().Follow(step.Path, link)
			if !step.Action.Removes() || left == nil || left.File.Folder.Archived || !p.Files.Exists(left.Path()) {
				continue
			}
			x := p.Index(left.File.Folder)
			alone := index.Lessons{Own: []*memory.Entry{left}, Catalog: p.Catalog(), Links: func(*memory.Entry) []memory.Link { return nil }}
			if len(x.Missing(alone)) > 0 && x.Path == p.Catalog().At(step.Path).File.Folder.IndexPath() {
				p.List(left.File.Folder, txn.IndexLine{Lesson: left.Path(), Header: left.Header})
			}
		}
	}
	for gone, linkers := range p.LooseLinks(links) {
		for _, from := range linkers {
			p.Warnf("%s still links to the deleted %s", from, gone.File.Ref())
		}
	}
}

// checkStillShared refuses steps after which only a private file stands in for a shared lesson.
func (p *applier) checkStillShared(steps []Step) error {
	var replaced, successors []string
	for _, step := range steps {
		for _, file := range step.Files() {
			if now := p.Successor(file); now != file && step.Action != Archive {
				replaced, successors = append(replaced, file), append(successors, now)
			}
		}
	}
	private := p.Store.PrivateFiles(p.Ctx, slices.Concat(replaced, successors)...)
	for i, file := range replaced {
		if !private[file] && private[successors[i]] {
			return memory.Refuse("%s is shared through git and %s is private, so the team would lose the lesson; keep the shared one", file, successors[i])
		}
	}
	return nil
}

func (p *applier) saved() Cost {
	var budgets []Budget
	for _, change := range p.Files.Changes() {
		if memory.IsIndex(change.Path) {
			before, _ := memory.DecodeText(change.Before) // both have been read as text
			after, _ := memory.DecodeText(change.After)
			budgets = append(budgets, Budget{Before: CostOf(before), After: CostOf(after)})
		}
	}
	return Saved(budgets)
}

// A ChangedError refuses a plan that was made from other texts than the lessons now have.
type ChangedError struct{ Paths []string }

func (e *ChangedError) Error() string {
	return "changed since the plan was made: " + strings.Join(e.Paths, ", ") + "; run memo prune again, or take those steps out"
}
