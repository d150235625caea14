package cli

import "github.com/spf13/cobra"

func (a *app) hostsCommands() []*cobra.Command {
	return []*cobra.Command{a.installCommand(), a.uninstallCommand(), a.hookCommand()}
}
