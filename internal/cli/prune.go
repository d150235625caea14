package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/plain"
	"memo/internal/tui"
	"memo/memory"
	"memo/memory/workspace"
	"memo/prune"
)

type pruneOptions struct {
	prune.Request
	apply, interactive, publish bool
	planFile                    string
	reasons                     []string
}

func (a *app) pruneCommand() *cobra.Command {
	var o pruneOptions
	cmd := &cobra.Command{
		Use:   "prune [LESSON...]",
		Short: "Plan what to clear out, with evidence, and apply what you choose",
		Long: `Print a ranked plan of lessons to delete, merge, archive, fix, edit, confirm or promote to
shared, each with its evidence. Nothing changes without --apply or --interactive.

--apply alone does only what needs no judgement: exact duplicates within a folder, dangling
index entries and renamed paths. With lessons, --reason, --fit or --plan, it applies the plan
that the same command prints without it. Pinned lessons are never proposed, opposites
are never merged, and a lesson is confirmed only if you name it or see it in --interactive.

A prune is one step in history: memo undo returns every byte.`,
		Example: `  memo prune
  memo prune --interactive
  memo prune --apply --reason status-note
  memo prune --apply --as archive reviewer/old-build-flags
  memo prune --json > plan.json && $EDITOR plan.json && memo prune --apply --plan plan.json`,
		ValidArgsFunction: a.completeLessons(),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			o.Refs = args
			return a.prune(cmd.Context(), w, o)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.apply, "apply", false, "carry out the safe steps, or those chosen")
	flags.BoolVarP(&o.interactive, "interactive", "i", false, "review the plan with one key for each decision")
	flags.BoolVar(&o.Fit, "fit", false, "plan just enough to give each full index room: split its notes, then archive")
	flags.StringSliceVar(&o.reasons, "reason", nil, "only steps with this `reason`: "+strings.Join(names(prune.Reasons()), ", "))
	flags.StringVar((*string)(&o.As), "as", "", "give the chosen lessons this `action` instead: delete, archive, merge, promote or confirm")
	flags.StringVar(&o.planFile, "plan", "", "with --apply, take the steps from this edited --json `file` (- for standard input)")
	flags.BoolVar(&o.publish, "publish", false, "allow a merge from a private root into one that git tracks")
	a.agentFlag(cmd, &o.Agent, "only this agent's lessons")
	completeFlag(cmd, "reason", cobra.FixedCompletions(names(prune.Reasons()), cobra.ShellCompDirectiveNoFileComp))
	completeFlag(cmd, "as", cobra.FixedCompletions(names(overrides()), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// overrides lists the actions that need no more than the plan has.
func overrides() []prune.Action {
	return []prune.Action{prune.Delete, prune.Archive, prune.Merge, prune.Promote, prune.Confirm}
}

func names[T ~string](values []T) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return texts
}

// chooses reports whether the user has said which steps they want.
func (o *pruneOptions) chooses() bool { return len(o.Refs)+len(o.reasons) > 0 || o.Fit }

// check validates the flags and completes the request from them.
func (o *pruneOptions) check() error {
	for _, reason := range o.reasons {
		if o.Reasons = append(o.Reasons, prune.Reason(reason)); !slices.Contains(prune.Reasons(), prune.Reason(reason)) {
			return usagef("no reason %q; choose from %s", reason, strings.Join(names(prune.Reasons()), ", "))
		}
	}
	switch {
	case o.As != "" && !slices.Contains(overrides(), o.As):
		return usagef("--as takes %s", strings.Join(names(overrides()), ", "))
	case o.As != "" && !o.chooses():
		return usagef("--as needs lessons or a --reason to apply to")
	case o.As == prune.Confirm && len(o.Refs) == 0:
		return usagef("--as confirm needs the lessons by name; read each, or use --interactive")
	case o.apply && o.interactive:
		return usagef("choose --apply or --interactive")
	case o.planFile != "" && (!o.apply || o.chooses() || o.Agent != ""):
		return usagef("--plan goes with --apply and no other choice of steps")
	}
	return nil
}

func (a *app) prune(ctx context.Context, w *workspace.Workspace, o pruneOptions) error {
	if err := o.check(); err != nil {
		return err
	}
	if o.interactive && !a.canShowScreen() {
		return usagef("--interactive needs a terminal and no --json; without one, edit a --json plan and pass it to --apply --plan")
	}
	plan, err := a.planFor(ctx, w, o)
	switch {
	case err != nil:
		return err
	case o.interactive && len(plan.Steps) > 0:
		return a.review(ctx, w, plan, o.publish)
	case !o.apply:
		return a.report(plan, func() { a.printPlan(plan, o) })
	}
	chosen := plan
	if o.planFile == "" && !o.chooses() {
		chosen = plan.Safe()
	} else if o.planFile == "" && len(plan.Unattended().Steps) < len(plan.Steps) {
		chosen = plan.Unattended()
	}
	pruned, err := w.Prune(ctx, prune.Selection{Steps: chosen.Steps, Digests: plan.Digests, Publish: o.publish})
	return a.finish(pruned, err, func() {
		for _, step := range pruned.Steps {
			a.printStep(step, "")
		}
		a.printPruned(pruned)
		a.printRemainder(plan, chosen)
	})
}

func (a *app) planFor(ctx context.Context, w *workspace.Workspace, o pruneOptions) (*prune.Plan, error) {
	if o.planFile == "" {
		return w.Plan(ctx, o.Request)
	}
	text, err := a.readText(o.planFile)
	if err != nil {
		return nil, err
	}
	plan, err := prune.Parse([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("%s is not a plan from memo prune --json: %w", o.planFile, err)
	}
	return plan, nil
}

func (a *app) review(ctx context.Context, w *workspace.Workspace, plan *prune.Plan, publish bool) error {
	if err := a.flush(); err != nil {
		return err
	}
	var pruned *prune.Applied
	var warnings []string // held back while the screen is in use
	options := a.options()
	options.Warn = func(message string) { warnings = append(warnings, message) }
	err := tui.Run(ctx, a.Stdin, a.Stdout, tui.Review{
		Plan: plan,
		Read: w.Store.Read,
		Edit: func(lesson, text string) (result string, err error) {
			err = a.inEditor(ctx, w, lesson, text, func(edited string) error {
				result = edited
				return memory.CheckContent(memory.NewDocument("", edited), text)
			})
			return result, err
		},
		Apply: func(steps []prune.Step) error {
			fresh, err := a.open(ctx, options) // a review can take long
			if err != nil {
				return err
			}
			warnings = nil
			done, err := fresh.Prune(ctx, prune.Selection{Steps: steps, Digests: plan.Digests, Publish: publish})
			if err == nil {
				pruned = &done
			}
			return err
		},
	})
	if pruned == nil {
		a.printf("Nothing was changed.\n")
		return err
	}
	for _, warning := range warnings {
		a.notef("memo: %s\n", warning)
	}
	a.printPruned(*pruned)
	return err
}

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
		remedy := a.advice(makesRoom(budget.Remedy))
		if o.Fit && slices.ContainsFunc(plan.Steps, func(step prune.Step) bool { return step.Action == prune.Split && step.Path == budget.Path }) {
			remedy = "once its notes are lessons, --fit can archive those"
		} else if o.Fit {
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
			a.printf("Left to your judgement: %s. See memo prune --interactive.\n", plain.Count(len(left), "step"))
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
