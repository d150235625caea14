// Package install connects memo to coding agents, through their hooks, their list of
// MCP servers, their instruction file and a skill; and to git, through the commit gate.
//
// The package knows no agent by name: each is described by an [Agent].
// [Agents.Install] and [Agents.Uninstall] only read. They return a [Changeset] to show or
// to apply, and refuse as a whole if one file cannot be understood. Every edit is a
// splice, and uninstalling gives back the bytes that were there.
package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"memo/memory"
)

// Git is the name under which the commit gate is installed, like an agent.
const Git = "git"

// An Agent says what has to be written for a coding agent to use memo.
type Agent struct {
	Name     string
	Programs []string // on PATH, any of these shows that the agent is in use
	Signs    []string // and so does any of these files or folders in the project
	// Parts returns what goes where in a project. The first part belongs to this
	// agent alone, and marks it as installed.
	Parts func(*Project) []Part
	// Approval is what the agent asks of its user before any of it takes effect.
	Approval string
	// Unapproved, for an agent that keeps its approvals where memo can read them, returns
	// what its user still has to approve, or "".
	Unapproved func(*Project) string
	// RoleFormat is set if the agent can have subagents defined.
	RoleFormat RoleFormat
	// AlsoReads lists other agents' instruction files that it reads beside its own.
	AlsoReads []string
	Global    Global
}

// Agents is all the agents that memo knows. They are needed together, since they share files.
type Agents []Agent

// Names lists the agents.
func (all Agents) Names() (names []string) {
	for _, agent := range all {
		names = append(names, agent.Name)
	}
	return names
}

// named puts those that create AgentsFile first, so that the others can share its block.
func (all Agents) named(p *Project, names []string) (Agents, error) {
	for _, name := range names {
		if name != Git && name != Roles && !slices.Contains(all.Names(), name) {
			return nil, fmt.Errorf("unknown host %q; choose from %s, git or roles", name, strings.Join(all.Names(), ", "))
		}
	}
	var first, rest Agents
	for _, agent := range all {
		switch {
		case !slices.Contains(names, agent.Name):
		case slices.ContainsFunc(agent.Parts(p), func(part Part) bool { return part.createsShared }):
			first = append(first, agent)
		default:
			rest = append(rest, agent)
		}
	}
	return append(first, rest...), nil
}

// everywhere returns each part of the agents in each file that it may have been put in.
func (all Agents) everywhere(p *Project) (placed []*Part) {
	for _, agent := range all {
		for _, part := range agent.withRoles(p) {
			placed = append(placed, part.everywhere()...)
		}
	}
	return placed
}

// Install plans connecting the named agents, and Git if it is among them. With local,
// it changes no file that git tracks, and has git ignore those that it creates.
func (all Agents) Install(ctx context.Context, store *memory.Store, names []string, local bool) (*Changeset, error) {
	p := newProject(ctx, store)
	chosen, err := all.named(p, names)
	if err != nil {
		return nil, err
	}
	var used []string
	for _, agent := range chosen {
		upgraded := agent.outdated(p)
		paths, err := p.addEach(ctx, append(agent.Parts(p), agent.installedRoles(p)...), local)
		if err != nil {
			return nil, err
		}
		used = append(used, paths...)
		if approval := agent.approval(p, upgraded); approval != "" {
			p.Approvals = append(p.Approvals, approval)
		}
	}
	if slices.Contains(names, Roles) {
		paths, err := all.addRoles(ctx, p, chosen, local)
		if err != nil {
			return nil, err
		}
		used = append(used, paths...)
	}
	p.Changes = p.changes()
	if local {
		err = p.excludeCreated(ctx)
	} else {
		err = p.editExclusions(nil, used) // or what a local install created could never be committed
	}
	if err == nil {
		err = p.keepOriginals(all)
	}
	if err == nil && slices.Contains(names, Git) {
		err = p.installGate(ctx, local)
	}
	return p.Changeset, err
}

