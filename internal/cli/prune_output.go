package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memo/internal/plain"
	"memo/memory"
	"memo/prune"
)

func (a *app) printPlan(plan *prune.Plan, o pruneOptions) {
	const indent, mostEvidence, mostMerelyOld = "         ", 5, 5
	// In a store left alone for a season, nearly every lesson is old.
	listed := slices.DeleteFunc(slices.Clone(plan.Steps), func(step prune.Step) bool { return slices.Equal(step.Reasons, []prune.Reason{prune.Stale}) })
	if len(plan.Steps)-len(listed) <= mostMerelyOld || o.chooses() {
		listed = plan.Steps
	}
	for _, step := range listed {
		a.printStep(step, strings.Join(names(step.Reasons), ", "))
		a.printf("%s%s\n", indent, plain.Cut(plain.Line(step.Description), max(cmp.Or(a.width(), 120)-len(indent), 20)))
		evidence := step.Evidence
		if last := len(evidence) - 1; len(evidence) > mostEvidence+1 && len(o.Refs) == 0 {
			if memory.IsIndex(step.Path) { // only a lesson's evidence ends with its standing
				last++
			}
			evidence = slices.Concat(plain.Few(evidence[:last], mostEvidence-1), evidence[last:])
		}
		for _, line := range evidence {
			a.printf("%s%s\n", indent, a.paint(dim, "- "+line))
		}
		a.printf("\n")
	}
	if old := len(plan.Steps) - len(listed); old > 0 {
		a.printf("%s %d lessons that are only old; --reason stale-date lists them\n\n", a.paint(cyan, "confirm "), old)
	}
	a.printOutlook(plan, o)
}

// printOutlook says what the plan comes to, and how to go on.
func (a *app) printOutlook(plan *prune.Plan, o pruneOptions) {
	for _, unchecked := range plan.Unchecked {
		a.printf("Not checked: %s: %s\n", unchecked.Rule, unchecked.Reason)
	}
	over := slices.DeleteFunc(slices.Clone(plan.Indexes), func(b prune.Budget) bool {
		return b.After.Share(plan.Cap()) <= 1 || o.Agent != "" && b.Agent != o.Agent || len(o.Refs)+len(o.Reasons) > 0
	})
	switch {
	case len(plan.Steps) > 0:
		a.printf("%s: %s.\n", a.paint(bold, plain.Count(len(plan.Steps), "step")), prune.Tally(plan.Steps))
		if plan.Saves.Tokens > 0 {
			a.printf("The plan saves %s.\n", plan.Saves.String())
		} else {
			a.printf("The plan saves no index lines or tokens.\n")
		}
	case o.Fit && len(over) == 0:
		a.printf("Every index fits.\n")
	default:
		a.printf("Nothing to prune.\n")
	}
	for _, budget := range over {
		remedy := a.advice("memo prune --fit plans more")
		if o.Fit {
			remedy = "archiving cannot make the room; shorten " + budget.Path + " by hand"
		}
		a.printf("The index of %s stays over its cap, at %s: %s.\n", budget.Agent, prune.Fullness(budget.After.Size, plan.Cap()), remedy)
	}
	switch safe := len(plan.Safe().Steps); {
	case len(plan.Steps) == 0:
	case o.chooses() && slices.ContainsFunc(plan.Steps, func(step prune.Step) bool { return !step.Waits() }):
		a.printf("Nothing was changed. Add %s to carry this out, or %s to review it.\n", a.paint(bold, "--apply"), a.paint(bold, "--interactive"))
	case safe > 0:
		a.printf("Nothing was changed. %s reviews it;\n%s does what needs no judgement (%s).\n",
			a.paint(bold, a.advice("memo prune --interactive")), a.paint(bold, "--apply"), plain.Count(safe, "step"))
	default:
		a.printf("Nothing was changed. %s reviews it.\n", a.paint(bold, a.advice("memo prune --interactive")))
	}
}

func (a *app) printStep(step prune.Step, note string) {
	colour := cyan
	if step.Action == prune.Delete {
		colour = red
	} else if step.Safe {
		colour = green
	}
	a.printf("%s %s%s", a.paint(colour, fmt.Sprintf("%-8s", step.Action)), a.paint(bold, step.Name()), step.Object())
	if note != "" {
		a.printf("  %s", a.paint(dim, "("+note+")"))
	}
	a.printf("\n")
}

func (a *app) printPruned(pruned prune.Applied) {
	if len(pruned.Changed) == 0 {
		a.printf("Nothing was changed.\n")
		return
	}
	a.printf("Pruned: %s.", prune.Tally(pruned.Steps))
	if pruned.Saves.Tokens > 0 {
		a.printf(" Saved %s.", pruned.Saves.String())
	}
	a.printf("\n%s reverses it.\n", a.paint(bold, a.advice("memo undo "+pruned.ID)))
	for _, merged := range pruned.Merged {
		a.printf("Make one text of the two in %s\n", merged)
	}
}

// printRemainder says what an --apply has left to a person.
func (a *app) printRemainder(plan, chosen *prune.Plan) {
	if plan != chosen {
		if left := slices.DeleteFunc(slices.Clone(plan.Steps), func(step prune.Step) bool { return step.Safe }); len(left) > 0 {
			a.printf("Left to your judgement: %s. See %s.\n", plain.Count(len(left), "step"), a.advice("memo prune --interactive"))
		}
		return
	}
	var unread []string
	for _, step := range plan.Steps {
		if step.Waits() && step.Action == prune.Edit {
			a.printf("Left to edit by hand: %s\n", step.Name())
		} else if step.Waits() {
			unread = append(unread, step.Name())
		}
	}
	if len(unread) > 0 {
		a.printf("Not confirmed, since nobody has read them: %s.\nCheck each and run %s, or use %s.\n",
			plain.List(unread, 5), a.advice("memo confirm NAME"), a.advice("memo prune --interactive"))
	}
}
