package cli

import (
	"github.com/spf13/cobra"

	"memo/internal/plain"
	"memo/memory/workspace"
)

// moveRoot is mv for a whole root, such as a misplaced one.
func (a *app) moveRoot(cmd *cobra.Command, w *workspace.Workspace, request workspace.MoveRequest) error {
	moved, err := w.MoveRoot(cmd.Context(), request)
	if err != nil {
		return err
	}
	return a.report(moved, func() {
		a.printf("Moved %s from %s to %s\n", plain.Count(moved.Lessons, "lesson"), moved.From, a.paint(bold, moved.To))
	})
}
