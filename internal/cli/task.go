package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/guard"
	"memo/internal/shell"
	"memo/internal/task"
	"memo/memory/workspace"
)

func (a *app) taskCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "task",
		Short: "Keep a task's state across resets, and show that it is done",
		Long: `Keep the state of the work in hand in .memo/task.md, where it outlives an agent's context.
Each work tree has at most one open task. Only verify runs its commands, and start a --lint for its baseline.`,
		Example: `  memo task start "Rate-limit the API" --criterion "No schema changes" --test "go test ./..."
  memo task done "Added the token bucket"
  memo task handoff --next "Wire it into the router"
  memo task resume
  memo task verify`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		a.taskStartCommand(), a.taskAmendCommand(), a.taskShowCommand(), a.taskBriefCommand(), a.taskDoneCommand(), a.taskNextCommand(),
		a.taskBlockCommand(), a.taskRuleCommand(), a.taskAttemptCommand(), a.taskLoopsCommand(), a.taskDriftCommand(),
		a.taskVerifyCommand(), a.taskEvidenceCommand(), a.taskFindingCommand(), a.taskFinishCommand(), a.taskHandoffCommand(), a.taskResumeCommand(),
		a.taskLedgerCommand(),
	)
	return cmd
}

// taskChange turns a change to the task into a RunE that confirms it under a label.
func (a *app) taskChange(label string, change func(cmd *cobra.Command, w *workspace.Workspace, text string) (*task.Task, error)) func(*cobra.Command, []string) error {
	return a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
		text := asText(args)
		t, err := change(cmd, w, text)
		return a.finish(t, err, func() {
			a.printf("%s: %s\n", a.paint(bold, label), cmp.Or(text, t.Goal))
			for _, limit := range t.Understood {
				a.printf("  understood %q as %s\n", limit.Stated, limit.Flags())
			}
			if len(t.Understood) > 0 {
				a.notef("If that is wrong: memo task amend --drop %s\n", shell.Quote(t.Understood[0].Items()[0]))
			}
		})
	})
}

// bindingFlags adds the limits and checks that can hold for many tasks alike.
func bindingFlags(cmd *cobra.Command, plan *task.Spec) {
	flags := cmd.Flags()
	flags.StringArrayVar(&plan.Scope, "scope", nil, "a `glob` of the files that may change (repeatable)")
	flags.StringArrayVar(&plan.Forbid, "forbid", nil, "a `glob` of the files that must not change (repeatable)")
	flags.BoolVar(&plan.NoNewDependencies, "no-new-dependencies", false, "no manifest may gain a dependency")
	flags.StringArrayVar(&plan.Builds, "build", nil, "a build `command` that must pass (repeatable)")
	flags.StringArrayVar(&plan.Tests, "test", nil, "a test `command` that must pass (repeatable)")
	flags.StringArrayVar(&plan.Lints, "lint", nil, "a `command` that may print no line that it does not print now (repeatable)")
	flags.StringArrayVar(&plan.Reviews, "review", nil, "a review `command` that must pass, run after the other checks (repeatable)")
}

func planFlags(cmd *cobra.Command, plan *task.Spec) {
	bindingFlags(cmd, plan)
	flags := cmd.Flags()
	flags.StringArrayVar(&plan.Criteria, "criterion", nil, "`what` must be true at the end; it needs a check or evidence (repeatable)")
	flags.BoolVar(&plan.AllowEmpty, "allow-empty", false, "the task can be complete with no file changed")
	flags.StringArrayVar(&plan.Paths, "require", nil, "a `path` or glob that must exist at the end (repeatable)")
	flags.StringArrayVar(&plan.Evidence, "evidence", nil, "the `name` of a manual check or review that must be recorded (repeatable)")
	flags.DurationVar(&plan.TimeLimit, "time-limit", 0, "how long each command may run, as `90s` or 20m (default 10m)")
}

