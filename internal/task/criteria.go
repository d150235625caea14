package task

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"memo/memory"
)

// criterion returns the one that has a text or a number, or "".
func (t *Task) criterion(name string) string {
	at := indexFold(t.Criteria, name)
	if number, err := strconv.Atoi(name); at < 0 && err == nil && number <= len(t.Criteria) {
		at = number - 1
	}
	if at < 0 {
		return ""
	}
	return t.Criteria[at]
}

// evidenceName returns the name under which to record evidence. A number stands for a criterion,
// unless the contract already has evidence of that name.
func (t *Task) evidenceName(name string) (string, error) {
	criterion := t.criterion(name)
	if isNumber := name != "" && strings.Trim(name, "0123456789") == ""; !isNumber || criterion != "" || slices.Contains(t.Evidence, name) {
		return cmp.Or(criterion, name), nil
	}
	if len(t.Criteria) == 0 {
		return "", memory.Refuse("the task has no criteria, so %s names none; add one with memo task amend --criterion TEXT, or name the evidence in words", name)
	}
	return "", memory.Refuse("the task has no criterion %s; give a number up to %d, as memo task verify does, or name the evidence in words", name, len(t.Criteria))
}

func (e Event) withCover(criterion string, items []string) Event {
	return e.with("covered", criterion).withExact("by", items...)
}

// withCovers notes the criteria that say no more than limits which are checked anyway.
func (e Event) withCovers(understood []StatedLimit) Event {
	for _, limit := range understood {
		if limit.Criterion != "" {
			e = e.withCover(limit.Criterion, limit.Items())
		}
	}
	return e
}

func (t *Task) addCovers(e Event) {
	for criterion, items := range e.after("covered", "by") {
		t.covers[strings.ToLower(criterion)] = items
	}
}

// Cover lets a criterion pass whenever some checks of the task do, each named by its command or glob.
func (tr Tracker) Cover(ctx context.Context, name string, items []string) (CheckResult, error) {
	t, tree, err := tr.openOnTree(ctx)
	if err != nil {
		return CheckResult{}, err
	}
	criterion := t.criterion(name)
	if criterion == "" {
		return CheckResult{}, memory.Refuse("%q is no criterion of the task; give its text or its number, as memo task verify does", name)
	}
	for _, item := range items {
		if t.checkOf(item, t.contract()) < 0 {
			return CheckResult{}, memory.Refuse("%q is no check of the task; add it first, as with memo task amend --test", item)
		}
	}
	if t, err = tr.Note(Event{Kind: "cover"}.withCover(criterion, items)); err != nil {
		return CheckResult{}, err
	}
	checks := t.Checklist(tree).Checks
	return checks[slices.IndexFunc(checks, CheckResult{Check: CriterionCheck, Name: criterion}.isFor)], nil
}

// checkOf returns the position of the check that an item of the spec belongs to, or -1.
func (t *Task) checkOf(item string, checks []CheckResult) int {
	return slices.IndexFunc(checks, func(c CheckResult) bool {
		return c.Name == strings.TrimSpace(item) || slices.Contains(t.itemsOf(c.Check), item)
	})
}

// criteriaOn returns how each criterion stands: by evidence on this tree, or else by the checks that cover it.
func (t *Task) criteriaOn(tree string, checks []CheckResult) (results []CheckResult) {
	for i, criterion := range t.Criteria {
		how := fmt.Sprintf(`memo task evidence %d --note "WHAT YOU SAW", or --check COMMAND if one of the task's shows it`, i+1)
		result := t.lastResult(CheckResult{Check: EvidenceCheck, Name: criterion, Status: NotRun, Detail: how}, tree)
		items := t.covers[strings.ToLower(criterion)]
		dropped := slices.ContainsFunc(items, func(item string) bool { return t.checkOf(item, checks) < 0 })
		if len(items) > 0 && !dropped && result.Tree != tree {
			result.Status, result.Detail, result.Tree = Pass, "shown by "+strings.Join(items, ", "), tree
			for _, item := range items {
				if status := checks[t.checkOf(item, checks)].Status; status != Pass {
					result.Status = status
				}
			}
		}
		result.Check, result.Name = CriterionCheck, criterion
		results = append(results, result)
	}
	return results
}
