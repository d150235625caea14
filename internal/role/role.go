// Package role describes the agents that work can be given to, and holds their reports to the
// contracts that their definitions declare.
package role

import (
	"fmt"

	"memo/memory"
	"memo/templates"
)

// A Role is an agent's definition in no host's terms.
type Role struct {
	Name        string
	Description string // tells the main agent when to use it
	Effort      string // low, medium or high
	Edits       bool   // it changes the project's files; every role reads them and runs commands
	Prompt      string
}

// Frontmatter returns the block that most hosts take: the name, the description, and their own lines.
func (r Role) Frontmatter(lines string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: %s\n%s---\n", r.Name, r.Description, lines)
}

const ownMemory = "\nYour own lessons are listed by `memo recall --agent %s`. If the work taught you what the next %[1]s\n" +
	"could not read in the code, save it: `memo add \"CLAIM\" --agent %[1]s --body TEXT`.\n" +
	"Only your last message is passed on, so it must be your whole report.\n"

// All returns the roles that come with memo, by name.
func All() (roles []Role) {
	for _, guide := range templates.Roles() {
		head := memory.NewDocument(guide.Name+".md", guide.Frontmatter)
		roles = append(roles, Role{
			Name: guide.Name, Description: head.Field("description").Value, Effort: head.Field("effort").Value,
			Edits: head.Field("edits").Bool(), Prompt: guide.Body + fmt.Sprintf(ownMemory, guide.Name),
		})
	}
	return roles
}
