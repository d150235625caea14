// Package guard judges what an agent is about to do against what the project has
// already learned: ideas that were turned down, commands that must not run and lines
// that must not be added.
package guard

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"memo/internal/plain"
)

// Decision is the guard's answer.
type Decision string

// The decisions, from the mildest.
const (
	Allow Decision = "ALLOW"
	Warn  Decision = "WARN"
	Block Decision = "BLOCK"
)

// Module names the part of the guard that gave a reason.
type Module string

// The modules.
const (
	Rejection  Module = "rejection"
	Assumption Module = "assumption"
	Done       Module = "done"
	Drift      Module = "drift"
	Loop       Module = "loop"
	Deny       Module = "deny"
	Pattern    Module = "pattern"
)

// Objection is one ground for a verdict.
type Objection struct {
	Module   Module   `json:"module"`
	Decision Decision `json:"decision"`
	Risk     float64  `json:"risk"` // from 0 to 1
	Message  string   `json:"message"`
	Details  []string `json:"details,omitempty"`
	Lesson   string   `json:"lesson,omitempty"` // path of the lesson behind it
}

// Verdict is the answer to a proposal: the gravest of its reasons.
type Verdict struct {
	Decision Decision    `json:"decision"`
	Risk     float64     `json:"risk"`
	Proposal string      `json:"proposal"`
	Reasons  []Objection `json:"reasons"`
	Override *Override   `json:"override,omitempty"`
	// Nearest holds rejections that memo does not take the proposal to repeat, for the reader to
	// judge, and Further counts those left out.
	Nearest []Rejected `json:"nearest"`
	Further int        `json:"further"`
	// Terms are the open task's goal and limits, if memo cannot tell whether the proposal keeps to them.
	Terms []string `json:"terms"`
}

// Rejected is an idea that was turned down.
type Rejected struct {
	Idea   string `json:"idea"`
	Why    string `json:"why"`
	Lesson string `json:"lesson"`
}

// Override says why a proposal was let through against the guard's decision.
type Override struct {
	Was    Decision `json:"was"`
	Reason string   `json:"reason"`
}

// decisionAt returns the decision for a figure, given those from which it warns and blocks.
func decisionAt(figure, warn, block float64) Decision {
	switch {
	case figure >= block:
		return Block
	case figure >= warn:
		return Warn
	}
	return Allow
}

func (d Decision) gravity() int {
	return slices.Index([]Decision{Allow, Warn, Block}, d)
}

// Conclude weighs the reasons, gravest first, and leaves out those that allow. All text
// in the verdict is safe to print.
func Conclude(proposal string, reasons []Objection) Verdict {
	verdict := Verdict{Decision: Allow, Proposal: plain.Text(proposal), Reasons: []Objection{}, Nearest: []Rejected{}, Terms: []string{}}
	for _, reason := range reasons {
		reason.Risk = math.Round(reason.Risk*100) / 100
		verdict.Risk = max(verdict.Risk, reason.Risk)
		if reason.Decision == Allow {
			continue
		}
		reason.Message, reason.Details = plain.Line(reason.Message), slices.Clone(reason.Details)
		for i, detail := range reason.Details {
			reason.Details[i] = plain.Line(detail)
		}
		verdict.Reasons = append(verdict.Reasons, reason)
	}
	slices.SortStableFunc(verdict.Reasons, func(a, b Objection) int {
		return cmp.Or(b.Decision.gravity()-a.Decision.gravity(), cmp.Compare(b.Risk, a.Risk))
	})
	if len(verdict.Reasons) > 0 {
		verdict.Decision = verdict.Reasons[0].Decision
	}
	return verdict
}

// Overridden returns the verdict turned into an ALLOW, with its reasons kept.
func (v Verdict) Overridden(reason string) Verdict {
	v.Override, v.Decision = &Override{Was: v.Decision, Reason: plain.Line(reason)}, Allow
	return v
}

// An explanation goes to an agent, so it is bounded.
const (
	explainedReasons = 5
	explainedDetails = 6
	explainedLength  = 400 // characters on one line
)

// Explain lists the reasons, each on a line with its details indented below, and says how
// many it left out.
func (v Verdict) Explain() string { return v.list(explainedReasons, explainedDetails) }

// Listing is Explain with room for all that a person can act on at once.
func (v Verdict) Listing() string { return v.list(4*explainedReasons, 4*explainedDetails) }

// ForJudging shows what memo could not settle, in whole lines: the nearest rejections and the task's terms.
func (v Verdict) ForJudging() string {
	var rejections []string
	for _, near := range v.Nearest {
		rejections = append(rejections, strings.TrimSuffix(near.Idea+" — "+near.Why, " — "))
	}
	if v.Further > 0 {
		rejections = append(rejections, fmt.Sprintf("and %d more: memo list --type rejected", v.Further))
	}
	var text strings.Builder
	section := func(heading string, lines []string) {
		if len(lines) > 0 {
			text.WriteString(heading + "\n")
		}
		for _, line := range plain.Few(lines, 2*explainedDetails) {
			text.WriteString("  " + plain.Cut(plain.Line(line), explainedLength) + "\n")
		}
	}
	section("memo compares words; see for yourself that this is none of these rejected ideas:", rejections)
	section("memo cannot tell whether this serves the task:", v.Terms)
	return text.String()
}

func (v Verdict) list(reasons, details int) string {
	var lines []string
	for i, reason := range v.Reasons {
		if i == reasons {
			lines = append(lines, fmt.Sprintf("and %d more reasons", len(v.Reasons)-i))
			break
		}
		lines = append(lines, fmt.Sprintf("%s: %s", reason.Module, plain.Cut(reason.Message, explainedLength)))
		for _, detail := range plain.Few(reason.Details, details) {
			lines = append(lines, "  "+plain.Cut(detail, explainedLength))
		}
		if reason.Lesson != "" {
			lines = append(lines, "  see "+plain.Line(reason.Lesson))
		}
	}
	return strings.Join(lines, "\n")
}
