package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"memo/memory/workspace"
)

func (a *app) showCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "show LESSON",
		GroupID: groupRead,
		Short:   "Print a lesson with its links and backlinks",
		Example: `  memo show reviewer/retry-needs-jitter
  memo show retry-needs-jitter --json
  memo show reviewer/MEMORY`,
		Args:              takes(1, 1, "one lesson"),
		SuggestFor:        []string{"read", "get", "cat", "view"},
		ValidArgsFunction: a.completeLessons,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			shown, err := w.Show(cmd.Context(), args[0])
			return a.finish(shown, err, func() {
				a.printf("%s\n%s\n", a.paint(bold, shown.Path), lines(strings.TrimSpace(shown.Text)))
				a.printList("Links to", shown.Links)
				a.printList("Links to lessons not yet written", shown.Unwritten)
				a.printList("Linked from", shown.Backlinks)
			})
		}),
	}
}

func (a *app) printList(title string, items []string) {
	if len(items) > 0 {
		a.printf("\n%s\n", a.paint(dim, title+":"))
	}
	for _, item := range items {
		a.printf("  %s\n", item)
	}
}
