package enforce

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/shell"
)

// checkouts are the branches that one work tree may be on, part of the way through a line.
type checkouts struct {
	now, before []string // before is where `git checkout -` goes; nil until the line has switched
	// Of an ||: where its left side may have failed, and where it ends if that side does not.
	failed, passed []string
}

// enter moves on to a call, which may be on the other side of an || than the last.
func (c *checkouts) enter(call shell.Call) {
	switch {
	case call.Fallback && c.failed != nil:
		c.passed, c.now, c.failed = union(c.passed, c.now), c.failed, nil
	case !call.Fallback:
		c.now, c.passed = union(c.now, c.passed), nil
	}
	if call.Tried {
		c.failed = union(c.failed, c.now)
	}
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// followCheckouts returns a function that takes the calls of a line in turn, and tells which branches
// each may start on. A call in a folder that is not known to be a work tree counts for the last one.
func followCheckouts(ctx context.Context, top string) func(shell.Call) []string {
	trees := map[string]*checkouts{}
	repo, _ := git.Find(top)
	return func(call shell.Call) []string {
		if found, err := git.Find(filepath.FromSlash(call.Dir)); err == nil {
			repo = found
		} else if repo == nil {
			return []string{""}
		}
		if trees[repo.Top] == nil {
			trees[repo.Top] = &checkouts{now: []string{repo.Head().Branch}}
		}
		c := trees[repo.Top]
		c.enter(call)
		start := slices.Clone(c.now)
		call.Required = call.Required || call.Tried || call.Fallback // its failure is followed apart
		switch target, switches := switchTarget(ctx, repo, call); {
		case isGit(call, "push") && len(revisions(call)) < 2:
			for i, branch := range start {
				if branch != "" {
					start[i] = repo.PushTarget(ctx, branch)
				}
			}
		case call.Args[0] == "exit" && call.Fallback && c.passed != nil:
			c.now = nil
		case switches && target != "-" && target != "@{-1}":
			c.now, c.before = []string{target}, c.now
		case switches && c.before != nil:
			c.now, c.before = c.before, c.now
		case switches:
			c.now, c.before = []string{repo.PreviousBranch(ctx)}, c.now
		}
		return start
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
