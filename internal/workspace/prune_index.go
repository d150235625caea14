package workspace

import (
	"slices"

	"memo/index"
	"memo/memory"
	"memo/prune"
)

// leavers returns the lessons that the steps take out of their indexes for certain.
func (p *pruning) leavers(steps []prune.Step) (lessons []*memory.Entry) {
	for _, step := range steps {
		if step.Action.Removes() && step.Action != prune.Promote { // which may be shared already
			lessons = append(lessons, p.catalog().At(step.Path))
		}
	}
	return lessons
}

// mindTheRest looks after the lessons that stay. One that was indexed only by a link
// in a lesson that has gone gets a line of its own.
func (p *pruning) mindTheRest(steps []prune.Step) error {
	links := p.Store.Links(p.listing.Active())
	for _, step := range steps {
		for _, link := range links[step.Path] {
			left := p.catalog().Follow(step.Path, link)
			if !step.Action.Removes() || link.Wiki || left == nil || left.File.Folder.Archived || !p.files.Exists(left.Path()) {
				continue
			}
			x, err := p.index(left.File.Folder)
			if err != nil {
				return err
			}
			alone := index.Lessons{Own: []*memory.Entry{left}, Catalog: p.catalog(), Links: func(*memory.Entry) []memory.Link { return nil }}
			if len(x.Missing(alone)) > 0 && x.Path == p.catalog().At(step.Path).File.Folder.IndexPath() {
				if err := p.list(left.File.Folder, left.Path(), left.Header, ""); err != nil {
					return err
				}
			}
		}
	}
	for gone, linkers := range p.looseLinks(links) {
		for _, from := range linkers {
			p.Store.Warnf("%s still links to the deleted %s", from, gone.File.Ref())
		}
	}
	return nil
}

func (p *pruning) saved() prune.Cost {
	var budgets []prune.Budget
	for _, change := range p.files.Changes() {
		if memory.IsIndex(change.Path) {
			before, _ := memory.DecodeText(change.Before) // both have been read as text
			after, _ := memory.DecodeText(change.After)
			budgets = append(budgets, prune.Budget{Before: prune.CostOf(before), After: prune.CostOf(after)})
		}
	}
	return prune.Saved(budgets)
}

func (p *pruning) mergedLessons() []string {
	lessons := []string{}
	for _, origin := range p.grown {
		if now := p.successor(origin); !slices.Contains(lessons, now) {
			lessons = append(lessons, now)
		}
	}
	return lessons
}
