package prune

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"memo/index"
	"memo/lint"
	"memo/memory"
	"memo/memory/cite"
)

// Facts is what a plan is made from. Maps are by a lesson's path and may be nil.
type Facts struct {
	// Catalog holds the lessons in use, without the archived ones.
	Catalog *memory.Catalog
	// Read returns a lesson whole. It is called for candidates only.
	Read    func(*memory.Entry) (*memory.Lesson, error)
	Indexes []Index
	Cap     index.Size

	Findings  []lint.Finding
	Unchecked []lint.Unchecked
	Citations map[string]cite.Evidence
	// Private has the lessons that git does not share. It need only cover those that resemble another.
	Private map[string]bool
	// Backlinks lists the lessons that link to each.
	Backlinks map[string][]string
	// Dates says when each lesson was last written or verified.
	Dates     map[string]time.Time
	Lifetimes memory.Lifetimes
	Now       time.Time
}

// An Index is an agent's MEMORY.md.
type Index struct {
	Agent string
	Index *index.Index
}

// Options adjust [New].
type Options struct {
	// Fit plans only what gets each index under its cap, and archives where it would
	// otherwise delete or merge.
	Fit bool
	// Also lists lessons, by path, to give a step even with nothing against them.
	Also []string
}

// Repairs reports whether a finding is one that [Fix] mends.
func Repairs(finding lint.Finding) bool {
	return finding.Fixable && (Reason(finding.Rule) == DeadPath || Reason(finding.Rule) == DanglingEntry)
}

type planner struct {
	Facts
	findings map[string][]lint.Finding
	lessons  map[string]*memory.Lesson // nil for one that cannot be read
	promoted map[string][]string       // see pairAgents
}

// New makes a plan. Pinned lessons get no step.
func New(facts Facts, options Options) *Plan {
	p := &planner{Facts: facts, findings: map[string][]lint.Finding{}, lessons: map[string]*memory.Lesson{}}
	for _, finding := range facts.Findings {
		p.findings[finding.Path] = append(p.findings[finding.Path], finding)
	}
	p.promoted = map[string][]string{}
	p.pairAgents()

	var steps []Step
	for _, listed := range facts.Indexes {
		if step, ok := p.indexStep(listed); ok {
			steps = append(steps, step)
		}
	}
	for i := range facts.Catalog.Entries {
		entry := &facts.Catalog.Entries[i]
		if step, ok := p.lessonStep(entry, slices.Contains(options.Also, entry.Path())); ok {
			steps = append(steps, step)
		}
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return cmp.Compare(b.Score, a.Score) })
	steps = p.resolveConflicts(steps)

	plan := &Plan{Unchecked: append([]lint.Unchecked{}, facts.Unchecked...), Digests: map[string]string{}, costTable: newCostTable(facts), read: p.lesson}
	if options.Fit {
		steps = p.fit(plan, steps)
	}
	for _, step := range steps {
		for _, file := range slices.Concat([]string{step.Path, step.Into}, step.With) {
			if lesson := p.lesson(file); lesson != nil {
				plan.Digests[file] = Digest(lesson.Text)
			}
		}
	}
	return plan.with(steps)
}

// lesson returns the lesson at a path, or nil.
func (p *planner) lesson(file string) *memory.Lesson {
	lesson, known := p.lessons[file]
	if entry := p.Catalog.At(file); !known && entry != nil {
		lesson, _ = p.Read(entry) // lint reports what cannot be read
		p.lessons[file] = lesson
	}
	return lesson
}

func (p *planner) ref(file string) string { return refOf(p.Catalog, file) }

// found returns a file's findings under one rule.
func (p *planner) found(file string, rule Reason) []lint.Finding {
	return slices.DeleteFunc(slices.Clone(p.findings[file]), func(f lint.Finding) bool { return Reason(f.Rule) != rule })
}

