package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/plain"
	"memo/memory/workspace"
)

func (a *app) undoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "undo [ID]",
		GroupID: groupHistory,
		Short:   "Reverse an operation",
		Long: `Reverse the operation with this id from memo log, or else the latest that has not been
undone, so that each further undo goes a step back. Later edits are kept; where one
overlaps the operation, or the operation was made on another branch, undo refuses.`,
		Example: `  memo undo
  memo undo 3f9c21ab`,
		Args:              takes(0, 1, "one id"),
		SuggestFor:        []string{"revert", "redo"},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			id := strings.Join(args, "")
			if id == "" && len(args) > 0 {
				return usagef("the id is empty; leave it out to undo the latest operation")
			}
			undone, err := w.Undo(cmd.Context(), id)
			return a.finish(undone, err, func() {
				a.printf("Undid %s: %s (%s); %s redoes it\n",
					undone.Undid.ID, a.paint(bold, undone.Undid.Summary), plain.Count(len(undone.Changed), "file"), a.advice("memo undo "+undone.ID))
			})
		}),
	}
}
