package prune

import (
	"slices"

	"memo/index"
	"memo/memory"
)

// leavers returns the lessons that the steps take out of their indexes for certain.
func (p *pruning) leavers(steps []Step) (lessons []*memory.Entry) {
	for _, step := range steps {
		if step.Action.Removes() && step.Action != Promote { // which may be shared already
			lessons = append(lessons, p.Catalog().At(step.Path))
		}
	}
	return lessons
}

// mindTheRest looks after the lessons that stay. One that was indexed only by a link
// in a lesson that has gone gets a line of its own.
func (p *pruning) mindTheRest(steps []Step) error {
	links := p.Store.Links(p.Listing.Active())
	for _, step := range steps {
		for _, link := range links[step.Path] {
			left := p.Catalog().Follow(step.Path, link)
			if !step.Action.Removes() || link.Wiki || left == nil || left.File.Folder.Archived || !p.Files.Exists(left.Path()) {
				continue
			}
			x, err := p.Index(left.File.Folder)
			if err != nil {
				return err
			}
			alone := index.Lessons{Own: []*memory.Entry{left}, Catalog: p.Catalog(), Links: func(*memory.Entry) []memory.Link { return nil }}
			if len(x.Missing(alone)) > 0 && x.Path == p.Catalog().At(step.Path).File.Folder.IndexPath() {
				if err := p.List(left.File.Folder, left.Path(), left.Header, ""); err != nil {
					return err
				}
			}
		}
	}
	for gone, linkers := range p.LooseLinks(links) {
		for _, from := range linkers {
			p.Store.Warnf("%s still links to the deleted %s", from, gone.File.Ref())
		}
	}
	return nil
}

func (p *pruning) saved() Cost {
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

func (p *pruning) mergedLessons() []string {
	lessons := []string{}
	for _, origin := range p.grown {
		if now := p.Successor(origin); !slices.Contains(lessons, now) {
			lessons = append(lessons, now)
		}
	}
	return lessons
}
