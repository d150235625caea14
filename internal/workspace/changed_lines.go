package workspace

import (
	"context"
	"os"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/task"
	"memo/memory"
)

// isMemory reports whether a path is memo's own, and so no part of the work.
func (w *Workspace) isMemory(path string) bool {
	if strings.HasPrefix(path, memory.StateName+"/") {
		return true
	}
	_, inStore := w.Store.Classify(path)
	return inStore
}

// readPatch returns the changes in a patch that are part of the work.
func (w *Workspace) readPatch(patch []byte, err error) ([]git.FileDiff, error) {
	return slices.DeleteFunc(git.ParsePatch(string(patch)), func(c git.FileDiff) bool { return w.isMemory(c.Path) }), err
}

// stagedLines returns the lines that the next commit adds. In a merge, those are the ones
// that no parent has. A line that only moves within its file, or is indented anew, is not added.
func (w *Workspace) stagedLines(ctx context.Context) ([]git.FileDiff, error) {
	changes, err := w.readPatch(git.Of(w.Store).StagedPatch(ctx, w.position().Commit))
	if err != nil {
		return nil, err
	}
	type place struct {
		path string
		line int
	}
	for _, parent := range git.Of(w.Store).MergeHeads() {
		theirs, err := w.readPatch(git.Of(w.Store).StagedPatch(ctx, parent))
		if err != nil {
			return nil, err
		}
		added := map[place]bool{}
		for _, change := range theirs {
			for _, line := range change.Added {
				added[place{change.Path, line.Number}] = true
			}
		}
		for i, change := range changes {
			changes[i].Added = slices.DeleteFunc(change.Added, func(line git.Line) bool { return !added[place{change.Path, line.Number}] })
		}
	}
	for i, change := range changes {
		changes[i].Added = change.Fresh()
	}
	return changes, nil
}

// changesSince returns how the work tree differs from a commit, new files included.
func (w *Workspace) changesSince(ctx context.Context, commit string) ([]git.FileDiff, error) {
	changes, err := w.readPatch(git.Of(w.Store).WorkTreePatch(ctx, commit))
	if err != nil {
		return nil, err
	}
	untracked, err := git.Of(w.Store).Git(ctx, nil, "ls-files", "-z", "--others", "--exclude-standard")
	for _, path := range slices.DeleteFunc(git.Fields(untracked), w.isMemory) {
		text := "" // for a link, a binary or a file too large to be written by hand
		if info, err := os.Lstat(w.Store.Abs(path)); err == nil && info.Mode().IsRegular() && info.Size() <= memory.MaxFileSize {
			raw, err := os.ReadFile(w.Store.Abs(path))
			if err != nil {
				return nil, err
			}
			text, _ = memory.DecodeText(raw)
		}
		changes = append(changes, git.AddedFile(path, text))
	}
	return changes, err
}

// taskChanges returns a task's own work: how the work tree differs from its base, less
// what was pulled in meanwhile.
func (w *Workspace) taskChanges(ctx context.Context, t *task.Task) ([]git.FileDiff, error) {
	base, head := w.taskBase(ctx, t), w.position().Commit
	changes, err := w.changesSince(ctx, base)
	if err != nil || head == base || head == "" {
		return changes, err
	}
	own, pulled, err := git.Of(w.Store).Origins(ctx, base)
	if err != nil || len(pulled) == 0 {
		return changes, err
	}
	committed, err := w.readPatch(git.Of(w.Store).CommitPatches(ctx, own))
	if err != nil {
		return nil, err
	}
	uncommitted, err := w.changesSince(ctx, head)
	return git.Narrow(changes, append(committed, uncommitted...)), err
}

// taskBase returns the commit from which a task's own work runs: where it started, or
// where its branch has since taken in the trunk by a merge or a rebase.
func (w *Workspace) taskBase(ctx context.Context, t *task.Task) string {
	now := w.position()
	if t.Base.Commit == "" || now.Commit == t.Base.Commit || now.Branch == "main" || now.Branch == "master" {
		return t.Base.Commit
	}
	trunks, _ := git.Of(w.Store).Git(ctx, nil, "for-each-ref", "--format=%(objectname)",
		"refs/heads/main", "refs/heads/master", "refs/remotes/origin/main", "refs/remotes/origin/master")
	out, err := git.Of(w.Store).Git(ctx, nil, append([]string{"merge-base", "HEAD"}, strings.Fields(string(trunks))...)...)
	if fork := strings.TrimSpace(string(out)); err == nil && fork != now.Commit && !git.Of(w.Store).Reaches(ctx, t.Base.Commit, fork) {
		return fork
	}
	return t.Base.Commit
}

// A landed is a commit with its subject.
type landed struct{ commit, subject string }

// commitsAfter lists the commits of this branch that the given ones do not reach, latest first.
func (w *Workspace) commitsAfter(ctx context.Context, known ...string) (commits []landed, err error) {
	if w.position().Commit == "" {
		return nil, nil
	}
	args := []string{"log", "--first-parent", "--no-merges", "--ignore-missing", "-z", "--format=%H %s", "HEAD"}
	for _, commit := range known {
		if commit != "" {
			args = append(args, "^"+commit)
		}
	}
	out, err := git.Of(w.Store).Git(ctx, nil, append(args, "--")...)
	for _, record := range git.Fields(out) {
		commit, subject, _ := strings.Cut(record, " ")
		commits = append(commits, landed{commit, subject})
	}
	return commits, err
}
