package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/learn"
	"memo/internal/task"
	"memo/memory/workspace"
)

func (a *app) taskVerifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verify",
		Short: "Run the task's contract and print a checklist",
		Long: `Hold the diff against the limits, check the required paths, run the commands, look for placeholders,
and list the evidence, the criteria and the open findings. A result lapses when the files change.

Exit status: 2 until every check passes.`,
		Example: "  memo task verify",
		Args:    onlyFlags,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, _ []string) error {
			ctx, stop := untilSignal(cmd.Context())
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
		checks []string
		failed bool
	)
	cmd := &cobra.Command{
		Use:   "evidence NAME --note TEXT | CRITERION --check COMMAND",
		Short: "Record a manual check or a review",
		Long: `Record a manual check or a review of the files as they are now. It joins the contract, and lapses when they change.
Name a criterion by its text or number. With --check, the criterion passes whenever that check of the task does.`,
		Example: `  memo task evidence "burst by hand" --note "The 101st request got 429"
  memo task evidence review --note - < review.txt
  memo task evidence 1 --check "go test ./..."`,
		Args: someText("the name of the check"),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) (err error) {
			if len(checks) > 0 {
				if note != "" || failed {
					return usagef("--check goes without --note and --failed: the check decides")
				}
				result, err := tasks(w).Cover(cmd.Context(), asText(args), checks)
				return a.finish(result, err, func() { a.printf("%s\n", result.Line()) })
			}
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
	cmd.Flags().StringArrayVar(&checks, "check", nil, "the task's `command` or glob that shows the criterion to be met (repeatable)")
	cmd.Flags().BoolVar(&failed, "failed", false, "the check did not pass")
	return cmd
}

func (a *app) taskFindingCommand() *cobra.Command {
	var (
		by, refuted, deferred string
		fixed                 bool
	)
	cmd := &cobra.Command{
		Use:   "finding [TEXT | NUMBER --fixed | --refuted EVIDENCE | --deferred WHY]",
		Short: "Record what a review found, or how that ended",
		Long:  "Record a review's finding against the files as they are now. verify fails until it is fixed, refuted or deferred.\nWith no argument, list the findings.",
		Example: `  memo task finding "api/limit.go:40 never refills the bucket" --by code-reviewer
  memo task finding 1 --fixed
  memo task finding 2 --refuted "TestBurst covers an empty key"`,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) (err error) {
			finding := task.Finding{Text: asText(args), By: defaultAgent(by), State: task.Open, Note: strings.TrimSpace(refuted + deferred)}
			for _, state := range []task.FindingState{task.Fixed, task.Refuted, task.Deferred} {
				if cmd.Flags().Changed(string(state)) && (state != task.Fixed || fixed) {
					finding.State = state
				}
			}
			number, notNumber := strconv.Atoi(strings.TrimPrefix(finding.Text, "#"))
			switch {
			case finding.Text == "" && finding.State == task.Open:
				return a.listFindings(cmd, w)
			case finding.Text == "" || notNumber == nil && finding.State == task.Open:
				return usagef("to end a finding, give its number and one of --fixed, --refuted EVIDENCE and --deferred WHY")
			case notNumber == nil:
				finding, err = tasks(w).Resolve(cmd.Context(), number, finding.State, finding.Note)
			default:
				finding, err = tasks(w).RecordFinding(cmd.Context(), finding)
			}
			return a.finish(finding, err, func() { a.printf("%s\n", finding) })
		}),
	}
	cmd.Flags().StringVar(&by, "by", "", "the `role` that found it, for the ledger (default $MEMO_AGENT)")
	cmd.Flags().BoolVar(&fixed, "fixed", false, "the code was changed for it")
	cmd.Flags().StringVar(&refuted, "refuted", "", "the `evidence` that it is wrong")
	cmd.Flags().StringVar(&deferred, "deferred", "", "`why` it is left for later")
	cmd.MarkFlagsMutuallyExclusive("fixed", "refuted", "deferred")
	return cmd
}

func (a *app) listFindings(cmd *cobra.Command, w *workspace.Workspace) error {
	status, err := tasks(w).Progress(cmd.Context())
	if err != nil {
		return err
	}
	findings := status.FindingsOn(status.Now.Tree)
	return a.report(map[string][]task.Finding{"findings": findings}, func() {
		for _, finding := range findings {
			a.printf("%s\n", finding)
		}
		if len(findings) == 0 {
			a.notef("No findings are recorded.\n")
		}
	})
}

func (a *app) taskFinishCommand() *cobra.Command {
	var (
		abandon bool
		reason  string
	)
	cmd := &cobra.Command{
		Use:   "finish",
		Short: "Close the task, once it is verified",
		Long: `Close the task if memo task verify has passed on the files as they are, and print its report:
the outcome, the rulings, what was deferred and the ledger. Its log moves to .memo/tasks/.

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
				if a.printf("%s", lines(ended.String())); !ended.Finished {
					a.notef("The task stays open. Run memo task verify, or give it up with --abandon --reason TEXT.\n")
				} else if w.Store.Settings.Hooks.Suggests() {
					a.notef(learn.FinishAdvice + "\n")
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&abandon, "abandon", false, "close it unverified")
	cmd.Flags().StringVar(&reason, "reason", "", "`why` it is abandoned")
	return cmd
}
