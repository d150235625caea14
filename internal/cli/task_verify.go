package cli

import (
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"memo/memory/workspace"
)

func (a *app) taskVerifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verify",
		Short: "Run the task's contract and print a checklist",
		Long: `Check the required paths, run the build and test commands, look for placeholders among the
added lines, and list the evidence. A result lapses when the files change.

Exit status: 2 until every check passes.`,
		Example: "  memo task verify",
		Args:    onlyFlags,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, _ []string) error {
			// The commands have a process group of their own, which the terminal's signals do not reach.
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			list, err := tasks(w).Verify(ctx)
			a.exitIf(!list.Complete, exitBlocked)
			return a.finish(list, err, func() { a.printf("%s", lines(list.String())) })
		}),
	}
}

func (a *app) taskEvidenceCommand() *cobra.Command {
	var (
		note   string
		failed bool
	)
	cmd := &cobra.Command{
		Use:   "evidence NAME --note TEXT",
		Short: "Record a manual check or a review",
		Long:  "Record a manual check or a review of the files as they are now. It joins the contract, and lapses when they change.",
		Example: `  memo task evidence "burst by hand" --note "The 101st request got 429"
  memo task evidence review --note - < review.txt`,
		Args: someText("the name of the check"),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) (err error) {
			if note == "-" {
				if note, err = a.readText("-"); err != nil {
					return err
				}
			}
			if err := needFlag("note", note, "what was seen, or what the reviewer found"); err != nil {
				return err
			}
			result, err := tasks(w).RecordEvidence(cmd.Context(), asText(args), note, !failed)
			return a.finish(result, err, func() { a.printf("%s\n", result.Line()) })
		}),
	}
	cmd.Flags().StringVar(&note, "note", "", "`what` was seen, or - for standard input")
	cmd.Flags().BoolVar(&failed, "failed", false, "the check did not pass")
	return cmd
}

func (a *app) taskFinishCommand() *cobra.Command {
	var (
		abandon bool
		reason  string
	)
	cmd := &cobra.Command{
		Use:   "finish",
		Short: "Close the task, once it is verified",
		Long: `Close the task if memo task verify has passed on the files as they are. Its log moves to .memo/tasks/.

Exit status: 2 if it has not.`,
		Example: `  memo task finish
  memo task finish --abandon --reason "The gateway will do this"`,
		Args: onlyFlags,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, _ []string) error {
			if reason = strings.TrimSpace(reason); abandon != (reason != "") {
				return usagef("--abandon and --reason go together: say why the task ends unverified")
			}
			ended, err := tasks(w).Finish(cmd.Context(), reason)
			a.exitIf(!ended.Finished, exitBlocked)
			return a.finish(ended, err, func() {
				switch {
				case !ended.Finished:
					a.printf("%s", lines(ended.String()))
					a.notef("The task stays open. Run memo task verify, or give it up with --abandon --reason TEXT.\n")
				case abandon:
					a.printf("Abandoned; the log is in %s\n", ended.Log)
				default:
					a.printf("Finished; the log is in %s\n", ended.Log)
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&abandon, "abandon", false, "close it unverified")
	cmd.Flags().StringVar(&reason, "reason", "", "`why` it is abandoned")
	return cmd
}
