package prune

import (
	"fmt"
	"slices"
	"strings"

	"memo/internal/plain"
	"memo/lint"
	"memo/lint/rules"
	"memo/memory"
)

// A signal is one thing that speaks against a lesson, and what it alone would call for.
type signal struct {
	reasons []Reason
	// weight is roughly the chance that an owner acts on the signal.
	weight      float64
	action      Action
	safe        bool
	into        string
	evidence    []string
	dead, moved []string
}

const certain = 1.0

// signals returns what speaks against a lesson. One that a person has verified within
// its lifetime is not brought up again, unless for a plain fact.
func (p *planner) signals(lesson *memory.Lesson) []signal {
	file := lesson.Path
	signals := slices.Concat(p.duplicated(lesson), p.renamed(file), p.deadCitations(file), p.reported(file, Contradiction, 0.55, Edit))
	day, err := memory.ParseDate(lesson.Field("verified").Value)
	if err == nil && !p.Lifetimes.Stale(lesson.Type, day, p.Now) {
		return signals
	}
	return slices.Concat(signals,
		p.statusNote(lesson),
		p.reported(file, Restates, 0.45, Edit),
		p.similar(file),
		p.learnedTwice(file),
		p.codeDeleted(file),
		p.reported(file, Stale, 0.1, Confirm))
}

// reported makes a signal of a lint finding as it stands.
func (p *planner) reported(file string, rule Reason, weight float64, action Action) []signal {
	found := p.found(file, rule)
	if len(found) == 0 {
		return nil
	}
	return []signal{{reasons: []Reason{rule}, weight: weight, action: action, evidence: []string{found[0].Message}}}
}

// statusNote weighs a note by how sure the rule is. In real stores the false alarms
// are nearly all among those whose signals only just suffice.
func (p *planner) statusNote(lesson *memory.Lesson) []signal {
	signals := p.reported(lesson.Path, StatusNote, 0.6, Archive)
	for i := range signals {
		signals[i].weight += 0.35 * rules.StatusCertainty(lesson)
	}
	return signals
}

// renamed finds the citations that lint can point at a file's new path.
func (p *planner) renamed(file string) []signal {
	moved := slices.DeleteFunc(p.found(file, DeadPath), func(f lint.Finding) bool { return !f.Fixable })
	if len(moved) == 0 {
		return nil
	}
	return []signal{{reasons: []Reason{RenamedPath}, weight: 0.3, action: Fix, safe: true, evidence: byCommit(moved), moved: targets(moved)}}
}

// deadCitations weighs the citations that are gone for good by their share of all. A lesson
// that has lost most of them is about code that no longer exists; one that has lost
// a few needs those lines mended.
func (p *planner) deadCitations(file string) []signal {
	gone := slices.DeleteFunc(slices.Concat(p.found(file, DeadPath), p.found(file, DeadSymbol)), func(f lint.Finding) bool { return f.Fixable })
	if len(gone) == 0 {
		return nil
	}
	s := signal{action: Edit, dead: targets(gone)}
	for _, finding := range gone {
		if reason := Reason(finding.Rule); !slices.Contains(s.reasons, reason) {
			s.reasons = append(s.reasons, reason)
		}
	}
	dead := len(distinct(gone))
	cited := max(p.Citations[file].Cited, dead)
	share := float64(dead) / float64(cited)
	s.weight = 0.35 + 0.35*share + 0.04*float64(min(dead, 5))
	// One dead citation is as often an example as the subject.
	if dead > 1 && share >= 0.5 {
		s.action = Archive
	}
	s.evidence = append([]string{fmt.Sprintf("dead citations: %d of %d", dead, cited)}, byCommit(gone)...)
	return []signal{s}
}

// distinct keeps one finding for each thing that is gone, however it was spelled.
func distinct(findings []lint.Finding) []lint.Finding {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(findings), func(f lint.Finding) bool {
		repeat := seen[f.Message]
		seen[f.Message] = true
		return repeat
	})
}

func targets(findings []lint.Finding) []string {
	var targets []string
	for _, finding := range findings {
		if !slices.Contains(targets, finding.Target) {
			targets = append(targets, finding.Target)
		}
	}
	return targets
}

// byCommit gives one line for each commit behind the findings, since one change
// often takes a dozen names with it.
func byCommit(findings []lint.Finding) []string {
	var lines []string
	for rest := distinct(findings); len(rest) > 0; {
		first, same := rest[0], []lint.Finding(nil)
		rest = slices.DeleteFunc(rest[1:], func(f lint.Finding) bool {
			if f.Commit == first.Commit && f.Commit != "" {
				same = append(same, f)
				return true
			}
			return false
		})
		if len(same) > 0 {
			first.Message += "; likewise " + someOf(targets(same))
		}
		lines = append(lines, first.Message)
	}
	return lines
}

// someOf keeps a line of evidence short.
func someOf(names []string) string { return plain.List(names, 3) }

// codeDeleted finds cited files that have lost much of their text since the lesson
// was written. In real stores three in ten such lessons were out of date.
func (p *planner) codeDeleted(file string) []signal {
	s := signal{reasons: []Reason{CodeDeleted}, weight: 0.25, action: Confirm}
	for _, churn := range p.Citations[file].Churn {
		s.evidence = append(s.evidence, fmt.Sprintf("%s has since lost %d of its %d lines", churn.Path, min(churn.Deleted, churn.Lines), churn.Lines))
	}
	if len(s.evidence) == 0 {
		return nil
	}
	return []signal{s}
}

// ageAndLinks says how old a lesson is and who links to it.
func (p *planner) ageAndLinks(step Step) string {
	file := step.Path
	var links []string
	for _, from := range p.Backlinks[file] {
		links = append(links, strings.TrimPrefix(p.ref(from), p.Catalog.At(file).Agent()+"/"))
	}
	linked := "no lesson links to it"
	if len(links) > 0 {
		linked = "linked from " + someOf(links)
	}
	date := p.Dates[file]
	switch age := memory.Age(date, p.Now); {
	case date.IsZero() || slices.Contains(step.Reasons, Stale): // whose evidence gives the age
		return linked
	case age <= 0:
		return "new today; " + linked
	case age == 1:
		return "a day old; " + linked
	default:
		return fmt.Sprintf("%d days old; %s", age, linked)
	}
}
