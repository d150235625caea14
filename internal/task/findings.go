package task

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"memo/memory"
)

// FindingState is how a finding stands.
type FindingState string

// The states. A task is not complete while a finding is Open.
const (
	Open     FindingState = "open"
	Fixed    FindingState = "fixed"
	Refuted  FindingState = "refuted"
	Deferred FindingState = "deferred"
)

// A Finding is something that a review found wrong.
type Finding struct {
	Number int          `json:"number"` // from 1, in the order of the log
	Text   string       `json:"text"`
	By     string       `json:"by"`   // the role that found it, if that is known
	Tree   string       `json:"tree"` // that was reviewed
	State  FindingState `json:"state"`
	Note   string       `json:"note"` // the evidence that refutes it, or why it is deferred
}

func (f Finding) String() string {
	if f.Note == "" {
		return fmt.Sprintf("Finding %d (%s): %s", f.Number, f.State, f.Text)
	}
	return fmt.Sprintf("Finding %d (%s: %s): %s", f.Number, f.State, f.Note, f.Text)
}

// RecordFinding logs a finding against the tree as it is now. It may have been refuted or deferred already.
func (tr Tracker) RecordFinding(ctx context.Context, f Finding) (Finding, error) {
	_, tree, err := tr.openOnTree(ctx)
	if err != nil {
		return f, err
	}
	if f.Tree = tree; f.State == Fixed {
		return f, memory.Refuse("--fixed needs the number of a finding that was recorded before the fix; memo task finding lists them")
	} else if err := f.checkEnding(f.Tree); err != nil {
		return f, err
	}
	t, err := tr.Note(f.withState(newEntry("finding", f.Text).with("by", f.By).withExact("tree", f.Tree)))
	if err != nil {
		return f, err
	}
	f = t.Findings[len(t.Findings)-1]
	return f, tr.credit(ctx, f, Open)
}

// Resolve ends a finding as fixed, refuted or deferred.
func (tr Tracker) Resolve(ctx context.Context, number int, state FindingState, note string) (Finding, error) {
	t, tree, err := tr.openOnTree(ctx)
	if err != nil {
		return Finding{}, err
	}
	if number < 1 || number > len(t.Findings) {
		return Finding{}, memory.Refuse("the task has no finding %d; memo task finding lists them", number)
	}
	f := t.Findings[number-1]
	was := f.State
	f.State, f.Note = state, note
	if err := f.checkEnding(tree); err != nil {
		return f, err
	}
	if t, err = tr.Note(f.withState(newEntry("resolve", strconv.Itoa(number)))); err != nil {
		return f, err
	}
	return t.Findings[number-1], tr.credit(ctx, f, was)
}

func (f Finding) checkEnding(tree string) error {
	switch {
	case f.State == Fixed && f.Tree == tree:
		return memory.Refuse("no file has changed since finding %d was recorded; fix it first, or give --refuted EVIDENCE", f.Number)
	case f.State == Refuted && f.Note == "":
		return memory.Refuse("--refuted needs the evidence: what shows that the finding is wrong")
	case f.State == Deferred && f.Note == "":
		return memory.Refuse("--deferred needs the reason why it can wait")
	}
	return nil
}

// credit enters in the ledger how a finding's new state changes its role's counts.
func (tr Tracker) credit(ctx context.Context, f Finding, was FindingState) error {
	entry := Event{Kind: "finding"}
	for _, column := range []LogField{{"changed", string(Fixed)}, {"refuted", string(Refuted)}} {
		switch state := FindingState(column.Value); {
		case f.State == state && was != state:
			entry = entry.with(column.Key, "1")
		case f.State != state && was == state:
			entry = entry.with(column.Key, "-1")
		}
	}
	if entry.Text = f.By; len(entry.Fields) == 0 {
		return nil
	}
	return tr.addToLedger(ctx, entry)
}

func (f Finding) withState(e Event) Event {
	return e.with("state", string(f.State)).with("note", f.Note)
}

// readState leaves a finding open under any state that it does not know.
func (f *Finding) readState(e Event) {
	if f.State, f.Note = FindingState(e.get("state")), e.get("note"); f.State != Fixed && f.State != Refuted && f.State != Deferred {
		f.State = Open
	}
}

func (t *Task) addFinding(e Event) {
	f := Finding{Number: len(t.Findings) + 1, Text: e.Text, By: e.get("by"), Tree: e.get("tree")}
	f.readState(e)
	t.Findings, t.sentBack = append(t.Findings, f), false
}

func (t *Task) resolveFinding(e Event) {
	if number, _ := strconv.Atoi(e.Text); number >= 1 && number <= len(t.Findings) {
		t.Findings[number-1].readState(e)
	}
}

// FindingsOn returns the findings as they stand on a tree. A fixed one is open again if the files
// are back as they were reviewed.
func (t *Task) FindingsOn(tree string) []Finding {
	findings := slices.Clone(t.Findings)
	for i, f := range findings {
		if f.State == Fixed && f.Tree == tree {
			findings[i].State = Open
		}
	}
	return findings
}

func (t *Task) openFindings(tree string) (checks []CheckResult) {
	for _, f := range t.FindingsOn(tree) {
		if f.State == Open {
			how := fmt.Sprintf("it is open; end it with memo task finding %d --fixed, --refuted EVIDENCE or --deferred WHY", f.Number)
			checks = append(checks, CheckResult{Check: FindingCheck, Name: f.Text, Status: Fail, Detail: how, Tree: f.Tree})
		}
	}
	return checks
}

// deferred returns a line for each finding that was left for later.
func (t *Task) deferred() []string {
	lines := []string{}
	for _, f := range t.Findings {
		if f.State == Deferred {
			lines = append(lines, fmt.Sprintf("%s (%s)", f.Text, f.Note))
		}
	}
	return lines
}
