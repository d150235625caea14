package prune

import (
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
}

// Saved totals what the budgets lose.
func Saved(budgets []Budget) Cost {
	var saved Cost
	for _, budget := range budgets {
		saved = saved.plus(budget.Before, 1).plus(budget.After, -1)
	}
	return saved
}

// A costTable knows what each lesson costs its index, so that a total can follow every
// key press without the index being parsed again.
type costTable struct {
	cap     index.Size
	catalog *memory.Catalog
	budgets []Budget
	// costs has, by path, a lesson's entries, or an index's dangling ones.
	costs map[string]Cost
}

func newCostTable(facts Facts) *costTable {
	l := &costTable{cap: facts.Cap, catalog: facts.Catalog, costs: map[string]Cost{}}
	for _, listed := range facts.Indexes {
		x, now := listed.Index, CostOf(listed.Index.Text)
		l.budgets = append(l.budgets, Budget{x.Path, listed.Agent, now, now})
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
			} else if owner == "" || l.indexOf(owner) != x.Path {
				continue
			}
			drop := x.Drop(entry)
			l.costs[owner] = l.costs[owner].plus(costOfPart(x.Text[drop.Start:drop.End]), 1).plus(costOfPart(drop.New), -1)
		}
	}
	return l
}

// costOfPart measures a stretch of an index, whose line endings all count.
func costOfPart(text string) Cost {
	const fenced = 2 // the two marks that keep Measure from trimming
	return Cost{index.Size{Lines: strings.Count(text, "\n"), Units: index.Measure("."+text+".").Units - fenced}, plain.Tokens(text)}
}

// indexOf returns the path of the index that lists a lesson. An index stands for itself.
func (l *costTable) indexOf(file string) string {
	if lesson := l.catalog.At(file); lesson != nil {
		return lesson.File.Folder.IndexPath()
	}
	return file
}

// Budgets estimates every index after the steps.
func (p *Plan) Budgets(steps []Step) []Budget {
	l := p.costTable
	budgets := append([]Budget{}, l.budgets...)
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
			shared := l.sharedIndex(l.catalog.At(step.Path).File.Folder.Root)
			if !slices.ContainsFunc(budgets, func(b Budget) bool { return b.Path == shared }) {
				budgets = append(budgets, Budget{Path: shared, Agent: memory.Shared})
			}
			charge(shared, l.costs[step.Path], 1)
		case step.Action.Removes(), step.Action == Fix && memory.IsIndex(step.Path):
			leaving = []string{step.Path}
		}
		for _, file := range leaving {
			if !gone[file] {
				gone[file] = true
				charge(l.indexOf(file), l.costs[file], -1)
			}
		}
	}
	return budgets
}

// IndexOf returns the path of the index that a step draws on.
func (p *Plan) IndexOf(step Step) string { return p.costTable.indexOf(step.Path) }

// sharedIndex returns the index that a lesson promoted within a root is listed in.
func (l *costTable) sharedIndex(root *memory.Root) string {
	atTop := path.Join(root.Path, memory.IndexName)
	inFolder := path.Join(root.Path, memory.Shared, memory.IndexName)
	exists := func(file string) bool {
		return slices.ContainsFunc(l.budgets, func(b Budget) bool { return b.Path == file })
	}
	if !exists(inFolder) && (root.Flat || exists(atTop)) {
		return atTop
	}
	return inFolder
}
