package prune

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"memo/internal/plain"
	"memo/memory"
	"memo/memory/recheck"
)

// An Action is what a step does to its file.
type Action string

// The actions.
const (
	// Delete removes the lesson. Links to it go to Step.Into, if that is set.
	Delete Action = "delete"
	// Merge appends the lesson to Step.Into and removes it.
	Merge Action = "merge"
	// Archive moves the lesson to its folder's archive, out of the index.
	Archive Action = "archive"
	// Fix follows renamed paths, or in an index drops the entries of absent lessons.
	Fix Action = "fix"
	// Split turns the notes of an index into lessons, after any Fix that the index needs.
	Split Action = "split"
	// Edit takes a person: it gives the lesson Step.Text.
	Edit Action = "edit"
	// Confirm records that the lesson is true of today's code, if Step.Reviewed is set.
	Confirm Action = "confirm"
	// Dismiss silences, in the lesson, the findings behind the first of Step.Reasons.
	Dismiss Action = "dismiss"
	// Promote moves the lesson to the shared folder and merges Step.With into it.
	Promote Action = "promote"
	// Skip does nothing.
	Skip Action = "skip"
)

// Actions lists every action.
func Actions() []Action {
	return []Action{Delete, Merge, Archive, Promote, Fix, Split, Edit, Confirm, Dismiss, Skip}
}

// Removes reports whether the action takes the lesson out of its index.
func (a Action) Removes() bool { return a == Delete || a == Merge || a == Archive || a == Promote }

// A Reason is a kind of evidence. Where a lint rule supplies it, it has the rule's name.
type Reason string

// The reasons.
const (
	Duplicate     Reason = "duplicate"
	DanglingEntry Reason = "dangling-entry"
	RenamedPath   Reason = "renamed-path"
	DeadPath      Reason = "dead-path"
	DeadSymbol    Reason = "dead-symbol"
	ChangedCode   Reason = "changed-code"
	StatusNote    Reason = "status-note"
	Contradiction Reason = "contradiction"
	Similar       Reason = "similar"
	LearnedTwice  Reason = "learned-twice"
	Restates      Reason = "restates-instructions"
	Stale         Reason = "stale-date"
	CodeDeleted   Reason = recheck.Rewritten
	Disturbed     Reason = "changed-since-confirmed"
	Recurred      Reason = "failure-recurred"
	IndexSize     Reason = "index-size"
)

// Reasons lists every reason.
func Reasons() []Reason {
	return []Reason{Duplicate, DanglingEntry, RenamedPath, DeadPath, DeadSymbol, ChangedCode, Disturbed, StatusNote, Contradiction, Similar, LearnedTwice, Restates, Stale, CodeDeleted, Recurred, IndexSize}
}

// A Step is one action on one lesson, or on an index, with the case for it.
type Step struct {
	Action Action `json:"action"`
	// Path is the lesson's. For an entry of a file that holds many, JSON has that file's, and Ref says which entry.
	Path string `json:"path"`
	// Line is where such an entry started when the plan was made.
	Line int `json:"line,omitempty"`
	// Into is the lesson that stands in for this one after a merge or a deletion.
	Into string `json:"into,omitempty"`
	// With lists other agents' lessons that say the same.
	With []string `json:"with,omitempty"`
	// Text is the lesson's whole new text, for Edit.
	Text string `json:"text,omitempty"`

	Ref         string   `json:"ref"` // "agent/name"
	Description string   `json:"description"`
	Reasons     []Reason `json:"reasons"` // the weightiest first
	Evidence    []string `json:"evidence"`
	// Dead lists the citations that are gone, and Moved those that Fix can follow, as
	// the lesson writes them.
	Dead  []string `json:"dead,omitempty"`
	Moved []string `json:"moved,omitempty"`
	// Safe marks a step that needs no judgement.
	Safe bool `json:"safe"`
	// Guest marks a step that changes memory which memo found by itself. It is taken only if named.
	Guest bool `json:"guest,omitempty"`
	// Reviewed says that someone named this lesson or was shown its text. No plan file can
	// say so, since a plan holds none of the text.
	Reviewed bool `json:"-"`
	// Score ranks the step, from 0 to 1.
	Score float64 `json:"score"`

	agent string // for a lesson whose Ref is its path
	// Doubt is the part of that which is about the lesson being false, as memo recheck has it.
	Doubt float64 `json:"doubt"`
}

// MarshalJSON gives an entry's file as its path, as every command does. [Parse] takes that back.
func (s Step) MarshalJSON() ([]byte, error) {
	type fields Step
	if s.Path == s.Ref {
		s.Path = memory.FileOf(s.Path)
	}
	return plain.JSON(fields(s))
}

// Agent returns the agent whose lesson or index the step is about.
func (s Step) Agent() string {
	if s.Ref == s.Path && s.agent != "" {
		return s.agent
	}
	agent, _, _ := strings.Cut(s.Ref, "/")
	return agent
}

// Name returns what to call the step's file.
func (s Step) Name() string { return cmp.Or(s.Ref, s.Path, "a step") }

// Object returns the words that follow the action and the name, such as " into shared/retries".
func (s Step) Object() string {
	switch {
	case s.Action == Merge && path.Dir(s.Into) == path.Dir(s.Path):
		return " into " + memory.Stem(s.Into)
	case s.Action == Merge:
		return " into " + shortName(s.Into)
	case s.Action == Promote:
		return " to " + memory.Shared
	case s.Action == Dismiss:
		return " (" + s.Dismisses() + ")"
	}
	return ""
}

