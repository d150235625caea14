package cli

import (
	"path"
	"slices"

	"github.com/spf13/cobra"

	"memo/index"
	"memo/internal/plain"
	"memo/memory/workspace"
)

func (a *app) indexCommand() *cobra.Command {
	var request workspace.IndexRequest
	cmd := &cobra.Command{
		Use:     "index",
		GroupID: groupWrite,
		Short:   "Make each MEMORY.md list its lessons",
		Long: `Add the missing entries to each MEMORY.md, drop those whose lesson is gone, and settle merge
conflicts. Hooks, headings and notes that someone wrote there stay as they are.`,
		Example: `  memo index
  memo index --check
  memo index --rebuild --agent reviewer`,
		Args: onlyFlags,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, _ []string) error {
			indexed, err := w.Index(cmd.Context(), request)
			if err != nil {
				return err
			}
			changed := slices.ContainsFunc(indexed.Indexes, func(report index.Report) bool { return report.Changed })
			err = a.report(indexed, func() {
				for _, report := range indexed.Indexes {
					a.printIndexReport(report)
				}
				if !changed {
					a.printf("%s up to date\n", plain.Count(len(indexed.Indexes), "index"))
				} else if request.Check {
					a.notef("Nothing was changed; memo index makes these changes.\n")
				}
			})
			if err == nil && changed && request.Check {
				return exitFindings
			}
			return err
		}),
	}
	a.agentFlag(cmd, &request.Agent, "only this `agent`'s index")
	cmd.Flags().BoolVar(&request.Check, "check", false, "change nothing, and exit 1 if an index is out of date")
	cmd.Flags().BoolVar(&request.Rebuild, "rebuild", false, "replace every hook with its lesson's description")
	return cmd
}

func (a *app) printIndexReport(report index.Report) {
	if report.Changed {
		a.printf("%s\n", a.paint(bold, report.Path))
	}
	if report.Settled > 0 {
		a.printf("  settled %s\n", plain.Count(report.Settled, "conflict"))
	}
	a.printEntries(a.paint(green, "+"), report.Added)
	a.printEntries(a.paint(red, "-"), report.Dropped)
	a.printEntries(a.paint(yellow, "~"), report.Updated)
	for _, lesson := range report.Repeated {
		a.notef("memo: %s has different hand-written lines for %s; all stay until you keep one\n", report.Path, path.Base(lesson))
	}
	if report.Disputed > 0 {
		a.notef("memo: both branches wrote notes at the same place in %s; all stay, so read them over\n", report.Path)
	}
	if report.Unloaded > 0 {
		a.notef("memo: %s is over its cap, so %s will not load; memo prune --fit makes room\n", report.Path, plain.Count(report.Unloaded, "entry"))
	}
}

func (a *app) printEntries(mark styled, lessons []string) {
	for _, lesson := range plain.Few(lessons, 20) {
		a.printf("  %s %s\n", mark, path.Base(lesson))
	}
}
