package cli

import (
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"memo/index/search"
	"memo/internal/plain"
	"memo/internal/task"
	"memo/memory"
	"memo/memory/serve"
	"memo/memory/workspace"
)

func (a *app) recallCommand() *cobra.Command {
	var request serve.RecallRequest
	var failureFile string
	cmd := &cobra.Command{
		Use:   "recall [TASK...]",
		Short: "Show the lessons that apply to a task, a file or a command",
		Long: `Recall shows at most five lessons that apply to the work, and nothing if none
does. With nothing to go by, it shows the open task and the index, pinned
lessons first, as far as the budget allows.`,
		Example: `  memo recall --agent reviewer
  memo recall "make the export worker retry"
  memo recall --path internal/export/retry.go
  memo recall --diff
  make test 2>&1 | memo recall --failure -`,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) (err error) {
			if request.Budget < 1 {
				return usagef("--budget must be at least 1")
			}
			request.Task, request.Agent = strings.Join(args, " "), defaultAgent(request.Agent)
			if request.Paths, err = serve.FilesAt(cmd.Context(), w.Store, request.Paths); err != nil {
				return err
			}
			if failureFile != "" {
				if request.Failure, err = a.read(failureFile, task.ReadOutput); err != nil {
					return err
				}
				request.Failure += "\n" // no output is still not a request for the overview
			}
			recalled, err := w.Recall(cmd.Context(), request)
			return a.finish(recalled, err, func() { a.printf("%s", styled(recalled.Text())) })
		}),
	}
	a.agentFlag(cmd, &request.Agent, "only this `agent`'s lessons and the shared ones (default $MEMO_AGENT)")
	flags := cmd.Flags()
	flags.StringArrayVarP(&request.Paths, "path", "p", nil, "a `file` or folder being worked on (repeatable)")
	flags.BoolVar(&request.Diff, "diff", false, "the files that differ from the last commit")
	flags.StringVar(&request.Command, "command", "", "a command `line` about to be run")
	flags.StringVar(&failureFile, "failure", "", "read a failed command's output from this `file`, or - for standard input")
	flags.IntVar(&request.Budget, "budget", serve.DefaultBudget, "print about this many `tokens` at most")
	return cmd
}

func (a *app) searchCommand() *cobra.Command {
	var request serve.SearchRequest
	cmd := &cobra.Command{
		Use:   "search QUERY...",
		Short: "Find lessons by their words, best first",
		Long: `Search ranks the hooks, names and bodies of lessons, and the notes written in
indexes. A lesson needs only one of the words. Word endings, the spelling of
identifiers, accents and a typo do not matter, and a hook may be abbreviated.`,
		Example: `  memo search retry jitter
  memo search -n 3 --agent reviewer src/lib/i18n.ts
  memo search --archived -- --dry-run`,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			if request.Query = strings.Join(args, " "); strings.TrimSpace(request.Query) == "" {
				return usagef("search needs words to look for; memo list shows every lesson")
			}
			if request.Limit < 1 {
				return usagef("-n must be at least 1")
			}
			found, err := w.Search(cmd.Context(), request)
			return a.finish(found, err, func() { a.printHits(found) })
		}),
	}
	cmd.Flags().IntVarP(&request.Limit, "limit", "n", serve.DefaultLimit, "show at most this `number` of hits")
	a.agentFlag(cmd, &request.Agent, "only this `agent`'s lessons")
	typeFlag(cmd, &request.Type, "only lessons of this `type`")
	cmd.Flags().BoolVar(&request.Archived, "archived", false, "look in the archives too")
	return cmd
}

func (a *app) printHits(found serve.Hits) {
	names := labels(found.Hits, func(hit serve.Hit) (string, string) { return hit.Ref, hit.Path })
	for i, hit := range found.Hits {
		label, remark := names[i], ""
		if hit.Line > 0 {
			label = hit.Place()
		}
		if strings.Contains(hit.Path, "/"+memory.ArchiveName+"/") {
			remark += " (archived)"
		}
		switch hit.Match {
		case search.Some:
			remark += " (some words)"
		case search.Fuzzy:
			remark += " (near spelling)"
		}
		if hit.Snippet == hit.Description {
			hit.Snippet = ""
		}
		if hit.Description != "" {
			hit.Description = " — " + hit.Description
		}
		a.printf("%s%s%s\n", a.paint(bold, label), styled(hit.Description), a.paint(dim, remark))
		if hit.Snippet != "" {
			a.printf("  %s\n", a.paint(dim, hit.Snippet))
		}
		for _, flag := range hit.Flags {
			a.printf("  %s\n", a.paint(yellow, "! "+flag))
		}
	}
	switch {
	case len(found.Hits) == 0:
		a.notef("No lesson matches.%s\n", found.Hint("--"))
	case found.Omitted > 0:
		a.notef("%d more; -n %d shows them all.\n", found.Omitted, len(found.Hits)+found.Omitted)
	}
}

func (a *app) listCommand() *cobra.Command {
	var request workspace.ListRequest
	cmd := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List lessons with their type, date and description",
		Example: `  memo list
  memo list --agent reviewer --type decision --json`,
		Args: onlyFlags,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, _ []string) error {
			lessons, err := w.List(cmd.Context(), request)
			return a.finish(map[string][]workspace.Summary{"lessons": lessons}, err, func() {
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

func (a *app) showCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show LESSON",
		Short: "Print a lesson with its links and backlinks",
		Example: `  memo show reviewer/retry-needs-jitter
  memo show retry-needs-jitter --json
  memo show reviewer/MEMORY`,
		Args:              takes(1, 1, "one lesson"),
		SuggestFor:        []string{"read", "get", "cat", "view"},
		ValidArgsFunction: a.completeLessons(),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			shown, err := w.Read(cmd.Context(), args[0])
			return a.finish(shown, err, func() {
				a.printf("%s\n%s\n", a.paint(bold, shown.Place()), lines(strings.TrimSpace(shown.Text)))
				a.printList("Links to", shown.Links)
				a.printList("Links to lessons not yet written", shown.Unwritten)
				a.printList("Linked from", shown.Backlinks)
				if shown.Use.Served > 0 {
					a.printf("\n%s\n", a.paint(dim, "On this machine: "+shown.Use.String()))
				}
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
