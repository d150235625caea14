package cli

import (
	"github.com/spf13/cobra"

	"memo/memory/settings"
)

// The groups of commands in the help.
const (
	groupSetup   = "setup"
	groupWrite   = "write"
	groupRead    = "read"
	groupUpkeep  = "upkeep"
	groupHistory = "history"
	groupGuard   = "guard"
	groupAgents  = "agents"
)

// Commands returns the tree of commands, from which manuals and completions are made.
func Commands(version string) *cobra.Command {
	return (&app{Env: Env{Version: version}}).rootCommand(nil)
}

func (a *app) rootCommand(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "memo",
		Short: "Memory for coding agents that checks itself against git",
		Long: `memo keeps what coding agents learn as Markdown lessons in your repository, finds the
right one for a task, and tells you when the code has moved out from under one.

A lesson is named by agent/name, by a name that only it has, or by its path.

Exit status: 0 fine, 1 lint errors, a refusal or WARN, 2 BLOCK, 3 could not run.`,
		Example: `  memo add "Fixed-delay retries stampede the queue" --body "Use backoff.WithJitter."
  memo recall "make the export worker retry"
  memo lint`,
		Version:          a.Version,
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { a.started = true },
	}
	root.SetFlagErrorFunc(explainFlag)
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as JSON")
	root.PersistentFlags().StringVar(&a.only, "dir", "", "use this `folder` of lessons, and no other")
	root.AddGroup(
		&cobra.Group{ID: groupSetup, Title: "Set up:"},
		&cobra.Group{ID: groupWrite, Title: "Write:"},
		&cobra.Group{ID: groupRead, Title: "Read:"},
		&cobra.Group{ID: groupUpkeep, Title: "Keep it true:"},
		&cobra.Group{ID: groupHistory, Title: "History:"},
		&cobra.Group{ID: groupGuard, Title: "Guard:"},
		&cobra.Group{ID: groupAgents, Title: "For agents:"},
	)
	root.AddCommand(a.commandsFor(args)...)
	return root
}

// commandsFor returns the commands that args could name. Those that run on every
// prompt are built alone, since building all of them is 2% of a search.
func (a *app) commandsFor(args []string) []*cobra.Command {
	if len(args) > 0 {
		switch args[0] {
		case "hook":
			return []*cobra.Command{a.hookCommand()}
		case "recall":
			return []*cobra.Command{a.recallCommand()}
		case "search":
			return []*cobra.Command{a.searchCommand()}
		}
	}
	return []*cobra.Command{
		a.initCommand(), a.installCommand(), a.uninstallCommand(), a.importCommand(), a.statusCommand(),
		a.addCommand(), a.editCommand(), a.confirmCommand(), a.mvCommand(), a.rmCommand(), a.indexCommand(),
		a.recallCommand(), a.searchCommand(), a.listCommand(), a.showCommand(),
		a.lintCommand(), a.pruneCommand(),
		a.logCommand(), a.restoreCommand(), a.undoCommand(), a.forgetCommand(),
		a.rejectCommand(), a.reopenCommand(), a.checkCommand(), a.taskCommand(),
		a.hookCommand(), a.mcpCommand(),
		a.versionCommand(), settingsTopic(),
	}
}

// settingsTopic is a page of help, not a command.
func settingsTopic() *cobra.Command {
	return &cobra.Command{
		Use:   "settings",
		Short: "The keys of .memo.yaml",
		Long:  "The optional .memo.yaml, at the top of the repository, takes these keys. The values are the defaults.\n\n" + settings.Reference,
	}
}

// versionCommand is --version for those who type it as a verb.
func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Hidden: true, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			result := struct {
				Version string `json:"version"`
			}{a.Version}
			return a.report(result, func() { a.printf("memo version %s\n", a.Version) })
		},
	}
}
