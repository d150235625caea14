package prune

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"memo/index"
	"memo/internal/plain"
	"memo/memory"
)

// A Cost is the room that text takes in an index, and what an agent pays to load it.
type Cost struct {
	index.Size
	Tokens int `json:"tokens"`
}

// CostOf measures a whole index.
func CostOf(text string) Cost { return Cost{index.Measure(text), plain.Tokens(text)} }

func (c Cost) plus(other Cost, times int) Cost {
	return Cost{index.Size{Lines: c.Lines + times*other.Lines, Units: c.Units + times*other.Units}, c.Tokens + times*other.Tokens}
}

// String gives the cost in words.
func (c Cost) String() string {
	if c.Lines == 1 {
		return fmt.Sprintf("1 index line and about %d tokens", c.Tokens)
	}
	return fmt.Sprintf("%d index lines and about %d tokens", c.Lines, c.Tokens)
}

// Fullness gives an index's size against the limit that it is nearer to.
func Fullness(size, limit index.Size) string {
	if size.Units*limit.Lines > size.Lines*limit.Units {
		return fmt.Sprintf("%d/%d chars", size.Units, limit.Units)
	}
	return fmt.Sprintf("%d/%d lines", size.Lines, limit.Lines)
}

// Cells returns how much of a bar a share fills. Any use at all shows.
func Cells(share float64, width int) int {
	return max(min(int(math.Ceil(share*float64(width))), width), 0)
}

// A Budget is one index before and after some steps.
type Budget struct {
	Path   string `json:"path"`
	Agent  string `json:"agent"`
	Before Cost   `json:"before"`
	After  Cost   `json:"after"`
	// Remedy is the command that makes room in the index as it is, if it is over its cap and one does.
	Remedy string `json:"remedy,omitempty"`
}

// Saved totals what the budgets lose.
func Saved(budgets []Budget) Cost {
	var saved Cost
	for _, budget := range budgets {
		saved = saved.plus(budget.Before, 1).plus(budget.After, -1)
	}
	return saved
}

// measure notes what each index and each lesson in it costs, so that a total can follow
// every key press without an index being parsed again.
func (p *Plan) measure(facts Facts) {
	p.costs, p.splits = map[string]Cost{}, map[string]Cost{}
	for _, listed := range facts.Indexes {
		x, now := listed.Index, CostOf(listed.Index.Text)
		p.budgets = append(p.budgets, Budget{x.Path, listed.Agent, now, now, x.Remedy(facts.Cap, facts.Catalog)})
		dangling := map[int]bool{}
		for _, finding := range facts.Findings {
			if finding.Path == x.Path && Reason(finding.Rule) == DanglingEntry && finding.Fixable && finding.Suggestion == "" {
				dangling[finding.Line] = true
			}
		}
		for _, entry := range x.Entries {
			owner := x.Lesson(entry, facts.Catalog)
			if line, _ := x.Position(entry.Link.Start); dangling[line] {
				owner = x.Path
			} else if owner == "" || p.indexOf(owner) != x.Path {
				continue
			}
			drop := x.Drop(entry)
			p.costs[owner] = p.costs[owner].plus(costOfPart(x.Text[drop.Start:drop.End]), 1).plus(costOfPart(drop.New), -1)
		}
	}
}

// costOfPart measures a stretch of an index, whose line endings all count.
func costOfPart(text string) Cost {
	const fenced = 2 // the two marks that keep Measure from trimming
	return Cost{index.Size{Lines: strings.Count(text, "\n"), Units: index.Measure("."+text+".").Units - fenced}, plain.Tokens(text)}
}

// indexOf returns the path of the index that lists a lesson. An index stands for itself.
func (p *Plan) indexOf(file string) string {
	if lesson := p.catalog.At(file); lesson != nil {
		return lesson.File.Folder.IndexPath()
	}
	return file
}

// Budgets estimates every index after the steps.
func (p *Plan) Budgets(steps []Step) []Budget {
	budgets := append([]Budget{}, p.budgets...)
	charge := func(indexPath string, cost Cost, times int) {
		if i := slices.IndexFunc(budgets, func(b Budget) bool { return b.Path == indexPath }); i >= 0 {
			budgets[i].After = budgets[i].After.plus(cost, times)
		}
	}
	gone := map[string]bool{}
	for _, step := range steps {
		var leaving []string
		switch {
		case step.Action == Promote:
			leaving = step.Files()
			shared := p.sharedIndex(p.catalog.At(step.Path).File.Folder.Root)
			if !slices.ContainsFunc(budgets, func(b Budget) bool { return b.Path == shared }) {
				budgets = append(budgets, Budget{Path: shared, Agent: memory.Shared})
			}
			charge(shared, p.costs[step.Path], 1)
		case step.Action == Split:
			if charge(step.Path, p.splits[step.Path], -1); step.Repairable() {
				leaving = []string{step.Path}
			}
		case step.Action.Removes(), step.Action == Fix && memory.IsIndex(step.Path):
			leaving = []string{step.Path}
		}
		for _, file := range leaving {
			if !gone[file] {
				gone[file] = true
				charge(p.indexOf(file), p.costs[file], -1)
			}
		}
	}
	return budgets
}

// IndexOf returns the path of the index that a step draws on.
func (p *Plan) IndexOf(step Step) string { return p.indexOf(step.Path) }

