package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"memo/internal/plain"
	"memo/memory/workspace"
)

func (a *app) forgetCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:     "forget LESSON",
		GroupID: groupHistory,
		Short:   "Purge a lesson from memo's local history",
		Long: `Purge every version of a lesson, under every name it has had, from memo's local history.
This cannot be undone. Delete the lesson or take the secret out of it first: the file
itself and the project's commits are left alone.`,
		Example: `  memo rm staging-login && memo forget staging-login
  memo forget staging-login --yes`,
		Args:              takes(1, 1, "one lesson"),
		ValidArgsFunction: a.completeLessons,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			if !yes {
				plan, err := w.PlanForget(cmd.Context(), args[0])
				if err != nil {
					return err
				}
				if !a.confirmForget(plan) {
					if err := a.report(plan, func() {}); err != nil {
						return err
					}
					return exitFindings
				}
			}
			forgotten, err := w.Forget(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			err = a.report(forgotten, func() { a.printForgotten(forgotten) })
			if err == nil && slices.ContainsFunc(forgotten.Unreached, func(left workspace.Unreached) bool { return left.HoldsSecret }) {
				return exitFindings
			}
			return err
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func (a *app) confirmForget(plan workspace.Forgotten) bool {
	a.notef("This purges %s from %s of local history, for good:\n", plan.Ref, plain.Count(plan.Entries, "entry"))
	for _, path := range plan.Paths {
		a.notef("  %s\n", path)
	}
	for _, dir := range plan.SetAside {
		a.notef("  %s (damaged, so all of it goes)\n", dir)
	}
	for _, dir := range plan.Drafts {
		a.notef("  %s (an edit that was never saved)\n", dir)
	}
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
			a.notef("%s was deleted as this lesson appeared, and stays in history; if it is an earlier version, run memo forget %s.\n", name, left.Path)
		}
	}
	if commits := forgotten.Commits; len(commits) > 0 {
		a.notef("The project has it in %s, the latest %s, which memo never rewrites; revoke any secret that it held.\n",
			plain.Count(len(commits), "commit"), shortened(commits[0]))
	}
}