// Repairable reports whether Fix would change the step's file.
func (s Step) Repairable() bool {
	return slices.Contains(s.Reasons, RenamedPath) || slices.Contains(s.Reasons, DanglingEntry)
}

// Dismisses returns the lint rule that Dismiss would silence; "" if the step's first reason is no
// finding in its lesson.
func (s Step) Dismisses() string {
	if len(s.Reasons) == 0 || memory.IsIndex(s.Path) {
		return ""
	}
	switch s.Reasons[0] {
	case RenamedPath:
		return string(DeadPath)
	case LearnedTwice, CodeDeleted, Disturbed, Recurred, IndexSize:
		return ""
	default:
		return string(s.Reasons[0])
	}
}

// Waits reports whether the step can do nothing until someone has read its lesson.
func (s Step) Waits() bool {
	return s.Action == Edit && s.Text == "" || s.Action == Confirm && !s.Reviewed
}

// Fixes reports whether the step mends its file. Besides Fix, every action does that
// keeps the text in use unseen: a lesson is not verified or shared with a wrong path in it.
func (s Step) Fixes() bool {
	return s.Action == Fix || s.Repairable() && (s.Action == Confirm || s.Action == Split || s.Action == Merge || s.Action == Promote)
}

// As returns the step with another action.
func (s Step) As(action Action) Step {
	if action != s.Action {
		s.Action, s.Safe = action, action == Fix
	}
	return s
}

// Files returns the paths that the step reads or changes.
func (s Step) Files() []string {
	files := []string{s.Path}
	switch {
	case s.Action == Promote:
		files = append(files, s.With...)
	case s.Into != "" && (s.Action == Merge || s.Action == Delete):
		files = append(files, s.Into)
	}
	return files
}

// Tally counts steps by action: "delete 2, archive 14".
func Tally(steps []Step) string {
	var counts []string
	for _, action := range Actions() {
		if n := len(filter(steps, func(s Step) bool { return s.Action == action })); n > 0 {
			counts = append(counts, fmt.Sprintf("%s %d", action, n))
		}
	}
	return strings.Join(counts, ", ")
}

// Order checks that steps can all be applied, and returns them in an order that works:
// changes in place, then merges from the far end of each chain, then moves and
// deletions. Steps that do nothing, or [Step.Waits], are left out.
func Order(steps []Step) ([]Step, error) {
	steps = slices.DeleteFunc(slices.Clone(steps), func(s Step) bool { return s.Action == Skip || s.Waits() })
	byPath := map[string]Step{}
	for _, step := range steps {
		if err := step.check(); err != nil {
			return nil, fmt.Errorf("%s %w", step.Name(), err)
		}
		if _, twice := byPath[step.Path]; twice {
			return nil, fmt.Errorf("%s has two steps; keep one", step.Name())
		}
		byPath[step.Path] = step
	}
	depth := map[string]int{}
	for i, step := range steps {
		if step.Action == Promote {
			// A lesson with a fate of its own is not also swept along.
			steps[i].With = slices.DeleteFunc(slices.Clone(step.With), func(other string) bool {
				return byPath[other].Action.Removes() || byPath[other].Action == Confirm
			})
		}
		for at := step; at.Action == Merge; at = byPath[at.Into] {
			if depth[step.Path]++; depth[step.Path] > len(steps) {
				return nil, fmt.Errorf("%s is merged in a circle; keep one of those lessons", step.Name())
			}
			if into := byPath[at.Into]; into.Action == Delete && into.Into == "" {
				return nil, fmt.Errorf("%s is merged into %s, which is deleted; change one of the two", at.Name(), into.Name())
			}
		}
	}
	phases := []Action{Fix, Dismiss, Split, Edit, Confirm, Delete, Merge, Promote, Archive}
	slices.SortStableFunc(steps, func(a, b Step) int {
		return cmp.Or(cmp.Compare(slices.Index(phases, a.Action), slices.Index(phases, b.Action)), cmp.Compare(depth[b.Path], depth[a.Path]))
	})
	return steps, nil
}

func (s Step) check() error {
	switch {
	case s.Path == "":
		return errors.New(`has no "path"`)
	case !slices.Contains(Actions(), s.Action):
		return fmt.Errorf("has the action %q; choose from %v", s.Action, Actions())
	case memory.IsIndex(s.Path) && s.Action != Fix && s.Action != Split:
		return fmt.Errorf("is an index, which can only be fixed or split, not given %q", s.Action)
	case s.Action == Split && !memory.IsIndex(s.Path):
		return errors.New("is no index, so it cannot be split")
	case s.Action == Dismiss && s.Dismisses() == "":
		return errors.New("has no finding to dismiss; confirm it instead")
	case s.Action == Merge && s.Into == "":
		return errors.New(`has no lesson to be merged into; set "into" in a --json plan, or use --interactive`)
	case slices.Contains(s.Files()[1:], s.Path):
		return errors.New("cannot be merged with itself")
	}
	return nil
}

// Check reports why steps could not be applied together, if the plan can tell.
func (p *Plan) Check(steps []Step) error {
	steps, err := Order(steps)
	if err != nil {
		return err
	}
	return cmp.Or(refusedMerges(steps, p.read, false)...)
}
