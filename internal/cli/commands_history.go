package cli

import "github.com/spf13/cobra"

func (a *app) historyCommands() []*cobra.Command {
	return []*cobra.Command{a.logCommand(), a.restoreCommand(), a.undoCommand(), a.forgetCommand(), a.importCommand(), a.mcpCommand()}
}
