package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"memo/internal/plain"
	"memo/memory/recheck"
	"memo/memory/workspace"
)

func (a *app) recheckCommand() *cobra.Command {
	var request recheck.Request
	cmd := &cobra.Command{
		Use:   "recheck [LESSON...]",
		Short: "Show the most doubtful lessons, with the code that settles them",
		Long: `Rank the lessons that are not confirmed against today's code by doubt, and print a brief for
the first few: the lesson, the commits that touched what it names, and the code that would
confirm or refute it. Answer each with memo confirm, edit or rm, and run it again.

A lesson that is answered comes back only when it, or the code that it rests on, changes.`,
		Example: `  memo recheck
  memo recheck --list
  memo recheck --since origin/main
  memo recheck retry-needs-jitter --code 8000`,
		Args:              eitherFlag("staged", "since"),
		SuggestFor:        []string{"audit", "verify", "review"},
		ValidArgsFunction: a.completeLessons(),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			switch request.Refs = args; {
			case cmd.Flags().Changed("since") && request.Since == "":
				return usagef("--since needs a revision, such as origin/main")
			case len(args) > 0 && (request.Staged || request.Since != ""):
				return usagef("name lessons or a change, not both")
			case cmd.Flags().Changed("limit") && request.Limit < 1:
				return usagef("--limit needs a number from 1 up")
			case cmd.Flags().Changed("code") && (request.Code < 1 || request.Code > recheck.MostCode):
				return usagef("--code takes from 1 to %d characters", recheck.MostCode)
			case request.Code == 0 && a.json:
				request.Code = recheck.MostCode
			}
			queue, err := w.Recheck(cmd.Context(), request)
			return a.finish(queue, err, func() {
				if request.List {
					a.printQueue(queue)
				} else {
					a.printf("%s", lines(queue.Briefs()))
				}
				for _, unchecked := range queue.Unchecked {
					a.notef("memo: not checked: %s\n", unchecked)
				}
				if a.printf("%s\n", queue.Summary()); len(queue.Lessons) > 0 && !request.List {
					a.printf("True: memo confirm NAME... False: memo edit NAME --confirm, with --old and --new or --body. " +
						"Nothing left to learn: memo rm NAME. Not about this code: memo confirm --uncheckable NAME...\n")
				}
			})
		}),
	}
	set := cmd.Flags()
	set.BoolVar(&request.List, "list", false, "list them all, without briefs")
	set.IntVarP(&request.Limit, "limit", "n", 0, fmt.Sprintf("show this `number` of lessons (default %d)", recheck.DefaultLimit))
	set.IntVar(&request.Code, "code", 0, fmt.Sprintf("the most `characters` of code in a brief (default %d, and %d in JSON)", recheck.DefaultCode, recheck.MostCode))
	set.BoolVar(&request.Staged, "staged", false, "only the lessons that the next commit writes or disturbs")
	set.StringVar(&request.Since, "since", "", "only those written or disturbed since this `revision`")
	a.agentFlag(cmd, &request.Agent, "only this `agent`'s lessons")
	return cmd
}

func (a *app) printQueue(queue *recheck.Queue) {
	for _, lesson := range queue.Lessons {
		reason := lesson.Reasons[0]
		if more := len(lesson.Reasons) - 1; more > 0 {
			reason += fmt.Sprintf(" (and %d more)", more)
		}
		a.printf("%.2f  %s  %s\n", lesson.Doubt, a.paint(bold, lesson.Ref), a.paint(dim, reason))
	}
}

func (a *app) confirmCommand() *cobra.Command {
	var uncheckable bool
	cmd := &cobra.Command{
		Use:   "confirm LESSON...",
		Short: "Record that lessons are true of today's code",
		Long: `Record that you have checked lessons against the code and found them true. That holds, in
every clone, until a lesson or the definitions and lines that it names change. Their age
runs from today.`,
		Example: `  memo confirm reviewer/retry-needs-jitter
  memo confirm --uncheckable prefers-short-reviews`,
		Args:              takes(1, unlimited, "one or more lessons"),
		ValidArgsFunction: a.completeLessons(),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			answer, said := w.Confirm, "Confirmed %s\n"
			if uncheckable {
				answer, said = w.MarkUncheckable, "Noted that %s cannot be checked\n"
			}
			batch, err := answer(cmd.Context(), args...)
			return a.finish(batch, err, func() {
				for _, ref := range batch.Refs {
					a.printf(said, a.paint(bold, ref))
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&uncheckable, "uncheckable", false, "record instead that the code can neither confirm nor refute them")
	return cmd
}

// printTally leads the status.
func (a *app) printTally(t recheck.Tally) {
	if t.Total == 0 {
		return
	}
	verb := "are"
	if t.Confirmed == 1 || t.Total == 1 {
		verb = "is"
	}
	a.printf("%s", a.paint(bold, fmt.Sprintf("%d of %s %s confirmed against today's code", t.Confirmed, plain.Count(t.Total, "lesson"), verb)))
	if t.Changed > 0 {
		a.printf("; %s", a.paint(yellow, fmt.Sprintf("the code has changed under %d", t.Changed)))
	}
	if t.Uncheckable > 0 {
		a.printf("; %d cannot be checked", t.Uncheckable)
	}
	a.printf("\n\n")
}
