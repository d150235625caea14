package cli

import "github.com/spf13/cobra"

func (a *app) lintCommands() []*cobra.Command { return []*cobra.Command{a.lintCommand()} }
