package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/plain"
	"memo/memory"
	"memo/memory/history"
	"memo/memory/workspace"
)

const (
	// logEntries fills about a screen.
	logEntries = 20
	// logFiles is how many files an entry shows, unless patches are asked for.
	logFiles = 6
	// longestSummary keeps an operation on many lessons to two lines.
	longestSummary = 120
)

func (a *app) logCommand() *cobra.Command {
	var request workspace.LogRequest
	cmd := &cobra.Command{
		Use:   "log [LESSON]",
		Short: "Show what happened to memory, or to one lesson",
		Long: `Show memo's operations, edits made by hand, the guard's decisions and the project's
commits as one story, newest first. A lesson is followed through its renames, and may be
one that is gone. Secrets are masked.`,
		Example: `  memo log
  memo log reviewer/retry-needs-jitter -p
  memo log --audit --json`,
		Args:              takes(0, 1, "one lesson"),
		SuggestFor:        []string{"history"},
		ValidArgsFunction: a.completeLessons(),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			switch request.Lesson = strings.Join(args, ""); {
			case request.Limit < 0:
				return usagef("-n takes a number of entries, or 0 for all")
			case request.Audit && request.Lesson != "":
				return usagef("--audit takes no lesson")
			case a.json && !cmd.Flags().Changed("limit"):
				request.Limit = 0
			}
			log, err := w.Log(cmd.Context(), request)
			return a.finish(log, err, func() {
				for _, entry := range log.Entries {
					a.printLogEntry(entry, request.Patch)
				}
				if log.More {
					a.notef("There are older entries; -n 0 shows them all.\n")
				} else if len(log.Entries) == 0 {
					a.notef("Nothing has been recorded yet.\n")
				}
			})
		}),
	}
	cmd.Flags().BoolVarP(&request.Patch, "patch", "p", false, "show the lines that changed")
	cmd.Flags().IntVarP(&request.Limit, "limit", "n", logEntries, "show this many entries; 0, the default with --json, shows all")
	cmd.Flags().BoolVar(&request.Audit, "audit", false, "show only decisions and overrides")
	return cmd
}

func (a *app) printLogEntry(entry workspace.LogItem, withPatch bool) {
	var notes []string
	if entry.Author != "" {
		notes = append(notes, "commit by "+entry.Author)
	} else if entry.Branch != "" {
		notes = append(notes, "on "+entry.Branch)
	}
	if entry.Origin != "" {
		notes = append(notes, "global, from "+entry.Origin)
	}
	if entry.Undone {
		notes = append(notes, "undone")
	}
	a.printf("%s  %s  %s", a.paint(yellow, plain.ShortID(entry.ID)), entry.Time.Format("2006-01-02 15:04"), a.paint(bold, plain.Cut(plain.Line(entry.Summary), longestSummary)))
	if len(notes) > 0 {
		a.printf("  %s", a.paint(dim, "("+strings.Join(notes, ", ")+")"))
	}
	a.printf("\n")
	if entry.Audit != nil {
		a.printAudit(*entry.Audit)
	}
	for i, file := range entry.Files {
		if i == logFiles && !withPatch && len(entry.Files) > logFiles+1 {
			a.printf("    and %d more\n", len(entry.Files)-i)
			break
		}
		if file.From != "" {
			file.Path = file.From + " -> " + file.Path
		}
		a.printf("    %-8s %s\n", file.Status, file.Path)
		a.printHunks(file.Patch)
	}
}

func (a *app) printAudit(audit history.Audit) {
	a.printf("    %-8s risk %.2f\n", audit.Decision, audit.Risk)
	for _, reason := range audit.Reasons {
		a.printf("    because  %s\n", reason)
	}
	if audit.Override {
		a.printf("    override %s\n", audit.Reason)
	}
}

// printHunks indents a patch, so that none of its lines can pass for an entry.
func (a *app) printHunks(patch string) {
	if _, hunks, found := strings.Cut(patch, "\n@@"); found {
		patch = "@@" + hunks
	}
	colours := map[string]style{"+": green, "-": red, "@": cyan}
	for line := range strings.Lines(patch) {
		line = strings.TrimSuffix(line, "\n")
		if colour, marked := colours[line[:min(len(line), 1)]]; marked {
			a.printf("      %s\n", a.paint(colour, line))
		} else {
			a.printf("      %s\n", line)
		}
	}
}

