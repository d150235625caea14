package task

import (
	"context"
	"slices"

	"memo/internal/atomicfile"
	"memo/internal/git"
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

// HandOff records the end of a cycle.
func (s WorkState) HandOff(note string) LogEntry {
	return newEntry("handoff", note).at(s.Position).withExact("tree", s.Tree).
		withExact("file", s.InFlight[:min(len(s.InFlight), loggedFiles)]...)
}

func (t *Task) addHandoff(e LogEntry) {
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
	entries := []LogEntry{status.Now.HandOff(note)}
	if next != "" {
		entries = slices.Insert(entries, 0, Next(next))
	}
	t, err := tr.Note(entries...) // which has made the state folder, and refused a link in its place
	if err != nil {
		return out, err
	}
	out = HandedOff{tr.statusOf(t, status.Now), visible(handoffName)}
	if r := git.Of(tr.Store); r != nil {
		if tracked, _ := r.Knows(ctx, out.Path); tracked { // the next commit would publish the checkpoint
			tr.Store.Warnf("git tracks %s, so it was not written; remove it with git rm", out.Path)
			out.Path = ""
			return out, nil
		}
	}
	return out, atomicfile.Write(tr.Store.Abs(out.Path), []byte(out.Checkpoint), 0o666)
}
