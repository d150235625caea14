package cli

import (
	"github.com/spf13/cobra"

	"memo/internal/guard"
	"memo/internal/task"
	"memo/memory"
	"memo/memory/workspace"
)

func (a *app) taskAttemptCommand() *cobra.Command {
	var (
		attempt task.Attempt
		passed  bool
	)
	cmd := &cobra.Command{
		Use:   "attempt FIX --failure TEXT | --passed",
		Short: "Record a fix and how it failed",
		Long: `Record a fix that was tried and how it failed. --passed ends the loop of one command, or with
no --command, every loop.

Exit status: 1 at two failures alike, 2 at four.`,
		Example: `  memo task attempt "Raised the timeout" --failure "TestBurst: deadline exceeded"
  go test ./... 2>&1 | memo task attempt "Locked the bucket" --failure -
  memo task attempt --passed`,
		Args: eitherFlag("failure", "passed"),
		RunE: a.inWorkspace(func(_ *cobra.Command, w *workspace.Workspace, args []string) (err error) {
			if attempt.Fix = asText(args); passed {
				if _, err := tasks(w).Note(task.Passed(attempt.Command)); err != nil {
					return err
				}
				return a.reportLoops(guard.New(w.Store).Loops())
			}
			if attempt.Failure == "-" {
				if attempt.Failure, err = a.read("-", task.ReadOutput); err != nil {
					return err
				}
			}
			if attempt.Fix == "" {
				return usagef("attempt needs the fix that was tried")
			}
			if err := needFlag("failure", attempt.Failure, "the error that followed; or --passed if there was none"); err != nil {
				return err
			}
			return a.reportLoops(guard.New(w.Store).RecordAttempt(attempt))
		}),
	}
	cmd.Flags().StringVar(&attempt.Failure, "failure", "", "the error `text`, or - for standard input")
	cmd.Flags().StringVar(&attempt.Command, "command", "", "the `command` that failed or passed")
	cmd.Flags().BoolVar(&passed, "passed", false, "it worked")
	return cmd
}

func (a *app) taskLoopsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "loops",
		Short:   "List the failures that keep coming back",
		Long:    "List the failures that keep coming back.\n\nExit status: 1 at two alike, 2 at four.",
		Example: "  memo task loops",
		Args:    onlyFlags,
		RunE: a.inWorkspace(func(_ *cobra.Command, w *workspace.Workspace, _ []string) error {
			return a.reportLoops(guard.New(w.Store).Loops())
		}),
	}
}

func (a *app) reportLoops(verdict guard.Verdict, err error) error {
	return a.reportDecision(verdict.Decision, verdict, err, func() {
		if verdict.Decision == guard.Allow {
			a.printf("No loop.\n")
		} else {
			a.printVerdict(verdict)
		}
	})
}

func (a *app) taskDriftCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "drift [ACTIVITY]",
		Short: "Judge whether work still serves the task",
		Long: `Judge an activity against the goal, criteria and limits. With none, judge all that has changed
since the task started. Where memo cannot tell, it says so and prints those for you to judge by.

Exit status: 0 ON_TASK, 1 POSSIBLE_DRIFT or HIGH_DRIFT; 2 for HIGH_DRIFT if guard.drift-blocks is set.`,
		Example: `  memo task drift "Restyle the login page"
  memo task drift`,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			result, err := guard.New(w.Store).Drift(cmd.Context(), asText(args))
			decision := guard.New(w.Store).DriftDecision(result)
			return a.reportDecision(decision, result, err, func() {
				if result.Unknown {
					a.printf("%s, for want of evidence\n", result.Level)
					result.Evidence = append(result.Evidence, result.Terms...)
				} else {
					a.printf("%s (score %.2f)\n", a.paintDecision(decision, string(result.Level)), result.Score)
				}
				for _, evidence := range result.Evidence {
					a.printf("  %s\n", evidence)
				}
			})
		}),
	}
}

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
			return a.finish(map[string][]task.RoleTotal{"roles": totals}, err, func() { a.printLedger(totals) })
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
	a.printf("%s", lines(task.LedgerTable(totals)))
}
