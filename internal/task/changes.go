package task

import (
	"context"
	"slices"

	"memo/internal/git"
	"memo/memory"
)

// changesSince returns how the work tree differs from a commit, new files included.
func (tr Tracker) changesSince(ctx context.Context, commit string) ([]git.FileDiff, error) {
	changes, err := tr.Work(git.Of(tr.Store).WorkTreeDiff(ctx, commit))
	if err != nil {
		return nil, err
	}
	untracked, err := git.Of(tr.Store).Untracked(ctx)
	for _, path := range slices.DeleteFunc(untracked, tr.Store.Owns) {
		text := "" // for a link, a binary or a file too large to be written by hand
		if raw := git.Of(tr.Store).ReadFile(path, nil); len(raw) <= memory.MaxFileSize {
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
	committed, err := tr.Work(git.Of(tr.Store).CommitDiffs(ctx, own))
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
	if fork, err := git.Of(tr.Store).ForkPoint(ctx); err == nil && fork != now.Commit && !git.Of(tr.Store).Reaches(ctx, t.Base.Commit, fork) {
		return fork
	}
	return t.Base.Commit
}

// commitsAfter lists the commits of this branch that the given ones do not reach, latest first.
func (tr Tracker) commitsAfter(ctx context.Context, known ...string) ([]git.Commit, error) {
	if tr.Position().Commit == "" {
		return nil, nil
	}
	return git.Of(tr.Store).BranchCommits(ctx, known...)
}

// Work returns those of the diffs that are part of the work, which memory is not.
func (tr Tracker) Work(diffs []git.FileDiff, err error) ([]git.FileDiff, error) {
	return slices.DeleteFunc(diffs, func(c git.FileDiff) bool { return tr.Store.Owns(c.Path) }), err
}
