package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/plain"
	"memo/memory"
	"memo/memory/settings"
)

// Commands returns the tree of commands, from which manuals and completions are made.
func Commands(version string) *cobra.Command {
	return (&app{Env: Env{Version: version}}).rootCommand(nil)
}

func (a *app) rootCommand(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "memo",
		Short: "Memory for coding agents that checks itself against git",
		Long:  introduction + "\n\n" + conventions,
		Example: `  memo add "Fixed-delay retries stampede the queue" --body "Use backoff.WithJitter."
  memo recall "make the export worker retry"
  memo lint`,
		RunE:             a.inWorkspace(a.summarise),
		Version:          a.Version,
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { a.started = true },
	}
	shortenHelp(root)
	root.SetFlagErrorFunc(explainFlag)
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as JSON")
	root.PersistentFlags().StringVar(&a.only, "dir", "", "use this `folder` of lessons, and no other")
	a.addCommands(root, args)
	completeNoFiles(root)
	return root
}

// addCommands adds those that args could name. Those that run on every prompt are
// built alone, since building all of them is 2% of a search.
func (a *app) addCommands(root *cobra.Command, args []string) {
	frequent := map[string]func() *cobra.Command{"hook": a.hookCommand, "recall": a.recallCommand, "search": a.searchCommand}
	if len(args) > 0 && frequent[args[0]] != nil {
		root.AddCommand(frequent[args[0]]())
		a.placeFlags(root.Commands()...)
		return
	}
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
		a.placeFlags(commands...)
	}
	group("Set up", a.initCommand(), a.installCommand(), a.uninstallCommand(), a.importCommand(), a.statusCommand())
	group("Write", a.learnCommand(), a.addCommand(), a.editCommand(), a.confirmCommand(), a.mvCommand(), a.rmCommand(), a.indexCommand())
	group("Read", a.recallCommand(), a.searchCommand(), a.listCommand(), a.showCommand())
	group("Keep it true", a.recheckCommand(), a.lintCommand(), a.diffCommand(), a.pruneCommand())
	group("History", a.logCommand(), a.restoreCommand(), a.undoCommand(), a.forgetCommand())
	group("Guard and tasks", a.rejectCommand(), a.reopenCommand(), a.checkCommand(), a.taskCommand(), a.runCommand())
	root.AddCommand(a.hookCommand(), a.mcpCommand(), a.versionCommand(), settingsTopic())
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
			return a.report(map[string]string{"version": a.Version}, func() { a.printf("memo version %s\n", a.Version) })
		},
	}
}

// completeNoFiles keeps the shell from offering files as the arguments of those
// commands that do not say what to offer.
func completeNoFiles(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		if cmd.ValidArgs == nil && cmd.ValidArgsFunction == nil && !cmd.HasSubCommands() {
			cmd.ValidArgsFunction = cobra.NoFileCompletions
		}
		completeNoFiles(cmd)
	}
}

// completeFromStore completes with what offer finds in the store.
func (a *app) completeFromStore(offer func(store *memory.Store, typed string) []cobra.Completion) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		w, err := a.open(cmd.Context(), a.options())
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		return offer(w.Store, typed), cobra.ShellCompDirectiveNoFileComp
	}
}

// completeLessons offers each active lesson.
func (a *app) completeLessons() cobra.CompletionFunc {
	return a.completeAmong((*memory.Listing).Active)
}

// completeAmong offers the lessons in some folders as agent/name, with their descriptions.
func (a *app) completeAmong(folders func(*memory.Listing) []*memory.Folder) cobra.CompletionFunc {
	return a.completeFromStore(func(store *memory.Store, typed string) (offers []cobra.Completion) {
		for _, entry := range store.Catalog(folders(store.ScanWithGlobal())).Entries {
			for _, name := range []string{entry.File.Ref(), memory.Stem(entry.File.Name)} {
				if strings.HasPrefix(name, typed) && name == plain.Line(name) {
					offers = append(offers, cobra.CompletionWithDesc(name, plain.Cut(plain.Line(entry.Description), 70)))
					break
				}
			}
		}
		return offers
	})
}

// agentFlag adds --agent, completed with the agents that have a folder.
func (a *app) agentFlag(cmd *cobra.Command, agent *string, usage string) {
	cmd.Flags().StringVarP(agent, "agent", "a", "", usage)
	completeFlag(cmd, "agent", a.completeFromStore(func(store *memory.Store, _ string) (agents []cobra.Completion) {
		for _, agent := range store.Scan().Agents() {
			agents = append(agents, plain.Line(agent))
		}
		return agents
	}))
}

// typeFlag adds --type, completed with the known types.
func typeFlag(cmd *cobra.Command, lessonType *string, usage string) {
	cmd.Flags().StringVarP(lessonType, "type", "t", "", usage)
	completeFlag(cmd, "type", cobra.FixedCompletions(memory.Types(), cobra.ShellCompDirectiveNoFileComp))
}

// formatFlag adds --format, completed with the formats.
func formatFlag(cmd *cobra.Command, format *string, formats []string) {
	cmd.Flags().StringVar(format, "format", "text", "`format` of the report: "+strings.Join(formats, ", "))
	completeFlag(cmd, "format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
}

// takeFormat checks that flag, and takes the format json for --json.
func (a *app) takeFormat(cmd *cobra.Command, format string, formats []string) error {
	switch {
	case !slices.Contains(formats, format):
		return usagef("there is no format %q; use %s", format, strings.Join(formats, ", "))
	case a.json && cmd.Flags().Changed("format") && format != "json":
		return usagef("--json and --format %s do not go together", format)
	}
	a.json = a.json || format == "json"
	return nil
}

func completeFlag(cmd *cobra.Command, flag string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, complete); err != nil {
		panic(err) // there is no such flag
	}
}
