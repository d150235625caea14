package prune

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"memo/internal/compare"
	"memo/memory"
)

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

// An oppositesError has the paths of a step's lesson, and of two that it would merge.
type oppositesError struct{ step, this, that string }

func (e *oppositesError) Error() string {
	name := func(file string) string { return path.Base(path.Dir(file)) + "/" + memory.Stem(file) }
	return fmt.Sprintf("%s contradicts %s, so they are not merged; correct or delete the one that is wrong", name(e.this), name(e.that))
}

// checkMerges refuses steps, which are in [Order], if they would put two opposites in one
// lesson. That can also happen by way of a third lesson, or of a copy that is deleted.
func checkMerges(steps []Step, read func(path string) *memory.Lesson) error {
	texts := map[string]compare.Text{}
	members := map[string][]string{} // by lesson, those that have been merged into it
	successors := map[string]string{}
	text := func(file string) compare.Text {
		if _, known := texts[file]; !known {
			texts[file] = compare.Read(cmp.Or(read(file), memory.NewLesson(memory.NewDocument(file, ""))))
		}
		return texts[file]
	}
	merge := func(step Step, from, into string) error {
		for range len(successors) { // bounded, in case two lessons replace each other
			into = cmp.Or(successors[into], into)
		}
		arriving := slices.Concat(members[from], []string{from})
		for _, this := range arriving {
			for _, that := range append(slices.Clip(members[into]), into) {
				if compare.Judge(text(this), text(that)).Verdict == compare.Opposite {
					return &oppositesError{step.Path, this, that}
				}
			}
		}
		members[into], successors[from] = append(members[into], arriving...), into
		return nil
	}
	for _, step := range steps {
		var err error
		switch step.Action {
		case Edit:
			texts[step.Path] = compare.Read(memory.NewLesson(memory.NewDocument(step.Path, step.Text)))
		case Delete:
			successors[step.Path] = step.Into
		case Merge:
			err = merge(step, step.Path, step.Into)
		case Promote:
			for _, other := range step.With {
				err = cmp.Or(err, merge(step, other, step.Path))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Check reports why steps could not be applied together, if the plan can tell.
func (p *Plan) Check(steps []Step) error {
	steps, err := Order(steps)
	if err != nil {
		return err
	}
	return checkMerges(steps, p.read)
}
