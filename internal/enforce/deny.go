package enforce

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/pathglob"
	"memo/internal/shell"
)

// Denial is one entry of a lesson's `deny:` list. Its command is matched by [shell.Includes].
type Denial struct {
	Command  string
	Branches []string // globs; with none, every branch
}

// everyBranch is where `git push --all` goes. No branch can have this name.
const everyBranch = "*"

// Stops reports whether the calls of a line do what is denied. Its paths start at one of the tops,
// of which the first is the lesson's work tree. Only for a line that matches but for its branches is git asked.
func (d Denial) Stops(ctx context.Context, calls []shell.Call, tops ...string) bool {
	return d.stops(calls, func(shell.Call) string { return everyBranch }, tops) && d.stops(calls, followCheckouts(ctx, tops[0]), tops)
}

// stops gives each call in turn to checkedOut, which returns the branch that the call starts on.
func (d Denial) stops(calls []shell.Call, checkedOut func(shell.Call) string, tops []string) bool {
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
	var counted []shell.Call
	for _, call := range calls {
		if call.Rehearses() && !rehearsals {
			continue
		}
		current := everyBranch
		if len(globs) > 0 {
			current = checkedOut(call)
		}
		for _, act := range actsOf(call, current) {
			if len(globs) == 0 || act.branch == everyBranch || act.branch != "" && branches.Match(act.branch) {
				counted = append(counted, act.Call)
			}
		}
	}
	return shell.Includes(counted, wanted, tops...)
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

// followCheckouts returns a function that takes the calls of a line in turn, and tells which branch
// each starts on. A call in a folder that is not known to be a work tree counts for the last one.
func followCheckouts(ctx context.Context, top string) func(shell.Call) string {
	visited := map[string][]string{} // the branches of each work tree so far, the current one last
	repo, _ := git.Find(top)
	return func(call shell.Call) string {
		if found, err := git.Find(filepath.FromSlash(call.Dir)); err == nil {
			repo = found
		} else if repo == nil {
			return ""
		}
		if visited[repo.Top] == nil {
			visited[repo.Top] = []string{repo.Head().Branch}
		}
		branches := visited[repo.Top]
		switch target, switches := switchTarget(ctx, repo, call); {
		case isGit(call, "push") && len(revisions(call)) < 2 && branches[len(branches)-1] != "":
			return repo.PushTarget(ctx, branches[len(branches)-1])
		case switches && target != "-" && target != "@{-1}":
			visited[repo.Top] = append(branches, target)
		case switches && len(branches) > 1:
			visited[repo.Top] = append(branches, branches[len(branches)-2])
		case switches:
			visited[repo.Top] = append(branches, repo.PreviousBranch(ctx))
		}
		return branches[len(branches)-1]
	}
}

// switchTarget returns the branch that a call checks out or renames the current one to, if it does so; "" for none.
func switchTarget(ctx context.Context, repo *git.Repo, call shell.Call) (branch string, switches bool) {
	if isGit(call, "branch") && call.Has("-m", "-M", "--move") && len(revisions(call)) == 1 {
		return revisions(call)[0].Text, true
	}
	if !isGit(call, "checkout", "switch") {
		return "", false
	}
	// A checkout that must fail changes nothing, unless its failure stops the line.
	exists := func(revision string) bool {
		_, err := repo.ResolveCommit(ctx, revision)
		return err == nil
	}
	if created := slices.IndexFunc(call.Operands, func(o shell.Operand) bool { return o.Value }); created >= 0 {
		branch = call.Operands[created].Text
		return branch, call.Required || call.Has("-B", "-C", "--force-create") || !exists("refs/heads/"+branch)
	}
	named := revisions(call)
	if call.Has("--detach", "-d") {
		return "", true
	} else if len(named) != 1 || call.Has("--", "-p", "--patch") {
		return "", false
	}
	if branch = named[0].Text; call.Has("-t", "--track") {
		_, branch, _ = strings.Cut(branch, "/") // after the remote's name
	}
	if branch == "HEAD" || strings.ContainsAny(branch, "$*?:") {
		return "", false
	}
	// Where no revision has the name, `git checkout src` restores files.
	if exists(branch) || exists("origin/"+branch) {
		return branch, true
	} else if !call.Required || isGit(call, "switch") {
		return branch, call.Required || branch == "-" || call.Has("-t", "--track")
	}
	_, missing := os.Lstat(call.Path(branch))
	tracked, _ := repo.IndexFiles(ctx, call.Path(branch))
	return branch, missing != nil && len(tracked) == 0
}