func (a *app) restoreCommand() *cobra.Command {
	var at string
	cmd := &cobra.Command{
		Use:   "restore LESSON",
		Short: "Bring back a deleted or archived lesson, or an older version",
		Long: `Bring back a lesson with its index line: from the archive, from memo's history in any
work tree, or from the project's commits. What it replaces stays in history.`,
		Example: `  memo restore reviewer/retry-needs-jitter
  memo restore retry-needs-jitter --at 3f9c21ab
  memo restore retry-needs-jitter --at HEAD~3`,
		Args:              takes(1, 1, "one lesson"),
		ValidArgsFunction: a.completeAmong(func(listing *memory.Listing) []*memory.Folder { return listing.Folders }),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			restored, err := w.Restore(cmd.Context(), args[0], at)
			return a.finish(restored, err, func() {
				switch name := a.paint(bold, restored.Ref()); {
				case restored.ID == "":
					a.printf("%s is already as it was at %s\n", name, plain.ShortID(restored.From))
				case restored.From == memory.ArchiveName:
					a.printf("Restored %s from the archive\n", name)
				case restored.From == history.Staged:
					a.printf("Restored %s as it is staged\n", name)
				default:
					a.printf("Restored %s from %s\n", name, plain.ShortID(restored.From))
				}
			})
		}),
	}
	cmd.Flags().StringVar(&at, "at", "", "take the version at this `revision`: an id from memo log, or any that git knows")
	return cmd
}

func (a *app) undoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "undo [ID]",
		Short: "Reverse an operation",
		Long: `Reverse the operation with this id from memo log, or else the latest that has not been
undone, so that each further undo goes a step back. Later edits are kept; where one
overlaps the operation, or the operation was made on another branch, undo refuses.`,
		Example: `  memo undo
  memo undo 3f9c21ab`,
		Args:       takes(0, 1, "one id"),
		SuggestFor: []string{"revert", "redo"},
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			id := strings.Join(args, "")
			if id == "" && len(args) > 0 {
				return usagef("the id is empty; leave it out to undo the latest operation")
			}
			undone, err := w.Undo(cmd.Context(), id)
			return a.finish(undone, err, func() {
				a.printf("Undid %s: %s (%s); %s redoes it\n",
					undone.Undid.ID, a.paint(bold, plain.Cut(plain.Line(undone.Undid.Summary), longestSummary)), plain.Count(len(undone.Changed), "file"), a.advice("memo undo "+undone.ID))
			})
		}),
	}
}

func (a *app) forgetCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "forget LESSON",
		Short: "Purge a lesson from memo's local history",
		Long: `Purge every version of a lesson, under every name it has had, from memo's local history.
This cannot be undone. Delete the lesson or take the secret out of it first: the file
itself and the project's commits are left alone.`,
		Example: `  memo rm staging-login && memo forget staging-login
  memo forget staging-login --yes`,
		Args:              takes(1, 1, "one lesson"),
		ValidArgsFunction: a.completeLessons(),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			if !yes {
				plan, err := w.PlanForget(cmd.Context(), args[0])
				if err != nil || !a.confirmForget(plan) {
					a.status = exitFindings
					return a.finish(plan, err, func() {})
				}
			}
			forgotten, err := w.Forget(cmd.Context(), args[0])
			a.exitIf(slices.ContainsFunc(forgotten.Unreached, func(left workspace.Unreached) bool { return left.HoldsSecret }), exitFindings)
			return a.finish(forgotten, err, func() { a.printForgotten(forgotten) })
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func (a *app) confirmForget(plan workspace.Forgotten) bool {
	a.notef("This purges %s from %s of local history, for good:\n", plan.Ref, plain.Count(plan.Entries, "entry"))
	a.noteEach(plan.Paths, "")
	a.noteEach(plan.SetAside, " (damaged, so all of it goes)")
	a.noteEach(plan.Drafts, " (an edit that was never saved)")
	return a.confirm()
}

func (a *app) printForgotten(forgotten workspace.Forgotten) {
	a.printf("Purged %s from %s of local history\n", a.paint(bold, forgotten.Ref), plain.Count(forgotten.Entries, "entry"))
	if forgotten.HoldsSecret {
		a.notef("%s still holds a secret, which the next write would record again; take it out, then run memo forget once more.\n", forgotten.InUse)
	} else if forgotten.InUse != "" {
		a.notef("%s stays as it is now.\n", forgotten.InUse)
	}
	for _, left := range forgotten.Unreached {
		name := left.Path
		if left.HoldsSecret {
			name += ", which holds a secret,"
		}
		if left.Draft {
			a.notef("%s is an unsaved edit from another folder, or from before this one moved; if it is of this lesson, delete it.\n", name)
		} else {
			a.notef("%s may share text with this lesson, as after a replacement or a merge, and stays in history; to purge it too, run memo forget %s.\n", name, left.Path)
		}
	}
	if commits := forgotten.Commits; len(commits) > 0 {
		a.notef("The project has it in %s, the latest %s, which memo never rewrites; revoke any secret that it held.\n",
			plain.Count(len(commits), "commit"), plain.ShortID(commits[0]))
	}
}
