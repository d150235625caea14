package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memo/internal/git"
)

// Progress is the open task, held against the work tree as it is now.
type Progress struct {
	*Task
	Now        Snapshot  `json:"now"`
	Verifier   Checklist `json:"verifier"`
	Cycles     Cycles    `json:"cycles"`
	Checkpoint string    `json:"checkpoint"`
}

// Progress reads the open task. It runs no check and writes nothing.
func (tr Tracker) Progress(ctx context.Context) (*Progress, error) {
	t, err := tr.Open()
	if err != nil {
		return nil, err
	}
	now := Snapshot{Position: tr.Position(), InFlight: []string{}}
	if git.Of(tr.Store) != nil {
		tree, err := tr.workTree(ctx)
		if err != nil {
			return nil, err
		}
		changes, err := tr.changesSince(ctx, now.Commit)
		if err != nil {
			return nil, err
		}
		now.Tree = tree.Digest()
		for _, change := range changes {
			now.InFlight = append(now.InFlight, change.Path)
		}
	}
	return tr.statusOf(t, now), nil
}

func (tr Tracker) statusOf(t *Task, now Snapshot) *Progress {
	return &Progress{t, now, t.Checklist(now.Tree), t.Cycles(), t.Checkpoint(now, tr.Rejected(t))}
}

// Checkpoint returns the open task's checkpoint, or says that there is none.
func (tr Tracker) Checkpoint(ctx context.Context) (string, error) {
	status, err := tr.Progress(ctx)
	if errors.Is(err, ErrNoTask) {
		return "No task is open.", nil
	} else if err != nil {
		return "", err
	}
	return status.Checkpoint, nil
}

// HandedOff reports the end of a cycle.
type HandedOff struct {
	*Progress
	Path string `json:"path"` // of the checkpoint
}

// HandOff ends a cycle of work, and writes the checkpoint for the next.
func (tr Tracker) HandOff(ctx context.Context, note, next string) (out HandedOff, err error) {
	status, err := tr.Progress(ctx)
	if err != nil {
		return out, err
	}
	entries := []Entry{status.Now.HandOff(note)}
	if next != "" {
		entries = slices.Insert(entries, 0, Next(next))
	}
	err = tr.locked(ctx, func() error {
		t, err := tr.Note(entries...)
		if err != nil {
			return err
		}
		out.Progress = tr.statusOf(t, status.Now)
		path, err := tr.Folder().SaveCheckpoint(out.Progress.Checkpoint)
		out.Path = tr.Store.Rel(path)
		return err
	})
	return out, err
}

// Resumed is the answer to an outer loop, and what the next agent must know.
type Resumed struct {
	Decision   string   `json:"decision"` // Continue or Stop
	Reason     string   `json:"reason"`   // for stopping
	Mismatches []string `json:"mismatches"`
	*Progress
}

// The decisions of Resume.
const (
	Continue = "continue"
	Stop     = "stop"
)

// Resume holds the last handoff against git. It writes nothing, so asking twice costs no cycle.
func (tr Tracker) Resume(ctx context.Context) (Resumed, error) {
	resumed := Resumed{Decision: Stop, Reason: "no task is open", Mismatches: []string{}}
	status, err := tr.Progress(ctx)
	if errors.Is(err, ErrNoTask) {
		return resumed, nil
	} else if err != nil {
		return resumed, err
	}
	resumed.Progress = status
	if resumed.Reason = status.ReasonToStop(int(tr.Store.Settings.Guard.WithDefaults().MaxCycles)); resumed.Reason == "" {
		resumed.Decision = Continue
	}
	if git.Of(tr.Store) != nil {
		err = tr.findMismatches(ctx, status, func(format string, args ...any) {
			resumed.Mismatches = append(resumed.Mismatches, fmt.Sprintf(format, args...))
		})
	}
	return resumed, err
}

func (tr Tracker) findMismatches(ctx context.Context, status *Progress, mismatch func(format string, args ...any)) error {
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
	case then.Commit == "" || git.Of(tr.Store).Reaches(ctx, "HEAD", then.Commit):
		mismatch("the branch moved on from %s to %s since the handoff", cmp.Or(Short(then.Commit), "no commit"), Short(now.Commit))
	default:
		mismatch("the branch moved to %s, and no longer holds %s, where it stood at the handoff", Short(now.Commit), Short(then.Commit))
	}
	commits, err := tr.commitsAfter(ctx, status.Base.Commit)
	for _, step := range status.Done {
		for _, commit := range step.Commits {
			if !slices.ContainsFunc(commits, func(c git.Commit) bool { return c.Name == commit }) && !git.Of(tr.Store).Reaches(ctx, "HEAD", commit) && !tr.rewritten(ctx, commit, commits) {
				mismatch("%q is marked done, but its commit %s is not on this branch", step.Text, Short(commit))
			}
		}
	}
	for _, c := range commits {
		_, unlabelled, _ := strings.Cut(c.Subject, ": ") // as in "feat(api): add paging"
		if tr.Redoes(status.Next, c.Subject) || tr.Redoes(status.Next, unlabelled) {
			mismatch("the next action may be done: the commit %s %q already exists", Short(c.Name), c.Subject)
		}
	}
	for _, check := range status.Verifier.Checks {
		if check.Status == Lapsed {
			mismatch("%s %q has lapsed: the files changed after it was taken", check.Check, check.Name)
		}
	}
	return err
}

// rewritten reports whether an amend, a rebase or a cherry-pick has made one of the commits
// out of the old one. All of those keep the author's time, and the subject or the tree.
func (tr Tracker) rewritten(ctx context.Context, old string, commits []git.Commit) bool {
	was, found := git.Of(tr.Store).Describe(ctx, old)
	return found && slices.ContainsFunc(commits, func(c git.Commit) bool {
		return c.Authored.Equal(was.Authored) && (c.Tree == was.Tree || c.Subject == was.Subject)
	})
}
