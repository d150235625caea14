package task

import (
	"context"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"memo/memory"
)

// AgentRun is what one run of an agent cost and found.
type AgentRun struct {
	Role    string `json:"role"`
	Tokens  int    `json:"tokens"`
	Changed int    `json:"changed"` // findings that changed code
	Refuted int    `json:"refuted"` // findings that proved wrong
}

// A reviewer is worth its tokens from one finding that changes code in 100,000.
const (
	yieldTokens = 100_000
	fairYield   = 1.0
)

func (r AgentRun) yield() float64 {
	return float64(r.Changed) * yieldTokens / float64(max(r.Tokens, 1))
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
		with("changed", strconv.Itoa(run.Changed)).with("refuted", strconv.Itoa(run.Refuted))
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
func (tr Tracker) Ledger() ([]RoleTotal, error) {
	ledger, err := folderOf(tr.Store).readForUser(ledgerName)
	byRole := map[string][]AgentRun{}
	for _, entry := range readLog(ledger.content) {
		number := func(key string) int {
			n, _ := strconv.Atoi(strings.NewReplacer(",", "", "_", "").Replace(entry.get(key)))
			return n
		}
		role := memory.Slug(entry.Text)
		byRole[role] = append(byRole[role], AgentRun{role, number("tokens"), number("changed"), number("refuted")})
	}
	totals := []RoleTotal{}
	for _, role := range slices.Sorted(maps.Keys(byRole)) {
		totals = append(totals, total(byRole[role]))
	}
	return totals, err
}

func total(runs []AgentRun) RoleTotal {
	sum := RoleTotal{AgentRun: AgentRun{Role: runs[0].Role}, Runs: len(runs)}
	for _, run := range runs {
		sum.Tokens, sum.Changed, sum.Refuted = sum.Tokens+run.Tokens, sum.Changed+run.Changed, sum.Refuted+run.Refuted
	}
	sum.Yield = math.Round(sum.yield()*100) / 100
	// A role that writes code is not there to find things.
	reviews := sum.Changed+sum.Refuted > 0 || strings.Contains(sum.Role, "review") || strings.Contains(sum.Role, "audit")
	n := len(runs)
	sum.Marked = reviews && n >= 2 && runs[n-1].yield() < fairYield && runs[n-2].yield() < fairYield
	return sum
}
