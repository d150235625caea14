package prune

import (
	"context"
	"slices"
	"time"

	"memo/index"
	"memo/internal/txn"
	"memo/lint"
	"memo/memory"
	"memo/memory/cite"
)

// A Request narrows a prune plan. Its zero value asks for every candidate.
type Request struct {
	Fit     bool     // only what gets each index under its cap
	Refs    []string // only these lessons
	Reasons []Reason
	Agent   string
	// As replaces the proposed action, and lets Refs name lessons with nothing against them.
	As Action
}

// Propose works out what is worth pruning. It changes nothing.
func Propose(ctx context.Context, store *memory.Store, request Request) (*Plan, error) {
	tx, checker := txn.On(ctx, store, store.Scan()), cite.NewChecker(store)
	if request.Fit { // the room must also hold the lines that the indexes still lack
		tx.Reconcile(tx.Listing.Active(), tx.Catalog(), index.Options{AddOnly: true})
	}
	facts, err := gather(tx, checker)
	if err != nil {
		return nil, err
	}
	if facts.Citations, err = checker.FolderEvidence(ctx, tx.Listing.Active()); err != nil {
		return nil, err
	}
	choice := Choice{Reasons: request.Reasons, As: request.As}
	if choice.Agent, err = tx.Listing.KnownAgent(request.Agent); err != nil {
		return nil, err
	}
	for _, ref := range request.Refs {
		entry, err := store.Find(facts.Catalog, ref)
		if err != nil {
			return nil, err
		}
		if entry.Pinned {
			return nil, refusePinned(entry)
		}
		choice.Paths = append(choice.Paths, entry.Path())
	}
	options := Options{Fit: request.Fit}
	if request.As != "" {
		options.Also = choice.Paths
	}
	plan := New(facts, options)
	for _, file := range choice.Paths {
		if !slices.ContainsFunc(plan.Steps, func(step Step) bool { return step.Path == file }) {
			return nil, memory.Refuse("the plan has no step for %s; --as says what to do with it", plan.Ref(file))
		}
	}
	return plan.Choose(choice), nil
}

func refusePinned(entry *memory.Entry) error {
	return memory.Refuse("%s is pinned, so it is never pruned; memo edit --pin=false frees it", entry.File.Ref())
}

// Gather collects the facts about a store, but for the evidence on citations.
func Gather(ctx context.Context, store *memory.Store, listing *memory.Listing) (Facts, error) {
	return gather(txn.On(ctx, store, listing), cite.NewChecker(store))
}

// gather collects what a plan is made from, with the indexes as they are in the draft.
// It leaves out the evidence on citations, which is the slow part.
func gather(tx *txn.Tx, checker *cite.Checker) (Facts, error) {
	report, err := lint.Run(tx.Ctx, tx.Store, lint.Options{Now: tx.Store.Now(), All: true, Listing: tx.Listing, Draft: tx.Files.Changes(), Cite: checker})
	if err != nil {
		return Facts{}, err
	}
	ages := checker.Ages(tx.Ctx)
	facts := Facts{
		Catalog:  tx.Store.Catalog(tx.Listing.Active()),
		Read:     func(entry *memory.Entry) (*memory.Lesson, error) { return tx.Store.Lesson(entry.File) },
		Cap:      index.Cap(tx.Store.Settings),
		Findings: report.Findings, Unchecked: report.Unchecked,
		Backlinks: map[string][]string{}, Dates: map[string]time.Time{},
		Lifetimes: tx.Store.Lifetimes(), Now: tx.Store.Now(),
	}
	for _, folder := range tx.Listing.Active() {
		if folder.Owner() != folder {
			continue
		}
		if doc, err := tx.Files.Read(folder.IndexPath()); err == nil { // lint reports what cannot be read
			facts.Indexes = append(facts.Indexes, Index{Agent: folder.Agent, Index: index.Parse(doc)})
		}
	}
	var alike []string
	for _, finding := range facts.Findings {
		if reason := Reason(finding.Rule); reason == Duplicate || reason == Similar {
			alike = append(alike, finding.Path, finding.Related[0].Path)
		}
	}
	facts.Private, _ = tx.Store.PrivateFiles(tx.Ctx, alike...) // if git cannot tell, Apply refuses to join them
	links := tx.Store.Links(tx.Listing.Active())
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
