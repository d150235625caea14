package task

import (
	"context"
	"fmt"
	"strings"

	"memo/internal/plain"
)

// Ended is the report of a task's run.
type Ended struct {
	Finished bool   `json:"finished"` // false if its contract is not met
	Log      string `json:"log"`      // where its log is now
	Checklist
	Goal     string      `json:"goal"`
	Outcome  string      `json:"outcome"` // "verified", "abandoned: REASON", or while it stays open, "open"
	Done     []DoneStep  `json:"done"`
	Rulings  []Ruling    `json:"rulings"`
	Findings []Finding   `json:"findings"`
	Deferred []string    `json:"deferred"` // the findings left for later
	Blockers []string    `json:"blockers"` // that were never cleared
	Ledger   []RoleTotal `json:"ledger"`   // of the runs since the task started
}

// Report returns the report of the open task as it stands, and leaves it open.
func (tr Tracker) Report(ctx context.Context) (Ended, error) {
	status, err := tr.Progress(ctx)
	if err != nil {
		return Ended{}, err
	}
	ledger, err := tr.ledgerSince(status.Started)
	if err != nil {
		tr.Store.Warnf("the report lacks the ledger: %v", err)
	}
	return Ended{
		Checklist: status.Verifier, Goal: status.Goal, Outcome: "open", Done: status.Done, Rulings: status.Rulings,
		Findings: status.FindingsOn(status.Now.Tree), Deferred: status.deferred(), Blockers: status.Blockers, Ledger: ledger,
	}, nil
}

// Finish closes the open task if its contract is met on the tree as it is, or if a
// reason to abandon it is given. It runs no check.
func (tr Tracker) Finish(ctx context.Context, abandon string) (Ended, error) {
	ended, err := tr.Report(ctx)
	if err != nil || abandon == "" && !ended.Complete {
		return ended, err
	}
	last := newEntry("finish", "verified")
	if abandon != "" {
		last = newEntry("finish", "abandoned: "+abandon)
	}
	err = tr.update(func(f logFolder, log savedLog) error {
		if _, err := taskIn(log.content); err != nil {
			return err
		}
		ended.Log, err = f.finish(log, appendLog(log.content, tr.Store.Now(), last))
		return err
	})
	if err == nil {
		ended.Finished, ended.Outcome = true, last.Text
	}
	return ended, err
}

// reportedItems keeps each list of a report to a screen.
const reportedItems = 30

// String is the report as text. For a task that stays open, the checklist takes the place of the outcome.
func (e Ended) String() string {
	var text strings.Builder
	switch {
	case !e.Finished:
		text.WriteString(e.Checklist.String())
	case e.Outcome == "verified":
		fmt.Fprintf(&text, "Finished; the log is in %s\n", e.Log)
	default:
		fmt.Fprintf(&text, "Abandoned; the log is in %s\n", e.Log)
	}
	var outcome, rulings []string
	if e.Finished {
		outcome = append([]string{e.Goal, e.Outcome, e.Summary()}, e.outstanding()...)
	}
	for _, ruling := range e.Rulings {
		rulings = append(rulings, ruling.String())
	}
	for _, s := range []section{{title: "Outcome", items: outcome}, {title: "Rulings", items: rulings}, {title: "Deferred", items: e.Deferred}, {title: "Blockers", items: e.Blockers}} {
		text.WriteString(s.text(reportedItems, 2*excerptLineLength))
	}
	if len(e.Ledger) > 0 {
		text.WriteString("\n## Ledger\n\n" + plain.Text(LedgerTable(e.Ledger)))
	}
	return text.String()
}
