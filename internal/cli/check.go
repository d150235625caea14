package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/guard"
	"memo/memory/workspace"
)

func (a *app) checkCommand() *cobra.Command {
	var (
		staged, override bool
		reason           string
	)
	cmd := &cobra.Command{
		Use:     "check PROPOSAL | --staged",
		GroupID: groupGuard,
		Short:   "Ask whether a plan repeats a mistake",
		Long: `Hold a proposal against rejected ideas, stale assumptions, denied commands and the open task:
work already done, drift and loops. A proposal of - is read from standard input. With --staged,
hold the lines that the next commit adds against the patterns of lessons.

Decisions and overrides are recorded; memo log shows them.

Exit status: 0 ALLOW, 1 WARN, 2 BLOCK.`,
		Example: `  memo check "Use MongoDB for the database"
  memo check "Use MongoDB for the import" --override --reason "A one-off script"
  memo check --staged`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) (err error) {
			proposal := asText(args)
			switch reason = strings.TrimSpace(reason); {
			case staged == (proposal != ""):
				return usagef("check needs either a proposal or --staged")
			case override != (reason != ""):
				return usagef("--override and --reason go together: say why this one may go ahead")
			case proposal == "-":
				if proposal, err = a.readText("-"); err != nil {
					return err
				}
			}
			if staged {
				return a.checkStaged(cmd, w, reason)
			}
			verdict, err := guard.New(w.Store).Check(cmd.Context(), proposal, reason)
			if err != nil {
				return err
			}
			return a.reportVerdict(verdict, func() { a.printVerdict(verdict) })
		}),
	}
	cmd.Flags().BoolVar(&staged, "staged", false, "check the lines that the next commit adds")
	cmd.Flags().BoolVar(&override, "override", false, "let this one through, and record that")
	cmd.Flags().StringVar(&reason, "reason", "", "`why` it is overridden")
	return cmd
}

// checkStaged is silent when there is nothing to say, since it runs at every commit.
func (a *app) checkStaged(cmd *cobra.Command, w *workspace.Workspace, override string) error {
	verdict, err := guard.New(w.Store).CheckStaged(cmd.Context(), override)
	if err != nil {
		return err
	}
	return a.reportVerdict(verdict, func() {
		if len(verdict.Reasons) > 0 {
			a.printVerdict(verdict)
		}
		if verdict.Decision == guard.Block {
			a.notef("Change the lines, or let them into this commit with: memo check --staged --override --reason TEXT\n")
		}
	})
}

func (a *app) printVerdict(verdict guard.Verdict) {
	a.printf("%s (risk %.2f)\n", a.paintDecision(verdict.Decision, string(verdict.Decision)), verdict.Risk)
	if verdict.Override != nil {
		a.printf("overrides %s: %s\n", verdict.Override.Was, verdict.Override.Reason)
	}
	if len(verdict.Reasons) > 0 {
		a.printf("%s\n", lines(a.advice(verdict.Listing())))
	}
}

// reportVerdict prints a verdict and ends with the status of its decision.
func (a *app) reportVerdict(verdict guard.Verdict, text func()) error {
	return a.reportDecision(verdict.Decision, verdict, text)
}

func (a *app) reportDecision(decision guard.Decision, result any, text func()) error {
	switch err := a.report(result, text); {
	case err != nil:
		return err
	case decision == guard.Warn:
		return exitFindings
	case decision == guard.Block:
		return exitBlocked
	}
	return nil
}

func (a *app) paintDecision(decision guard.Decision, text string) styled {
	switch decision {
	case guard.Block:
		return a.paint(red, text)
	case guard.Warn:
		return a.paint(yellow, text)
	}
	return a.paint(green, text)
}
