package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memo/internal/guard"
	"memo/internal/shell"
	"memo/internal/task"
)

// RecordAttempt logs a fix that failed, and judges the loop that it belongs to.
func (w *Workspace) RecordAttempt(attempt task.Attempt) (guard.Verdict, error) {
	t, err := w.Note(attempt.Entry())
	if err != nil {
		return guard.Verdict{}, err
	}
	return guard.Conclude(cmp.Or(attempt.Fix, attempt.Command), []guard.Reason{w.loopReason(t.LatestLoop())}), nil
}

// CommandFailed is RecordAttempt for a hook. It records nothing with no task open, for a
// command that gave no message, such as a search with no match, or for memo's own verdicts.
func (w *Workspace) CommandFailed(command, output string) (guard.Verdict, error) {
	_, err := w.tasks().Open()
	if errors.Is(err, task.ErrNoTask) {
		return guard.Conclude(command, nil), nil
	}
	isMemo := func(call []string) bool { return call[0] == "memo" }
	if err != nil || task.Excerpt(output) == "" || slices.ContainsFunc(shell.Calls(command), isMemo) {
		return guard.Conclude(command, nil), err
	}
	return w.RecordAttempt(task.Attempt{Command: command, Failure: output})
}

// CommandPassed ends the loop of a command that had failed. Otherwise it writes nothing.
func (w *Workspace) CommandPassed(command string) error {
	t, err := w.tasks().Open()
	if errors.Is(err, task.ErrNoTask) {
		return nil
	}
	if err != nil || strings.TrimSpace(command) == "" || !t.Settles(command) {
		return err
	}
	return w.tasks().Append(w.Store.Now(), task.Passed(command))
}

// Loops judges the failures of the open task that no pass has ended.
func (w *Workspace) Loops() (guard.Verdict, error) {
	t, err := w.openTask()
	if err != nil {
		return guard.Verdict{}, err
	}
	var reasons []guard.Reason
	for _, loop := range t.Loops() {
		reasons = append(reasons, w.loopReason(loop))
	}
	return guard.Conclude("", reasons), nil
}

func (w *Workspace) loopReason(loop []task.Attempt) guard.Reason {
	set, n := w.Store.Settings.Guard.WithDefaults(), float64(len(loop))
	reason := guard.Reason{
		Module:   guard.Loop,
		Decision: guard.Thresholds{Warn: float64(set.LoopWarnAt), Block: float64(set.LoopBlockAt)}.Decide(n),
	}
	if reason.Decision == guard.Allow {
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
func (w *Workspace) loopsIn(t *task.Task, proposal *guard.Proposal) (reasons []guard.Reason) {
	for _, loop := range t.Loops() {
		reason := w.loopReason(loop)
		again := proposal.Retries() || slices.ContainsFunc(loop, func(a task.Attempt) bool {
			return proposal.Redoes(a.Fix) || proposal.Redoes(a.Command)
		})
		if !again && reason.Decision != guard.Block {
			continue
		}
		if !again {
			reason.Decision, reason.Risk = guard.Warn, reason.Risk/2
		}
		reasons = append(reasons, reason)
	}
	return reasons
}
