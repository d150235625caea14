package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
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
}

// Commits lists the ancestors of tips, themselves included, that are not
// ancestors of known, parents before children. Known commits need not exist.
func (r *Repo) Commits(ctx context.Context, tips, known []string) ([]Commit, error) {
	request := []byte(strings.Join(tips, "\n") + "\n")
	for _, name := range known {
		request = append(request, "^"+name+"\n"...)
	}
	out, err := r.Git(ctx, request, "rev-list", "--topo-order", "--reverse", "--encoding=UTF-8",
		"--format=%x00%H%x00%P%x00%at%x00%ct%x00%s%x00", "--ignore-missing", "--stdin")
	if err != nil {
		return nil, err
	}
	var commits []Commit
	for fields := Fields(out); len(fields) >= 6; fields = fields[6:] { // the first is git's own heading
		commits = append(commits, Commit{
			Name: fields[1], Parents: strings.Fields(fields[2]),
			Authored: unixTime(fields[3]), Committed: unixTime(fields[4]), Subject: fields[5],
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
func (r *Repo) Changes(ctx context.Context, commits []Commit) ([][]Change, error) {
	var request strings.Builder
	for _, commit := range commits {
		request.WriteString(commit.Name)
		if len(commit.Parents) > 0 {
			request.WriteString(" " + commit.Parents[0])
		}
		request.WriteByte('\n')
	}
	out, err := r.Git(ctx, []byte(request.String()), "diff-tree", "--stdin", "-r", "-z", "--root", "--always",
		"--no-renames", "--ignore-submodules=none")
	if err != nil {
		return nil, err
	}
	changes := make([][]Change, 0, len(commits))
	for fields := Fields(out); len(fields) > 0; {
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

// MergeBase returns the commit at which HEAD parted from the revision.
func (r *Repo) MergeBase(ctx context.Context, revision string) (string, error) {
	commit, err := r.ResolveCommit(ctx, revision)
	if err != nil {
		return "", fmt.Errorf("%q names no commit in this clone; check the spelling, or fetch it", revision)
	}
	base, err := r.Git(ctx, nil, "merge-base", commit, "HEAD")
	if err != nil && r.Shallow() {
		return "", fmt.Errorf("this shallow clone does not reach back to %q; run git fetch --unshallow", revision)
	}
	if err != nil {
		return "", fmt.Errorf("%q shares no history with HEAD", revision)
	}
	return strings.TrimSpace(string(base)), nil
}

// MergeHeads returns the commits being merged into HEAD, if a merge is under way.
func (r *Repo) MergeHeads() []string {
	heads, _ := os.ReadFile(filepath.Join(r.GitDir, "MERGE_HEAD"))
	return strings.Fields(string(heads))
}

// ShallowFile returns the path of the file that lists where history is cut off.
func (r *Repo) ShallowFile() string { return filepath.Join(r.CommonDir, "shallow") }

// Shallow reports whether the clone lacks the older part of history.
func (r *Repo) Shallow() bool { return firstLine(r.ShallowFile()) != "" }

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
