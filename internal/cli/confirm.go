package cli

import (
	"github.com/spf13/cobra"

	"memo/memory/workspace"
)

func (a *app) confirmCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "confirm LESSON...",
		GroupID:           groupWrite,
		Short:             "Mark lessons as checked and still true today",
		Long:              "Stamp lessons with today's date as verified. Their age then runs from today.",
		Example:           "  memo confirm reviewer/retry-needs-jitter",
		Args:              takes(1, unlimited, "one or more lessons"),
		ValidArgsFunction: a.completeLessons,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			batch, err := w.Confirm(cmd.Context(), args...)
			return a.finish(batch, err, func() {
				for _, ref := range batch.Refs {
					a.printf("Confirmed %s\n", a.paint(bold, ref))
				}
			})
		}),
	}
}
