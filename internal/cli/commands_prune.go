package cli

import "github.com/spf13/cobra"

func (a *app) pruneCommands() []*cobra.Command {
	return []*cobra.Command{a.statusCommand(), a.pruneCommand()}
}
