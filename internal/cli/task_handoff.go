package cli

import (
	"github.com/spf13/cobra"

	"memo/internal/task"
	"memo/memory/workspace"
)

func (a *app) taskHandoffCommand() *cobra.Command {
	var next string
	cmd := &cobra.Command{
		Use:     "handoff [WORK IN FLIGHT]",
		Short:   "End a cycle and write a checkpoint for the next",
		Long:    "End a cycle of work and write .memo/handoff.md: at most 150 lines and about 2,000 tokens.",
		Example: `  memo task handoff "The refill is written but not tested" --next "Test the refill"`,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			out, err := tasks(w).HandOff(cmd.Context(), asText(args), asText([]string{next}))
			return a.finish(out, err, func() {
				a.printf("Wrote %s\n", a.paint(bold, out.Path))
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
			if err != nil {
				return err
			}
			return a.reportDecision(allowIf(resumed.Decision == task.Continue), resumed, func() { a.printResumed(resumed) })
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
