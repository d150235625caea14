package prune

import (
	"cmp"
	"fmt"
	"slices"

	"memo/memory"
)

// fit picks, for each index over its cap, the fewest steps in rank order that bring it
// under, and then the coldest lessons if those are not enough. Making room is no
// reason to destroy anything, so whatever needs judgement is archived.
func (p *planner) fit(plan *Plan, ranked []Step) []Step {
	var steps []Step
	l := plan.costTable
	for _, budget := range l.budgets {
		size, taken := budget.Before, map[string]bool{}
		over := func() bool { return size.Share(p.Cap) > 1 }
		take := func(step Step) {
			cost := l.costs[step.Path]
			if taken[step.Path] || l.indexOf(step.Path) != budget.Path || cost.Units <= 0 || cost.Lines == 0 && size.Units <= p.Cap.Units {
				return
			}
			// The other half of a pair stays, or both would go for being like each other.
			taken[step.Path], taken[step.Into] = true, true
			size, steps = size.plus(cost, -1), append(steps, step)
		}
		for _, step := range ranked {
			switch {
			case !over():
			case step.Safe && (step.Action == Delete || memory.IsIndex(step.Path)):
				take(step)
			case step.Action.Removes() && step.Action != Promote:
				take(step.As(Archive))
			}
		}
		if !over() {
			continue
		}
		candidates := len(steps)
		for _, entry := range p.coldest(budget.Path, ranked) {
			if !over() {
				break
			}
			if step, ok := p.lessonStep(entry, true); ok {
				step = step.As(Archive)
				step.Reasons = append(step.Reasons, IndexSize)
				step.Evidence = slices.Insert(step.Evidence, 0, fmt.Sprintf("the index of %s needs the room", budget.Agent))
				take(step)
			}
		}
		if over() { // its own notes fill it, so giving up sound lessons would not help
			steps = steps[:candidates]
		}
	}
	return steps
}

// coldest orders an index's lessons from the one least likely to be missed: the doubtful
// before the sound, notes on the project before lasting advice, unlinked before linked,
// and old before new.
func (p *planner) coldest(indexPath string, ranked []Step) []*memory.Entry {
	scores := map[string]float64{}
	for _, step := range ranked {
		if !step.Safe {
			scores[step.Path] = step.Score
		}
	}
	var entries []*memory.Entry
	for i := range p.Catalog.Entries {
		if entry := &p.Catalog.Entries[i]; entry.File.Folder.IndexPath() == indexPath && !Guards(entry.Header) {
			entries = append(entries, entry)
		}
	}
	slices.SortStableFunc(entries, func(a, b *memory.Entry) int {
		return cmp.Or(
			cmp.Compare(scores[b.Path()], scores[a.Path()]),
			cmp.Compare(memory.Lifetimes(nil).Days(a.Type), memory.Lifetimes(nil).Days(b.Type)),
			cmp.Compare(len(p.Backlinks[a.Path()]), len(p.Backlinks[b.Path()])),
			p.Dates[a.Path()].Compare(p.Dates[b.Path()]))
	})
	return entries
}
