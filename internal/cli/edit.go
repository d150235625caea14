package cli

import (
	"context"
	"errors"
	"reflect"
	"strings"

	"github.com/spf13/cobra"

	"memo/memory"
	"memo/memory/workspace"
)

func (a *app) editCommand() *cobra.Command {
	var flags fieldFlags
	cmd := &cobra.Command{
		Use:     "edit LESSON",
		GroupID: groupWrite,
		Short:   "Change a lesson, by flags or in your editor",
		Long: `Change the parts of a lesson that the flags name, and keep every other byte. With no flags,
a terminal opens your editor. An empty value removes a key, and a body with frontmatter of
its own replaces the whole lesson.

A generated hook in the index follows the description; one that someone wrote stays.`,
		Example: `  memo edit reviewer/retry-needs-jitter
  memo edit retry-needs-jitter --description "Retries without jitter stampede the export queue"
  memo edit retry-needs-jitter --path 'internal/export/**' --pin=false`,
		Args:              takes(1, 1, "one lesson"),
		SuggestFor:        []string{"update", "pin"},
		ValidArgsFunction: a.completeLessons,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			fields, err := a.readFields(cmd, &flags)
			if err != nil {
				return err
			}
			request := workspace.EditRequest{Ref: args[0], Fields: fields}
			switch unasked := reflect.ValueOf(fields).IsZero(); {
			case flags.editor || unasked && a.interactive():
				return a.editInEditor(cmd.Context(), w, request)
			case unasked:
				return usagef("say what to change with --description, --body or another flag, or pass --editor")
			}
			return a.edit(cmd.Context(), w, request)
		}),
	}
	flags.register(cmd, "the new one-line `description`")
	return cmd
}

func (a *app) editInEditor(ctx context.Context, w *workspace.Workspace, request workspace.EditRequest) error {
	shown, err := w.Show(ctx, request.Ref)
	if err != nil {
		return err
	}
	if memory.IsIndex(shown.Path) {
		return memory.Refusal{Err: errors.New(shown.Path + " is an index, not a lesson; open it in your editor")}
	}
	return a.inEditor(ctx, w, shown.Path, shown.Text, func(edited string) error {
		if strings.TrimSpace(edited) == "" {
			return memory.Refusal{Err: errors.New("the text is empty, so nothing is changed; memo rm deletes a lesson")}
		}
		request.Rewrite = &workspace.Rewrite{From: shown.Text, To: edited}
		return a.edit(ctx, w, request)
	})
}

func (a *app) edit(ctx context.Context, w *workspace.Workspace, request workspace.EditRequest) error {
	written, err := w.Edit(ctx, request)
	return a.finish(written, err, func() {
		if len(written.Changed) == 0 {
			a.printf("%s is unchanged\n", a.paint(bold, written.Ref()))
		} else {
			a.printf("Edited %s\n", a.paint(bold, written.Ref()))
		}
	})
}
