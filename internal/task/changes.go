package task

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/manifest"
	"memo/memory"
)

// defaultBacklog is the backlog of a task that names none.
const defaultBacklog = "BACKLOG.md"

// isBookkeeping reports whether a path is in memory or is the backlog. Those are no part of the
// work: they are always in scope, and changing them lapses nothing.
func (tr Tracker) isBookkeeping(t *Task, path string) bool {
	return path == cmp.Or(t.Backlog, defaultBacklog) || tr.Store.Owns(path)
}

// workOf returns those of the diffs that are work. A rename also counts as a change to the former path.
func (tr Tracker) workOf(t *Task, diffs []git.FileDiff) []git.FileDiff {
	for _, diff := range diffs {
		if diff.From != "" {
			diffs = append(diffs, git.FileDiff{Path: diff.From})
		}
	}
	return slices.DeleteFunc(diffs, func(c git.FileDiff) bool { return tr.isBookkeeping(t, c.Path) })
}

// changesSince returns how the work tree differs from a commit, new files included.
func (tr Tracker) changesSince(ctx context.Context, t *Task, commit string) ([]git.FileDiff, error) {
	changes, err := git.Of(tr.Store).WorkTreeDiff(ctx, commit)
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
	return tr.workOf(t, changes), err
}

// Changes returns a task's own work: how the work tree differs from its base, less what was
// there before the start and what was pulled in meanwhile.
func (tr Tracker) Changes(ctx context.Context, t *Task) ([]git.FileDiff, error) {
	changes, err := tr.unpulledChanges(ctx, t)
	if err != nil || t.earlier == "" || len(changes) == 0 {
		return changes, err
	}
	tree, err := tr.WorkTree(ctx, t)
	earlier := map[string]bool{}
	for name := range strings.FieldsSeq(t.earlier) {
		earlier[name] = true
	}
	changes = slices.DeleteFunc(changes, func(c git.FileDiff) bool {
		// Logs of the first release have a digest of the lines in the place of one of the content.
		return earlier[digest(c.Path, tree[c.Path])] || earlier[digest(fmt.Sprintf("{%s %v %v []}", c.Path, c.Added, c.Removed))]
	})
	for i, change := range changes {
		changes[i].Added = slices.DeleteFunc(change.Added, func(line git.Line) bool { return earlier[lineDigest(change.Path, line)] })
	}
	return changes, err
}

// earlierChanges returns a digest of each file that is changed already, and of each added line
// that a check would otherwise hold against the task once it edits that file too.
func (tr Tracker) earlierChanges(ctx context.Context, t *Task) (digests []string, err error) {
	if git.Of(tr.Store) == nil {
		return nil, nil
	}
	changes, err := tr.changesSince(ctx, t, tr.Position().Commit)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	tree, err := tr.WorkTree(ctx, t)
	for _, change := range changes {
		digests = append(digests, digest(change.Path, tree[change.Path]))
		listsDependencies := manifest.Is(change.Path)
		for _, line := range change.Added {
			if listsDependencies || isPlaceholder(line.Text) {
				digests = append(digests, lineDigest(change.Path, line))
			}
		}
	}
	return digests, err
}

func digest(parts ...string) string {
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

func lineDigest(path string, line git.Line) string {
	return digest(path, "+", strings.Trim(line.Text, " \t,"))
}

func (tr Tracker) unpulledChanges(ctx context.Context, t *Task) ([]git.FileDiff, error) {
	base, head := tr.taskBase(ctx, t), tr.Position().Commit
	changes, err := tr.changesSince(ctx, t, base)
	if err != nil || head == base || head == "" {
		return changes, err
	}
	own, pulled, err := git.Of(tr.Store).Origins(ctx, base)
	if err != nil || len(pulled) == 0 {
		return changes, err
	}
	committed, err := git.Of(tr.Store).CommitDiffs(ctx, own)
	if err != nil {
		return nil, err
	}
	uncommitted, err := tr.changesSince(ctx, t, head)
	return git.Narrow(changes, append(tr.workOf(t, committed), uncommitted...)), err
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
