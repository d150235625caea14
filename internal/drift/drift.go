// Package drift judges whether work still serves its task.
//
// Shared words alone cannot tell: a migration for an API shares none with its goal,
// and a new theme for the login page shares two with a login bug. So a [Judge] places
// the task and the work in the areas of a [vocabulary.Vocabulary], lets the task's
// areas and those they need pass, and reports the rest, along with any limit that the
// task states and the work breaks. Of other work it says that it cannot tell.
package drift

import (
	"math"
	"slices"

	"memo/internal/task"
	"memo/internal/vocabulary"
)

// Level is how far work has strayed.
type Level string

// The levels, from the mildest.
const (
	OnTask   Level = "ON_TASK"
	Possible Level = "POSSIBLE_DRIFT"
	High     Level = "HIGH_DRIFT"
)

// The scores at which the levels begin. One clear sign reaches PossibleAt; HighAt
// takes a broken limit or several signs together.
const (
	PossibleAt = 0.4
	HighAt     = 0.7
)

// An Assessment is a verdict with its reasons.
type Assessment struct {
	Level Level `json:"level"`
	// Score runs from 0, on task, to 1.
	Score float64 `json:"score"`
	// Evidence is never nil. It quotes the task and the work as they were given.
	Evidence []string `json:"evidence"`
	// Unknown is set if the level is OnTask only for want of evidence. The reader must then judge, by Terms.
	Unknown bool `json:"unknown"`
	// Terms are the task's goal, criteria and limits, a labelled line each.
	Terms []string `json:"terms"`
}

// A Judge holds one task, read once.
type Judge struct {
	words  *vocabulary.Vocabulary
	spec   task.Spec
	limits []limit

	stems   map[string]bool // of every word that the task asks for
	own     []*vocabulary.Area
	needed  []*vocabulary.Area
	sweeps  bool // the task is itself a rewrite or migration
	repairs bool // the task mends or improves what exists, and builds nothing new
}

// New returns a judge of work on a task. Limits such as "no schema changes" are read from its
// goal and criteria. An empty scope lets every file change.
func New(words *vocabulary.Vocabulary, spec task.Spec) *Judge {
	j := &Judge{words: words, spec: spec, stems: map[string]bool{}}
	statements := slices.Concat([]string{spec.Goal}, spec.Criteria)
	if spec.NoNewDependencies {
		statements = append(statements, "No new dependencies")
	}
	for i, statement := range statements {
		clauses := j.read(statement).clauses()
		for n, c := range clauses {
			// A whole goal such as "Can't add a parcel" tells of a fault, and is no limit.
			if l, ok := findLimit(c); ok && (i > 0 || len(clauses) > 1 || l.from > 0 || l.only) {
				j.limits = append(j.limits, l)
				c = c.slice(0, l.from)
			} else if l, ok := findRemark(c); ok && (i == 0 && n > 0 || i > 0 && c.isOrder()) {
				j.limits = append(j.limits, l)
				continue
			}
			j.learn(c)
			if i == 0 && n == 0 {
				j.repairs = (repairing + " make get improve bring").has(c.verb())
			}
		}
	}
	j.findNeeded()
	return j
}

func (j *Judge) learn(c clause) {
	for _, w := range c.words {
		j.stems[w.Stem] = true
	}
	j.sweeps = j.sweeps || c.index(sweeping) >= 0
	for _, mention := range c.mentions {
		j.own = append(j.own, c.senses(mention)...)
	}
}

func (j *Judge) findNeeded() {
	for _, l := range j.limits {
		if l.only { // "frontend only" calls for the frontend, and so for styling too
			j.needed = append(j.needed, l.areas...)
		}
	}
	for _, area := range slices.Concat(j.own, j.needed) {
		j.needed = append(j.needed, area.Needs...)
	}
	// A task that says nothing of where it lives may live in any ordinary layer.
	if !slices.ContainsFunc(j.own, func(a *vocabulary.Area) bool { return a.Kind == vocabulary.Layer || a.Kind == vocabulary.Feature }) {
		for _, mention := range j.read("frontend, backend, API, database, schema, CLI, file format, file system, concurrency").mentions {
			j.needed = append(j.needed, mention.Names)
		}
	}
}

// relation is how an area stands to the task, from the closest.
type relation int

const (
	own relation = iota
	needed
	routine
	foreign
)

// closest returns the area that stands nearest to the task, so that a word with
// several senses gets the benefit of the doubt.
func (j *Judge) closest(areas []*vocabulary.Area) (nearest *vocabulary.Area, best relation) {
	best = foreign
	for _, area := range areas {
		r := foreign
		switch {
		case area.Kind == vocabulary.Routine:
			r = routine
		case slices.Contains(j.own, area):
			r = own
		case slices.Contains(j.needed, area):
			r = needed
		}
		if nearest == nil || r < best {
			nearest, best = area, r
		}
	}
	return nearest, best
}

// A sign is one reason to think that work has strayed.
type sign struct {
	weight   float64
	evidence string
}

// terms returns what a reader needs in order to judge for themselves.
func (j *Judge) terms() []string {
	terms := []string{"goal: " + j.spec.Goal}
	for _, criterion := range j.spec.Criteria {
		terms = append(terms, "criterion: "+criterion)
	}
	if flags := j.spec.Flags(); flags != "" {
		terms = append(terms, "limits: "+flags)
	}
	return terms
}

// weigh combines signs as independent chances, so that the score stays under 1. With too few of
// them, work is on task for the reason given, or with none, for all that is known.
func (j *Judge) weigh(signs []sign, reason string) Assessment {
	result, calm := Assessment{Level: OnTask, Evidence: []string{}, Terms: j.terms()}, 1.0
	for _, s := range signs {
		if !slices.Contains(result.Evidence, s.evidence) {
			calm *= 1 - s.weight
			result.Evidence = append(result.Evidence, s.evidence)
		}
	}
	switch result.Score = math.Round((1-calm)*100) / 100; {
	case result.Score >= HighAt:
		result.Level = High
	case result.Score >= PossibleAt:
		result.Level = Possible
	case reason != "":
		result.Evidence = append(result.Evidence, reason)
	default:
		result.Unknown, result.Evidence = true, append(result.Evidence, "memo cannot tell whether this serves the task")
	}
	return result
}
