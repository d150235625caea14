package cli

import (
	"github.com/spf13/cobra"

	"memo/memory/workspace"
)

func (a *app) rejectCommand() *cobra.Command {
	var reason, agent string
	cmd := &cobra.Command{
		Use:     "reject IDEA --reason TEXT",
		GroupID: groupGuard,
		Short:   "Record an idea that was turned down",
		Long: `Save an idea that was turned down as a lesson, so that memo check stops it from coming back.
Word it as it was proposed ("Use MongoDB"), not as its refusal.`,
		Example:           `  memo reject "Use MongoDB" --reason "Orders need transactions across tables"`,
		Args:              someText("the idea"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			if err := needFlag("reason", reason, "why the idea was turned down"); err != nil {
				return err
			}
			written, err := w.Reject(cmd.Context(), asText(args), reason, defaultAgent(agent))
			return a.finish(written, err, func() { a.printf("Rejected %s\n", a.paint(bold, written.Ref())) })
		}),
	}
	cmd.Flags().StringVar(&reason, "reason", "", "`why` it was turned down")
	a.agentFlag(cmd, &agent, "the `agent` whose lesson it is (default $MEMO_AGENT, else shared)")
	return cmd
}

func (a *app) reopenCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:               "reopen LESSON --reason TEXT",
		GroupID:           groupGuard,
		Short:             "Lift a rejection",
		Long:              "Lift a rejection, named as a lesson or by its idea. The lesson becomes a decision that keeps both reasons.",
		Example:           `  memo reopen use-mongodb --reason "Orders moved to their own service"`,
		Args:              someText("the rejection's name"),
		ValidArgsFunction: a.completeLessons,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			if err := needFlag("reason", reason, "what has changed since the idea was rejected"); err != nil {
				return err
			}
			written, err := w.Reopen(cmd.Context(), asText(args), reason)
			return a.finish(written, err, func() { a.printf("Reopened %s\n", a.paint(bold, written.Ref())) })
		}),
	}
	cmd.Flags().StringVar(&reason, "reason", "", "`what` has changed")
	return cmd
}
