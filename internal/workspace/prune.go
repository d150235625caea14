package workspace

import (
	"context"
	"slices"
	"time"

	"memo/index"
	"memo/lint"
	"memo/memory"
	"memo/memory/cite"
	"memo/prune"
)

// A PlanRequest narrows a prune plan. Its zero value asks for every candidate.
type PlanRequest struct {
	Fit     bool     // only what gets each index under its cap
	Refs    []string // only these lessons
	Reasons []prune.Reason
	Agent   string
	// As replaces the proposed action, and lets Refs name lessons with nothing against them.
	As prune.Action
}

// Plan works out what is worth pruning. It changes nothing.
func (w *Workspace) Plan(ctx context.Context, request PlanRequest) (*prune.Plan, error) {
	tx, checker := w.begin(ctx, ""), w.Checker()
	if request.Fit { // the room must also hold the lines that the indexes still lack
		tx.reconcile(tx.listing.Active(), tx.catalog(), index.Options{AddOnly: true})
	}
	facts, err := tx.pruneFacts(checker)
	if err != nil {
		return nil, err
	}
	if facts.Citations, err = w.evidence(ctx, tx.listing.Active(), checker); err != nil {
		return nil, err
	}
	choice := prune.Choice{Reasons: request.Reasons, As: request.As}
	if choice.Agent, err = knownAgent(tx.listing, request.Agent); err != nil {
		return nil, err
	}
	for _, ref := range request.Refs {
		entry, err := w.find(facts.Catalog, ref)
		if err != nil {
			return nil, err
		}
		if entry.Pinned {
			return nil, refusePinned(entry)
		}
		choice.Paths = append(choice.Paths, entry.Path())
	}
	options := prune.Options{Fit: request.Fit}
	if request.As != "" {
		options.Also = choice.Paths
	}
	plan := prune.New(facts, options)
	for _, file := range choice.Paths {
		if !slices.ContainsFunc(plan.Steps, func(step prune.Step) bool { return step.Path == file }) {
			return nil, memory.Refuse("the plan has no step for %s; --as says what to do with it", plan.Ref(file))
		}
	}
	return plan.Choose(choice), nil
}

func refusePinned(entry *memory.Entry) error {
	return memory.Refuse("%s is pinned, so it is never pruned; memo edit --pin=false frees it", entry.File.Ref())
}

// pruneFacts gathers what a plan is made from, with the indexes as they are in the draft.
// It leaves out the evidence on citations, which is the slow part.
func (tx *transaction) pruneFacts(checker *cite.Checker) (prune.Facts, error) {
	report, err := lint.Run(tx.ctx, tx.Store, lint.Options{Now: tx.Store.Now(), Listing: tx.listing, Draft: tx.files.Changes(), Cite: checker})
	if err != nil {
		return prune.Facts{}, err
	}
	ages := tx.agesBy(tx.ctx, checker)
	facts := prune.Facts{
		Catalog:  tx.Store.Catalog(tx.listing.Active()),
		Read:     func(entry *memory.Entry) (*memory.Lesson, error) { return tx.Store.Lesson(entry.File) },
		Cap:      index.Cap(tx.Store.Settings),
		Findings: report.Findings, Unchecked: report.Unchecked,
		Backlinks: map[string][]string{}, Dates: map[string]time.Time{},
		Lifetimes: tx.Store.Lifetimes(), Now: tx.Store.Now(),
	}
	for _, folder := range tx.listing.Active() {
		if folder.Owner() != folder {
			continue
		}
		if doc, err := tx.files.Read(folder.IndexPath()); err == nil { // lint reports what cannot be read
			facts.Indexes = append(facts.Indexes, prune.Index{Agent: folder.Agent, Index: index.Parse(doc)})
		}
	}
	links := tx.Store.Links(tx.listing.Active())
	for _, entry := range facts.Catalog.Entries {
		from := entry.Path()
		facts.Dates[from] = ages.Of(from, entry.Date)
		for _, link := range links[from] {
			if to := facts.Catalog.Follow(from, link); to != nil && to.Path() != from && !slices.Contains(facts.Backlinks[to.Path()], from) {
				facts.Backlinks[to.Path()] = append(facts.Backlinks[to.Path()], from)
			}
		}
	}
	return facts, nil
}
