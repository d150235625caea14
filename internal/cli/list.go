package cli

import (
	"unicode/utf8"

	"github.com/spf13/cobra"

	"memo/internal/plain"
	"memo/memory/workspace"
)

func (a *app) listCommand() *cobra.Command {
	var request workspace.ListRequest
	cmd := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		GroupID: groupRead,
		Short:   "List lessons with their type, date and description",
		Example: `  memo list
  memo list --agent reviewer --type decision --json`,
		Args: onlyFlags,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, _ []string) error {
			lessons, err := w.List(cmd.Context(), request)
			if err != nil {
				return err
			}
			result := struct {
				Lessons []workspace.Summary `json:"lessons"`
			}{lessons}
			return a.report(result, func() {
				if len(lessons) == 0 && request == (workspace.ListRequest{}) {
					a.notef("No lessons. memo add saves one.\n")
				} else if len(lessons) == 0 {
					a.notef("No lesson matches.\n")
				}
				a.printLessons(lessons)
			})
		}),
	}
	a.agentFlag(cmd, &request.Agent, "only this `agent`'s lessons")
	typeFlag(cmd, &request.Type, "only lessons of this `type`")
	cmd.Flags().BoolVar(&request.Archived, "archived", false, "list the archived lessons instead")
	return cmd
}

// printLessons gives a pipe one tab-separated line for each lesson, and a terminal two lines that fit.
func (a *app) printLessons(lessons []workspace.Summary) {
	width := a.width()
	names := labels(lessons, func(lesson workspace.Summary) (string, string) { return lesson.Ref(), lesson.Path })
	for i, lesson := range lessons {
		if width == 0 {
			a.printf("%s\t%s\t%s\t%s\n", names[i], lesson.Type, lesson.Date, lesson.Description)
			continue
		}
		facts := lesson.Date + " " + lesson.Type
		gap := max(2, min(width, 100)-utf8.RuneCountInString(names[i])-len("2006-01-02 assumption"))
		a.printf("%s%*s%s\n", a.paint(bold, names[i]), gap, "", a.paint(dim, facts))
		a.printf("  %s\n", plain.Cut(plain.Line(lesson.Description), max(width-2, 20)))
	}
}
