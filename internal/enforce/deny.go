package enforce

import (
	"memo/internal/pathglob"
	"memo/internal/shell"
)

// Denial is one entry of a lesson's `deny:` list.
//
// Its command matches a call of the same program and subcommand that has all of its flags,
// in any order or grouping, and all of its other words. The call may have more.
type Denial struct {
	Command  string
	Branches []string // globs; with none, every branch
}

func (d Denial) appliesOn(branch string) bool {
	globs := make([]string, len(d.Branches))
	for i, glob := range d.Branches {
		globs[i] = pathglob.Anchor(glob) // main is not feature/main
	}
	return len(globs) == 0 || pathglob.Compile(globs...).Match(branch)
}

// Stops reports whether a command line, started on a branch, does what is denied.
func (d Denial) Stops(calls [][]string, branch string) bool {
	return shell.RunsOn(calls, d.Command, branch, d.appliesOn)
}
