package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Commit is one commit of the project.
type Commit struct {
	Name                string   // in full
	Parents             []string // none at the edge of a shallow clone
	Authored, Committed time.Time
	Subject             string
	Tree                string // the name of its content
}

// Commits lists the ancestors of tips, themselves included, that are not
// ancestors of known, parents before children. Known commits need not exist.
func (r *Repo) Commits(ctx context.Context, tips, known []string) ([]Commit, error) {
	return r.revList(ctx, tips, known, "--topo-order", "--reverse")
}

// BranchCommits lists the commits along HEAD's first parents that the known ones do not
// reach, latest first and without merges.
func (r *Repo) BranchCommits(ctx context.Context, known ...string) ([]Commit, error) {
	return r.revList(ctx, []string{"HEAD"}, known, "--first-parent", "--no-merges")
}

// Describe returns the named commit, and whether this clone has it.
func (r *Repo) Describe(ctx context.Context, name string) (Commit, bool) {
	if commits, _ := r.revList(ctx, []string{name}, nil, "--no-walk"); len(commits) == 1 {
		return commits[0], true
	}
	return Commit{}, false
}

func (r *Repo) revList(ctx context.Context, tips, known []string, options ...string) (commits []Commit, err error) {
	request := slices.Clone(tips)
	for _, name := range known {
		if name != "" {
			request = append(request, "^"+name)
		}
	}
	fields, err := r.list(ctx, strings.Join(request, "\n")+"\n", slices.Concat([]string{"rev-list"}, options, []string{
		"--encoding=UTF-8", "--format=%x00%H%x00%P%x00%at%x00%ct%x00%s%x00%T%x00", "--ignore-missing", "--stdin",
	})...)
	if err != nil {
		return nil, err
	}
	for ; len(fields) >= 7; fields = fields[7:] { // the first is git's own heading
		commits = append(commits, Commit{
			Name: fields[1], Parents: strings.Fields(fields[2]),
			Authored: unixTime(fields[3]), Committed: unixTime(fields[4]), Subject: fields[5], Tree: fields[6],
		})
	}
	return commits, nil
}

func unixTime(seconds string) time.Time {
	n, _ := strconv.ParseInt(seconds, 10, 64) // git prints nothing for a malformed date
	return time.Unix(n, 0).UTC()
}

// Changes returns, for each commit, how it differs from its first parent. It
// reads no blobs, so a move is a deletion and an addition.
func (r *Repo) Changes(ctx context.Context, commits []Commit) ([][]Delta, error) {
	var request strings.Builder
	for _, commit := range commits {
		request.WriteString(commit.Name)
		if len(commit.Parents) > 0 {
			request.WriteString(" " + commit.Parents[0])
		}
		request.WriteByte('\n')
	}
	fields, err := r.list(ctx, request.String(), "diff-tree", "--stdin", "-r", "-z", "--root", "--always",
		"--no-renames", "--ignore-submodules=none")
	if err != nil {
		return nil, err
	}
	changes := make([][]Delta, 0, len(commits))
	for len(fields) > 0 {
		if last := len(changes) - 1; last >= 0 && len(fields) >= 2 && strings.HasPrefix(fields[0], ":") {
			changes[last] = append(changes[last], parseChange(fields[0], fields[1]))
			fields = fields[2:]
		} else {
			changes, fields = append(changes, nil), fields[1:]
		}
	}
	if len(changes) != len(commits) {
		return nil, fmt.Errorf("git diff-tree: described %d of %d commits", len(changes), len(commits))
	}
	return changes, nil
}

// ErrNoCommit means that a revision stands for no commit.
var ErrNoCommit = errors.New("names no commit in this clone; check the spelling, or fetch it")

// ResolveCommit returns the name of the commit that a revision stands for, or [ErrNoCommit].
func (r *Repo) ResolveCommit(ctx context.Context, revision string) (string, error) {
	name, err := r.line(ctx, "rev-parse", "-q", "--verify", "--end-of-options", revision+"^{commit}")
	if saidNo(err) {
		return "", fmt.Errorf("%q %w", revision, ErrNoCommit)
	}
	return name, err
}

// Reaches reports whether a commit is known to be in the history of tip.
func (r *Repo) Reaches(ctx context.Context, tip, commit string) bool {
	_, err := r.line(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, tip)
	return err == nil
}

// MergeBase returns the commit at which HEAD parted from the revision.
func (r *Repo) MergeBase(ctx context.Context, revision string) (string, error) {
	commit, err := r.ResolveCommit(ctx, revision)
	if err != nil {
		return "", err
	}
	switch base, err := r.line(ctx, "merge-base", commit, "HEAD"); {
	case !saidNo(err):
		return base, err
	case r.Shallow():
		return "", fmt.Errorf("this shallow clone does not reach back to %q; run git fetch --unshallow", revision)
	}
	return "", fmt.Errorf("%q shares no history with HEAD", revision)
}

// ForkPoint returns the latest commit that HEAD shares with main or master, here or at origin.
func (r *Repo) ForkPoint(ctx context.Context) (string, error) {
	trunks, _ := r.line(ctx, "for-each-ref", "--format=%(objectname)",
		"refs/heads/main", "refs/heads/master", "refs/remotes/origin/main", "refs/remotes/origin/master")
	return r.line(ctx, append([]string{"merge-base", "HEAD"}, strings.Fields(trunks)...)...) // it fails with no trunk
}

