package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/host"
	"memo/internal/install"
	"memo/internal/learn"
	"memo/memory"
	"memo/memory/workspace"
)

func (a *app) installCommand() *cobra.Command {
	var local, global, dryRun bool
	cmd := &cobra.Command{
		Use:   "install [HOST...]",
		Short: "Connect coding agents, or git's commit hook",
		Long: `Give each agent memo's hooks, its MCP server, a short block in the instruction file
and a skill. Existing files are added to, and everything else in them stays as it is.

HOST is one of: ` + hostNames() + `.
With none, it is every agent that this project has files for or that is on PATH.
The host git runs memo lint --staged before each commit, and roles defines eight subagents.
With --global, your own settings get memo for every repository, and no repository is changed.`,
		Example: `  memo install
  memo install claude codex git
  memo install roles
  memo install --global
  memo install --local --dry-run cursor`,
		ValidArgs: append(host.Agents().Names(), install.Git, install.Roles),
		Args:      eitherFlag("local", "global"),
		RunE: a.inScope(&global, func(cmd *cobra.Command, agents install.Agents, store *memory.Store, names []string) error {
			if store.Detached {
				return usagef("agents are connected to the repository's own memory, so install takes no --dir")
			}
			if len(names) == 0 {
				if names = agents.Detect(store); len(names) == 0 && global {
					return usagef("found no agent in your home folder or on PATH; name one of %s", hostNames())
				} else if len(names) == 0 {
					return usagef("found no agent in this project or on PATH; name one of %s", hostNames())
				}
			}
			if !global && !cmd.Flags().Changed("local") && store.Private(cmd.Context(), store.Home()) {
				local = true
				a.notef("The store is private, so only untracked files are written; --local=false shares the set-up.\n")
			}
			plan, err := agents.Install(cmd.Context(), store, names, local)
			if err != nil {
				return err
			}
			if !isOnPath() {
				plan.Approvals = append(plan.Approvals, "put memo on PATH; until then the hooks do nothing")
			}
			if global {
				plan.ForHome()
			} else if learn.Exist(cmd.Context(), store) {
				plan.Notes = append(plan.Notes, learnAdvice)
			}
			return a.carryOut(names, plan, dryRun)
		}),
	}
	cmd.Flags().BoolVar(&local, "local", false, "write only files that git does not track (the default with a private store)")
	cmd.Flags().BoolVar(&global, "global", false, "set up your agents for every repository, in your home folder")
	cmd.Flags().BoolVarP(&dryRun, "dry-run", "n", false, "show the changes, and make none")
	return cmd
}

func (a *app) uninstallCommand() *cobra.Command {
	var global, dryRun bool
	cmd := &cobra.Command{
		Use:   "uninstall [HOST...]",
		Short: "Take out what install put in",
		Long: `Remove memo from the named hosts, or with none, from all of them and from git's hook.
Lessons stay, and so does whatever another installed host still uses.`,
		Example: `  memo uninstall
  memo uninstall --dry-run cursor`,
		ValidArgs: append(host.Agents().Names(), install.Git, install.Roles),
		RunE: a.inScope(&global, func(cmd *cobra.Command, agents install.Agents, store *memory.Store, names []string) error {
			if len(names) == 0 && global {
				names = agents.Names()
			} else if len(names) == 0 {
				names = cmd.ValidArgs
			}
			plan, err := agents.Uninstall(cmd.Context(), store, names)
			if err != nil {
				return err
			}
			if global {
				plan.ForHome()
			}
			return a.carryOut(names, plan, dryRun)
		}),
	}
	cmd.Flags().BoolVar(&global, "global", false, "take out what install --global put in")
	cmd.Flags().BoolVarP(&dryRun, "dry-run", "n", false, "show the changes, and make none")
	return cmd
}

func hostNames() string { return strings.Join(host.Agents().Names(), ", ") }

// A wiring is the report of install and uninstall.
type wiring struct {
	Hosts     []string     `json:"hosts"`
	DryRun    bool         `json:"dry_run"`
	Changes   []fileChange `json:"changes"`
	Notes     []string     `json:"notes"`
	Approvals []string     `json:"approvals"`
}

type fileChange struct {
	Action string   `json:"action"` // create, update, remove or move
	Path   string   `json:"path"`
	From   string   `json:"from,omitempty"`
	Parts  []string `json:"parts"`
	Diff   string   `json:"diff,omitempty"` // under --dry-run
}

// carryOut applies a plan, unless this is a dry run, and reports on it.
func (a *app) carryOut(hosts []string, plan *install.Changeset, dryRun bool) error {
	result := wiring{hosts, dryRun, []fileChange{}, append([]string{}, plan.Notes...), append([]string{}, plan.Approvals...)}
	for _, change := range plan.Changes {
		result.Changes = append(result.Changes, describeChange(change, dryRun))
	}
	if !dryRun {
		if err := plan.Apply(); err != nil {
			return err
		}
	}
	return a.report(result, func() {
		for _, change := range result.Changes {
			path := change.Path
			if change.From != "" {
				path = change.From + " to " + path
			}
			a.printf("%-6s %s %s\n", change.Action, a.paint(bold, path), a.paint(dim, "("+strings.Join(change.Parts, ", ")+")"))
			a.printf("%s", lines(change.Diff))
		}
		if len(result.Changes) == 0 {
			a.printf("Nothing to change for %s.\n", strings.Join(hosts, ", "))
		} else if dryRun {
			a.notef("This was a dry run; nothing was changed.\n")
		}
		for _, note := range result.Notes {
			a.notef("Note: %s\n", note)
		}
		for _, approval := range result.Approvals {
			a.notef("Still to do: %s\n", approval)
		}
	})
}

func describeChange(change install.FileUpdate, withDiff bool) fileChange {
	described := fileChange{Action: "update", Path: change.Path, From: change.MovedFrom, Parts: change.Parts}
	switch {
	case change.MovedFrom != "":
		described.Action = "move"
	case change.Before == nil:
		described.Action = "create"
	case change.After == nil:
		described.Action = "remove"
	}
	if withDiff {
		described.Diff = workspace.Diff(change.Change)
	}
	return described
}
