package prune

import (
	"fmt"
	"slices"
	"strings"

	"memo/internal/compare"
	"memo/internal/plain"
	"memo/lint"
	"memo/lint/rules"
	"memo/memory"
	"memo/memory/cite"
	"memo/memory/recheck"
)

// A signal is one thing that speaks against a lesson, and what it alone would call for.
type signal struct {
	reasons []Reason
	// weight is roughly the chance that an owner acts on the signal.
	weight      float64
	action      Action
	safe        bool
	inDoubt     bool
	into        string
	evidence    []string
	dead, moved []string
}

const certain = 1.0

// signals returns what speaks against a lesson. One that is confirmed, and within its lifetime,
// is not brought up again, unless for a plain fact.
func (p *planner) signals(lesson *memory.Lesson) []signal {
	file := lesson.Path
	signals := slices.Concat(p.duplicated(lesson), p.renamed(file), doubtful(p.deadCitations(file), p.reported(file, Contradiction, 0.55, Edit)))
	if p.Statuses[file] == cite.Confirmed && (!p.Lifetimes.AgeMatters(lesson.Type) || !p.Lifetimes.Stale(lesson.Type, lesson.Date, p.Now)) {
		return signals
	}
	signals = slices.Concat(signals,
		p.statusNote(lesson),
		p.reported(file, Restates, 0.45, Edit),
		p.similar(file),
		p.learnedTwice(file),
		p.ineffective(lesson),
		doubtful(p.reported(file, ChangedCode, 0.4, Edit), p.movedOn(file)))
	// In a store left alone for a season, nearly every lesson is old.
	if p.old || p.Lifetimes.AgeMatters(lesson.Type) {
		signals = append(signals, doubtful(p.reported(file, Stale, 0.1, Confirm))...)
	}
	return signals
}

// doubtful marks signals that a lesson's doubt has counted already.
func doubtful(lists ...[]signal) []signal {
	signals := slices.Concat(lists...)
	for i := range signals {
		signals[i].inDoubt = true
	}
	return signals
}

// reported makes a signal of a lint finding as it stands.
func (p *planner) reported(file string, rule Reason, weight float64, action Action) []signal {
	found := p.found(file, rule)
	if len(found) == 0 {
		return nil
	}
	return []signal{{reasons: []Reason{rule}, weight: weight, action: action, evidence: recheck.Summarise(found)}}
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
	moved := filter(p.found(file, DeadPath), Repairs)
	if len(moved) == 0 {
		return nil
	}
	return []signal{{reasons: []Reason{RenamedPath}, weight: 0.3, action: Fix, safe: true, inDoubt: true, evidence: recheck.Summarise(moved), moved: distinct(moved, targetOf)}}
}

// deadCitations weighs the citations that are gone for good by their share of all. A lesson
// that has lost most of them is about code that no longer exists; one that has lost
// a few needs those lines mended.
func (p *planner) deadCitations(file string) []signal {
	gone := slices.DeleteFunc(slices.Concat(p.found(file, DeadPath), p.found(file, DeadSymbol)), func(f lint.Finding) bool { return f.Fixable })
	if len(gone) == 0 {
		return nil
	}
	s := signal{reasons: distinct(gone, reasonOf), action: Edit, dead: distinct(gone, targetOf)}
	dead := len(distinct(gone, func(f lint.Finding) string { return f.Message })) // however each was spelled
	cited := max(p.Citations[file].Cited, dead)
	share := float64(dead) / float64(cited)
	s.weight = 0.35 + 0.35*share + 0.04*float64(min(dead, 5))
	// One dead citation is as often an example as the subject.
	if dead > 1 && share >= 0.5 {
		s.action = Archive
	}
	s.evidence = append([]string{fmt.Sprintf("dead citations: %d of %d", dead, cited)}, recheck.Summarise(gone)...)
	return []signal{s}
}

func reasonOf(f lint.Finding) Reason { return Reason(f.Rule) }
func targetOf(f lint.Finding) string { return f.Target }

// distinct returns one value of each item, in order and without repeats.
func distinct[T any, V comparable](items []T, valueOf func(T) V) (values []V) {
	seen := map[V]bool{}
	for _, item := range items {
		if value := valueOf(item); !seen[value] {
			values, seen[value] = append(values, value), true
		}
	}
	return values
}

// filter returns the items that pass a test, in a new slice.
func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// mostNamed keeps a line of evidence short.
const mostNamed = 3

// movedOn finds what history alone holds against a lesson, where that is enough to bring it up.
// The evidence comes with its doubt.
func (p *planner) movedOn(file string) []signal {
	switch {
	case p.Statuses[file] == cite.Changed:
		return []signal{{reasons: []Reason{Disturbed}, weight: 0.35, action: Confirm}}
	case slices.ContainsFunc(p.Doubts[file].Signs, func(s recheck.Sign) bool { return s.Rule == recheck.Rewritten }):
		return []signal{{reasons: []Reason{CodeDeleted}, weight: 0.25, action: Confirm}}
	}
	return nil
}

