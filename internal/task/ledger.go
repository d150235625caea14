package task

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"memo/memory"
)

// AgentRun is what one run of an agent cost and found.
type AgentRun struct {
	Role    string `json:"role"`
	Tokens  int    `json:"tokens"`
	Changed int    `json:"changed"` // findings that changed code
	Refuted int    `json:"refuted"` // findings that proved wrong
	// Agent tells one subagent from another, if its host does. A later run of the same agent takes
	// the place of the earlier, so its tokens are all that it has spent.
	Agent string `json:"-"`
}

// A reviewer is worth its tokens from one finding that changes code in 100,000.
const (
	yieldTokens = 100_000
	fairYield   = 1.0
)

func (r AgentRun) yield() float64 {
	if r.Tokens == 0 { // the host did not say
		return 0
	}
	return float64(r.Changed) * yieldTokens / float64(r.Tokens)
}

// RoleTotal is the sum of a role's runs.
type RoleTotal struct {
	AgentRun
	Runs  int     `json:"runs"`
	Yield float64 `json:"findings_per_100k"` // of findings that changed code
	// Marked is set for a reviewer whose last two runs each yielded under 1.0.
	Marked bool `json:"marked"`
}

// RecordRun adds a run to the work tree's ledger, which outlasts tasks.
func (tr Tracker) RecordRun(ctx context.Context, run AgentRun) error {
	if err := memory.RefuseSecret(run.Role, "the role", "choose another"); err != nil { // its slug would escape masking
		return err
	}
	entry := newEntry("run", memory.Slug(run.Role)).with("tokens", strconv.Itoa(run.Tokens)).
		with("changed", strconv.Itoa(run.Changed)).with("refuted", strconv.Itoa(run.Refuted)).with("agent", run.Agent)
	return tr.addToLedger(ctx, entry)
}

func (tr Tracker) addToLedger(ctx context.Context, entry Event) error {
	f := folderOf(tr.Store)
	return f.locked(ctx, func() error {
		ledger, err := f.read(ledgerName)
		if err != nil {
			return err
		}
		if len(ledger.content) == 0 {
			ledger.content = []byte("# Agent runs\n\n")
		}
		return f.write(ledger, appendLog(ledger.content, tr.Store.Now(), entry))
	})
}

// Ledger totals the recorded runs by role, in the order of their names.
func (tr Tracker) Ledger() ([]RoleTotal, error) { return tr.LedgerSince(time.Time{}) }

// LedgerSince is Ledger for the runs from a time on.
func (tr Tracker) LedgerSince(start time.Time) ([]RoleTotal, error) {
	ledger, err := folderOf(tr.Store).readForUser(ledgerName)
	byRole := map[string][]AgentRun{}
	for _, run := range runsIn(slices.DeleteFunc(readLog(ledger.content), func(e Event) bool { return e.At.Before(start) })) {
		byRole[run.Role] = append(byRole[run.Role], run)
	}
	totals := []RoleTotal{}
	for _, role := range slices.Sorted(maps.Keys(byRole)) {
		totals = append(totals, total(byRole[role]))
	}
	return totals, err
}

// runsIn adds up a ledger. A finding goes to the last run so far of its role, or with no role, of any
// reviewer; failing that, to the next.
func runsIn(entries []Event) (runs []AgentRun) {
	var early []AgentRun // findings of an agent that has not finished
	byAgent := map[string]int{}
	for _, entry := range entries {
		number := func(key string) int {
			n, _ := strconv.Atoi(strings.NewReplacer(",", "", "_", "").Replace(entry.get(key)))
			return n
		}
		run := AgentRun{"", number("tokens"), number("changed"), number("refuted"), entry.get("agent")}
		if entry.Text != "" {
			run.Role = memory.Slug(entry.Text)
		}
		if at, resumed := byAgent[run.Agent]; entry.Kind == "finding" {
			early = append(early, run)
		} else if resumed && run.Agent != "" {
			runs[at].Tokens = run.Tokens
		} else {
			byAgent[run.Agent], runs = len(runs), append(runs, run)
		}
		early = slices.DeleteFunc(early, func(finding AgentRun) bool {
			for i, run := range slices.Backward(runs) {
				if run.Role == finding.Role || finding.Role == "" && isReviewer(run.Role) {
					runs[i].Changed, runs[i].Refuted = run.Changed+finding.Changed, run.Refuted+finding.Refuted
					return true
				}
			}
			return false
		})
	}
	return runs
}

func isReviewer(role string) bool {
	return strings.Contains(role, "review") || strings.Contains(role, "audit")
}

// LedgerTable shows the totals as lines, under a heading.
func LedgerTable(totals []RoleTotal) string {
	width := len("role")
	for _, total := range totals {
		width = max(width, len(total.Role))
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%-*s  runs      tokens  changed  refuted  per 100k\n", width, "role")
	for _, t := range totals {
		fmt.Fprintf(&text, "%-*s  %4d  %10d  %7d  %7d  %8.2f", width, t.Role, t.Runs, t.Tokens, t.Changed, t.Refuted, t.Yield)
		if t.Marked {
			text.WriteString("  under 1.0 twice running")
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func total(runs []AgentRun) RoleTotal {
	sum := RoleTotal{AgentRun: AgentRun{Role: runs[0].Role}, Runs: len(runs)}
	for _, run := range runs {
		sum.Tokens, sum.Changed, sum.Refuted = sum.Tokens+run.Tokens, sum.Changed+run.Changed, sum.Refuted+run.Refuted
	}
	sum.Yield = math.Round(sum.yield()*100) / 100
	// A role that writes code is not there to find things.
	reviews := sum.Changed+sum.Refuted > 0 || isReviewer(sum.Role)
	n := len(runs)
	sum.Marked = reviews && n >= 2 && !slices.ContainsFunc(runs[n-2:], func(r AgentRun) bool { return r.Tokens == 0 || r.yield() >= fairYield })
	return sum
}
