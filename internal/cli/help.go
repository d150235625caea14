package cli

import "github.com/spf13/cobra"

// The help and the manual page of memo itself share these.
const (
	introduction = `memo keeps what coding agents learn as Markdown lessons in your repository,
finds the right one for a task, and notices when the code makes one false.
With no command, it says what it finds here and what to do next.`

	conventions = `A lesson is named by agent/name, by a name that only it has, or by its path.
Exit status: 0 fine, 1 lint errors, a refusal or WARN, 2 BLOCK, 3 could not run.`
)

// ungrouped names the commands and topics that belong to no group.
const ungrouped = `Also: completion SHELL, --version, and for agents to run, hook and mcp.
See memo COMMAND --help, and memo help settings for the keys of .memo.yaml.`

// shortenHelp makes the help of root fit one screen. Its commands keep cobra's.
func shortenHelp(root *cobra.Command) {
	standard := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd != root {
			standard(cmd, args)
			return
		}
		root.Printf("%s\n\nUsage: memo [COMMAND] [--json] [--dir FOLDER]\n", introduction)
		for _, group := range root.Groups() {
			root.Printf("\n%s\n", group.Title)
			for _, member := range root.Commands() {
				if member.GroupID == group.ID {
					root.Printf("  %-10s %s\n", member.Name(), member.Short)
				}
			}
		}
		root.Printf("\n%s\n%s\n", ungrouped, conventions)
	})
}
