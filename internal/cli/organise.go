package cli

import (
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memo/index"
	"memo/internal/plain"
	"memo/memory/workspace"
	"memo/prune"
)

func (a *app) mvCommand() *cobra.Command {
	var request workspace.MoveRequest
	cmd := &cobra.Command{
		Use:   "mv LESSON [AGENT/][NAME]",
		Short: "Rename a lesson or give it to another agent",
		Long: `Rename a lesson or move it to another agent. Its index line goes with it, and links to it
and from it are rewritten. It stays in its root, unless the target is a path in another,
or --publish takes it out of a private one or your global lessons. The target global: makes
it one of those.

Given two roots, move all that is in the first into the second.`,
		Example: `  memo mv reviewer/retries retry-needs-jitter
  memo mv reviewer/retry-needs-jitter shared/
  memo mv global:short-commits --publish
  memo mv docs/.claude/agent-memory .claude/agent-memory`,
		Args:              takes(1, 2, "a lesson and its new name or agent"),
		SuggestFor:        []string{"move", "rename"},
		ValidArgsFunction: a.completeLessons(),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			if request.From, request.To = args[0], strings.Join(args[1:], ""); request.To == "" && !request.Publish {
				return usagef("mv needs a lesson and its new name or agent")
			}
			if w.Store.RootAt(request.From) != nil {
				return a.moveRoot(cmd, w, request)
			}
			moved, err := w.Move(cmd.Context(), request)
			return a.finish(moved, err, func() {
				a.printf("Moved %s to %s%s", request.From, a.paint(bold, moved.Ref()), inRoot(w, moved.Path))
				if others := len(moved.Changed) - 2; others > 0 {
					a.printf(", and updated %s", plain.Count(others, "other file"))
				}
				a.printf("\n")
			})
		}),
	}
	cmd.Flags().BoolVar(&request.Publish, "publish", false, "allow a private or global lesson to move where git tracks it")
	return cmd
}

// moveRoot is mv for a whole root, such as a misplaced one.
func (a *app) moveRoot(cmd *cobra.Command, w *workspace.Workspace, request workspace.MoveRequest) error {
	moved, err := w.MoveRoot(cmd.Context(), request)
	return a.finish(moved, err, func() {
		a.printf("Moved %s from %s to %s\n", plain.Count(moved.Lessons, "lesson"), moved.From, a.paint(bold, moved.To))
	})
}

func (a *app) rmCommand() *cobra.Command {
	var archive bool
	cmd := &cobra.Command{
		Use:   "rm LESSON...",
		Short: "Delete or archive lessons",
		Long:  "Delete lessons and their index lines. They stay in history, committed or not.",
		Example: `  memo rm reviewer/pr-52-status
  memo rm --archive old-build-flags`,
		Args:              takes(1, unlimited, "one or more lessons"),
		SuggestFor:        []string{"delete", "remove", "archive", "retire"},
		ValidArgsFunction: a.completeLessons(),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			remove, verb := w.Remove, "Deleted"
			if archive {
				remove, verb = w.Archive, "Archived"
			}
			batch, err := remove(cmd.Context(), args...)
			return a.finish(batch, err, func() {
				for _, ref := range batch.Refs {
					a.printf("%s %s; memo restore brings it back\n", verb, a.paint(bold, ref))
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&archive, "archive", false, "move them to archive/, where search --archived finds them")
	return cmd
}

func (a *app) indexCommand() *cobra.Command {
	var request workspace.IndexRequest
	cmd := &cobra.Command{
		Use:   "index",
		Short: "Make each MEMORY.md list its lessons",
		Long: `Add the missing entries to each MEMORY.md, drop those whose lesson is gone, and settle merge
conflicts. Hooks, headings and notes that someone wrote there stay as they are. It also settles
a lesson that two branches have both confirmed.

--split moves the notes under each heading into a lesson, line for line, and leaves an entry
in their place. One memo undo takes it back.`,
		Example: `  memo index
  memo index --check
  memo index --split
  memo index --rebuild --agent reviewer`,
		Args: onlyFlags,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, _ []string) error {
			indexed, err := w.Index(cmd.Context(), request)
			changed := len(indexed.Settled) > 0 || slices.ContainsFunc(indexed.Indexes, func(report index.Report) bool { return report.Changed })
			a.exitIf(changed && request.Check, exitFindings)
			return a.finish(indexed, err, func() {
				for _, file := range indexed.Settled {
					a.printf("%s\n  settled two confirmations\n", a.paint(bold, file))
				}
				for _, report := range indexed.Indexes {
					a.printIndexReport(report, index.Cap(w.Store.Settings))
				}
				switch {
				case !changed:
					a.printf("%s up to date\n", plain.Count(len(indexed.Indexes), "index"))
				case request.Check && request.Split:
					a.notef("Nothing was changed; memo index --split makes these changes.\n")
				case request.Check:
					a.notef("Nothing was changed; memo index makes these changes.\n")
				}
			})
		}),
	}
	a.agentFlag(cmd, &request.Agent, "only this `agent`'s index")
	cmd.Flags().BoolVar(&request.Check, "check", false, "change nothing, and exit 1 if an index is out of date")
	cmd.Flags().BoolVar(&request.Split, "split", false, "turn the notes written in an index into lessons")
	cmd.Flags().BoolVar(&request.Rebuild, "rebuild", false, "replace every hook with its lesson's description")
	return cmd
}

func (a *app) printIndexReport(report index.Report, limit index.Size) {
	if report.Changed {
		a.printf("%s\n", a.paint(bold, report.Path))
	}
	if report.Settled > 0 {
		a.printf("  settled %s\n", plain.Count(report.Settled, "conflict"))
	}
	if len(report.Split) > 0 {
		a.printf("  its notes make %s, and leave it at %s\n", plain.Count(len(report.Split), "lesson"), prune.Fullness(report.Size, limit))
	}
	a.printEntries(a.paint(green, "+"), slices.Concat(report.Split, report.Added))
	a.printEntries(a.paint(red, "-"), report.Dropped)
	a.printEntries(a.paint(yellow, "~"), report.Updated)
	for _, lesson := range report.Repeated {
		a.notef("memo: %s has different hand-written lines for %s; all stay until you keep one\n", report.Path, path.Base(lesson))
	}
	if report.Disputed > 0 {
		a.notef("memo: both branches wrote notes at the same place in %s; all stay, so read them over\n", report.Path)
	}
	if unseen := "its end"; report.Size.Share(limit) > 1 {
		if report.Unloaded > 0 {
			unseen = plain.Count(report.Unloaded, "entry")
		}
		a.notef("memo: %s is over its cap, so %s will not load; %s\n", report.Path, unseen, a.advice(makesRoom(report.Remedy)))
	}
}

// makesRoom words the remedy for an index that is over its cap.
func makesRoom(remedy string) string {
	if remedy == "" {
		return "only shortening it by hand makes room"
	}
	return remedy + " makes room"
}

func (a *app) printEntries(mark styled, lessons []string) {
	for _, lesson := range plain.Few(lessons, 20) {
		a.printf("  %s %s\n", mark, path.Base(lesson))
	}
}
