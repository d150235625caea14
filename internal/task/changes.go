package task

import (
	"context"
	"os"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/memory"
)

// changesSince returns how the work tree differs from a commit, new files included.
func (tr Tracker) changesSince(ctx context.Context, commit string) ([]git.FileDiff, error) {
	changes, err := tr.ReadPatch(git.Of(tr.Store).WorkTreePatch(ctx, commit))
	if err != nil {
		return nil, err
	}
	untracked, err := git.Of(tr.Store).Git(ctx, nil, "ls-files", "-z", "--others", "--exclude-standard")
	for _, path := range slices.DeleteFunc(git.Fields(untracked), tr.Store.Owns) {
		text := "" // for a link, a binary or a file too large to be written by hand
		if info, err := os.Lstat(tr.Store.Abs(path)); err == nil && info.Mode().IsRegular() && info.Size() <= memory.MaxFileSize {
			raw, err := os.ReadFile(tr.Store.Abs(path))
			if err != nil {
				return nil, err
			}
			text, _ = memory.DecodeText(raw)
		}
		changes = append(changes, git.AddedFile(path, text))
	}
	return changes, err
}

// Changes returns a task's own work: how the work tree differs from its base, less
// what was pulled in meanwhile.
func (tr Tracker) Changes(ctx context.Context, t *Task) ([]git.FileDiff, error) {
	base, head := tr.taskBase(ctx, t), tr.Position().Commit
	changes, err := tr.changesSince(ctx, base)
	if err != nil || head == base || head == "" {
		return changes, err
	}
	own, pulled, err := git.Of(tr.Store).Origins(ctx, base)
	if err != nil || len(pulled) == 0 {
		return changes, err
	}
	committed, err := tr.ReadPatch(git.Of(tr.Store).CommitPatches(ctx, own))
	if err != nil {
		return nil, err
	}
	uncommitted, err := tr.changesSince(ctx, head)
	return git.Narrow(changes, append(committed, uncommitted...)), err
}

// taskBase returns the commit from which a task's own work runs: where it started, or
// where its branch has since taken in the trunk by a merge or a rebase.
func (tr Tracker) taskBase(ctx context.Context, t *Task) string {
	now := tr.Position()
	if t.Base.Commit == "" || now.Commit == t.Base.Commit || now.Branch == "main" || now.Branch == "master" {
		return t.Base.Commit
	}
	trunks, _ := git.Of(tr.Store).Git(ctx, nil, "for-each-ref", "--format=%(objectname)",
		"refs/heads/main", "refs/heads/master", "refs/remotes/origin/main", "refs/remotes/origin/master")
	out, err := git.Of(tr.Store).Git(ctx, nil, append([]string{"merge-base", "HEAD"}, strings.Fields(string(trunks))...)...)
	if fork := strings.TrimSpace(string(out)); err == nil && fork != now.Commit && !git.Of(tr.Store).Reaches(ctx, t.Base.Commit, fork) {
		return fork
	}
	return t.Base.Commit
}

// A landed is a commit with its subject.
type landed struct{ commit, subject string }

// commitsAfter lists the commits of this branch that the given ones do not reach, latest first.
func (tr Tracker) commitsAfter(ctx context.Context, known ...string) (commits []landed, err error) {
	if tr.Position().Commit == "" {
		return nil, nil
	}
	args := []string{"log", "--first-parent", "--no-merges", "--ignore-missing", "-z", "--format=%H %s", "HEAD"}
	for _, commit := range known {
		if commit != "" {
			args = append(args, "^"+commit)
		}
	}
	out, err := git.Of(tr.Store).Git(ctx, nil, append(args, "--")...)
	for _, record := range git.Fields(out) {
		commit, subject, _ := strings.Cut(record, " ")
		commits = append(commits, landed{commit, subject})
	}
	return commits, err
}

// ReadPatch returns the changes in a patch that are part of the work.
func (tr Tracker) ReadPatch(patch []byte, err error) ([]git.FileDiff, error) {
	return slices.DeleteFunc(git.ParsePatch(string(patch)), func(c git.FileDiff) bool { return tr.Store.Owns(c.Path) }), err
}
