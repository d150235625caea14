package task

import (
	"fmt"
	"strings"
)

// Snapshot is where a work tree stands.
type Snapshot struct {
	Position
	Tree     string   `json:"tree"`      // its digest; empty outside git
	InFlight []string `json:"in_flight"` // the files with changes that are not committed
}

// Handoff is the end of one cycle of work.
type Handoff struct {
	Snapshot
	Item     string `json:"item"`     // the next action at the time
	Note     string `json:"note"`     // about the work in flight
	Progress bool   `json:"progress"` // a step was done, or a commit made, in this cycle

	steps int // done by then
}

// loggedFiles keeps a sweeping change from swamping the log.
const loggedFiles = 50

// HandOff records the end of a cycle.
func (s Snapshot) HandOff(note string) Entry {
	return newEntry("handoff", note).at(s.Position).withExact("tree", s.Tree).
		withExact("file", s.InFlight[:min(len(s.InFlight), loggedFiles)]...)
}

func (t *Task) addHandoff(e Entry) {
	before := t.LastHandoff()
	h := Handoff{Snapshot: Snapshot{e.position(), e.get("tree"), e.all("file")}, Item: t.Next, Note: e.Text, steps: len(t.Done)}
	h.Progress = h.steps > before.steps || h.Commit != before.Commit
	t.Handoffs = append(t.Handoffs, h)
}

// LastHandoff returns the latest handoff, or with none, one that stands for the start.
func (t *Task) LastHandoff() Handoff {
	if len(t.Handoffs) == 0 {
		return Handoff{Snapshot: Snapshot{Position: t.Base}}
	}
	return t.Handoffs[len(t.Handoffs)-1]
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
