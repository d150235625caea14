package install

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"memo/memory"
)

// The values of the flag --via, by which a hook says that it is a person's and not the project's.
const (
	ViaGlobal = "global"
	ViaPlugin = "plugin"
)

// A Global says what has to be written for an agent to use memo in every repository. That is never
// an instruction file, which the agent would read beside a project's. Its hooks give the protocol.
type Global struct {
	// Folder has the person's settings. Like the paths of the parts, it is absolute or from the home folder.
	Folder string
	Parts  func(p *Project, folder string) []Part
	// HasPlugin, for an agent that memo is also a plugin of, reports whether the person has that.
	HasPlugin func(p *Project, folder string) bool
	// Approval and Unapproved are as in [Agent].
	Approval   string
	Unapproved func(*Project) string
}

// FolderIn returns the folder that an environment variable names, or else the usual one.
func FolderIn(variable, usual string) string {
	folder := os.Getenv(variable)
	if folder != "" {
		folder, _ = filepath.Abs(folder) // without a working folder, the usual one will do
	}
	return cmp.Or(filepath.ToSlash(folder), usual)
}

// Global returns the agents as they are set up for every repository, and the store to pass to
// their methods. That is the home folder, without git even if it is a repository.
func (all Agents) Global(home string) (global Agents, store *memory.Store, err error) {
	store = &memory.Store{}
	if store.Top, err = filepath.EvalSymlinks(home); err != nil || !filepath.IsAbs(home) {
		return nil, nil, errors.New("a person's agents are set up in the home folder, and there is none; set HOME")
	}
	for _, agent := range all {
		g := agent.Global
		global = append(global, Agent{
			Name: agent.Name, Programs: agent.Programs, Signs: []string{g.Folder}, Approval: g.Approval, Unapproved: g.Unapproved,
			Parts: func(p *Project) []Part { return g.Parts(p, g.Folder) },
		})
		// These files came by no pull, so their links may lead anywhere.
		store.Roots = append(store.Roots, &memory.Root{Path: filepath.VolumeName(store.Abs(g.Folder)) + "/"})
	}
	return global, store, nil
}

// InstalledGlobally lists the agents that use memo in every repository, by their settings or by a plugin.
func (all Agents) InstalledGlobally(ctx context.Context, home string) []Installation {
	global, store, err := all.Global(home)
	if err != nil {
		return nil
	}
	list := global.Installed(ctx, store)
	for _, agent := range all {
		if agent.Global.hasPlugin(ctx, store) {
			list = append(list, Installation{Host: agent.Name, Parts: []string{"plugin"}})
		}
	}
	for i := range list {
		list[i].Global = true
	}
	return list
}

// InstalledAtHome is InstalledIn for the person's settings and plugins.
func (a Agent) InstalledAtHome(ctx context.Context, home string) bool {
	global, store, err := Agents{a}.Global(home)
	return err == nil && (global[0].InstalledIn(ctx, store) || a.Global.hasPlugin(ctx, store))
}

func (g Global) hasPlugin(ctx context.Context, home *memory.Store) bool {
	return g.HasPlugin != nil && g.HasPlugin(newProject(ctx, home), g.Folder)
}

// ForHome makes a plan for the home folder fit to be shown and applied. Its paths become absolute, or
// they would pass for the project's. The files that it creates are for their owner alone, since
// agents later put keys into a person's settings.
func (plan *Changeset) ForHome() {
	for i, change := range plan.Changes {
		plan.Changes[i].Path, plan.Changes[i].perm = filepath.ToSlash(plan.store.Abs(change.Path)), 0o600
	}
}

// ReadsProtocol reports whether the protocol is in one of the project's files that the agent reads.
func (a Agent) ReadsProtocol(ctx context.Context, store *memory.Store) bool {
	p := newProject(ctx, store)
	return slices.ContainsFunc(a.Parts(p), func(part Part) bool {
		part.Elsewhere = a.AlsoReads
		return part.Name == instructionsPart && p.has(part)
	})
}
