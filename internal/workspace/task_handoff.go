package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/guard"
	"memo/internal/task"
)

// TaskStatus is the open task, held against the work tree as it is now.
type TaskStatus struct {
	*task.Task
	Now        task.Snapshot  `json:"now"`
	Verifier   task.Checklist `json:"verifier"`
	Cycles     task.Cycles    `json:"cycles"`
	Checkpoint string         `json:"checkpoint"`
}

// TaskStatus reads the open task. It runs no check and writes nothing.
func (w *Workspace) TaskStatus(ctx context.Context) (*TaskStatus, error) {
	t, err := w.openTask()
	if err != nil {
		return nil, err
	}
	now := task.Snapshot{Position: w.position(), InFlight: []string{}}
	if git.Of(w.Store) != nil {
		tree, err := w.workTree(ctx)
		if err != nil {
			return nil, err
		}
		changes, err := w.changesSince(ctx, now.Commit)
		if err != nil {
			return nil, err
		}
		now.Tree = tree.Digest()
		for _, change := range changes {
			now.InFlight = append(now.InFlight, change.Path)
		}
	}
	return w.statusOf(t, now), nil
}

func (w *Workspace) statusOf(t *task.Task, now task.Snapshot) *TaskStatus {
	rejected := w.rejectionLines(t, w.guardLessons(w.Store.Scan()).rejections, "")
	return &TaskStatus{t, now, t.Checklist(now.Tree), t.Cycles(), t.Checkpoint(now, rejected)}
}

// TaskState returns the open task's checkpoint, or says that there is none.
func (w *Workspace) TaskState(ctx context.Context) (string, error) {
	status, err := w.TaskStatus(ctx)
	if errors.Is(err, task.ErrNoTask) {
		return "No task is open.", nil
	} else if err != nil {
		return "", err
	}
	return status.Checkpoint, nil
}

// HandedOff reports the end of a cycle.
type HandedOff struct {
	*TaskStatus
	Path string `json:"path"` // of the checkpoint
}

// HandOff ends a cycle of work, and writes the checkpoint for the next.
func (w *Workspace) HandOff(ctx context.Context, note, next string) (out HandedOff, err error) {
	status, err := w.TaskStatus(ctx)
	if err != nil {
		return out, err
	}
	entries := []task.Entry{status.Now.HandOff(note)}
	if next != "" {
		entries = slices.Insert(entries, 0, task.Next(next))
	}
	err = w.locked(ctx, func() error {
		t, err := w.Note(entries...)
		if err != nil {
			return err
		}
		out.TaskStatus = w.statusOf(t, status.Now)
		path, err := w.tasks().SaveCheckpoint(out.Checkpoint)
		out.Path = w.Store.Rel(path)
		return err
	})
	return out, err
}

// Resumed is the answer to an outer loop, and what the next agent must know.
type Resumed struct {
	Decision   string   `json:"decision"` // Continue or Stop
	Reason     string   `json:"reason"`   // for stopping
	Mismatches []string `json:"mismatches"`
	*TaskStatus
}

// The decisions of Resume.
const (
	Continue = "continue"
	Stop     = "stop"
)

// Resume holds the last handoff against git. It writes nothing, so asking twice costs no cycle.
func (w *Workspace) Resume(ctx context.Context) (Resumed, error) {
	resumed := Resumed{Decision: Stop, Reason: "no task is open", Mismatches: []string{}}
	status, err := w.TaskStatus(ctx)
	if errors.Is(err, task.ErrNoTask) {
		return resumed, nil
	} else if err != nil {
		return resumed, err
	}
	resumed.TaskStatus = status
	if resumed.Reason = status.ReasonToStop(int(w.Store.Settings.Guard.WithDefaults().MaxCycles)); resumed.Reason == "" {
		resumed.Decision = Continue
	}
	if git.Of(w.Store) != nil {
		err = w.findMismatches(ctx, status, func(format string, args ...any) {
			resumed.Mismatches = append(resumed.Mismatches, fmt.Sprintf(format, args...))
		})
	}
	return resumed, err
}

func (w *Workspace) findMismatches(ctx context.Context, status *TaskStatus, mismatch func(format string, args ...any)) error {
	then, now := status.LastHandoff(), status.Now
	if then.Branch != now.Branch {
		mismatch("the branch was %s and is now %s", cmp.Or(then.Branch, "detached"), cmp.Or(now.Branch, "detached"))
	}
	switch {
	case then.Tree == "": // there has been no handoff
	case then.Commit == now.Commit:
		if then.Tree != now.Tree {
			mismatch("files have changed since the handoff")
		}
		for _, path := range then.InFlight {
			if !slices.Contains(now.InFlight, path) {
				mismatch("the uncommitted work on %s is gone", path)
			}
		}
	case then.Commit == "" || git.Of(w.Store).Reaches(ctx, "HEAD", then.Commit):
		mismatch("the branch moved on from %s to %s since the handoff", cmp.Or(task.Short(then.Commit), "no commit"), task.Short(now.Commit))
	default:
		mismatch("the branch moved to %s, and no longer holds %s, where it stood at the handoff", task.Short(now.Commit), task.Short(then.Commit))
	}
	commits, err := w.commitsAfter(ctx, status.Base.Commit)
	for _, step := range status.Done {
		for _, commit := range step.Commits {
			if !slices.ContainsFunc(commits, func(c landed) bool { return c.commit == commit }) && !git.Of(w.Store).Reaches(ctx, "HEAD", commit) && !w.rewritten(ctx, commit, commits) {
				mismatch("%q is marked done, but its commit %s is not on this branch", step.Text, task.Short(commit))
			}
		}
	}
	next := guard.ReadProposal(w.guardWords(), status.Next)
	for _, c := range commits {
		_, unlabelled, _ := strings.Cut(c.subject, ": ") // as in "feat(api): add paging"
		if next.Redoes(c.subject) || next.Redoes(unlabelled) {
			mismatch("the next action may be done: the commit %s %q already exists", task.Short(c.commit), c.subject)
		}
	}
	for _, check := range status.Verifier.Checks {
		if check.Status == task.Lapsed {
			mismatch("%s %q has lapsed: the files changed after it was taken", check.Check, check.Name)
		}
	}
	return err
}

// rewritten reports whether an amend, a rebase or a cherry-pick has made one of the commits
// out of the old one. All of those keep the author's time, and the subject or the tree.
func (w *Workspace) rewritten(ctx context.Context, old string, commits []landed) bool {
	revisions := []byte(old + "\n")
	for _, c := range commits {
		revisions = fmt.Appendln(revisions, c.commit)
	}
	out, err := git.Of(w.Store).Git(ctx, revisions, "log", "--no-walk=unsorted", "--stdin", "-z", "--format=%at%n%T%n%s")
	records := git.Fields(out)
	if err != nil || len(records) == 0 {
		return false
	}
	was := strings.SplitN(records[0], "\n", 3)
	return slices.ContainsFunc(records[1:], func(record string) bool {
		is := strings.SplitN(record, "\n", 3)
		return len(was) == 3 && len(is) == 3 && is[0] == was[0] && (is[1] == was[1] || is[2] == was[2])
	})
}
