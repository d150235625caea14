package recheck

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"memo/internal/git"
	"memo/internal/plain"
	"memo/lint"
	"memo/memory"
	"memo/memory/cite"
)

// A Lesson is one that has been weighed.
type Lesson struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"` // where it starts, in a file that holds many
	// Ref names it to a command.
	Ref    string      `json:"ref"`
	Status cite.Status `json:"state"`
	// Doubt runs from 0 to 1. It orders lessons, and is only roughly the chance that one is false.
	Doubt   float64  `json:"doubt"`
	Reasons []string `json:"reasons"` // the weightiest first; never empty
	*Brief

	Entry *memory.Entry `json:"-"`
	// Signs are what Doubt and Reasons are made from.
	Signs []Sign `json:"-"`
}

// A Sign is one reason for doubt.
type Sign struct {
	// Rule is the lint rule that found it, [Rewritten], or "" for anything else in history.
	Rule    string
	Reasons []string
	Weight  float64 // the doubt that it alone would give

	lines   []int // of the lesson
	grounds []cite.Ground
	places  []cite.Place // in today's code
}

// Rewritten stands for the rule of a sign that a cited file has lost half its lines.
const Rewritten = "code-deleted"

// Facts is what lessons are weighed by.
type Facts struct {
	Checker  *cite.Checker
	Catalog  *memory.Catalog
	Bases    []cite.Basis // of the lessons to weigh
	Findings []lint.Finding
}

// Weigh returns the status of each lesson, in order, and the doubt of those that are not settled.
func Weigh(ctx context.Context, store *memory.Store, facts Facts) ([]Lesson, error) {
	standings, err := facts.Checker.Standings(ctx, facts.Bases)
	if err != nil {
		return nil, err
	}
	open := slices.Clone(facts.Bases)
	for i, standing := range standings {
		if standing.Status.Settled() {
			open[i] = cite.Basis{}
		}
	}
	traces := make([]cite.Trace, len(open))
	if git.Of(store) != nil {
		if traces, err = facts.Checker.Traces(ctx, open); err != nil {
			return nil, err
		}
	}
	findings, refs := map[string][]lint.Finding{}, map[string]int{}
	for _, finding := range facts.Findings {
		findings[finding.Path] = append(findings[finding.Path], finding)
	}
	for _, entry := range facts.Catalog.Entries {
		refs[entry.File.Ref()]++
	}

	lessons := make([]Lesson, 0, len(open))
	for i, b := range facts.Bases {
		entry := facts.Catalog.At(b.Path)
		if entry == nil { // it came or went between two readings
			continue
		}
		l := Lesson{Path: memory.FileOf(b.Path), Line: entry.File.Line(), Ref: entry.File.Ref(), Status: standings[i].Status, Entry: entry}
		if refs[l.Ref] > 1 {
			l.Ref = entry.File.Place()
		}
		if !l.Status.Settled() {
			l.Signs = slices.Concat(findingSigns(findings[b.Path]), historySigns(standings[i], traces[i]), ageSigns(store, entry, findings[b.Path]))
		}
		l.sum()
		lessons = append(lessons, l)
	}
	return lessons, nil
}

// sum takes each sign for a separate chance that the lesson is false.
func (l *Lesson) sum() {
	const unconfirmed = 0.05
	slices.SortStableFunc(l.Signs, func(a, b Sign) int { return cmp.Compare(b.Weight, a.Weight) })
	sound := 1 - unconfirmed
	for _, sign := range l.Signs {
		sound *= 1 - sign.Weight
		l.Reasons = append(l.Reasons, sign.Reasons...)
	}
	switch l.Doubt = math.Round((1-sound)*1000) / 1000; {
	case l.Status == cite.Confirmed:
		l.Doubt, l.Reasons = 0, []string{"confirmed against today's code"}
	case l.Status == cite.Uncheckable:
		l.Doubt, l.Reasons = 0, []string{"cannot be checked against the code"}
	case len(l.Reasons) == 0:
		l.Reasons = []string{"never confirmed"}
	}
}

// findingWeight returns what a rule's first finding weighs, and whether the rule is about truth.
func findingWeight(rule string) (float64, bool) {
	switch rule {
	case "conflict-marker":
		return 0.9, true
	case "dead-path", "dead-symbol", "changed-code":
		return 0.5, true
	case "contradiction":
		return 0.3, true
	case "status-note", "appended-correction":
		return 0.1, true
	}
	return 0, false
}

