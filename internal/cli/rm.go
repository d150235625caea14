package cli

import (
	"github.com/spf13/cobra"

	"memo/memory/workspace"
)

func (a *app) rmCommand() *cobra.Command {
	var archive bool
	cmd := &cobra.Command{
		Use:     "rm LESSON...",
		GroupID: groupWrite,
		Short:   "Delete or archive lessons",
		Long:    "Delete lessons and their index lines. They stay in history, committed or not.",
		Example: `  memo rm reviewer/pr-52-status
  memo rm --archive old-build-flags`,
		Args:              takes(1, unlimited, "one or more lessons"),
		SuggestFor:        []string{"delete", "remove", "archive", "retire"},
		ValidArgsFunction: a.completeLessons,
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