// sharedIndex returns the index that a lesson promoted within a root is listed in.
func (p *Plan) sharedIndex(root *memory.Root) string {
	atTop := path.Join(root.Path, memory.IndexName)
	inFolder := path.Join(root.Path, memory.Shared, memory.IndexName)
	exists := func(file string) bool {
		return slices.ContainsFunc(p.budgets, func(b Budget) bool { return b.Path == file })
	}
	if !exists(inFolder) && (root.Flat || exists(atTop)) {
		return atTop
	}
	return inFolder
}

// fit picks, for each index that has no room for another lesson, the fewest steps that make it
// [index.Roomy]: the safe ones, a split of its notes, the others in rank order, and then the coldest
// lessons. Making room is no reason to destroy anything, so whatever needs judgement is archived.
func (p *planner) fit(plan *Plan, ranked []Step) []Step {
	var steps []Step
	goal, oneLesson := index.Roomy(p.Cap), Cost{Size: index.Size{Lines: 1, Units: index.LongestDescription}}
	for i, budget := range plan.budgets {
		size, taken := budget.Before, map[string]bool{}
		if size.plus(oneLesson, 1).Share(p.Cap) <= 1 {
			continue
		}
		over := func() bool { return size.Share(goal) > 1 }
		take := func(step Step) {
			cost := plan.costs[step.Path]
			if taken[step.Path] || plan.indexOf(step.Path) != budget.Path || cost.Units <= 0 || cost.Lines == 0 && size.Units <= goal.Units {
				return
			}
			// The other half of a pair stays, or both would go for being like each other.
			taken[step.Path], taken[step.Into] = true, true
			size, steps = size.plus(cost, -1), append(steps, step)
		}
		for _, step := range ranked {
			if over() && step.Safe && (step.Action == Delete || memory.IsIndex(step.Path)) {
				take(step)
			}
		}
		if over() {
			steps = p.withSplit(plan, steps, p.Indexes[i])
			size = size.plus(plan.splits[budget.Path], -1)
		}
		for _, step := range ranked {
			if over() && step.Action.Removes() && step.Action != Promote {
				take(step.As(Archive))
			}
		}
		if !over() {
			continue
		}
		candidates := len(steps)
		for _, entry := range p.coldest(budget.Path, ranked) {
			if !over() {
				break
			}
			if step, ok := p.lessonStep(entry, true); ok {
				step = step.As(Archive)
				step.Reasons = append(step.Reasons, IndexSize)
				step.Evidence = slices.Insert(step.Evidence, 0, fmt.Sprintf("the index of %s needs the room", budget.Agent))
				take(step)
			}
		}
		if size.Share(p.Cap) > 1 { // what cannot be moved fills it, so giving up sound lessons would not help
			steps = steps[:candidates]
		}
	}
	return steps
}

// withSplit adds the step that splits an index's notes, if that makes room. It takes the place
// of one that fixes the index, and does that too.
func (p *planner) withSplit(plan *Plan, steps []Step, listed Index) []Step {
	x := listed.Index
	split := x.Split(index.SplitOptions{Cap: p.Cap})
	before, after := CostOf(x.Text), CostOf(split.Index.Text)
	if after.Share(p.Cap) >= before.Share(p.Cap) {
		return steps
	}
	plan.splits[x.Path] = before.plus(after, -1)
	at := slices.IndexFunc(steps, func(step Step) bool { return step.Path == x.Path })
	if at < 0 {
		at, steps = len(steps), append(steps, Step{Path: x.Path, Ref: listed.Agent + "/" + memory.IndexName, Score: certain})
	}
	step := &steps[at]
	step.Action, step.Safe, step.Reasons = Split, false, slices.Insert(step.Reasons, 0, IndexSize)
	step.Description = fmt.Sprintf("Notes fill the index of %s", listed.Agent)
	step.Evidence = slices.Insert(step.Evidence, 0, fmt.Sprintf("they become %s, with every line kept", plain.Count(len(split.Lessons), "lesson")))
	return steps
}

// coldest orders an index's lessons from the one least likely to be missed: the doubtful
// before the sound, the unused before the used, notes on the project before lasting advice, unlinked before linked,
// and old before new.
func (p *planner) coldest(indexPath string, ranked []Step) []*memory.Entry {
	scores := map[string]float64{}
	for _, step := range ranked {
		if !step.Safe {
			scores[step.Path] = step.Score
		}
	}
	var entries []*memory.Entry
	for i := range p.Catalog.Entries {
		if entry := &p.Catalog.Entries[i]; entry.File.Folder.IndexPath() == indexPath && !Guards(entry.Header) {
			entries = append(entries, entry)
		}
	}
	slices.SortStableFunc(entries, func(a, b *memory.Entry) int {
		return cmp.Or(
			cmp.Compare(scores[b.Path()], scores[a.Path()]),
			cmp.Compare(p.uses(a.Path()), p.uses(b.Path())),
			cmp.Compare(memory.Lifetimes(nil).Days(a.Type), memory.Lifetimes(nil).Days(b.Type)),
			cmp.Compare(len(p.Backlinks[a.Path()]), len(p.Backlinks[b.Path()])),
			p.Dates[a.Path()].Compare(p.Dates[b.Path()]))
	})
	return entries
}
