package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/plain"
	"memo/memory"
	"memo/memory/workspace"
)

// completeLessons offers each lesson as agent/name, with its description.
func (a *app) completeLessons(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return a.completeAmong(cmd, typed, (*memory.Listing).Active)
}

// completeArchived offers the archived lessons too.
func (a *app) completeArchived(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return a.completeAmong(cmd, typed, func(listing *memory.Listing) []*memory.Folder { return listing.Folders })
}

func (a *app) completeAmong(cmd *cobra.Command, typed string, folders func(*memory.Listing) []*memory.Folder) ([]cobra.Completion, cobra.ShellCompDirective) {
	w, err := workspace.Open(cmd.Context(), ".", a.options())
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var offers []cobra.Completion
	for _, entry := range w.Store.Catalog(folders(w.Store.Scan())).Entries {
		for _, name := range []string{entry.File.Ref(), memory.Stem(entry.File.Name)} {
			if strings.HasPrefix(name, typed) && name == plain.Line(name) {
				offers = append(offers, cobra.CompletionWithDesc(name, plain.Cut(plain.Line(entry.Description), 70)))
				break
			}
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}

// agentFlag adds --agent, completed with the agents that have a folder.
func (a *app) agentFlag(cmd *cobra.Command, agent *string, usage string) {
	cmd.Flags().StringVarP(agent, "agent", "a", "", usage)
	completeFlag(cmd, "agent", func(cmd *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		w, err := workspace.Open(cmd.Context(), ".", a.options())
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		var agents []cobra.Completion
		for _, agent := range w.Store.Scan().Agents() {
			agents = append(agents, plain.Line(agent))
		}
		return agents, cobra.ShellCompDirectiveNoFileComp
	})
}

// typeFlag adds --type, completed with the known types.
func typeFlag(cmd *cobra.Command, lessonType *string, usage string) {
	cmd.Flags().StringVarP(lessonType, "type", "t", "", usage)
	completeFlag(cmd, "type", cobra.FixedCompletions(memory.Types(), cobra.ShellCompDirectiveNoFileComp))
}

func completeFlag(cmd *cobra.Command, flag string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, complete); err != nil {
		panic(err) // there is no such flag
	}
}