func (a *app) taskStartCommand() *cobra.Command {
	var plan task.Spec
	cmd := &cobra.Command{
		Use:     "start GOAL",
		Short:   "Open a task, with its criteria, limits and contract",
		Example: `  memo task start "Rate-limit the API" --criterion "Backend only" --scope 'api/**' --test "go test ./..."`,
		Args:    someText("a goal"),
		RunE: a.taskChange("Started", func(cmd *cobra.Command, w *workspace.Workspace, goal string) (*task.Task, error) {
			plan.Goal = goal
			return tasks(w).Start(cmd.Context(), plan)
		}),
	}
	planFlags(cmd, &plan)
	return cmd
}

func (a *app) taskAmendCommand() *cobra.Command {
	var (
		plan    task.Spec
		dropped []string
	)
	cmd := &cobra.Command{
		Use:     "amend [GOAL]",
		Short:   "Change the goal, criteria, limits or contract",
		Example: `  memo task amend --drop "make test" --test "make check" --evidence review`,
		RunE: a.taskChange("Amended", func(cmd *cobra.Command, w *workspace.Workspace, goal string) (*task.Task, error) {
			if plan.Goal = goal; goal == "" && cmd.Flags().NFlag() == 0 {
				return nil, usagef("amend needs a new goal, or something to add or drop")
			}
			return tasks(w).Amend(cmd.Context(), plan, dropped)
		}),
	}
	planFlags(cmd, &plan)
	cmd.Flags().StringArrayVar(&dropped, "drop", nil, "take this `item` out of the criteria, limits or contract (repeatable)")
	return cmd
}

func (a *app) taskShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "show",
		Short:   "Show the open task",
		Example: "  memo task show --json",
		Args:    onlyFlags,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, _ []string) error {
			status, err := tasks(w).Progress(cmd.Context())
			if err != nil && !errors.Is(err, task.ErrNoTask) {
				return err
			}
			shown := struct {
				Open bool `json:"open"`
				*task.Progress
			}{status != nil, status}
			return a.report(shown, func() {
				if shown.Open {
					a.printf("%s", lines(status.Checkpoint))
				} else {
					a.notef("No task is open.\n")
				}
			})
		}),
	}
}

func (a *app) taskDoneCommand() *cobra.Command {
	var commits []string
	cmd := &cobra.Command{
		Use:     "done STEP",
		Short:   "Record a step as done, with its commits",
		Example: `  memo task done "Added the token bucket"`,
		Args:    someText("the step that is done; memo task finish ends the whole task"),
		RunE: a.taskChange("Done", func(cmd *cobra.Command, w *workspace.Workspace, step string) (*task.Task, error) {
			return tasks(w).CompleteStep(cmd.Context(), step, commits)
		}),
	}
	cmd.Flags().StringArrayVar(&commits, "commit", nil, "a `revision` that did it (repeatable; default: those since the last step)")
	return cmd
}

func (a *app) taskNextCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "next ACTION",
		Short:   "Record the next action",
		Example: `  memo task next "Wire the limiter into the router"`,
		Args:    someText("the next action"),
		RunE: a.taskChange("Next", func(_ *cobra.Command, w *workspace.Workspace, action string) (*task.Task, error) {
			return tasks(w).Note(task.Next(action))
		}),
	}
}

func (a *app) taskBlockCommand() *cobra.Command {
	var cleared bool
	block := a.taskChange("Blocked", func(_ *cobra.Command, w *workspace.Workspace, blocker string) (*task.Task, error) {
		return tasks(w).Note(task.Blocked(blocker))
	})
	unblock := a.inWorkspace(func(_ *cobra.Command, w *workspace.Workspace, args []string) error {
		t, blocker, err := tasks(w).Unblock(asText(args))
		return a.finish(t, err, func() { a.printf("%s: %s\n", a.paint(bold, "Cleared"), blocker) })
	})
	cmd := &cobra.Command{
		Use:   "block BLOCKER",
		Short: "Record what stands in the way, or clear it",
		Example: `  memo task block "Waiting for the staging credentials"
  memo task block --clear credentials`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cleared {
				return unblock(cmd, args)
			}
			if err := someText("the blocker")(cmd, args); err != nil {
				return err
			}
			return block(cmd, args)
		},
	}
	cmd.Flags().BoolVar(&cleared, "clear", false, "clear the blocker that has these words, or the only one")
	return cmd
}

