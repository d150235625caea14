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
		Use:   "check PROPOSAL | --staged",
		Short: "Ask whether a plan repeats a mistake",
		Long: `Hold a proposal against rejected ideas, stale assumptions, denied commands and the open task:
work already done, drift and loops. The nearest rejections are shown with any verdict.
A proposal of - is read from standard input. With --staged, hold the lines that the next commit adds
against the patterns of lessons.

Decisions and overrides are recorded; memo log shows them.

Exit status: 0 ALLOW, 1 WARN, 2 BLOCK.`,
		Example: `  memo check "Use MongoDB for the database"
  memo check "Use MongoDB for the import" --override --reason "A one-off script"
  memo check --staged`,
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
			return a.reportDecision(verdict.Decision, verdict, err, func() { a.printVerdict(verdict) })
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
	return a.reportDecision(verdict.Decision, verdict, err, func() {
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
	a.printf("%s", lines(a.advice(verdict.ForJudging())))
}

// reportDecision is finish for a command whose exit status is a decision.
func (a *app) reportDecision(decision guard.Decision, result any, err error, text func()) error {
	a.exitIf(decision == guard.Warn, exitFindings)
	a.exitIf(decision == guard.Block, exitBlocked)
	return a.finish(result, err, text)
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

func (a *app) rejectCommand() *cobra.Command {
	var reason, agent string
	cmd := &cobra.Command{
		Use:   "reject IDEA --reason TEXT",
		Short: "Record an idea that was turned down",
		Long: `Save an idea that was turned down as a lesson, so that memo check stops it from coming back.
Word it as it was proposed ("Use MongoDB"), not as its refusal.`,
		Example: `  memo reject "Use MongoDB" --reason "Orders need transactions across tables"`,
		Args:    cobra.MatchAll(someText("the idea"), flagNeeded("reason", "why the idea was turned down")),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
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
		Short:             "Lift a rejection",
		Long:              "Lift a rejection, named as a lesson or by its idea. The lesson becomes a decision that keeps both reasons.",
		Example:           `  memo reopen use-mongodb --reason "Orders moved to their own service"`,
		Args:              cobra.MatchAll(someText("the rejection's name"), flagNeeded("reason", "what has changed since the idea was rejected")),
		ValidArgsFunction: a.completeLessons(),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			written, err := w.Reopen(cmd.Context(), asText(args), reason)
			return a.finish(written, err, func() { a.printf("Reopened %s\n", a.paint(bold, written.Ref())) })
		}),
	}
	cmd.Flags().StringVar(&reason, "reason", "", "`what` has changed")
	return cmd
}
