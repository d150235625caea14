package cli

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/plain"
	"memo/lint"
	"memo/lint/report"
	"memo/memory/cite"
	"memo/memory/workspace"
)

// shownPerRule keeps a neglected store's hundreds of like warnings from burying its errors.
const shownPerRule = 20

type lintFlags struct {
	lint.Options
	fix, diff, strict, listRules bool
	repoint                      []string
	format, explain              string
}

func lintFormats() []string { return []string{"text", "json", "github", "sarif"} }

func (a *app) lintCommand() *cobra.Command {
	var flags lintFlags
	check := a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
		for _, arg := range args {
			flags.Paths = append(flags.Paths, w.LintPath(arg))
		}
		var err error
		if flags.Repoint, err = w.Repointing(flags.repoint); err != nil {
			return usagef("--repoint: %v", err)
		}
		flags.All = flags.All || flags.strict
		return a.lint(cmd.Context(), w, flags)
	})
	cmd := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Find lessons that have rotted or do not belong",
		Long: `Check memory against the code and its history. A PATH limits the check to that lesson, file or
folder, and may be any Markdown, such as CLAUDE.md.

With --staged or --since, only what the change brings is reported, so an old finding never stops
an unrelated commit.

Exit status: 0 no errors, 1 errors (with --strict, warnings too), 3 could not run.`,
		Example: `  memo lint
  memo lint --staged
  memo lint --since origin/main --format github
  memo lint --diff
  memo lint --fix
  memo lint --fix --repoint src/old.go=src/new.go
  memo lint CLAUDE.md docs/
  memo lint --explain dead-path`,
		Args:              eitherFlag("staged", "since"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch err := a.takeFormat(cmd, flags.format, lintFormats()); {
			case err != nil:
				return err
			case len(flags.repoint) > 0 && !flags.fix && !flags.diff:
				return usagef("--repoint goes with --fix, or with --diff to see what that would do")
			case cmd.Flags().Changed("since") && flags.Since == "":
				return usagef("--since needs a revision, such as origin/main")
			}
			if flags.listRules || cmd.Flags().Changed("explain") {
				return a.describeRules(flags)
			}
			return check(cmd, args)
		},
	}
	set := cmd.Flags()
	set.BoolVar(&flags.Staged, "staged", false, "check what is about to be committed, and report only what it brings")
	set.StringVar(&flags.Since, "since", "", "report only what has been brought since this `revision`")
	set.BoolVar(&flags.fix, "fix", false, "mend what can be mended without changing its meaning")
	set.StringArrayVar(&flags.repoint, "repoint", nil, "with --fix, make citations of a missing path name another: `OLD=NEW`")
	set.BoolVar(&flags.diff, "diff", false, "show what --fix would do, and change nothing")
	set.BoolVar(&flags.strict, "strict", false, "fail on warnings too")
	set.BoolVar(&flags.All, "all", false, "show every finding, however many there are like it")
	set.StringSliceVar(&flags.Rules, "rule", nil, "run only this `rule`; may be repeated")
	set.StringVar(&flags.explain, "explain", "", "say what this `rule` is for")
	set.BoolVar(&flags.listRules, "rules", false, "list the rules")
	formatFlag(cmd, &flags.format, lintFormats())
	completeFlag(cmd, "rule", completeRules)
	completeFlag(cmd, "explain", completeRules)
	return cmd
}

func (a *app) lint(ctx context.Context, w *workspace.Workspace, flags lintFlags) error {
	var fixed workspace.Fixed
	var err error
	if !flags.fix && !flags.diff {
		flags.Cite = cite.NewChecker(w.Store)
	}
	switch {
	case flags.diff:
		return a.previewFixes(w.PreviewFix(ctx, flags.Options))
	case flags.fix:
		fixed, err = w.Fix(ctx, flags.Options)
	default:
		fixed.Left, err = w.Lint(ctx, flags.Options)
	}
	if err != nil {
		return err
	}
	if err := a.printFindings(fixed.Left, flags); err != nil {
		return err
	}
	var unstaged []string
	if flags.Staged {
		unstaged = w.Unstaged(ctx, fixed)
	}
	if flags.fix {
		a.noteFixes(fixed, flags.Staged, unstaged)
		for _, old := range slices.Sorted(maps.Keys(flags.Repoint)) {
			if !slices.ContainsFunc(fixed.Mended, func(f lint.Finding) bool { return strings.HasPrefix(f.Missing+"/", old+"/") }) {
				a.notef("No citation of %s was mended; give it in full, as the finding does.\n", old)
			}
		}
	} else if flags.Staged && len(flags.Paths)+len(flags.Rules) == 0 {
		a.noteCommittedTogether(ctx, w, flags.Cite)
	}
	if len(unstaged) > 0 { // somebody has mended a finding and forgotten to stage the result
		a.notef("These changes are not staged; git add them before you commit:\n")
		a.noteEach(unstaged, "")
	}
	a.exitIf(fixed.Left.Fails(flags.strict), exitFindings)
	return nil
}

