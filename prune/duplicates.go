package prune

import (
	"slices"
	"strings"

	"memo/internal/compare"
	"memo/memory"
)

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
	var others []string
	for _, other := range p.promoted[file] {
		others = append(others, p.ref(other))
	}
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
