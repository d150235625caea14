package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/plain"
	"memo/memory/workspace"
)

func (a *app) initCommand() *cobra.Command {
	var private bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Make an empty store",
		Long: `Make the folder for lessons at the top of the repository, and nothing in it.
Memory that is already there needs no init.`,
		Example: `  memo init
  memo init --private`,
		Args: onlyFlags,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, _ []string) error {
			store, err := w.Init(cmd.Context(), private)
			return a.finish(store, err, func() {
				state, sharing := "Memory is already in", ""
				if store.Created {
					state = "Made"
				}
				if store.Private {
					sharing = ", which git ignores"
				}
				a.printf("%s %s%s\n", state, a.paint(bold, store.Root), sharing)
				if store.Created {
					a.notef("Next: memo add saves a lesson, and memo install connects your agents.\n")
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&private, "private", false, "keep it out of git, through this clone's info/exclude")
	return cmd
}

func (a *app) importCommand() *cobra.Command {
	var request workspace.ImportRequest
	var yes bool
	cmd := &cobra.Command{
		Use:   "import [FOLDER|FILE]",
		Short: "Copy lessons, a log, rules or sections of CLAUDE.md into the store",
		Long: `Preview and then copy the lessons of a folder, by default Claude Code's automatic memory for
this project. A log gives a lesson for each entry, and CLAUDE.md or AGENTS.md one for each section.

Lessons of type user, any with a secret, and those the store has already are left out and
named. Only --move changes the source, and one memo undo takes it all back.`,
		Example: `  memo import
  memo import ~/notes/build --agent builder --yes
  memo import .cursor/rules
  memo import CLAUDE.md --section Testing --section Releases --move`,
		Args:              takes(0, 1, "one folder or file"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			request.From, request.Preview = strings.Join(args, ""), !yes
			imported, err := w.Import(cmd.Context(), request)
			if err := a.finish(imported, err, func() { a.printImport(imported) }); err != nil || a.json || len(imported.Lessons) == 0 {
				return err
			}
			if request.Preview {
				if imported.Tracked {
					a.notef("The store is shared through git: whoever pulls it can read these.\n")
				}
				if request.Move {
					a.notef("They are then taken out of %s.\n", imported.From)
				}
				if !a.confirm() {
					return nil
				}
				request.Preview = false
				if imported, err = w.Import(cmd.Context(), request); err != nil {
					return err
				}
			}
			a.printf("Imported %s; memo undo takes that back\n", plain.Count(len(imported.Lessons), "lesson"))
			return nil
		}),
	}
	a.agentFlag(cmd, &request.Agent, "give all the lessons to this `agent`")
	cmd.Flags().StringArrayVar(&request.Sections, "section", nil, "only what stands under this `heading` (repeatable)")
	cmd.Flags().BoolVar(&request.Move, "move", false, "take the copied sections out of the file")
	cmd.Flags().BoolVar(&request.Force, "force", false, "copy lessons that seem to repeat or contradict one in the store too")
	cmd.Flags().BoolVar(&request.Publish, "publish", false, "allow your global or private lessons into a shared store")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "copy without asking")
	return cmd
}

func (a *app) printImport(imported workspace.Imported) {
	a.printf("%s to copy from %s\n", plain.Count(len(imported.Lessons), "lesson"), imported.From)
	for _, lesson := range imported.Lessons {
		a.printf("  %s  %s\n", a.paint(bold, lesson.Ref), plain.Cut(plain.Line(lesson.Description), 100))
	}
	if len(imported.LeftOut) > 0 {
		a.printf("Left out:\n")
	}
	for _, file := range imported.LeftOut {
		a.printf("  %s: %s\n", file.Source, file.Reason)
	}
	if n := len(imported.Unloaded); n > 0 {
		a.notef("memo: the index will be over its cap, so %s will not load; %s\n", plain.Count(n, "entry"), a.advice(makesRoom(imported.Remedy)))
	}
}