func (a *app) printFindings(found *lint.Report, flags lintFlags) error {
	for i := range found.Findings {
		found.Findings[i].Help = a.advice(found.Findings[i].Help)
	}
	switch {
	case a.json:
		return report.JSON(a.out, found)
	case flags.format == "github":
		return report.GitHub(a.out, found)
	case flags.format == "sarif":
		return report.SARIF(a.out, found, a.Version)
	case flags.Staged && len(found.Findings) == 0: // a commit hook with nothing to say says nothing
		for _, skipped := range found.Unchecked {
			a.notef("memo: not checked: %s: %s\n", skipped.Rule, skipped.Reason)
		}
		return nil
	}
	options := report.TextOptions{Color: a.colour, FixCommand: a.advice("memo lint --fix"), ByMissingPath: flags.Staged || flags.Since != ""}
	if flags.Staged {
		options.FixCommand = a.advice("memo lint --staged --fix")
	} else if flags.Overview() {
		options.PerRule = shownPerRule
	}
	return report.Text(a.out, found, options)
}

// noteCommittedTogether is the gate's line on lessons that go in with a change to the code that they
// name. A finding is often committed with its fix, and is then false from the start.
func (a *app) noteCommittedTogether(ctx context.Context, w *workspace.Workspace, checker *cite.Checker) {
	const mostNamed = 3
	together, _ := checker.CommittedTogether(ctx) // only a hint is lost
	var lessons, grounds []string
	for _, d := range together {
		if file, known := w.Store.Classify(d.Lesson); known {
			d.Lesson = file.Ref()
		}
		if lessons = append(lessons, d.Lesson); !slices.Contains(grounds, d.Grounds[0].String()) {
			grounds = append(grounds, d.Grounds[0].String())
		}
	}
	if len(together) > 0 {
		a.notef("memo: this commit holds %s and changes code named there, %s; is it still true? See memo recheck --staged\n",
			plain.List(lessons, mostNamed), plain.List(grounds, mostNamed))
	}
}

func (a *app) noteFixes(fixed workspace.Fixed, staged bool, unstaged []string) {
	switch {
	case len(fixed.Changed) > 0:
		a.notef("Mended %s in %s; memo undo takes it back.\n", plain.Count(len(fixed.Mended), "finding"), plain.Count(len(fixed.Changed), "file"))
		listedNext := func(path string) bool { return slices.Contains(unstaged, path) }
		a.noteEach(slices.DeleteFunc(slices.Clone(fixed.Changed), listedNext), "")
	case staged && fixed.Left.Fixable() > 0:
		a.notef("Nothing to mend: the work tree does not have these faults; git add what mends them.\n")
	default:
		a.notef("Nothing to mend.\n")
	}
}

// A fileDiff is a unified diff of one file, with secrets masked.
type fileDiff struct {
	Path string `json:"path"`
	Diff string `json:"diff"`
}

// previewFixes exits with 1 if there is anything to mend, as diff does.
func (a *app) previewFixes(fixed workspace.Fixed, err error) error {
	diffs := []fileDiff{}
	for _, change := range fixed.Changes {
		diffs = append(diffs, fileDiff{change.Path, workspace.Diff(change)})
	}
	err = a.finish(map[string][]fileDiff{"changes": diffs}, err, func() {
		for _, file := range diffs {
			a.printf("%s", lines(file.Diff))
		}
	})
	if err == nil && len(diffs) == 0 {
		a.notef("Nothing to mend.\n")
	} else if err == nil {
		a.status = exitFindings
		a.notef("--fix would mend %s in %s.\n", plain.Count(len(fixed.Mended), "finding"), plain.Count(len(diffs), "file"))
	}
	return err
}

// describeRules answers --rules and --explain, which need no store.
func (a *app) describeRules(flags lintFlags) error {
	if flags.listRules {
		return a.report(map[string][]*lint.Rule{"rules": lint.Rules()}, func() {
			for _, rule := range lint.Rules() {
				a.printf("%-22s %-8s %s\n", rule.Name, rule.Severity.String(), rule.Summary)
			}
		})
	}
	rule, err := lint.Find(flags.explain)
	return a.finish(rule, err, func() {
		a.printf("%s (%s): %s.\n\n%s\n", a.paint(bold, rule.Name), rule.Severity.String(), rule.Summary, lines(rule.Explanation))
	})
}

func completeRules(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	for _, rule := range lint.Rules() {
		names = append(names, cobra.CompletionWithDesc(rule.Name, rule.Summary))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
