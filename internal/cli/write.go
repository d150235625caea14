package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/learn"
	"memo/internal/plain"
	"memo/memory"
	"memo/memory/workspace"
	"memo/templates"
)

func (a *app) addCommand() *cobra.Command {
	var (
		request addition
		from    string
		flags   fieldFlags
	)
	cmd := &cobra.Command{
		Use:   "add DESCRIPTION",
		Short: "Save a lesson and its index line",
		Long: `Save a lesson and its line in the index. The description is the hook that an agent sees
at the start of a task, so say what happens and where.

With no body, a terminal opens your editor on the template for the type (gotcha unless
given). A body with frontmatter of its own needs no description. A secret, a taken name
and a lesson that repeats or contradicts another are refused; --replace corrects the other.`,
		Example: `  memo add "Fixed-delay retries stampede the queue" --body "Use backoff.WithJitter."
  memo add "Migrations run in one transaction" --agent reviewer --path 'db/**' --body-file -
  memo add "Keep the queue in Postgres" --type decision
  memo add "Never stub the database in tests" --body "A stub hid a deadlock." --replace stub-database`,
		Args:       cobra.MatchAll(takes(0, 1, "one description, in quotes; the text goes in --body"), eitherFlag("body", "body-file"), eitherFlag("private", "global")),
		SuggestFor: []string{"new", "save", "remember", "create", "write"},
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
			if cmd.Flags().Changed("from") {
				if err := a.lookUp(cmd.Context(), &request, from); err != nil {
					return err
				}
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
	cmd.Flags().StringVar(&from, "from", "", "take the commands and symptoms of the candidate with this `id` in memo learn")
	cmd.Flags().StringVar(&request.Name, "name", "", "its `name` (default: from the description)")
	cmd.Flags().BoolVar(&request.Force, "force", false, "save it even if it seems to repeat or contradict another")
	cmd.Flags().StringVar(&request.Replace, "replace", "", "delete this `lesson` and take its place, in one step")
	cmd.Flags().BoolVar(&request.Private, "private", false, "save it for this repository, but out of git")
	completeFlag(cmd, "replace", a.completeLessons())
	return cmd
}

func (a *app) addInEditor(ctx context.Context, w *workspace.Workspace, request addition) error {
	lessonType := strings.ToLower(*cmp.Or(request.Type, new(string)))
	template, hasBody := templates.Lesson(lessonType), request.Body != nil
	if !hasBody {
		request.Body = &template
	}
	start, err := w.Compose(request.AddRequest)
	if err != nil {
		return err
	}
	return a.inEditor(ctx, w, "", start.Text, func(edited string) error {
		if edited == start.Text && !hasBody || strings.TrimSpace(edited) == "" {
			return memory.Refuse("nothing was written in the editor, so nothing is saved")
		}
		text := withoutPrompts(edited, template)
		request.Fields, request.Name = workspace.Fields{Body: &text}, ""
		return a.add(ctx, w, request)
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

func (a *app) add(ctx context.Context, w *workspace.Workspace, request addition) error {
	added, err := w.Add(ctx, request.AddRequest)
	if err != nil {
		return err
	}
	result := struct {
		workspace.Added
		Copied *copiedKeys `json:"copied,omitempty"`
	}{Added: added}
	if request.from != nil {
		result.Copied = &request.copied
		if err := learn.NoteSaved(request.project, *request.from, added.Ref()); err != nil {
			w.Store.Warnf("memo learn may list the candidate again: %v", err)
		}
	}
	err = a.report(result, func() {
		a.printf("Added %s%s\n", a.paint(bold, added.Ref()), inRoot(w, added.Path))
		if added.Replaced != "" {
			a.printf("It replaces %s; memo undo takes that back\n", added.Replaced)
		}
		if result.Copied != nil {
			a.printCopied(*result.Copied)
		}
	})
	if cut := added.Unloaded; len(cut) > 0 {
		a.notef("memo: the index of %s is over its cap, so %s will not load at the start of a task: %s\n", added.Agent, plain.Count(len(cut), "entry"), plain.List(cut, 5))
		if slices.Contains(cut, path.Base(added.Path)) {
			a.notef("The new lesson is one of them. ")
		}
		a.notef("Search and recall still find them; %s.\n", a.advice(makesRoom(added.Remedy)))
	}
	return err
}

func (a *app) editCommand() *cobra.Command {
	var (
		flags      fieldFlags
		olds, news []string
		hook       string
		confirmToo bool
	)
	cmd := &cobra.Command{
		Use:   "edit LESSON",
		Short: "Change a lesson, by flags or in your editor",
		Long: `Change the parts of a lesson that the flags name, and keep every other byte. With no flags,
a terminal opens your editor. An empty value removes a key, and a body with frontmatter of
its own replaces the whole lesson.

A generated hook in the index follows the description; one that someone wrote stays, but for --hook.`,
		Example: `  memo edit reviewer/retry-needs-jitter
  memo edit retry-needs-jitter --description "Retries without jitter stampede the export queue"
  memo edit retry-needs-jitter --path 'internal/export/**' --pin=false
  memo edit retry-needs-jitter --old 'five seconds' --new 'ten seconds' --confirm`,
		Args:              cobra.MatchAll(takes(1, 1, "one lesson"), eitherFlag("body", "body-file")),
		SuggestFor:        []string{"update", "pin"},
		ValidArgsFunction: a.completeLessons(),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			fields, err := a.readFields(cmd, &flags)
			if err != nil {
				return err
			}
			if len(olds) != len(news) {
				return usagef("give one --new for each --old")
			}
			request := workspace.EditRequest{Ref: args[0], Fields: fields, Hook: strings.TrimSpace(hook), Confirm: confirmToo}
			for i, old := range olds {
				request.Passages = append(request.Passages, workspace.Passage{Old: old, New: news[i]})
			}
			switch unasked := reflect.ValueOf(fields).IsZero() && len(olds) == 0 && request.Hook == ""; {
			case flags.editor || unasked && a.interactive():
				return a.editInEditor(cmd.Context(), w, request)
			case unasked:
				return usagef("say what to change with --description, --body or another flag, or pass --editor")
			}
			return a.edit(cmd.Context(), w, request)
		}),
	}
	flags.register(cmd, "the new one-line `description`")
	cmd.Flags().StringArrayVar(&olds, "old", nil, "a `passage` to replace, which the body has once (repeatable)")
	cmd.Flags().StringArrayVar(&news, "new", nil, "the `text` to put in its place (repeatable)")
	cmd.Flags().StringVar(&hook, "hook", "", "the new `words` after its link in the index")
	cmd.Flags().BoolVar(&confirmToo, "confirm", false, "also confirm the result against today's code")
	return cmd
}

func (a *app) editInEditor(ctx context.Context, w *workspace.Workspace, request workspace.EditRequest) error {
	shown, err := w.Show(ctx, request.Ref)
	if err != nil {
		return err
	}
	if memory.IsIndex(shown.Path) {
		return memory.Refuse("%s is an index, not a lesson; open it in your editor", shown.Path)
	}
	return a.inEditor(ctx, w, shown.Path, shown.Text, func(edited string) error {
		if strings.TrimSpace(edited) == "" {
			return memory.Refuse("the text is empty, so nothing is changed; memo rm deletes a lesson")
		}
		request.Rewrite = &workspace.Rewrite{From: shown.Text, To: edited}
		return a.edit(ctx, w, request)
	})
}

func (a *app) edit(ctx context.Context, w *workspace.Workspace, request workspace.EditRequest) error {
	written, err := w.Edit(ctx, request)
	verb := "Edited"
	if request.Confirm {
		verb += " and confirmed"
	}
	return a.finish(written, err, func() {
		if len(written.Changed) == 0 {
			a.printf("%s is unchanged\n", a.paint(bold, written.Ref()))
		} else {
			a.printf("%s %s\n", verb, a.paint(bold, written.Ref()))
		}
	})
}

// fieldFlags are the flags that add and edit share.
type fieldFlags struct {
	description, lessonType, body, bodyFile, source, confidence string
	paths, commands, symptoms, appliesWhen, keys                []string
	pinned, editor                                              bool
}

func (f *fieldFlags) register(cmd *cobra.Command, descriptionUsage string) {
	typeFlag(cmd, &f.lessonType, "the `type`: "+strings.Join(memory.Types(), ", "))
	flags := cmd.Flags()
	flags.StringVarP(&f.description, "description", "d", "", descriptionUsage)
	flags.StringVarP(&f.body, "body", "b", "", "the lesson's `text`")
	flags.StringVar(&f.bodyFile, "body-file", "", "read the text from this `file`, or - for standard input")
	flags.StringArrayVar(&f.paths, "path", nil, "a `glob` of the files that it applies to (repeatable)")
	flags.StringArrayVar(&f.commands, "command", nil, "a `prefix` of the commands that it applies to (repeatable)")
	flags.StringArrayVar(&f.symptoms, "symptom", nil, "the error `text` or other sign by which it shows (repeatable)")
	flags.StringArrayVar(&f.appliesWhen, "applies-when", nil, "a `task` that it applies to, in the words that the task would use (repeatable)")
	flags.BoolVar(&f.pinned, "pin", false, "recall it first and never prune it")
	flags.StringVar(&f.confidence, "confidence", "", "how far an assumption is trusted: low, medium, high, or a `level` from 0 to 1")
	flags.StringVar(&f.source, "source", "", "the `address` that outside knowledge came from")
	flags.StringArrayVar(&f.keys, "set", nil, "set any other frontmatter `key=value`, in YAML; no value removes it (repeatable)")
	flags.BoolVarP(&f.editor, "editor", "e", false, "open the editor, also when not on a terminal")
}

// readFields returns the fields whose flags were given.
func (a *app) readFields(cmd *cobra.Command, f *fieldFlags) (workspace.Fields, error) {
	fields := workspace.Fields{
		Description: given(cmd, "description", f.description),
		Type:        given(cmd, "type", f.lessonType), Body: given(cmd, "body", f.body), Source: given(cmd, "source", f.source),
		Pinned: given(cmd, "pin", f.pinned), Paths: f.paths, Commands: f.commands, Confidence: given(cmd, "confidence", f.confidence),
		Symptoms: f.symptoms, AppliesWhen: f.appliesWhen,
	}
	for _, pair := range f.keys {
		name, value, found := strings.Cut(pair, "=")
		key, ok := workspace.NewKeyValue(name, value)
		if !found || !ok {
			return fields, usagef("--set takes key=value on one line, not %q", pair)
		}
		fields.Other = append(fields.Other, key)
	}
	if f.bodyFile == "" {
		return fields, nil
	}
	body, err := a.readText(f.bodyFile)
	fields.Body = &body
	return fields, err
}

// given returns the value of a flag, or nil if the flag was left out.
func given[T any](cmd *cobra.Command, flag string, value T) *T {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return &value
}

// inEditor lets the user edit the text of the lesson at a path, or for "", of a new one,
// and hands the result to save. If that fails, what they typed is kept in a file, and the error says where.
func (a *app) inEditor(ctx context.Context, w *workspace.Workspace, lesson, text string, save func(edited string) error) error {
	dir, err := w.NewDraftDir(lesson)
	if err != nil {
		return err
	}
	file := filepath.Join(dir, path.Base(cmp.Or(lesson, "new-lesson.md")))
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		return err
	}
	if err := a.flush(); err != nil {
		return err
	}
	editor := editorCommand(ctx, file)
	editor.Stdin, editor.Stdout, editor.Stderr = a.Stdin, a.Stdout, a.Stderr
	failure := editor.Run()
	edited, err := a.readText(file)
	if failure != nil {
		err = fmt.Errorf("the editor failed (%w); set EDITOR to one that waits", failure)
	} else if err == nil {
		err = save(edited)
	}
	if err != nil && edited != text {
		return fmt.Errorf("%w\nYour text is kept in %s; --body-file takes it from there", err, file)
	}
	_ = os.RemoveAll(dir) // a draft left over does no harm
	return err
}