// findingSigns makes one sign of each rule's findings.
func findingSigns(findings []lint.Finding) (signs []Sign) {
	const further, mostFurther = 0.1, 3 // one change often takes a dozen names with it
	for i, first := range findings {
		weight, counts := findingWeight(first.Rule)
		if !counts || slices.ContainsFunc(signs, func(s Sign) bool { return s.Rule == first.Rule }) {
			continue
		}
		same := slices.DeleteFunc(slices.Clone(findings[i:]), func(f lint.Finding) bool { return f.Rule != first.Rule })
		sign := Sign{Rule: first.Rule, Reasons: Summarise(same), Weight: weight + (1-weight)*further*float64(min(len(same)-1, mostFurther))}
		for _, f := range same {
			if f.End > 0 {
				sign.lines = append(sign.lines, f.Line)
			}
			for _, related := range f.Related {
				sign.places = append(sign.places, cite.Place{Path: related.Path, Line: related.Line})
			}
		}
		signs = append(signs, sign)
	}
	return signs
}

// Summarise gives one line for each commit behind the findings, since one change often takes a
// dozen names with it.
func Summarise(findings []lint.Finding) (lines []string) {
	var causes []string
	others, seen := map[string][]string{}, map[string]bool{}
	for _, f := range findings {
		switch cause := cmp.Or(f.Commit, f.Message); {
		case seen[f.Message]:
		case !slices.Contains(causes, cause):
			causes, lines = append(causes, cause), append(lines, f.Message)
		case !slices.Contains(others[cause], f.Target):
			others[cause] = append(others[cause], f.Target)
		}
		seen[f.Message] = true
	}
	for i, cause := range causes {
		if len(others[cause]) > 0 {
			lines[i] += "; likewise " + plain.List(others[cause], 3)
		}
	}
	return lines
}

// historySigns weighs what has happened to the code that a lesson rests on.
func historySigns(standing cite.Standing, t cite.Trace) (signs []Sign) {
	const mostNamed = 2
	add := func(rule string, weight float64, reason string, grounds []cite.Ground) {
		signs = append(signs, Sign{Rule: rule, Reasons: []string{plain.Line(reason)}, Weight: weight, grounds: grounds})
	}
	if standing.Status == cite.Changed {
		add("", 0.6, standing.Reason(mostNamed), standing.Changed)
		return signs
	}
	if standing.Reworded {
		add("", 0.05, standing.Reason(mostNamed), nil)
	}
	changed := func(grounds []cite.Ground, most float64, when string) {
		slices.SortStableFunc(grounds, func(a, b cite.Ground) int { return len(b.Names) - len(a.Names) })
		names := make([]string, len(grounds))
		for i, ground := range grounds {
			names[i] = ground.String()
		}
		if len(grounds) > 0 {
			add("", most*(1+2*float64(len(grounds))/float64(t.Files))/3, plain.List(names, mostNamed)+" changed "+when, grounds)
		}
	}
	changed(t.Changed, 0.45, "since it was saved")
	changed(t.ChangedWith, 0.15, "in the commit that saved it") // as does the code that a true lesson tells of
	for _, churn := range t.Churn[:min(len(t.Churn), mostNamed)] {
		add(Rewritten, 0.1, fmt.Sprintf("%s has since lost %d of its %d lines", churn.Path, churn.Deleted, churn.Lines), nil)
	}
	if t.Edited > 0 {
		add("", 0.1*float64(t.Edited)/float64(t.Files), fmt.Sprintf("files that it rests on changed in some way (%d of %d)", t.Edited, t.Files), nil)
	}
	return signs
}

// ageSigns lets age count little, unless it matters for the type: of old lessons, as many are true as of new ones.
func ageSigns(store *memory.Store, entry *memory.Entry, findings []lint.Finding) []Sign {
	i := slices.IndexFunc(findings, func(f lint.Finding) bool { return f.Rule == "stale-date" })
	if i < 0 {
		return nil
	}
	sign := Sign{Rule: findings[i].Rule, Reasons: []string{findings[i].Message}, Weight: 0.01}
	if store.Lifetimes().AgeMatters(entry.Type) {
		sign.Weight = 0.15
	}
	return []Sign{sign}
}
