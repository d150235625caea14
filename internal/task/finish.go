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
	Goal     string     `json:"goal"`
	Outcome  string     `json:"outcome"` // "verified", "abandoned: REASON", or while it stays open, "open"
	Done     []DoneStep `json:"done"`
	Findings []Finding  `json:"findings"`
	Account
}

// Report returns the report of the open task as it stands, and leaves it open.
func (tr Tracker) Report(ctx context.Context) (Ended, error) {
	status, err := tr.Progress(ctx)
	if err != nil {
		return Ended{}, err
	}
	ledger, err := tr.LedgerSince(status.Started)
	if err != nil {
		tr.Store.Warnf("the report lacks the ledger: %v", err)
	}
	return Ended{
		Checklist: status.Verifier, Goal: status.Goal, Outcome: "open", Done: status.Done,
		Findings: status.FindingsOn(status.Now.Tree), Account: Account{status.Rulings, status.deferred(), status.Blockers, ledger},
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
	if e.Finished {
		outcome := section{title: "Outcome", items: append([]string{e.Goal, e.Outcome, e.Summary()}, e.outstanding()...)}
		text.WriteString(outcome.text(reportedItems, 2*excerptLineLength))
	}
	return text.String() + e.Account.String()
}

// An Account is what a person should know of work that was done without them.
type Account struct {
	Rulings  []Ruling    `json:"rulings"`
	Deferred []string    `json:"deferred"` // the findings left for later
	Blockers []string    `json:"blockers"` // that were never cleared
	Ledger   []RoleTotal `json:"ledger"`   // of the runs since the work started
}

func (a Account) String() string {
	var text strings.Builder
	var rulings []string
	for _, ruling := range a.Rulings {
		rulings = append(rulings, ruling.String())
	}
	for _, s := range []section{{title: "Rulings", items: rulings}, {title: "Deferred", items: a.Deferred}, {title: "Blockers", items: a.Blockers}} {
		text.WriteString(s.text(reportedItems, 2*excerptLineLength))
	}
	if len(a.Ledger) > 0 {
		text.WriteString("\n## Ledger\n\n" + plain.Text(LedgerTable(a.Ledger)))
	}
	return text.String()
}
