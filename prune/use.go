package prune

import (
	"memo/internal/plain"
	"memo/memory"
)

// oftenEnough is how often a failure must come back to speak against its lesson. Once is
// usually a command that was run again to read its output.
const oftenEnough = 2

// ineffective finds a lesson that is served and does not prevent its failure.
func (p *planner) ineffective(lesson *memory.Lesson) []signal {
	if !p.recurs(lesson.Path) || lesson.Enforces {
		return nil
	}
	evidence := "serving it did not prevent " + plain.Count(p.Use.Of(lesson.Path).Recurred, "failure") + "; say what to do instead, or give it a deny: or pattern:"
	return []signal{{reasons: []Reason{Recurred}, weight: 0.4, action: Edit, evidence: []string{evidence}}}
}

func (p *planner) recurs(file string) bool { return p.Use.Of(file).Recurred >= oftenEnough }

// uses is how often agents were given a lesson or chose to open it.
func (p *planner) uses(file string) int { return p.Use.Of(file).Served + p.Use.Of(file).Opened }

// weighUse shows how a lesson has been used, once anything is counted. One that agents open is
// archived rather than deleted.
func (p *planner) weighUse(step *Step) {
	if p.Use.Since == "" {
		return
	}
	use := p.Use.Of(step.Path)
	step.Evidence = append(step.Evidence, "here since "+p.Use.Since+": "+use.String())
	if step.Action == Delete && !step.Safe && use.Opened > 0 {
		step.Action = Archive
	}
}
