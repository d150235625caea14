package cli

import (
	"bytes"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"memo/internal/warden"
	"memo/memory"
	"memo/memory/workspace"
)

func (a *app) runCommand() *cobra.Command {
	var options warden.Options
	cmd := &cobra.Command{
		Use:   "run BACKLOG --test COMMAND -- AGENT [ARG...]",
		Short: "Have an agent work through a checklist, and verify each item",
		Long: `For each open item of a Markdown checklist, start the agent afresh with a brief on its standard
input, run the checks, and tick the item if they pass. An item that needs a decision is parked with
its question. Run it again to go on after a stop or a kill. It never commits or pushes.

Exit status: 0 all done, 1 only parked items are left, 2 stalled, interrupted or out of time or
cycles, 3 the agent or a check could not run.`,
		Example: `  memo run BACKLOG.md --test "go test ./..." -- claude -p --permission-mode acceptEdits --allowedTools Bash
  memo run TODO.md --test "npm test" --review ./review.sh --forbid 'db/**' -- codex exec -s workspace-write`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case cmd.ArgsLenAtDash() != 1 || len(args) < 2:
				return usagef("run needs one backlog, and after --, the agent's command")
			case len(options.Spec.Tests) == 0:
				return usagef("run needs --test, a command that shows whether the work is sound")
			case options.TimeLimit <= 0 || options.MaxCycles < 0:
				return usagef("--time-limit and --max-cycles must be above 0")
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			ctx, stop := untilSignal(cmd.Context())
			defer stop()
			output := &relay{app: a}
			options.Backlog, options.Agent, options.Output = args[0], args[1:], output
			options.Progress = func(line string) {
				output.flush()
				a.notef("%s %s\n", a.Now().Format(time.TimeOnly), line)
			}
			report, err := warden.Run(ctx, w.Store, options)
			output.flush()
			if refusal, refused := errors.AsType[memory.Refusal](err); refused {
				return refusal.Err // here, status 1 means that items are parked
			}
			a.status = map[warden.Outcome]int{warden.OnlyParked: exitFindings, warden.Stopped: exitBlocked, warden.Failed: exitTrouble}[report.Outcome]
			return a.finish(report, err, func() { a.printRun(report) })
		}),
	}
	bindingFlags(cmd, &options.Spec)
	cmd.Flags().DurationVar(&options.TimeLimit, "time-limit", 8*time.Hour, "how long the whole run may take, as `90m` or 2h")
	cmd.Flags().IntVar(&options.MaxCycles, "max-cycles", 0, "how many agents to start, one that gets nowhere counting twice (default 25)")
	return cmd
}

func (a *app) printRun(report warden.Report) {
	if account := report.String(); account != "" {
		a.printf("%s\n", lines(strings.TrimPrefix(account, "\n")))
	}
	counts := map[warden.Status]int{}
	for _, item := range report.Items {
		if counts[item.Status]++; item.Status == warden.Parked {
			a.printf("%s %s\n  %s\n", a.paint(yellow, "Parked:"), item.Text, item.Question)
		}
	}
	a.printf("%s: %s. %d done, %d parked, %d open.\n", a.paint(bold, string(report.Outcome)), report.Reason,
		counts[warden.Done], counts[warden.Parked], counts[warden.Open])
	if counts[warden.Parked] > 0 {
		a.notef("Write each answer on a line under its question, and run this again.\n")
	}
}

// A relay shows what an agent prints, line by line and made safe, on standard error.
type relay struct {
	app     *app
	pending []byte
}

// longestRelayed bounds what is held of a line that never ends.
const longestRelayed = 1 << 20

func (r *relay) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		if r.pending = append(r.pending, line...); line[len(line)-1] == '\n' || len(r.pending) > longestRelayed {
			r.flush()
		}
	}
	return len(p), nil
}

func (r *relay) flush() {
	if len(r.pending) > 0 {
		r.app.notef("  | %s\n", string(bytes.TrimRight(r.pending, "\r\n")))
	}
	r.pending = r.pending[:0]
}

func (a *app) taskBriefCommand() *cobra.Command {
	var agent string
	cmd := &cobra.Command{
		Use:     "brief [ITEM]",
		Short:   "Print all that a worker needs for one item",
		Long:    "Print the goal, the limits, the verifier, the one item and the lessons that apply to it.\nWithout ITEM, it is the next action.",
		Example: `  memo task brief "Wire the limiter into the router" --agent implementer`,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			packet, err := warden.Brief(cmd.Context(), w.Store, asText(args), defaultAgent(agent))
			return a.finish(packet, err, func() { a.printf("%s", lines(packet.Text)) })
		}),
	}
	a.agentFlag(cmd, &agent, "give only this `role`'s lessons and the shared ones")
	return cmd
}
