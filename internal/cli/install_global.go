package cli

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/host"
	"memo/internal/install"
	"memo/memory"
	"memo/memory/workspace"
)

// A setUp is the body of install or uninstall: it works on the project, or on the person's home folder.
type setUp func(cmd *cobra.Command, agents install.Agents, store *memory.Store, names []string) error

// inScope is inWorkspace for install and uninstall. With --global it opens no repository, and so can change none.
func (a *app) inScope(global *bool, run setUp) func(*cobra.Command, []string) error {
	inProject := a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, names []string) error {
		return run(cmd, host.Agents(), w.Store, names)
	})
	return func(cmd *cobra.Command, names []string) error {
		if !*global {
			return inProject(cmd, names)
		}
		if a.only != "" || slices.Contains(names, install.Git) || slices.Contains(names, install.Roles) {
			return usagef("git, roles and --dir belong to one repository, so they do not go with --global")
		}
		agents, home, err := host.Agents().Global(a.options().Home)
		if err != nil {
			return err
		}
		if err := run(cmd, agents, home, names); err != nil {
			return fmt.Errorf("in %s: %w", home.Top, err) // or a path would pass for the project's
		}
		return nil
	}
}

// isOnPath reports whether hooks will find memo. npx and npm's scripts put it there only while they run.
func isOnPath() bool {
	found, err := exec.LookPath("memo")
	return err == nil && !strings.Contains(filepath.ToSlash(found), "/node_modules/.bin/")
}