func (p *Project) addEach(ctx context.Context, parts []Part, local bool) (paths []string, err error) {
	for _, part := range parts {
		path, err := p.add(ctx, part, local)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// add puts a part into its file and returns the real path, or "" if the part is left out.
func (p *Project) add(ctx context.Context, part Part, local bool) (string, error) {
	if local && part.Local != nil {
		if part.Name == instructionsPart && part.in(p.Text(part.Path)) {
			return "", nil // the agent would read it twice
		}
		part = *part.Local
	}
	doc, err := p.read(part.Path)
	if errors.Is(err, memory.ErrTooLarge) && part.Otherwise != "" {
		p.note("%s is too large to edit, so it did not get the %s; %s", p.store.Abs(part.Path), part.Name, part.Otherwise)
		return "", nil
	} else if err != nil {
		return "", err
	}
	if onDisk, _ := p.store.Resolve(part.Path); onDisk != p.store.Abs(doc.Path) {
		p.note("%s leads to %s by a link that git checked out as a plain file, which agents in this clone do not follow", part.Path, doc.Path)
	}
	text, err := part.Add(doc.Text)
	if errors.Is(err, ErrNotOurs) {
		p.note("%s is not memo's, so the %s was left out", doc.Path, part.Name)
		return "", nil
	} else if err != nil {
		return "", notUnderstood(doc.Path, err)
	}
	if local && p.repo != nil && text != doc.Text {
		if shared, err := p.repo.Tracks(ctx, doc.Path); err != nil || shared {
			p.note("%s is tracked, so it did not get the %s", doc.Path, strings.TrimSuffix(part.Name+"; "+part.Otherwise, "; "))
			return "", err
		}
	}
	return doc.Path, p.write(doc, part.Name, text)
}

// Uninstall plans taking memo out of the named agents, wherever Install may have
// put it. What another installed agent shares with them stays.
func (all Agents) Uninstall(ctx context.Context, store *memory.Store, names []string) (*Changeset, error) {
	p := newProject(ctx, store)
	chosen, err := all.named(p, names)
	if err != nil {
		return nil, err
	}
	needed := all.stillNeeded(p, names)
	var gone []string
	parts := chosen.everywhere(p)
	if slices.Contains(names, Roles) && len(chosen) == 0 {
		needed, parts = nil, slices.DeleteFunc(all.everywhere(p), func(part *Part) bool { return part.Name != rolePart })
	}
	for _, placed := range parts {
		if err := p.remove(placed, needed); err != nil {
			return nil, err
		}
		if doc, err := p.read(placed.Path); err == nil && doc.Text == "" {
			gone = append(gone, doc.Path)
		}
	}
	p.Changes = p.changes()
	// A file that stays has gained settings meanwhile that were never meant to be committed.
	if err = p.editExclusions(nil, gone); err == nil {
		err = p.restoreOriginals(all)
	}
	if err == nil && slices.Contains(names, Git) && p.repo != nil {
		err = p.uninstallGate(ctx)
	}
	return p.Changeset, err
}

// stillNeeded lists the parts in use by installed agents other than those named.
func (all Agents) stillNeeded(p *Project, names []string) (needed []edit) {
	for _, agent := range all {
		if slices.Contains(names, agent.Name) || !p.connects(agent) {
			continue
		}
		for _, part := range agent.withRoles(p) {
			part.Elsewhere = nil
			for _, placed := range part.everywhere() {
				path, _ := p.resolve(placed.Path)
				needed = append(needed, edit{path, part.Name})
			}
		}
	}
	return needed
}

func (p *Project) remove(part *Part, needed []edit) error {
	doc, err := p.read(part.Path)
	switch {
	case errors.Is(err, memory.ErrOutside): // so Install never wrote there
		return nil
	case errors.Is(err, memory.ErrTooLarge) && part.Otherwise != "":
		p.note("%s is too large to edit, so any %s there stays", p.store.Abs(part.Path), part.Name)
		return nil
	case err != nil:
		return err
	case !strings.Contains(doc.Text, "memo") || slices.Contains(needed, edit{doc.Path, part.Name}):
		return nil
	}
	text, err := part.Remove(doc.Text)
	if err != nil {
		return notUnderstood(doc.Path, err)
	}
	if part.Trace != "" && strings.Contains(text, part.Trace) {
		p.note("%s: the %s there was written or changed by hand, so it stays", doc.Path, strings.TrimSuffix(part.Name, "s"))
	}
	return p.write(doc, part.Name, text)
}

// Detect names the agents that the project has files for, or that are on PATH.
func (all Agents) Detect(store *memory.Store) (names []string) {
	inProject := func(path string) bool { _, err := os.Stat(store.Abs(path)); return err == nil }
	onPath := func(program string) bool { _, err := exec.LookPath(program); return err == nil }
	for _, agent := range all {
		if slices.ContainsFunc(agent.Signs, inProject) || slices.ContainsFunc(agent.Programs, onPath) {
			names = append(names, agent.Name)
		}
	}
	slices.Sort(names)
	return names
}

// An Installation is an agent, or git, that memo is connected to.
type Installation struct {
	Host  string   `json:"host"`
	Parts []string `json:"parts"` // of "hooks", "MCP server", "instructions", "skill", "role" and "commit gate"
	// Global says that this is the person's set-up, for every repository.
	Global bool `json:"global"`
	// Outdated says that installing again would change the hooks.
	Outdated bool `json:"outdated"`
	// Approval is what the user must do before the host runs them, as far as memo can tell.
	Approval string `json:"approval,omitempty"`
}

func (i Installation) String() string {
	if i.Global {
		i.Host += ", in every repository"
	}
	return fmt.Sprintf("%s (%s)", i.Host, strings.Join(i.Parts, ", "))
}

// ToDo returns what the user must do before all of these hooks run as they should.
func ToDo(list []Installation) (steps []string) {
	var outdated []string
	for _, installed := range list {
		if installed.Outdated && installed.Global {
			steps = append(steps, "run memo install --global "+installed.Host+" again, for this version's hooks")
		} else if installed.Outdated {
			outdated = append(outdated, installed.Host)
		}
		if installed.Approval != "" && !slices.Contains(steps, installed.Approval) {
			steps = append(steps, installed.Approval)
		}
	}
	if len(outdated) == 0 {
		return steps
	}
	return slices.Insert(steps, 0, "run memo install "+strings.Join(outdated, " ")+" again, with the same flags, for this version's hooks")
}

// Installed lists what memo is connected to, by name.
func (all Agents) Installed(ctx context.Context, store *memory.Store) []Installation {
	p, list := newProject(ctx, store), []Installation{}
	for _, agent := range all {
		if !p.connects(agent) {
			continue
		}
		found := Installation{Host: agent.Name, Outdated: agent.outdated(p)}
		if agent.Unapproved != nil {
			found.Approval = agent.Unapproved(p)
		}
		for _, part := range agent.withRoles(p) {
			if !slices.Contains(found.Parts, part.Name) && p.has(part) {
				found.Parts = append(found.Parts, part.Name)
			}
		}
		list = append(list, found)
	}
	if g, err := p.gate(ctx); err == nil && g.runs() {
		list = append(list, Installation{Host: Git, Parts: []string{gatePart}})
	}
	slices.SortFunc(list, func(a, b Installation) int { return strings.Compare(a.Host, b.Host) })
	return list
}

// outdated reports whether the agent is installed, but with other hooks than Install would write.
func (a Agent) outdated(p *Project) bool {
	parts := a.Parts(p)
	hooks := parts[slices.IndexFunc(parts, func(part Part) bool { return part.Name == hooksPart })]
	return p.has(parts[0]) && !slices.ContainsFunc(hooks.everywhere(), func(placed *Part) bool {
		text := p.Text(placed.Path)
		current, err := placed.Add(text)
		return current == text || err != nil
	})
}

// approval is what the user must do now that the agent's parts are in place.
func (a Agent) approval(p *Project, upgraded bool) string {
	if upgraded && a.Unapproved != nil {
		return a.Unapproved(p)
	}
	return a.Approval
}

// InstalledIn reports whether memo is in the agent's own settings.
func (a Agent) InstalledIn(ctx context.Context, store *memory.Store) bool {
	return newProject(ctx, store).connects(a)
}

func (p *Project) connects(a Agent) bool { return p.has(a.Parts(p)[0]) }
