package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

func (a *app) guardCommands() []*cobra.Command {
	return []*cobra.Command{a.rejectCommand(), a.reopenCommand(), a.checkCommand(), a.taskCommand()}
}

// someText accepts one or more words, so that a text need not be quoted.
func someText(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if asText(args) == "" {
			return usagef("%s needs %s", cmd.Name(), what)
		}
		return nil
	}
}

func asText(args []string) string { return strings.TrimSpace(strings.Join(args, " ")) }

// needFlag refuses a flag that was left out or blank.
func needFlag(name, value, purpose string) error {
	if strings.TrimSpace(value) == "" {
		return usagef("give --%s: %s", name, purpose)
	}
	return nil
}
