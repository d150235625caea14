package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memo/internal/atomicfile"
	"memo/internal/git"
	"memo/internal/plain"
)

// WorkState is where a work tree stands.
type WorkState struct {
	Position
	Tree     string   `json:"tree"`      // its digest; empty outside git
	InFlight []string `json:"in_flight"` // the files with changes that are not committed
}

// Handoff is the end of one cycle of work.
type Handoff struct {
	WorkState
	Item     string `json:"item"`     // the next action at the time
	Note     string `json:"note"`     // about the work in flight
	Progress bool   `json:"progress"` // a step was done, or a commit made, in this cycle

	steps int // done by then
}

// loggedFiles keeps a sweeping change from swamping the log.
const loggedFiles = 50

func (t *Task) addHandoff(e Event) {
	before := t.LastHandoff()
	h := Handoff{WorkState: WorkState{e.position(), e.get("tree"), e.all("file")}, Item: t.Next, Note: e.Text, steps: len(t.Done)}
	h.Progress = h.steps > before.steps || h.Commit != before.Commit
	t.Handoffs = append(t.Handoffs, h)
}

// LastHandoff returns the latest handoff, or with none, one that stands for the start.
func (t *Task) LastHandoff() Handoff {
	if len(t.Handoffs) == 0 {
		return Handoff{WorkState: WorkState{Position: t.Base}}
	}
	return t.Handoffs[len(t.Handoffs)-1]
}

// HandedOff reports the end of a cycle.
type HandedOff struct {
	*Progress
	Path string `json:"path"` // of the checkpoint; "" if it could not be written
}

// HandOff ends a cycle of work, and writes the checkpoint for the next.
func (tr Tracker) HandOff(ctx context.Context, note, next string) (out HandedOff, err error) {
	status, err := tr.Progress(ctx)
	if err != nil {
		return out, err
	}
	now := status.Now
	entries := []Event{newEntry("handoff", note).at(now.Position).withExact("tree", now.Tree).
		withExact("file", now.InFlight[:min(len(now.InFlight), loggedFiles)]...)}
	if next != "" {
		entries = slices.Insert(entries, 0, Next(next))
	}
	t, err := tr.Note(entries...) // which has made the state folder, and refused a link in its place
	if err != nil {
		return out, err
	}
	out = HandedOff{tr.progressOf(t, now), visible(handoffName)}
	if r := git.Of(tr.Store); r != nil {
		if tracked, _ := r.Knows(ctx, out.Path); tracked { // the next commit would publish the checkpoint
			tr.Store.Warnf("git tracks %s, so it was not written; remove it with git rm", out.Path)
			out.Path = ""
			return out, nil
		}
	}
	return out, atomicfile.Write(tr.Store.Abs(out.Path), []byte(out.Checkpoint), 0o666)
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
		mismatch("the branch moved on from %s to %s since the handoff", cmp.Or(plain.ShortID(then.Commit), "no commit"), plain.ShortID(now.Commit))
	default:
		mismatch("the branch moved to %s, and no longer holds %s, where it stood at the handoff", plain.ShortID(now.Commit), plain.ShortID(then.Commit))
	}
	commits, err := tr.commitsAfter(ctx, status.Base.Commit)
	for _, step := range status.Done {
		for _, commit := range step.Commits {
			if !slices.ContainsFunc(commits, func(c git.Commit) bool { return c.Name == commit }) && !git.Of(tr.Store).Reaches(ctx, "HEAD", commit) && !tr.rewritten(ctx, commit, commits) {
				mismatch("%q is marked done, but its commit %s is not on this branch", step.Text, plain.ShortID(commit))
			}
		}
	}
	for _, c := range commits {
		_, unlabelled, _ := strings.Cut(c.Subject, ": ") // as in "feat(api): add paging"
		if tr.Redoes(status.Next, c.Subject) || tr.Redoes(status.Next, unlabelled) {
			mismatch("the next action may be done: the commit %s %q already exists", plain.ShortID(c.Name), c.Subject)
		}
	}
	for _, check := range status.Verifier.Checks {
		if check.Status == Lapsed {
			mismatch("%s %q has lapsed: the files changed after it was taken", check.Check, check.Name)
		}
	}
	return err
}

// OnBranch reports whether the branch holds a commit that was made after base, or a rewrite of it.
func (tr Tracker) OnBranch(ctx context.Context, commit, base string) bool {
	if git.Of(tr.Store).Reaches(ctx, "HEAD", commit) {
		return true
	}
	commits, _ := tr.commitsAfter(ctx, base)
	return tr.rewritten(ctx, commit, commits)
}

// rewritten reports whether an amend, a rebase or a cherry-pick has made one of the commits
// out of the old one. All of those keep the author's time, and the subject or the tree.
func (tr Tracker) rewritten(ctx context.Context, old string, commits []git.Commit) bool {
	was, found := git.Of(tr.Store).Describe(ctx, old)
	return found && slices.ContainsFunc(commits, func(c git.Commit) bool {
		return c.Authored.Equal(was.Authored) && (c.Tree == was.Tree || c.Subject == was.Subject)
	})
}

// Cycles is what an outer loop has spent on a task.
type Cycles struct {
	Spent      int `json:"spent"`        // handoffs, those without progress counted twice
	Idle       int `json:"idle"`         // handoffs in a row without progress
	IdleOnItem int `json:"idle_on_item"` // of those, in a row on the present item
}

// Cycles counts from the log, so the counts outlive any process.
func (t *Task) Cycles() Cycles {
	var c Cycles
	for i, h := range t.Handoffs {
		if h.Progress {
			c = Cycles{Spent: c.Spent + 1}
			continue
		}
		if i > 0 && !strings.EqualFold(h.Item, t.Handoffs[i-1].Item) {
			c.IdleOnItem = 0
		}
		c = Cycles{c.Spent + 2, c.Idle + 1, c.IdleOnItem + 1}
	}
	if len(t.Done) > t.LastHandoff().steps {
		c.Idle, c.IdleOnItem = 0, 0
	}
	return c
}

// An agent that twice gets nowhere with one item will not on the third go; with other
// items it gets one more.
const (
	maxIdleOnItem = 2
	maxIdle       = 3
)

// ReasonToStop says why an outer loop should not start another cycle, or "" if it should.
func (t *Task) ReasonToStop(maxCycles int) string {
	switch c, item := t.Cycles(), t.LastHandoff().Item; {
	case c.IdleOnItem >= maxIdleOnItem && item != "":
		return fmt.Sprintf("%d handoffs without progress on %q", c.IdleOnItem, item)
	case c.IdleOnItem >= maxIdleOnItem, c.Idle >= maxIdle:
		return fmt.Sprintf("%d handoffs in a row without progress", c.Idle)
	case c.Spent >= maxCycles:
		return fmt.Sprintf("%d of %d cycles are spent, counting idle ones double", c.Spent, maxCycles)
	}
	return ""
}
