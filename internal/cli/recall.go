package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"memo/memory/serve"
	"memo/memory/workspace"
)

func (a *app) recallCommand() *cobra.Command {
	var request serve.RecallRequest
	var failureFile string
	cmd := &cobra.Command{
		Use:     "recall [TASK...]",
		GroupID: groupRead,
		Short:   "Show the lessons that apply to a task, a file or a command",
		Long: `Recall shows at most five lessons that apply to the work, and nothing if none
does. With nothing to go by, it shows the open task and the index, pinned
lessons first, as far as the budget allows.`,
		Example: `  memo recall --agent reviewer
  memo recall "make the export worker retry"
  memo recall --path internal/export/retry.go
  memo recall --diff
  make test 2>&1 | memo recall --failure -`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) (err error) {
			if request.Budget < 1 {
				return usagef("--budget must be at least 1")
			}
			request.Task, request.Agent = strings.Join(args, " "), defaultAgent(request.Agent)
			if request.Paths, err = serve.FilesAt(cmd.Context(), w.Store, request.Paths); err != nil {
				return err
			}
			if failureFile != "" {
				if request.Failure, err = a.readOutput(failureFile); err != nil {
					return err
				}
				request.Failure += "\n" // no output is still not a request for the overview
			}
			recalled, err := w.Recall(cmd.Context(), request)
			return a.finish(recalled, err, func() { a.printf("%s", styled(recalled.Text())) })
		}),
	}
	a.agentFlag(cmd, &request.Agent, "only this `agent`'s lessons and the shared ones (default $MEMO_AGENT)")
	flags := cmd.Flags()
	flags.StringArrayVarP(&request.Paths, "path", "p", nil, "a `file` or folder being worked on (repeatable)")
	flags.BoolVar(&request.Diff, "diff", false, "the files that differ from the last commit")
	flags.StringVar(&request.Command, "command", "", "a command `line` about to be run")
	flags.StringVar(&failureFile, "failure", "", "read a failed command's output from this `file`, or - for standard input")
	flags.IntVar(&request.Budget, "budget", serve.DefaultBudget, "print about this many `tokens` at most")
	return cmd
}
