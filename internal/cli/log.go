package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/plain"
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
	// shortID is the length of memo's own ids, to which commits are cut.
	shortID = 8
)

func (a *app) logCommand() *cobra.Command {
	var request workspace.LogRequest
	cmd := &cobra.Command{
		Use:     "log [LESSON]",
		GroupID: groupHistory,
		Short:   "Show what happened to memory, or to one lesson",
		Long: `Show memo's operations, edits made by hand, the guard's decisions and the project's
commits as one story, newest first. A lesson is followed through its renames, and may be
one that is gone. Secrets are masked.`,
		Example: `  memo log
  memo log reviewer/retry-needs-jitter -p
  memo log --audit --json`,
		Args:              takes(0, 1, "one lesson"),
		SuggestFor:        []string{"history"},
		ValidArgsFunction: a.completeLessons,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			if len(args) > 0 {
				request.Lesson = args[0]
			}
			switch {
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

func shortened(id string) string { return id[:min(len(id), shortID)] }

func (a *app) printLogEntry(entry workspace.LogEntry, withPatch bool) {
	var notes []string
	if entry.Author != "" {
		notes = append(notes, "commit by "+entry.Author)
	} else if entry.Branch != "" {
		notes = append(notes, "on "+entry.Branch)
	}
	if entry.Undone {
		notes = append(notes, "undone")
	}
	a.printf("%s  %s  %s", a.paint(yellow, shortened(entry.ID)), entry.Time.Format("2006-01-02 15:04"), a.paint(bold, plain.Cut(plain.Line(entry.Summary), longestSummary)))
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
	for line := range strings.Lines(patch) {
		switch line = strings.TrimSuffix(line, "\n"); {
		case strings.HasPrefix(line, "+"):
			a.printf("      %s\n", a.paint(green, line))
		case strings.HasPrefix(line, "-"):
			a.printf("      %s\n", a.paint(red, line))
		case strings.HasPrefix(line, "@"):
			a.printf("      %s\n", a.paint(cyan, line))
		default:
			a.printf("      %s\n", line)
		}
	}
}
