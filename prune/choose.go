package prune

import (
	"slices"

	"memo/memory"
)

// Safe returns the part of the plan that needs no judgement: exact duplicates within a
// folder, dangling entries and renamed paths.
func (p *Plan) Safe() *Plan {
	var steps []Step
	for _, step := range p.Steps {
		if step.Safe {
			steps = append(steps, step)
		} else if step.Repairable() {
			steps = append(steps, step.As(Fix))
		}
	}
	return p.with(steps)
}

// A Choice narrows a plan. A step must meet each of the tests that are set.
type Choice struct {
	Paths   []string
	Reasons []Reason
	Agent   string
	// As replaces the proposed action of every chosen lesson.
	As Action
}

// Choose returns the chosen part of the plan.
func (p *Plan) Choose(choice Choice) *Plan {
	var steps []Step
	for _, step := range p.Steps {
		wanted := slices.DeleteFunc(slices.Clone(step.Reasons), func(r Reason) bool { return !slices.Contains(choice.Reasons, r) })
		step.Reviewed = slices.Contains(choice.Paths, step.Path)
		switch {
		case len(choice.Paths) > 0 && !step.Reviewed,
			len(choice.Reasons) > 0 && len(wanted) == 0,
			choice.Agent != "" && step.Agent() != choice.Agent:
			continue
		case choice.As != "" && !memory.IsIndex(step.Path):
			step = step.As(choice.As)
		case len(wanted) > 0 && !slices.Contains(wanted, step.Reasons[0]):
			if wanted[0].mildest() == Confirm {
				continue // a stamp of approval would hide the weightier reason
			}
			// Asking for renamed paths must not delete the status note that has one.
			step = step.As(wanted[0].mildest())
		}
		steps = append(steps, step)
	}
	if choice.As == "" && len(choice.Reasons) > 0 { // a lesser reason may have called for a merge
		withholdMerges(steps, p.read)
	}
	return p.with(steps)
}

// mildest returns the action that a reason calls for when another one outweighs it.
func (r Reason) mildest() Action {
	switch r {
	case RenamedPath, DanglingEntry:
		return Fix
	case StatusNote, IndexSize:
		return Archive
	case Duplicate, Similar:
		return Merge
	case LearnedTwice:
		return Promote
	case Stale, CodeDeleted:
		return Confirm
	}
	return Edit
}
