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

// A mergeCheck follows which lessons a series of steps puts together, also by way of a third
// lesson or of a copy that is deleted.
type mergeCheck struct {
	read func(path string) *memory.Lesson
	// unread says that nobody has looked at the steps. Then a sentence that two lessons have
	// in slightly different words stops them too, since those may be the words that matter.
	unread bool
	edits  map[string]string // the new texts, by path
	groups map[string]*group // by the path of each member
}

// A group is the lessons whose texts and links end up in one file.
type group struct {
	paths []string
	texts []mergedText // without those that are deleted
}

type mergedText struct {
	*memory.Lesson
	text    compare.Text
	wording compare.Wording
}

// refusedMerges returns, by position, why each step that cannot be applied with the ones before it cannot.
func refusedMerges(steps []Step, read func(path string) *memory.Lesson, unread bool) []error {
	c := mergeCheck{read, unread, map[string]string{}, map[string]*group{}}
	for _, step := range steps {
		if step.Action == Delete {
			c.groups[step.Path] = &group{paths: []string{step.Path}}
		} else if step.Action == Edit && step.Text != "" {
			c.edits[step.Path] = step.Text
		}
	}
	refusals := make([]error, len(steps))
	if !slices.ContainsFunc(steps, func(s Step) bool { return s.Action == Merge || s.Action == Promote }) {
		return refusals
	}
	for _, actions := range [][]Action{{Delete}, {Merge, Promote}} {
		for i, step := range steps {
			for _, other := range step.Files()[1:] {
				if slices.Contains(actions, step.Action) && refusals[i] == nil {
					refusals[i] = c.join(c.groupOf(step.Path), c.groupOf(other))
				}
			}
		}
	}
	return refusals
}

func (c *mergeCheck) groupOf(file string) *group {
	if c.groups[file] == nil {
		c.groups[file] = &group{paths: []string{file}}
		lesson := c.read(file)
		if text, edited := c.edits[file]; edited || lesson == nil {
			lesson = memory.NewLesson(memory.NewDocument(file, text))
		}
		c.groups[file].texts = []mergedText{{lesson, compare.Read(lesson), compare.WordingOf(lesson)}}
	}
	return c.groups[file]
}

// join makes one group of two, unless a lesson of one must be kept apart from one of the other.
func (c *mergeCheck) join(from, into *group) error {
	if from == into {
		return nil
	}
	for _, this := range from.texts {
		for _, that := range into.texts {
			if compare.Judge(this.text, that.text).Verdict == compare.Opposite {
				return fmt.Errorf("%s contradicts %s, so they are not merged; correct or delete the one that is wrong", shortName(this.Path), shortName(that.Path))
			}
			if ours, theirs, found := this.wording.Variant(that.wording); found && c.unread {
				return fmt.Errorf("%s has %q where %s has %q; delete the one that is wrong, or if they agree, choose --as merge or --as promote",
					shortName(this.Path), ours, shortName(that.Path), theirs)
			}
			if _, err := pathsOfBoth(that.Lesson, this.Lesson); err != nil {
				return err
			}
		}
	}
	into.paths, into.texts = append(into.paths, from.paths...), append(into.texts, from.texts...)
	for _, file := range from.paths {
		c.groups[file] = into
	}
	return nil
}

// shortName returns a lesson's name with that of its folder.
func shortName(file string) string { return path.Base(path.Dir(file)) + "/" + memory.Stem(file) }

// withholdMerges turns each merge or promotion that would be refused, or that takes
// judgement, into an edit, with the cause as its first evidence.
func withholdMerges(steps []Step, read func(path string) *memory.Lesson) {
	for i, err := range refusedMerges(steps, read, true) {
		if err != nil {
			steps[i] = steps[i].As(Edit)
			if !slices.Contains(steps[i].Evidence, err.Error()) {
				steps[i].Evidence = append([]string{err.Error()}, steps[i].Evidence...)
			}
		}
	}
}

// Check reports why steps could not be applied together, if the plan can tell.
func (p *Plan) Check(steps []Step) error {
	steps, err := Order(steps)
	if err != nil {
		return err
	}
	return cmp.Or(refusedMerges(steps, p.read, false)...)
}
