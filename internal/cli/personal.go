package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"memo/index"
	"memo/internal/plain"
	"memo/memory"
	"memo/memory/workspace"
	"memo/prune"
)

// placeFlags gives the commands that work on any folder of lessons the flags for a person's own two.
func (a *app) placeFlags(commands ...*cobra.Command) {
	for _, cmd := range commands {
		switch cmd.Name() {
		case "add", "import", "reject":
			cmd.Flags().BoolVar(&a.global, "global", false, "save for all your repositories, in ~/"+memory.GlobalRoot)
		case "lint", "recheck", "prune", "search", "list", "show", "edit", "confirm", "mv", "rm", "index", "log", "restore", "undo", "forget":
			cmd.Flags().BoolVar(&a.global, "global", false, "work on your global lessons alone")
			cmd.Flags().BoolVar(&a.autoMemory, "auto-memory", false, "work on Claude Code's automatic memory of this project")
		}
	}
}

// open opens the workspace that --global or --auto-memory asks for, or else the usual one.
func (a *app) open(ctx context.Context, options memory.Options) (*workspace.Workspace, error) {
	if a.global && a.autoMemory || a.only != "" && (a.global || a.autoMemory) {
		return nil, usagef("--dir, --global and --auto-memory each name a place for lessons; choose one")
	}
	w, err := workspace.Open(ctx, ".", options)
	switch {
	case err != nil:
		return nil, err
	case a.global:
		return w.Global()
	case a.autoMemory:
		if options.Only, err = w.AutoMemoryDir(); err != nil {
			return nil, err
		}
		return workspace.Open(ctx, ".", options)
	}
	return w, nil
}

// withPlace puts this run's --global or --auto-memory in each command that a text suggests.
func (a *app) withPlace(text string) string {
	verbs, flag := []string{"index", "lint", "prune", "recheck"}, " --global" // the others find a global lesson by its name
	if a.autoMemory {
		verbs, flag = append(verbs, "confirm", "edit", "forget", "list", "log", "mv", "restore", "rm", "search", "show", "undo"), " --auto-memory"
	} else if !a.global {
		return text
	}
	for _, verb := range verbs {
		text = strings.ReplaceAll(text, "memo "+verb, "memo "+verb+flag)
	}
	return text
}

// printPersonal gives status a line for each folder that is the person's own.
func (a *app) printPersonal(line func(label, format string, args ...any), personal workspace.Personal, limit index.Size) {
	if global := personal.Global; global != nil {
		line("Global", "%s in %s", plain.Count(global.Lessons, "lesson"), global.Path)
	}
	auto := personal.AutoMemory
	if auto == nil {
		return
	}
	line("Auto memory", "%s in %s", plain.Count(auto.Lessons, "lesson"), auto.Path)
	next := "memo lint --auto-memory checks it"
	if auto.Index.Share(limit) > 1 {
		next = "its end never loads; see memo lint --auto-memory"
	}
	line("", "%s %s; %s", a.bar(auto.Index, limit), prune.Fullness(auto.Index, limit), next)
}
