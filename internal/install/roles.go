package install

import (
	"context"
	"slices"

	"memo/internal/role"
	"memo/templates"
)

// Roles is the name under which the agents' definitions are installed, beside the hosts that get them.
const Roles = "roles"

const rolePart = "role"

// A RoleFormat says how an agent defines its subagents: a file each, with the prompt between
// a header and a footer.
type RoleFormat struct {
	Folder, Suffix string
	Header         func(role.Role) string
	Footer         string
	Skills         string // the folder for the skill that picks among the roles
}

// roles returns a part for each role, and one for that skill. A header is written once, so
// what a user changes in it stays.
func (a Agent) roles() (parts []Part) {
	format := a.RoleFormat
	if format.Header == nil {
		return nil
	}
	for _, r := range role.All() {
		parts = append(parts, enclosed(rolePart, format.Folder+"/"+r.Name+format.Suffix, format.Header(r), format.Footer, r.Prompt))
	}
	return append(parts, skill(rolePart, format.Skills, templates.Sizing()))
}

// withRoles returns all of the agent's parts.
func (a Agent) withRoles(p *Project) []Part { return append(a.Parts(p), a.roles()...) }

// addRoles puts the roles into the agents, or with none named, into those that memo is connected
// to, or else those in use, or else the first. It returns the files used.
func (all Agents) addRoles(ctx context.Context, p *Project, named Agents, local bool) (used []string, err error) {
	detected := all.Detect(p.store)
	inUse := func(a Agent) bool { return slices.Contains(detected, a.Name) }
	for _, fits := range []func(Agent) bool{p.connects, inUse, func(a Agent) bool { return a.Name == all[0].Name }} {
		if len(named) == 0 {
			named = slices.DeleteFunc(slices.Clone(all), func(a Agent) bool { return !fits(a) })
		}
	}
	for _, agent := range named {
		paths, err := p.addEach(ctx, agent.roles(), local)
		if err != nil {
			return nil, err
		}
		if used = append(used, paths...); !p.connects(agent) {
			p.Approvals = append(p.Approvals, "run memo install "+agent.Name+", whose hooks give each role its lessons and check its report")
		}
	}
	return used, nil
}

// installedRoles returns the agent's roles that the project has, which installing keeps up to date.
func (a Agent) installedRoles(p *Project) []Part {
	return slices.DeleteFunc(a.roles(), func(part Part) bool { return !p.has(part) })
}
