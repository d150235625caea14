package task

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/plain"
)

// Progress is the open task, held against the work tree as it is now.
type Progress struct {
	*Task
	Now        WorkState `json:"now"`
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
	now := WorkState{Position: tr.Position(), InFlight: []string{}}
	if git.Of(tr.Store) != nil {
		tree, err := tr.WorkTree(ctx, t)
		if err != nil {
			return nil, err
		}
		changes, err := tr.changesSince(ctx, t, now.Commit)
		if err != nil {
			return nil, err
		}
		now.Tree = tree.Digest()
		for _, change := range changes {
			now.InFlight = append(now.InFlight, change.Path)
		}
	}
	return tr.progressOf(t, now), nil
}

func (tr Tracker) progressOf(t *Task, now WorkState) *Progress {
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

// A checkpoint is read at the start of every cycle, so it is held to these.
const (
	checkpointLines  = 150
	checkpointTokens = 2000
)

// Checkpoint tells a reader with no memory of the task all that it needs to go on. A long
// task's lists are shortened, and say by how much.
func (t *Task) Checkpoint(now WorkState, rejected []string) string {
	return t.page(fmt.Sprintf("Started %s%s.", t.Started.Format("2006-01-02"), now.where()), t.sections(now, rejected))
}

// Brief is the checkpoint for a worker who has one item to do: what binds the work, without the
// account of how it has gone.
func (tr Tracker) Brief(status *Progress) string {
	sections := status.sections(status.Now, tr.Rejected(status.Task))
	return status.page("Do the one item below, and nothing else of this task.", slices.DeleteFunc(sections, func(s section) bool { return !s.binds }))
}

func (t *Task) page(lead string, sections []section) string {
	for items, length := 40, 600; ; items, length = items*3/4, max(length*7/8, 60) {
		var text strings.Builder
		fmt.Fprintf(&text, "# Task: %s\n\n%s\n", plain.Cut(plain.Line(t.Goal), 2*length), lead)
		for _, s := range sections {
			text.WriteString(s.text(max(items, 1), length))
		}
		if fits := strings.Count(text.String(), "\n") <= checkpointLines && plain.Tokens(text.String()) <= checkpointTokens; fits || items == 0 {
			return text.String()
		}
	}
}

func (p Position) where() string {
	text := ""
	if p.Branch != "" {
		text = "; now on " + plain.Line(p.Branch)
	}
	if p.Commit != "" {
		text += " at " + plain.ShortID(p.Commit)
	}
	return text
}

type section struct {
	title string
	items []string // the most needed first
	binds bool     // it holds for every item of the task
}

// text shows up to a number of items, each cut to a length; "" if there are none.
func (s section) text(items, length int) string {
	if len(s.items) == 0 {
		return ""
	}
	return fmt.Sprintf("\n## %s\n\n- %s\n", s.title, strings.Join(firstOf(s.items, items, length), "\n- "))
}

func (t *Task) sections(now WorkState, rejected []string) []section {
	var done, rulings, failures, flight, next []string
	for _, step := range slices.Backward(t.Done) {
		var commits []string
		for _, commit := range step.Commits[:min(len(step.Commits), 3)] {
			commits = append(commits, plain.ShortID(commit))
		}
		if more := len(step.Commits) - len(commits); more > 0 {
			commits = append(commits, fmt.Sprintf("+%d", more))
		}
		done = append(done, strings.Join(append(commits, step.Text), " "))
	}
	for _, ruling := range slices.Backward(t.Rulings) {
		rulings = append(rulings, ruling.String())
	}
	for _, attempt := range slices.Backward(t.Attempts) {
		if attempt.Fix != "" {
			failures = append(failures, attempt.Fix+": "+attempt.Failure)
		}
	}
	if last := t.LastHandoff(); last.Note != "" && last.steps == len(t.Done) {
		flight = append(flight, last.Note)
	}
	for _, path := range now.InFlight {
		flight = append(flight, "uncommitted: "+path)
	}
	list := t.Checklist(now.Tree)
	verifier := []string{"memo task verify (" + list.Summary() + ")"}
	for _, check := range list.Checks {
		if check.Status == Fail || check.Check != ChangeCheck && !slices.Contains(limitChecks[:], check.Check) { // those have a section
			verifier = append(verifier, check.Line())
		}
	}
	switch {
	case t.Next != "":
		next = []string{t.Next}
	case list.Complete:
		next = []string{"memo task finish"}
	}
	return []section{
		{"Criteria", t.Criteria, true}, {"Scope", t.Scope, true}, {"Limits", t.prohibitions(), true},
		{"Done, latest first", done, false}, {"Rulings", rulings, true},
		{"Blockers", t.Blockers, false}, {"Deferred", t.deferred(), false}, {"Rejected ideas", rejected, true}, {"Tried and failed", failures, false},
		{"In flight", flight, false}, {"Next", next, false}, {"Verifier", verifier, true},
	}
}

// firstOf returns up to n items, each safe and cut to a length, and a count of the rest.
func firstOf(items []string, n, length int) (shown []string) {
	for _, item := range plain.Few(items, n) {
		shown = append(shown, plain.Cut(plain.Line(item), length))
	}
	return shown
}
