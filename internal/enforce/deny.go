package enforce

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"memo/internal/pathglob"
	"memo/internal/shell"
)

// Denial is one entry of a lesson's `deny:` list. Its command is matched by [shell.Includes], unless it
// names an MCP tool.
type Denial struct {
	Command  string
	Branches []string // globs; with none, every branch
}

// everyBranch is where `git push --all` goes. No branch can have this name.
const everyBranch = "*"

// Stops reports whether the calls of a line do what is denied. Its paths start at one of the tops,
// of which the first is the lesson's work tree. Only for a line that matches but for its branches is git asked.
func (d Denial) Stops(ctx context.Context, calls []shell.Call, tops ...string) bool {
	return d.stops(calls, onAnyBranch, tops) && d.stops(calls, followCheckouts(ctx, tops[0]), tops)
}

func onAnyBranch(shell.Call) []string { return []string{everyBranch} }

// stops gives each call in turn to checkedOut, which returns the branches that the call may start on.
func (d Denial) stops(calls []shell.Call, checkedOut func(shell.Call) []string, tops []string) bool {
	wanted := shell.Calls(d.Command)
	for i, want := range wanted {
		// `git push origin main` is `git push origin` to main, however that is spelled.
		if acts := actsOf(want, ""); isGit(want, "push") && len(acts) == 1 && len(want.Operands) > 2 && acts[0].branch != "" {
			wanted[i].Flags, wanted[i].Operands, d.Branches = acts[0].Flags, acts[0].Operands[:2], []string{acts[0].branch}
		}
	}
	globs := make([]string, len(d.Branches))
	for i, glob := range d.Branches {
		globs[i] = pathglob.Anchor(glob) // main is not feature/main
	}
	branches, rehearsals := pathglob.Compile(globs...), slices.ContainsFunc(wanted, shell.Call.Rehearses)
	if len(globs) == 0 {
		checkedOut = onAnyBranch
	}
	var counted []shell.Call
	for _, call := range calls {
		if call.Rehearses() && !rehearsals {
			continue
		}
		for _, current := range checkedOut(call) {
			for _, act := range actsOf(call, current) {
				if len(globs) == 0 || act.branch == everyBranch || act.branch != "" && branches.Match(act.branch) {
					counted = append(counted, act.Call)
				}
			}
		}
	}
	if strings.HasPrefix(d.Command, toolPrefix) {
		return slices.ContainsFunc(counted, func(call shell.Call) bool { return namesTool(d.Command, call.Args[0]) })
	}
	return shell.Includes(counted, wanted, tops...)
}

// toolPrefix begins the name of an MCP tool, mcp__SERVER__TOOL. Such a tool is given as a call of that name.
const toolPrefix = "mcp__"

// namesTool reports whether an entry names a tool. An entry may have stars, and without a tool names all
// of its server's. A server that is not known, "*", is that of any entry which names the very tool.
func namesTool(entry, name string) bool {
	parts := func(name string) (server, tool string) {
		server, tool, _ = strings.Cut(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), toolPrefix), "__")
		return strings.ReplaceAll(server, "-", "_"), strings.ReplaceAll(tool, "-", "_") // hosts differ in this
	}
	fits := func(pattern, text string) bool {
		matched, _ := path.Match(pattern, text)
		return matched
	}
	wantedServer, wantedTool := parts(entry)
	server, tool := parts(name)
	return strings.HasPrefix(name, toolPrefix) && fits(cmp.Or(wantedTool, "*"), tool) &&
		(fits(wantedServer, server) || server == "*" && strings.Trim(wantedTool, "*") != "")
}

// An act is what a call does to one branch; "" for none.
type act struct {
	shell.Call
	branch string
}

func isGit(call shell.Call, verbs ...string) bool {
	return call.Args[0] == "git" && len(call.Operands) > 0 && slices.Contains(verbs, call.Operands[0].Text)
}

// revisions returns the operands of a git call that follow its subcommand.
func revisions(call shell.Call) []shell.Operand {
	return slices.DeleteFunc(slices.Clone(call.Operands[1:]), func(o shell.Operand) bool { return o.Value })
}

// actsOf splits a call by the branches that it names. Any other works on the current one.
func actsOf(call shell.Call, current string) (acts []act) {
	if isGit(call, "branch") && call.Has("-d", "-f") {
		for _, name := range revisions(call) {
			if len(acts) == 0 || call.Has("-d") { // otherwise the second is where the first is moved to
				acts = append(acts, act{call, name.Text})
			}
		}
		return append(acts, act{call, ""})
	}
	if !isGit(call, "push") {
		return []act{{call, current}}
	}
	if call.Has("--mirror") {
		call.Flags = slices.Concat(call.Flags, []string{"-f", "-d"})
	}
	named := revisions(call)
	if len(named) == 0 {
		call.Operands = slices.Concat(call.Operands, []shell.Operand{{Text: "origin"}})
	}
	switch {
	case call.Has("--all", "--branches", "--mirror"):
		return []act{{call, everyBranch}}
	case len(named) < 2 && call.Has("--tags"):
		return []act{{call, ""}}
	case len(named) < 2:
		return []act{{call, current}}
	}
	call.Operands = slices.Concat(call.Operands[:1], named[:1], call.Operands[1:]) // the remote before any flag's value
	for _, refspec := range named[1:] {
		push := call
		spec, forced := strings.CutPrefix(refspec.Text, "+")
		source, target, _ := strings.Cut(spec, ":")
		if forced {
			push.Flags = slices.Concat(push.Flags, []string{"-f"})
		}
		if source == "" && target != "" {
			push.Flags = slices.Concat(push.Flags, []string{"-d"})
		}
		switch target = strings.TrimPrefix(strings.TrimPrefix(cmp.Or(target, source), "refs/"), "heads/"); {
		case target == "" || strings.Contains(target, "*") && !strings.HasPrefix(target, "tags/"):
			target = everyBranch
		case target == "HEAD" || target == "@" || strings.HasPrefix(target, "$"): // a variable most often holds the current one
			target = current
		}
		acts = append(acts, act{push, target})
	}
	return acts
}
