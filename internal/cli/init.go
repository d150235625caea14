package cli

import (
	"github.com/spf13/cobra"

	"memo/memory/workspace"
)

func (a *app) initCommand() *cobra.Command {
	var private bool
	cmd := &cobra.Command{
		Use:     "init",
		GroupID: groupSetup,
		Short:   "Make an empty store",
		Long: `Make the folder for lessons at the top of the repository, and nothing in it.
Memory that is already there needs no init.`,
		Example: `  memo init
  memo init --private`,
		Args: onlyFlags,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, _ []string) error {
			store, err := w.Init(cmd.Context(), private)
			return a.finish(store, err, func() {
				state, sharing := "Memory is already in", ""
				if store.Created {
					state = "Made"
				}
				if store.Private {
					sharing = ", which git ignores"
				}
				a.printf("%s %s%s\n", state, a.paint(bold, store.Root), sharing)
				if store.Created {
					a.notef("Next: memo add saves a lesson, and memo install connects your agents.\n")
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&private, "private", false, "keep it out of git, through this clone's info/exclude")
	return cmd
}
