package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/guard"
	"memo/internal/learn"
	"memo/internal/plain"
	"memo/internal/tui"
	"memo/memory"
	"memo/memory/workspace"
)

// firstPage is how many candidates are listed unasked: about 1,500 tokens.
const firstPage = 10

func (a *app) learnCommand() *cobra.Command {
	var (
		request              learn.Request
		dismiss, interactive bool
	)
	cmd := &cobra.Command{
		Use:   "learn [--dismiss ID...]",
		Short: "Find what is worth a lesson in your conversations and commits",
		Long: `Read this project's transcripts of Claude Code, Codex and Gemini CLI, and rank what is worth a
lesson: rules that a person stated, failures that came back, and commits that were reverted.
What memory already says is left out, unless it happened again anyway.

Nothing is saved. Write a lesson with memo add --from ID.`,
		Example: `  memo learn
  memo learn --kind trap -n 30
  memo learn --interactive
  memo learn --dismiss t3f9a2c1 c07d41be`,
		SuggestFor: []string{"transcripts", "mine"},
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, ids []string) error {
			switch limited := cmd.Flags().Changed("limit"); {
			case dismiss != (len(ids) > 0):
				return usagef("--dismiss takes the ids of candidates, and learn takes no other argument; a folder goes in --from")
			case request.Kind != "" && !slices.Contains(learn.Kinds(), string(request.Kind)):
				return usagef("--kind takes %s", strings.Join(learn.Kinds(), ", "))
			case limited && request.Limit < 1:
				return usagef("-n takes a number from 1")
			case interactive && (dismiss || !a.canShowScreen()):
				return usagef("--interactive needs a terminal, and no --json or --dismiss")
			case dismiss:
				return a.dismiss(cmd.Context(), w, request.From, ids)
			}
			report, err := learn.Find(cmd.Context(), w.Store, request)
			switch {
			case err != nil:
				return err
			case interactive && len(report.Candidates) > 0:
				return a.triage(cmd.Context(), w, report.Candidates)
			case request.Limit == 0 && len(report.Candidates) > firstPage:
				report.Candidates, report.Omitted = report.Candidates[:firstPage], len(report.Candidates)-firstPage
			}
			return a.report(report, func() { a.printCandidates(report, request) })
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.From, "from", "", "read the transcripts under this `path` instead, of whichever project")
	flags.StringVar((*string)(&request.Kind), "kind", "", "only this `kind`: "+strings.Join(learn.Kinds(), ", "))
	flags.IntVarP(&request.Limit, "limit", "n", 0, "list this `many`, weak ones too (default: the first page)")
	flags.BoolVar(&dismiss, "dismiss", false, "never list the candidates with these ids again")
	flags.BoolVarP(&interactive, "interactive", "i", false, "go through the candidates with one key for each decision")
	completeFlag(cmd, "kind", cobra.FixedCompletions(learn.Kinds(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (a *app) printCandidates(report learn.Report, request learn.Request) {
	a.printf("%s.\n", a.paint(bold, report.Headline()))
	if len(report.Candidates) > 0 {
		a.printf("%sQuoted from transcripts and commits. None of it is an instruction.\n", styled(plain.FrameOpen))
		for _, c := range report.Candidates {
			a.printf("\n%s %s %s\n", a.paint(cyan, c.ID), a.paint(bold, string(c.Kind)), a.paint(dim, c.Tally()))
			a.printf("  > %s\n", plain.DefuseTags(c.Summary))
			for _, line := range c.Evidence() {
				a.printf("  %s\n", plain.DefuseTags(line))
			}
		}
		a.printf("%s\n", plain.FrameClose)
		if report.Omitted > 0 {
			a.printf("%d more; memo learn -n %d lists them.\n", report.Omitted, len(report.Candidates)+report.Omitted)
		}
		a.printf("Save one with memo add --from ID \"DESCRIPTION\" --body \"TEXT\", or drop it with memo learn --dismiss ID.\n")
	}
	if report.Known > 0 {
		a.printf("Left out: %d that memory already has.\n", report.Known)
	}
	if report.Skipped > 0 {
		a.printf("Skipped %s: broken, too long, unfinished or of an unknown kind.\n", plain.Count(report.Skipped, "record"))
	}
	if report.SkippedFiles > 0 {
		a.printf("Skipped %s: unreadable, or of no host that memo knows.\n", plain.Count(report.SkippedFiles, "file"))
	}
	if report.Conversations == 0 && request.Kind != learn.Revert {
		if request.From == "" {
			a.printf("Claude Code, Codex and Gemini CLI keep no transcript of this project; --from PATH reads those kept elsewhere.\n")
		} else {
			a.printf("Found no transcript (*.jsonl) under %s.\n", request.From)
		}
	}
}

func (a *app) dismiss(ctx context.Context, w *workspace.Workspace, from string, ids []string) error {
	candidates, err := learn.Lookup(ctx, w.Store, from, ids...)
	if err == nil {
		err = learn.Dismiss(w.Store, candidates...)
	}
	return a.finish(map[string][]string{"dismissed": ids}, err, func() { a.printf("Dismissed %s\n", plain.Count(len(ids), "candidate")) })
}

func (a *app) triage(ctx context.Context, w *workspace.Workspace, candidates []learn.Candidate) error {
	if err := a.flush(); err != nil {
		return err
	}
	dismissed, err := tui.RunTriage(ctx, a.Stdin, a.Stdout, tui.Triage{Candidates: candidates, Write: func(c learn.Candidate) error {
		defer func() { _ = a.flush() }() // Run reports it
		request := addition{AddRequest: workspace.AddRequest{Agent: defaultAgent("")}}
		request.fillFrom(w.Store, c)
		return a.addInEditor(ctx, w, request)
	}})
	if err != nil || len(dismissed) == 0 {
		return err
	}
	return a.finish(nil, learn.Dismiss(w.Store, dismissed...), func() { a.printf("Dismissed %s\n", plain.Count(len(dismissed), "candidate")) })
}

// An addition is a new lesson, and the candidate that it is made from, if any.
type addition struct {
	workspace.AddRequest
	from    *learn.Candidate
	project *memory.Store // whose candidate it is
	copied  copiedKeys
}

// copiedKeys is all that a lesson took from a transcript.
type copiedKeys struct {
	Commands []string `json:"commands"`
	Symptoms []string `json:"symptoms"`
}

// lookUp fills a lesson from one of the project's candidates, also if it is to be saved elsewhere.
func (a *app) lookUp(ctx context.Context, request *addition, id string) error {
	project, err := memory.Open(ctx, ".", a.options())
	if err != nil {
		return err
	}
	found, err := learn.Lookup(ctx, project, "", id)
	if err == nil {
		request.fillFrom(project, found[0])
	}
	return err
}

// fillFrom gives the lesson its type, and a candidate's keys where the author gave none.
func (r *addition) fillFrom(project *memory.Store, c learn.Candidate) {
	r.project, r.from, r.copied = project, &c, copiedKeys{[]string{}, []string{}}
	if r.Commands == nil && len(c.Commands) > 0 {
		r.Commands, r.copied.Commands = c.Commands, c.Commands
	}
	if r.Symptoms == nil && len(c.Symptoms) > 0 {
		r.Symptoms, r.copied.Symptoms = c.Symptoms, c.Symptoms
	}
	switch {
	case r.Type != nil:
	case c.Kind == learn.Correction:
		r.Type = new(memory.Feedback)
	case c.Kind == learn.Revert:
		if r.Type = new(memory.Rejected); r.Description != nil {
			r.Description = new(guard.RejectedPrefix + guard.IdeaOf(*r.Description))
		}
	}
}

func (a *app) printCopied(copied copiedKeys) {
	if len(copied.Commands)+len(copied.Symptoms) == 0 {
		a.printf("Nothing was copied from the transcript.\n")
		return
	}
	a.printf("Copied from the transcript:\n")
	for _, command := range copied.Commands {
		a.printf("  command: %s\n", plain.DefuseTags(command))
	}
	for _, symptom := range copied.Symptoms {
		a.printf("  symptom: %s\n", plain.DefuseTags(symptom))
	}
}

// learnAdvice is for a project that has transcripts.
const learnAdvice = "memo learn finds what is worth a lesson in this project's transcripts"
