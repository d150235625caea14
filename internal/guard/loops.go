package guard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memo/internal/shell"
	"memo/internal/task"
)

// RecordAttempt logs a fix that failed, and judges the loop that it belongs to.
func (g *Guard) RecordAttempt(attempt task.Attempt) (Verdict, error) {
	t, err := g.Tasks.Note(attempt.Entry())
	if err != nil {
		return Verdict{}, err
	}
	return Conclude(cmp.Or(attempt.Fix, attempt.Command), []Objection{g.loopReason(t.LatestLoop())}), nil
}

// CommandFailed is RecordAttempt for a hook. It records nothing with no task open, for a
// command that gave no message, such as a search with no match, or for memo's own verdicts.
func (g *Guard) CommandFailed(command, output string) (Verdict, error) {
	_, err := g.Tasks.Open()
	if errors.Is(err, task.ErrNoTask) {
		return Conclude(command, nil), nil
	}
	isMemo := func(call shell.Call) bool { return call.Args[0] == "memo" }
	if err != nil || task.Excerpt(output) == "" || slices.ContainsFunc(shell.Calls(command), isMemo) {
		return Conclude(command, nil), err
	}
	return g.RecordAttempt(task.Attempt{Command: command, Failure: output})
}

// CommandPassed ends the loop of a command that had failed. Otherwise it writes nothing.
func (g *Guard) CommandPassed(command string) error {
	t, err := g.Tasks.Open()
	if errors.Is(err, task.ErrNoTask) {
		return nil
	}
	if err != nil || strings.TrimSpace(command) == "" || !t.Settles(command) {
		return err
	}
	_, err = g.Tasks.Note(task.Passed(command))
	return err
}

// Loops judges the failures of the open task that no pass has ended.
func (g *Guard) Loops() (Verdict, error) {
	t, err := g.Tasks.Open()
	if err != nil {
		return Verdict{}, err
	}
	var reasons []Objection
	for _, loop := range t.Loops() {
		reasons = append(reasons, g.loopReason(loop))
	}
	return Conclude("", reasons), nil
}

func (g *Guard) loopReason(loop []task.Attempt) Objection {
	set, n := g.Store.Settings.Guard.WithDefaults(), float64(len(loop))
	reason := Objection{Module: Loop, Decision: decisionAt(n, float64(set.LoopWarnAt), float64(set.LoopBlockAt))}
	if reason.Decision == Allow {
		return reason
	}
	reason.Risk = min(1, n/float64(set.LoopBlockAt))
	reason.Message = fmt.Sprintf("%d attempts failed alike; find the cause before trying another: %s", len(loop), loop[len(loop)-1].Failure)
	for _, attempt := range loop {
		reason.Details = append(reason.Details, attempt.At.Format("2006-01-02 15:04 ")+cmp.Or(attempt.Fix, "ran "+attempt.Command))
	}
	return reason
}

// loopsIn gives a loop its full weight against a proposal that tries the same again. A
// new approach is what a loop calls for, so that is at most warned, and only of a long one.
func (g *Guard) loopsIn(t *task.Task, proposal *Proposal) (reasons []Objection) {
	for _, loop := range t.Loops() {
		reason := g.loopReason(loop)
		again := proposal.Retries() || slices.ContainsFunc(loop, func(a task.Attempt) bool {
			return proposal.Redoes(a.Fix) || proposal.Redoes(a.Command)
		})
		if !again && reason.Decision != Block {
			continue
		}
		if !again {
			reason.Decision, reason.Risk = Warn, reason.Risk/2
		}
		reasons = append(reasons, reason)
	}
	return reasons
}
