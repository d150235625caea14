package cli

import (
	"github.com/spf13/cobra"

	"memo/internal/task"
	"memo/memory"
	"memo/memory/workspace"
)

func (a *app) taskLedgerCommand() *cobra.Command {
	var run task.AgentRun
	cmd := &cobra.Command{
		Use:   "ledger [ROLE --tokens N]",
		Short: "Record an agent's run, and total the runs by role",
		Long: `Record what a run of an agent cost and found, and total all runs in this work tree by role. A reviewer
is marked when each of its last two runs gave under 1.0 findings that changed code in 100,000 tokens.`,
		Example: `  memo task ledger reviewer --tokens 84000 --changed 2 --refuted 1
  memo task ledger`,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			if run.Role = asText(args); run != (task.AgentRun{}) {
				if memory.Slug(run.Role) == "" || run.Tokens <= 0 || run.Changed < 0 || run.Refuted < 0 {
					return usagef("a run needs a role and --tokens above 0, and no count below 0")
				}
				if err := tasks(w).RecordRun(cmd.Context(), run); err != nil {
					return err
				}
			}
			totals, err := tasks(w).Ledger()
			if err != nil {
				return err
			}
			return a.report(map[string][]task.RoleTotal{"roles": totals}, func() { a.printLedger(totals) })
		}),
	}
	cmd.Flags().IntVar(&run.Tokens, "tokens", 0, "the tokens that the run used")
	cmd.Flags().IntVar(&run.Changed, "changed", 0, "its findings that changed code")
	cmd.Flags().IntVar(&run.Refuted, "refuted", 0, "its findings that proved wrong")
	return cmd
}

func (a *app) printLedger(totals []task.RoleTotal) {
	if len(totals) == 0 {
		a.notef("No runs are recorded.\n")
		return
	}
	width := len("role")
	for _, total := range totals {
		width = max(width, len(total.Role))
	}
	a.printf("%-*s  runs      tokens  changed  refuted  per 100k\n", width, "role")
	for _, t := range totals {
		a.printf("%-*s  %4d  %10d  %7d  %7d  %8.2f", width, t.Role, t.Runs, t.Tokens, t.Changed, t.Refuted, t.Yield)
		if t.Marked {
			a.printf("  %s", a.paint(yellow, "under 1.0 twice running"))
		}
		a.printf("\n")
	}
}