func (a *app) taskRuleCommand() *cobra.Command {
	var cost string
	cmd := &cobra.Command{
		Use:     "rule RULING --cost TEXT",
		Short:   "Record a question that was settled, and the cost if wrong",
		Example: `  memo task rule "Limit by API key, not address" --cost "One noisy key starves its team"`,
		Args:    cobra.MatchAll(someText("the ruling"), flagNeeded("cost", "what it costs if the ruling is wrong")),
		RunE: a.taskChange("Ruled", func(_ *cobra.Command, w *workspace.Workspace, ruling string) (*task.Task, error) {
			return tasks(w).Note(task.Ruling{Text: ruling, Cost: cost}.Entry())
		}),
	}
	cmd.Flags().StringVar(&cost, "cost", "", "`what` it costs if wrong")
	return cmd
}

func tasks(w *workspace.Workspace) task.Tracker { return guard.New(w.Store).Tasks }

func (a *app) taskHandoffCommand() *cobra.Command {
	var next string
	cmd := &cobra.Command{
		Use:     "handoff [WORK IN FLIGHT]",
		Short:   "End a cycle and write a checkpoint for the next",
		Long:    "End a cycle of work and write .memo/handoff.md: at most 150 lines and about 2,000 tokens.",
		Example: `  memo task handoff "The refill is written but not tested" --next "Test the refill"`,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			out, err := tasks(w).HandOff(cmd.Context(), asText(args), strings.TrimSpace(next))
			return a.finish(out, err, func() {
				if out.Path == "" {
					a.printf("Logged the handoff; memo task resume prints the checkpoint\n")
				} else {
					a.printf("Wrote %s\n", a.paint(bold, out.Path))
				}
				if out.Next == "" && !out.Verifier.Complete {
					a.notef("It names no next action; memo task next ACTION tells memo task resume.\n")
				}
			})
		}),
	}
	cmd.Flags().StringVar(&next, "next", "", "the next `action`")
	return cmd
}

func (a *app) taskResumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "resume",
		Short: "Pick the task up again, checked against git",
		Long: `Print the checkpoint, name each way in which git now differs from it, and answer continue or stop.
It stops after two handoffs without progress on one item, three on any, or 25 cycles with idle ones
counted twice, and when no task is open.

Exit status: 0 continue, 2 stop.`,
		Example: `  while memo task resume > brief.md; do my-agent brief.md; done`,
		Args:    onlyFlags,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, _ []string) error {
			resumed, err := tasks(w).Resume(cmd.Context())
			a.exitIf(resumed.Decision != task.Continue, exitBlocked)
			return a.finish(resumed, err, func() { a.printResumed(resumed) })
		}),
	}
}

func (a *app) printResumed(resumed task.Resumed) {
	if resumed.Progress != nil {
		a.printf("%s\n", lines(resumed.Checkpoint))
	}
	if n := len(resumed.Mismatches); n > 0 {
		const shown = 20
		a.printf("## Mismatches\n\n")
		for _, mismatch := range resumed.Mismatches[:min(n, shown)] {
			a.printf("- %s\n", mismatch)
		}
		if n > shown {
			a.printf("- and %d more; --json lists them all\n", n-shown)
		}
		a.printf("\n")
	}
	if resumed.Decision == task.Stop {
		a.printf("%s: %s\n", a.paint(red, resumed.Decision), resumed.Reason)
	} else {
		a.printf("%s\n", a.paint(green, resumed.Decision))
	}
}
