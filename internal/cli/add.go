package cli

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/plain"
	"memo/memory"
	"memo/memory/workspace"
	"memo/templates"
)

func (a *app) addCommand() *cobra.Command {
	var (
		request workspace.AddRequest
		flags   fieldFlags
	)
	cmd := &cobra.Command{
		Use:     "add DESCRIPTION",
		GroupID: groupWrite,
		Short:   "Save a lesson and its index line",
		Long: `Save a lesson and its line in the index. The description is the hook that an agent sees
at the start of a task, so say what happens and where.

With no body, a terminal opens your editor on the template for the type (gotcha unless
given). A body with frontmatter of its own needs no description. A secret, a taken name
and a lesson that repeats or contradicts another are refused; --replace corrects the other.`,
		Example: `  memo add "Fixed-delay retries stampede the queue" --body "Use backoff.WithJitter."
  memo add "Migrations run in one transaction" --agent reviewer --path 'db/**' --body-file -
  memo add "Keep the queue in Postgres" --type decision
  memo add "Never stub the database in tests" --body "A stub hid a deadlock." --replace stub-database`,
		Args:              takes(0, 1, "one description, in quotes; the text goes in --body"),
		SuggestFor:        []string{"new", "save", "remember", "create", "write"},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) (err error) {
			if request.Fields, err = a.readFields(cmd, &flags); err != nil {
				return err
			}
			request.Agent = defaultAgent(request.Agent)
			if len(args) > 0 && request.Description != nil {
				return usagef("give the description once, and the text with --body")
			} else if len(args) > 0 {
				request.Description = &args[0]
			}
			switch {
			case flags.editor || request.Body == nil && a.interactive():
				return a.addInEditor(cmd.Context(), w, request)
			case request.Description == nil && request.Body == nil:
				return usagef("add needs a description")
			}
			return a.add(cmd.Context(), w, request)
		}),
	}
	flags.register(cmd, "the one-line `description`, if it is not the argument")
	a.agentFlag(cmd, &request.Agent, "the `agent` whose lesson it is (default $MEMO_AGENT, else shared)")
	cmd.Flags().StringVar(&request.Name, "name", "", "its `name` (default: from the description)")
	cmd.Flags().BoolVar(&request.Force, "force", false, "save it even if it seems to repeat or contradict another")
	cmd.Flags().StringVar(&request.Replace, "replace", "", "delete this `lesson` and take its place, in one step")
	completeFlag(cmd, "replace", a.completeLessons)
	return cmd
}

func (a *app) addInEditor(ctx context.Context, w *workspace.Workspace, request workspace.AddRequest) error {
	lessonType := strings.ToLower(*cmp.Or(request.Type, new(string)))
	template, hasBody := templates.Lesson(lessonType), request.Body != nil
	if !hasBody {
		request.Body = &template
	}
	start, err := w.Compose(request)
	if err != nil {
		return err
	}
	return a.inEditor(ctx, w, "", start.Text, func(edited string) error {
		if edited == start.Text && !hasBody || strings.TrimSpace(edited) == "" {
			return memory.Refusal{Err: errors.New("nothing was written in the editor, so nothing is saved")}
		}
		text := withoutPrompts(edited, template)
		return a.add(ctx, w, workspace.AddRequest{Fields: workspace.Fields{Body: &text}, Agent: request.Agent, Force: request.Force, Replace: request.Replace})
	})
}

// withoutPrompts takes a template's comments out of the text made from it, and
// the lines of it that were not filled in.
func withoutPrompts(text, template string) string {
	doc := memory.NewDocument("", text)
	for line := range strings.Lines(template) {
		if at := strings.Index(line, "<!--"); at >= 0 {
			line = doc.Native(line)
			text = strings.Replace(text, doc.Native("\n\n")+line, doc.Native("\n"), 1)
			text = strings.Replace(text, strings.TrimSpace(line[at:]), "", 1)
		}
	}
	return text
}

func (a *app) add(ctx context.Context, w *workspace.Workspace, request workspace.AddRequest) error {
	added, err := w.Add(ctx, request)
	if err != nil {
		return err
	}
	err = a.report(added, func() {
		a.printf("Added %s%s\n", a.paint(bold, added.Ref()), inRoot(w, added.Path))
		if added.Replaced != "" {
			a.printf("It replaces %s; memo undo takes that back\n", added.Replaced)
		}
	})
	if cut := added.Unloaded; len(cut) > 0 {
		a.notef("memo: the index of %s is over its cap, so %s will not load at the start of a task: %s\n", added.Agent, plain.Count(len(cut), "entry"), plain.List(cut, 5))
		if slices.Contains(cut, path.Base(added.Path)) {
			a.notef("The new lesson is one of them. ")
		}
		a.notef("Search and recall still find them; memo prune --fit makes room.\n")
	}
	return err
}