// ageAndLinks says how old a lesson is and who links to it.
func (p *planner) ageAndLinks(step Step) string {
	file := step.Path
	var links []string
	for _, from := range p.Backlinks[file] {
		links = append(links, strings.TrimPrefix(refOf(p.Catalog, from), p.Catalog.At(file).Agent()+"/"))
	}
	linked := "no lesson links to it"
	if len(links) > 0 {
		linked = "linked from " + plain.List(links, mostNamed)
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

// counterpart returns the other lesson of a file's first finding under a rule that the
// filter accepts, or nil. Only lessons of one root are joined, and a shared one never with a
// private one, so that a plan carries no text into git, out of it, or to another project.
func (p *planner) counterpart(file string, rule Reason, accept func(this, other *memory.Entry) bool) *memory.Entry {
	this := p.Catalog.At(file)
	for _, finding := range p.found(file, rule) {
		for _, related := range finding.Related {
			other := p.Catalog.At(related.Path)
			if other == nil || other.File.Folder.Root != this.File.Folder.Root || p.lesson(other.Path()) == nil {
				continue
			}
			// An exact copy has no text to carry, so a private one can give way.
			if (p.Private[file] == p.Private[other.Path()] || p.Private[file] && rule == Duplicate && isCopy(p.lesson(file), p.lesson(other.Path()))) && accept(this, other) {
				return other
			}
		}
	}
	return nil
}

// duplicated finds a copy of another lesson. Deleting it needs no judgement only if it is exact.
func (p *planner) duplicated(lesson *memory.Lesson) []signal {
	other := p.counterpart(lesson.Path, Duplicate, func(_, _ *memory.Entry) bool { return true })
	if other == nil {
		return nil
	}
	s := signal{reasons: []Reason{Duplicate}, weight: certain, action: Delete, safe: true, into: other.Path()}
	s.evidence = []string{"the same text as " + other.File.Ref()}
	if !isCopy(lesson, p.lesson(other.Path())) {
		s.action, s.safe, s.weight = Merge, false, 0.95
		s.evidence[0] = "nearly " + s.evidence[0]
	}
	return []signal{s}
}

// isCopy reports whether a lesson says nothing, even in its frontmatter, that another does not.
func isCopy(lesson, other *memory.Lesson) bool {
	return compare.Substance(lesson) == compare.Substance(other) && len(extraFields(lesson, other)) == 0
}

// similar finds a lesson much like another of the same agent, or like a shared one.
func (p *planner) similar(file string) []signal {
	other := p.counterpart(file, Similar, func(this, other *memory.Entry) bool {
		return other.Agent() == this.Agent() || other.Agent() == memory.Shared
	})
	if other == nil {
		return nil
	}
	return []signal{{reasons: []Reason{Similar}, weight: 0.5, action: Merge, into: other.Path(), evidence: []string{"says much the same as " + other.File.Ref()}}}
}

func (p *planner) learnedTwice(file string) []signal {
	others := distinct(p.promoted[file], func(other string) string { return refOf(p.Catalog, other) })
	if len(others) == 0 {
		return nil
	}
	return []signal{{reasons: []Reason{LearnedTwice}, weight: 0.5, action: Promote, evidence: []string{"also learned as " + strings.Join(others, ", ")}}}
}

// pairAgents groups the like lessons of different agents in promoted, each group
// under its first lesson.
func (p *planner) pairAgents() {
	grouped := map[string]bool{}
	for _, finding := range p.Findings {
		if Reason(finding.Rule) != Similar || p.Catalog.At(finding.Path) == nil {
			continue
		}
		later := p.Catalog.At(finding.Path)
		first := p.counterpart(finding.Path, Similar, func(this, other *memory.Entry) bool {
			return other.Agent() != this.Agent() && other.Agent() != memory.Shared
		})
		switch {
		case first == nil || later.Agent() == memory.Shared:
		case grouped[later.Path()] || grouped[first.Path()] || len(p.promoted[later.Path()]) > 0:
		case p.worthSharing(first) && p.worthSharing(later) && !Guards(later.Header):
			grouped[later.Path()] = true
			p.promoted[first.Path()] = append(p.promoted[first.Path()], later.Path())
		}
	}
}

func (p *planner) worthSharing(entry *memory.Entry) bool {
	return !entry.Pinned && !slices.ContainsFunc([]Reason{StatusNote, Duplicate}, func(rule Reason) bool { return len(p.found(entry.Path(), rule)) > 0 })
}
