package cli

import (
	"github.com/spf13/cobra"

	"memo/memory/settings"
)

// settingsTopic is a page of help, not a command.
func settingsTopic() *cobra.Command {
	return &cobra.Command{
		Use:   "settings",
		Short: "The keys of .memo.yaml",
		Long:  "The optional .memo.yaml, at the top of the repository, takes these keys. The values are the defaults.\n\n" + settings.Reference,
	}
}
