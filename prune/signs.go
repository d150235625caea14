package prune

import (
	"fmt"
	"slices"
	"strings"

	"memo/lint"
	"memo/memory"
)

// A sign is one thing that speaks against a lesson, and what it alone would call for.
type sign struct {
	reasons []Reason
	// weight is roughly the chance that an owner acts on the sign.
	weight   float64
	action   Action
	safe     bool
	into     string
	evidence []string
	dead     []string
}

const certain = 1.0

// signs returns what speaks against a lesson. One that a person has verified within
// its lifetime is not brought up again, unless for a plain fact.
func (p *planner) signs(lesson *memory.Lesson) []sign {
	file := lesson.Path
	signs := slices.Concat(p.duplicated(lesson), p.renamed(file), p.rotten(file))
	day, err := memory.ParseDate(lesson.Field("verified").Value)
	if err == nil && !p.Lifetimes.Stale(lesson.Type, day, p.Now) {
		return signs
	}
	return slices.Concat(signs,
		p.reported(file, StatusNote, 0.75, Archive),
		p.reported(file, Restates, 0.45, Edit),
		p.resembling(file),
		p.learnedTwice(file),
		p.undermined(file),
		p.reported(file, Stale, 0.1, Confirm))
}

// reported makes a sign of a lint finding as it stands.
func (p *planner) reported(file string, rule Reason, weight float64, action Action) []sign {
	found := p.found(file, rule)
	if len(found) == 0 {
		return nil
	}
	return []sign{{reasons: []Reason{rule}, weight: weight, action: action, evidence: []string{found[0].Message}}}
}

// renamed finds the citations that lint can point at a file's new path.
func (p *planner) renamed(file string) []sign {
	s := sign{reasons: []Reason{RenamedPath}, weight: 0.3, action: Fix, safe: true}
	for _, finding := range distinct(p.found(file, DeadPath)) {
		if finding.Fixable {
			s.evidence, s.dead = append(s.evidence, finding.Message), append(s.dead, finding.Target)
		}
	}
	if len(s.dead) == 0 {
		return nil
	}
	return []sign{s}
}

// rotten weighs the citations that are gone for good by their share of all. A lesson
// that has lost most of them is about code that no longer exists; one that has lost
// a few needs those lines mended.
func (p *planner) rotten(file string) []sign {
	s := sign{action: Edit}
	for _, finding := range distinct(slices.Concat(p.found(file, DeadPath), p.found(file, DeadSymbol))) {
		if finding.Fixable {
			continue
		}
		if reason := Reason(finding.Rule); !slices.Contains(s.reasons, reason) {
			s.reasons = append(s.reasons, reason)
		}
		s.evidence, s.dead = append(s.evidence, finding.Message), append(s.dead, finding.Target)
	}
	dead := len(s.dead)
	if dead == 0 {
		return nil
	}
	cited := max(p.Citations[file].Cited, dead)
	share := float64(dead) / float64(cited)
	s.weight = 0.35 + 0.35*share + 0.04*float64(min(dead, 5))
	// One dead citation is as often an example as the subject.
	if dead > 1 && share >= 0.5 {
		s.action = Archive
	}
	s.evidence = slices.Insert(s.evidence, 0, fmt.Sprintf("dead citations: %d of %d", dead, cited))
	return []sign{s}
}

// distinct keeps the first finding about each target.
func distinct(findings []lint.Finding) []lint.Finding {
	seen := map[string]bool{}
	return slices.DeleteFunc(findings, func(f lint.Finding) bool {
		repeat := seen[f.Target]
		seen[f.Target] = true
		return repeat
	})
}

// undermined finds cited files that have lost much of their text since the lesson
// was written. In real stores three in ten such lessons were out of date.
func (p *planner) undermined(file string) []sign {
	s := sign{reasons: []Reason{CodeDeleted}, weight: 0.25, action: Confirm}
	for _, churn := range p.Citations[file].Churn {
		s.evidence = append(s.evidence, fmt.Sprintf("%s has since lost %d of its %d lines", churn.Path, min(churn.Deleted, churn.Lines), churn.Lines))
	}
	if len(s.evidence) == 0 {
		return nil
	}
	return []sign{s}
}

// standing says how old a lesson is and who links to it.
func (p *planner) standing(file string) string {
	const shown = 3
	var links []string
	for _, from := range p.Backlinks[file] {
		links = append(links, p.ref(from))
	}
	linked := "linked from " + strings.Join(links[:min(len(links), shown)], ", ")
	switch {
	case len(links) == 0:
		linked = "no lesson links to it"
	case len(links) > shown:
		linked += fmt.Sprintf(" and %d more", len(links)-shown)
	}
	date := p.Dates[file]
	switch age := memory.Age(date, p.Now); {
	case date.IsZero():
		return linked
	case age <= 0:
		return "new today; " + linked
	case age == 1:
		return "a day old; " + linked
	default:
		return fmt.Sprintf("%d days old; %s", age, linked)
	}
}