func (p *planner) indexStep(listed Index) (Step, bool) {
	step := Step{Action: Fix, Path: listed.Index.Path, Ref: listed.Agent + "/" + memory.IndexName, Safe: true, Score: certain}
	for _, finding := range p.findings[step.Path] {
		reason := Reason(finding.Rule)
		if reason == DeadPath {
			reason = RenamedPath
		}
		if !Repairs(finding) {
			continue
		}
		if !slices.Contains(step.Reasons, reason) {
			step.Reasons = append(step.Reasons, reason)
		}
		if step.Evidence = append(step.Evidence, finding.Message); finding.Suggestion == "" {
			step.Dead = append(step.Dead, finding.Target)
		} else {
			step.Moved = append(step.Moved, finding.Target)
		}
	}
	step.Description = fmt.Sprintf("The index of %s points to files that are not there", listed.Agent)
	return step, len(step.Reasons) > 0
}

// lessonStep weighs the signals against a lesson. The weightiest picks the action.
func (p *planner) lessonStep(entry *memory.Entry, wanted bool) (Step, bool) {
	file := entry.Path()
	if entry.Pinned || !wanted && len(p.findings[file])+len(p.promoted[file])+len(p.Citations[file].Churn) == 0 || p.lesson(file) == nil {
		return Step{}, false
	}
	signals := p.signals(p.lesson(file))
	if len(signals) == 0 && !wanted {
		return Step{}, false
	}
	slices.SortStableFunc(signals, func(a, b signal) int { return cmp.Compare(b.weight, a.weight) })

	step := Step{Action: Skip, Path: file, Ref: entry.File.Ref(), Description: entry.Description, Reasons: []Reason{}, With: p.promoted[file]}
	harmless := 1.0 // the chance that no signal is acted on
	for _, s := range signals {
		harmless *= 1 - s.weight
		step.Reasons = append(step.Reasons, s.reasons...)
		step.Evidence, step.Dead = append(step.Evidence, s.evidence...), append(step.Dead, s.dead...)
		step.Into, step.Moved = cmp.Or(step.Into, s.into), append(step.Moved, s.moved...)
	}
	if len(signals) > 0 {
		step.Action, step.Safe = signals[0].action, signals[0].safe
	}
	step.Score = 1 - harmless
	p.adjustForDependents(&step, entry, signals)
	step.Evidence = append(step.Evidence, p.ageAndLinks(step))
	step.Score = math.Round(step.Score*100) / 100
	return step, true
}

// adjustForDependents adjusts the action for what else depends on the lesson.
func (p *planner) adjustForDependents(step *Step, entry *memory.Entry, signals []signal) {
	linked := len(p.Backlinks[step.Path])
	switch {
	case step.Safe:
	case Guards(entry.Header) && step.Action.Removes():
		step.Action = Edit
		step.Evidence = append(step.Evidence, "memo check relies on it")
	case linked == 0 && len(slices.DeleteFunc(signals, func(s signal) bool { return s.action != Archive })) > 1:
		// A status note about code that is gone. Either alone may still hold a lesson worth finding.
		step.Action = Delete
	case step.Action == Archive:
		// Each link suggests that someone found the lesson useful.
		step.Score *= 1 - 0.04*float64(min(linked, 5))
	}
}

// Guards reports whether taking a lesson out of use would let something through
// that it now stops.
func Guards(header memory.Header) bool { return header.Enforces || header.Type == memory.Rejected }

// resolveConflicts keeps a plan whole: nothing is merged into a lesson that the plan clears out,
// a lesson that a promotion takes along is not also offered for keeping, and no
// lessons are merged that may disagree.
func (p *planner) resolveConflicts(steps []Step) []Step {
	withholdMerges(steps, p.lesson)
	actions, taken := map[string]Action{}, map[string]bool{}
	for _, step := range steps {
		actions[step.Path] = step.Action
		for _, other := range step.With {
			taken[other] = step.Action == Promote
		}
	}
	for i, step := range steps {
		if step.Action == Merge && (actions[step.Into] == Delete || actions[step.Into] == Archive) {
			steps[i].Action = Archive
		}
	}
	return slices.DeleteFunc(steps, func(step Step) bool { return step.Action == Confirm && taken[step.Path] })
}
