package cli

import (
	"github.com/spf13/cobra"

	"memo/internal/plain"
	"memo/memory/workspace"
)

func (a *app) mvCommand() *cobra.Command {
	var request workspace.MoveRequest
	cmd := &cobra.Command{
		Use:     "mv LESSON [AGENT/][NAME]",
		GroupID: groupWrite,
		Short:   "Rename a lesson or give it to another agent",
		Long: `Rename a lesson or move it to another agent. Its index line goes with it, and links to it
and from it are rewritten. It stays in its root, unless the target is a path in another,
or --publish takes it out of a private one.

Given two roots, move all that is in the first into the second.`,
		Example: `  memo mv reviewer/retries retry-needs-jitter
  memo mv reviewer/retry-needs-jitter shared/
  memo mv docs/.claude/agent-memory .claude/agent-memory`,
		Args:              takes(2, 2, "a lesson and its new name or agent"),
		SuggestFor:        []string{"move", "rename"},
		ValidArgsFunction: a.completeLessons,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			request.From, request.To = args[0], args[1]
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
	cmd.Flags().BoolVar(&request.Publish, "publish", false, "allow a move from a private root into one that git tracks")
	return cmd
}

// moveRoot is mv for a whole root, such as a misplaced one.
func (a *app) moveRoot(cmd *cobra.Command, w *workspace.Workspace, request workspace.MoveRequest) error {
	moved, err := w.MoveRoot(cmd.Context(), request)
	return a.finish(moved, err, func() {
		a.printf("Moved %s from %s to %s\n", plain.Count(moved.Lessons, "lesson"), moved.From, a.paint(bold, moved.To))
	})
}
