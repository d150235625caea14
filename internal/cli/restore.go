package cli

import (
	"github.com/spf13/cobra"

	"memo/memory"
	"memo/memory/history"
	"memo/memory/workspace"
)

func (a *app) restoreCommand() *cobra.Command {
	var at string
	cmd := &cobra.Command{
		Use:     "restore LESSON",
		GroupID: groupHistory,
		Short:   "Bring back a deleted or archived lesson, or an older version",
		Long: `Bring back a lesson with its index line: from the archive, from memo's history in any
work tree, or from the project's commits. What it replaces stays in history.`,
		Example: `  memo restore reviewer/retry-needs-jitter
  memo restore retry-needs-jitter --at 3f9c21ab
  memo restore retry-needs-jitter --at HEAD~3`,
		Args:              takes(1, 1, "one lesson"),
		ValidArgsFunction: a.completeArchived,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			restored, err := w.Restore(cmd.Context(), args[0], at)
			if err != nil {
				return err
			}
			return a.report(restored, func() {
				switch name := a.paint(bold, restored.Ref()); {
				case restored.ID == "":
					a.printf("%s is already as it was at %s\n", name, shortened(restored.From))
				case restored.From == memory.ArchiveName:
					a.printf("Restored %s from the archive\n", name)
				case restored.From == history.Staged:
					a.printf("Restored %s as it is staged\n", name)
				default:
					a.printf("Restored %s from %s\n", name, shortened(restored.From))
				}
			})
		}),
	}
	cmd.Flags().StringVar(&at, "at", "", "take the version at this `revision`: an id from memo log, or any that git knows")
	return cmd
}
