package enforce

import (
	"strings"

	"memo/memory"
)

// A Binding is one way in which a lesson acts on every agent, whether or not it bears on their task.
type Binding struct {
	Key  string // "pinned", "deny" or "pattern"
	Rule string // the command or the expression
	// Scope lists the branches of a denial, or the paths of a pattern; with none, it holds everywhere.
	Scope string
}

// Bindings returns a lesson's pin, denials and patterns.
func Bindings(lesson *memory.Lesson) (bindings []Binding) {
	if lesson.Pinned {
		bindings = append(bindings, Binding{Key: "pinned"})
	}
	if !lesson.Enforces {
		return bindings
	}
	e := ReadEnforcement(lesson)
	for _, denial := range e.Denials {
		bindings = append(bindings, Binding{"deny", denial.Command, strings.Join(denial.Branches, ", ")})
	}
	for _, pattern := range e.Patterns {
		bindings = append(bindings, Binding{"pattern", pattern.String(), strings.Join(e.Paths, ", ")})
	}
	return bindings
}

// Say words a binding as what its lesson does, with each text of the lesson's own passed through quote.
func (b Binding) Say(quote func(string) string) string {
	said, where := "denies the command ", " on "
	switch b.Key {
	case "pinned":
		return "opens every conversation (pinned)"
	case "pattern":
		said, where = "forbids lines that match ", " in "
	}
	if said += quote(b.Rule); b.Scope != "" {
		said += where + quote(b.Scope)
	}
	return said
}
