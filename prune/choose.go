package prune

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"memo/memory"
)

// Safe returns the part of the plan that needs no judgement: exact duplicates within a
// folder, dangling entries and renamed paths.
func (p *Plan) Safe() *Plan {
	var steps []Step
	for _, step := range p.Steps {
		if step.Safe {
			steps = append(steps, step)
		} else if step.Repairable() {
			steps = append(steps, step.As(Fix))
		}
	}
	return p.with(steps)
}

// A Choice narrows a plan. A step must meet each of the tests that are set.
type Choice struct {
	Paths   []string
	Reasons []Reason
	Agent   string
	// As replaces the proposed action of every chosen lesson.
	As Action
}

// Choose returns the chosen part of the plan.
func (p *Plan) Choose(choice Choice) *Plan {
	var steps []Step
	for _, step := range p.Steps {
		wanted := slices.DeleteFunc(slices.Clone(step.Reasons), func(r Reason) bool { return !slices.Contains(choice.Reasons, r) })
		step.Reviewed = slices.Contains(choice.Paths, step.Path)
		switch {
		case len(choice.Paths) > 0 && !step.Reviewed,
			len(choice.Reasons) > 0 && len(wanted) == 0,
			choice.Agent != "" && step.Agent() != choice.Agent:
			continue
		case choice.As != "" && !memory.IsIndex(step.Path):
			step = step.As(choice.As)
		case len(wanted) > 0 && !slices.Contains(wanted, step.Reasons[0]):
			if wanted[0].mildest() == Confirm {
				continue // a stamp of approval would hide the weightier reason
			}
			// Asking for renamed paths must not delete the status note that has one.
			step = step.As(wanted[0].mildest())
		}
		steps = append(steps, step)
	}
	return p.with(steps)
}

// mildest returns the action that a reason calls for when another one outweighs it.
func (r Reason) mildest() Action {
	switch r {
	case RenamedPath, DanglingEntry:
		return Fix
	case StatusNote, IndexSize:
		return Archive
	case Duplicate, Similar:
		return Merge
	case LearnedTwice:
		return Promote
	case Stale, CodeDeleted:
		return Confirm
	}
	return Edit
}

// Parse reads a plan in its JSON form, as a person may have edited it.
func Parse(text []byte) (*Plan, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	var plan Plan
	err := decoder.Decode(&plan)
	if err != nil {
		return nil, explainJSON(text, err)
	}
	if plan.Steps == nil {
		return nil, errors.New(`it has no "steps"`)
	}
	return &plan, nil
}

// explainJSON rewords a decoder's error for the person who edited the text.
func explainJSON(text []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", line(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s cannot be a JSON %s", line(wrong.Offset), cmp.Or(wrong.Field, "a plan"), wrong.Value)
	}
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("it is empty")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it ends before its last bracket is closed")
	}
	return errors.New(strings.TrimPrefix(err.Error(), "json: "))
}

// Tally counts steps by action: "delete 2, archive 14".
func Tally(steps []Step) string {
	var counts []string
	for _, action := range Actions() {
		if n := len(slices.DeleteFunc(slices.Clone(steps), func(s Step) bool { return s.Action != action })); n > 0 {
			counts = append(counts, fmt.Sprintf("%s %d", action, n))
		}
	}
	return strings.Join(counts, ", ")
}

// A ChangedError refuses a plan that was made from other texts than the lessons now have.
type ChangedError struct{ Paths []string }

func (e *ChangedError) Error() string {
	return "changed since the plan was made: " + strings.Join(e.Paths, ", ") + "; run memo prune again, or take those steps out"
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
	phases := []Action{Fix, Edit, Confirm, Delete, Merge, Promote, Archive}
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
	case memory.IsIndex(s.Path) && s.Action != Fix:
		return fmt.Errorf("is an index, which can only be fixed, not given %q", s.Action)
	case s.Action == Merge && s.Into == "":
		return errors.New(`has no lesson to be merged into; set "into" in a --json plan, or use --interactive`)
	case slices.Contains(s.Files()[1:], s.Path):
		return errors.New("cannot be merged with itself")
	}
	return nil
}
