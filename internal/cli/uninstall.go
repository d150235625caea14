package cli

import (
	"github.com/spf13/cobra"

	"memo/internal/host/install"
	"memo/memory/workspace"
)

func (a *app) uninstallCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:     "uninstall [HOST...]",
		GroupID: groupSetup,
		Short:   "Take out what install put in",
		Long: `Remove memo from the named hosts, or with none, from all of them and from git's hook.
Lessons stay, and so does whatever another installed host still uses.`,
		Example: `  memo uninstall
  memo uninstall --dry-run cursor`,
		ValidArgs: append(install.Names(), install.Git),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, names []string) error {
			if len(names) == 0 {
				names = cmd.ValidArgs
			}
			plan, err := install.Uninstall(cmd.Context(), w.Store, names)
			if err != nil {
				return err
			}
			return a.carryOut(w.Store, names, plan, dryRun)
		}),
	}
	cmd.Flags().BoolVarP(&dryRun, "dry-run", "n", false, "show the changes, and make none")
	return cmd
}