// MergeFile returns the path of the file that exists while a merge is under way.
func (r *Repo) MergeFile() string { return filepath.Join(r.GitDir, "MERGE_HEAD") }

// MergeHeads returns the commits being merged into HEAD, if a merge is under way.
func (r *Repo) MergeHeads() []string {
	heads, _ := os.ReadFile(r.MergeFile())
	return strings.Fields(string(heads))
}

// GraftFiles lists the files that change which parents commits have: the edges of a shallow
// clone, and grafts. They need not exist.
func (r *Repo) GraftFiles() []string {
	return []string{filepath.Join(r.CommonDir, "shallow"), filepath.Join(r.CommonDir, "info", "grafts")}
}

// Shallow reports whether the clone lacks the older part of history.
func (r *Repo) Shallow() bool { return firstLine(filepath.Join(r.CommonDir, "shallow")) != "" }

// CommittedAfter reports whether a commit was made after a moment. Commits are
// dated to the second; within that second the time of its file decides, and a
// commit that has been packed counts as later.
func (r *Repo) CommittedAfter(commit Commit, moment time.Time) bool {
	if commit.Committed.Unix() != moment.Unix() {
		return commit.Committed.After(moment)
	}
	info, err := os.Stat(filepath.Join(r.CommonDir, "objects", commit.Name[:2], commit.Name[2:]))
	return err != nil || info.ModTime().After(moment)
}

// A Touch is a commit with what it changed under some paths.
type Touch struct {
	Commit
	Author  string
	Changes []Delta
}

// Touching lists the commits on HEAD that changed files at or under the paths,
// newest first and at most limit of them, or all for 0. It reads no blobs, so a
// move is a deletion and an addition.
func (r *Repo) Touching(ctx context.Context, limit int, paths []string) ([]Touch, error) {
	if len(paths) == 0 || r.Head().Commit == "" {
		return nil, nil
	}
	args := []string{
		"log", "--raw", "-z", "--root", "--no-abbrev", "--no-renames", "--no-merges", "--date-order",
		"--no-show-signature", "--no-color", "--encoding=UTF-8", "--format=%H%x00%ct%x00%an%x00%s",
	}
	if limit > 0 {
		args = append(args, "--max-count="+strconv.Itoa(limit))
	}
	fields, err := r.list(ctx, "", under(paths, append(args, "HEAD")...)...)
	var touches []Touch
	for len(fields) >= 2 {
		first := strings.TrimPrefix(fields[0], "\n")
		if last := len(touches) - 1; last >= 0 && strings.HasPrefix(first, ":") {
			touches[last].Changes = append(touches[last].Changes, parseChange(first, fields[1]))
			fields = fields[2:]
		} else if len(fields) >= 4 {
			touches = append(touches, Touch{Commit: Commit{Name: first, Committed: unixTime(fields[1]), Subject: fields[3]}, Author: fields[2]})
			fields = fields[4:]
		} else {
			break
		}
	}
	return touches, err
}

// Origins sorts the commits that HEAD has gained since base, merges aside. A commit was
// pulled if a remote has it and this work tree's reflog does not show it being made.
// Without a reflog, none is known to have been.
func (r *Repo) Origins(ctx context.Context, base string) (own, pulled []string, err error) {
	span := []string{"rev-list", "--no-merges", "--ignore-missing", "HEAD"}
	if base != "" {
		span = append(span, "^"+base)
	}
	gained, err := r.run(ctx, "", append(span, "--")...)
	if err != nil {
		return nil, nil, err
	}
	unpublished, err := r.run(ctx, "", append(span, "--not", "--remotes", "--")...)
	if err != nil || len(unpublished) == len(gained) {
		return strings.Fields(gained), nil, err
	}
	reflog, err := r.run(ctx, "", "log", "--walk-reflogs", "--format=%H %gs", "HEAD", "--")
	if err != nil || reflog == "" {
		return strings.Fields(gained), nil, err
	}
	isOwn := map[string]bool{}
	for commit := range strings.FieldsSeq(unpublished) {
		isOwn[commit] = true
	}
	for line := range strings.Lines(reflog) {
		commit, event, _ := strings.Cut(line, " ")
		action, _, _ := strings.Cut(event, ": ")
		isOwn[commit] = isOwn[commit] || makesCommit(action)
	}
	for commit := range strings.FieldsSeq(gained) {
		if isOwn[commit] {
			own = append(own, commit)
		} else {
			pulled = append(pulled, commit)
		}
	}
	return own, pulled, nil
}

// makesCommit tells an action in a reflog, such as "commit (amend)" or
// "pull --rebase (pick)", from one that only moves HEAD.
func makesCommit(action string) bool {
	verb, _, _ := strings.Cut(action, " ")
	step := action[strings.LastIndexByte(action, ' ')+1:]
	return slices.Contains([]string{"commit", "cherry-pick", "revert", "am"}, verb) ||
		slices.Contains([]string{"(pick)", "(continue)", "(reword)", "(edit)", "(squash)", "(fixup)"}, step)
}
