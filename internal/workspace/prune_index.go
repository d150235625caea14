package workspace

import (
	"maps"
	"slices"

	"memo/index"
	"memo/memory"
	"memo/prune"
)

// unlistLeavers takes the lessons that are about to go out of their indexes with one
// edit for each index. One by one, each would have the whole index parsed again.
func (p *pruning) unlistLeavers(steps []prune.Step) error {
	leaving, owners := map[string]*memory.Folder{}, map[*memory.Folder]bool{}
	for _, step := range steps {
		if step.Action.Removes() && step.Action != prune.Promote { // whose hook goes with it
			owner := p.catalog().At(step.Path).File.Folder.Owner()
			leaving[step.Path], owners[owner] = owner, true
		}
	}
	for owner := range owners {
		err := p.editIndex(owner, func(x *index.Index) (edits []memory.Edit) {
			for _, entry := range x.Entries {
				if leaving[x.Lesson(entry, p.catalog())] == owner {
					edits = append(edits, x.Drop(entry))
				}
			}
			return edits
		})
		if err != nil {
			return err
		}
	}
	return nil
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
	p.warnOfLooseLinks(links)
	return nil
}

// warnOfLooseLinks names the lessons that stay and link to one that was deleted.
func (p *pruning) warnOfLooseLinks(links map[string][]memory.Link) {
	stays := func(origin string) bool { return p.files.Exists(p.successor(origin)) }
	for _, from := range slices.Sorted(maps.Keys(links)) {
		warned := map[*memory.Entry]bool{}
		for _, link := range links[from] {
			if to := p.catalog().Follow(from, link); to != nil && !warned[to] && !stays(to.Path()) && stays(from) {
				warned[to] = true
				p.warnf("%s still links to the deleted %s", p.successor(from), to.File.Ref())
			}
		}
	}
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
