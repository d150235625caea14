package cli

import "github.com/spf13/cobra"

func (a *app) guardCommands() []*cobra.Command {
	return []*cobra.Command{a.rejectCommand(), a.reopenCommand(), a.checkCommand(), a.taskCommand()}
}
