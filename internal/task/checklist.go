package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memo/internal/pathglob"
	"memo/internal/plain"
)

// CheckKind is a kind of item in the contract.
type CheckKind string

// The checks, in the order in which they are made.
const (
	ChangeCheck      CheckKind = "change"
	ScopeCheck       CheckKind = "scope"
	ForbidCheck      CheckKind = "forbid"
	DependencyCheck  CheckKind = "dependencies"
	PathCheck        CheckKind = "path"
	BuildCheck       CheckKind = "build"
	TestCheck        CheckKind = "test"
	LintCheck        CheckKind = "lint"
	PlaceholderCheck CheckKind = "placeholders"
	ReviewCheck      CheckKind = "review"
	EvidenceCheck    CheckKind = "evidence"
	CriterionCheck   CheckKind = "criterion"
	FindingCheck     CheckKind = "finding"
)

// commandChecks are named by a command. Each is also its key in the log, and its flag.
var commandChecks = [...]CheckKind{BuildCheck, TestCheck, LintCheck, ReviewCheck}

// isMade reports whether verifying makes such a check. The others are somebody's word.
func (k CheckKind) isMade() bool {
	return k != EvidenceCheck && k != CriterionCheck && k != FindingCheck
}

// CheckStatus is how an item of the contract stands. Only Pass counts towards done.
type CheckStatus string

// The statuses.
const (
	Pass    CheckStatus = "pass"
	Fail    CheckStatus = "fail"
	Lapsed  CheckStatus = "lapsed" // it was taken on another tree
	NotRun  CheckStatus = "not run"
	Waiting CheckStatus = "waiting" // a review, for the other checks to pass
)

// CheckResult is the outcome of one check on one tree.
type CheckResult struct {
	Check  CheckKind   `json:"check"`
	Name   string      `json:"name"` // the glob, the command or the evidence's name
	Status CheckStatus `json:"status"`
	Detail string      `json:"detail"`
	Tree   string      `json:"tree"`
}

// Entry records the result.
func (r CheckResult) Entry() Event {
	return Event{Kind: "check", Text: r.Name}.
		with("kind", string(r.Check)).with("result", string(r.Status)).with("detail", r.Detail).withExact("tree", r.Tree)
}

func readResult(e Event) CheckResult {
	return CheckResult{Check: CheckKind(e.get("kind")), Name: e.Text, Status: CheckStatus(e.get("result")), Detail: e.get("detail"), Tree: e.get("tree")}
}

func (r CheckResult) isFor(other CheckResult) bool {
	return r.Check == other.Check && (r.Name == other.Name || r.Check == EvidenceCheck && strings.EqualFold(r.Name, other.Name))
}

// addResult keeps the last result of each check. Evidence, once given, is part of the contract.
func (t *Task) addResult(r CheckResult) {
	t.results = append(slices.DeleteFunc(t.results, r.isFor), r)
	t.sentBack = false
	if r.Check == EvidenceCheck && indexFold(t.Evidence, r.Name) < 0 && indexFold(t.Criteria, r.Name) < 0 {
		t.Evidence = append(t.Evidence, r.Name)
	}
}

// Checklist is the contract, item by item.
type Checklist struct {
	Complete bool          `json:"complete"`
	Checks   []CheckResult `json:"checks"`
}

// contract returns the checks that the task must pass, none of them run, without its criteria and findings.
func (t *Task) contract() []CheckResult {
	var checks []CheckResult
	add := func(check CheckKind, detail string, names ...string) {
		for _, name := range names {
			checks = append(checks, CheckResult{Check: check, Name: name, Status: NotRun, Detail: detail})
		}
	}
	if !t.AllowEmpty {
		add(ChangeCheck, "", "the diff is not empty")
	}
	for _, kind := range limitChecks {
		if name := t.nameOf(kind); name != "" {
			add(kind, "", name)
		}
	}
	general := len(checks) + 1 // with that for placeholders
	add(PathCheck, "", slices.DeleteFunc(slices.Clone(t.Paths), pathglob.Excludes)...)
	add(BuildCheck, "", t.Builds...)
	add(TestCheck, "", t.Tests...)
	add(LintCheck, "", t.Lints...)
	add(PlaceholderCheck, "", "none among the added lines")
	add(ReviewCheck, "", t.Reviews...)
	add(EvidenceCheck, `record it with memo task evidence NAME --note "WHAT YOU SAW"`, t.Evidence...)
	// That something changed, within limits and without placeholders, does not show that it works.
	if len(checks) == general && !slices.ContainsFunc(t.Criteria, func(c string) bool { return t.covers[strings.ToLower(c)] == nil }) {
		add(EvidenceCheck, "the contract is empty; use memo task amend --test COMMAND, or memo task evidence", "any")
	}
	return checks
}

// Checklist holds the last results against the tree as it is now.
func (t *Task) Checklist(tree string) Checklist {
	checks := t.contract()
	for i, check := range checks {
		checks[i] = t.lastResult(check, tree)
	}
	checks = slices.Concat(checks, t.criteriaOn(tree, checks), t.openFindings(tree))
	return Checklist{Complete: !slices.ContainsFunc(checks, func(c CheckResult) bool { return c.Status != Pass }), Checks: checks}
}

// lastResult returns how a check stands on a tree, or the check as given if it was never made.
func (t *Task) lastResult(check CheckResult, tree string) CheckResult {
	if at := slices.IndexFunc(t.results, check.isFor); at >= 0 {
		if check = t.results[at]; check.Tree != tree && check.Status != NotRun && check.Status != Waiting {
			check.Status, check.Detail = Lapsed, fmt.Sprintf("was a %s before the files changed", check.Status)
		}
	}
	return check
}

// Summary says in a few words how far the contract is met.
func (c Checklist) Summary() string {
	passed := len(c.Checks) - len(c.outstanding())
	if c.Complete {
		return fmt.Sprintf("complete: all %d checks pass", passed)
	}
	return fmt.Sprintf("incomplete: %d of %d checks pass", passed, len(c.Checks))
}

// Line shows the result as a checklist item, without its detail.
func (r CheckResult) Line() string {
	if r.Status == Pass {
		return plain.Line(fmt.Sprintf("[x] %s: %s", r.Check, r.Name))
	}
	return plain.Line(fmt.Sprintf("[ ] %s: %s (%s)", r.Check, r.Name, cmp.Or(r.Status, NotRun)))
}

// outstanding returns the lines of the checks that do not pass.
func (c Checklist) outstanding() (lines []string) {
	for _, check := range c.Checks {
		if check.Status != Pass {
			lines = append(lines, check.Line())
		}
	}
	return lines
}

func (c Checklist) String() string { return details(c.Checks) + c.Summary() + "\n" }

func details(checks []CheckResult) string {
	var text strings.Builder
	for _, check := range checks {
		fmt.Fprintln(&text, check.Line())
		lines := strings.FieldsFunc(plain.Text(check.Detail), func(r rune) bool { return r == '\n' })
		for _, line := range firstOf(lines, excerptLines+1, excerptLineLength) { // an excerpt and its exit status
			fmt.Fprintln(&text, "     ", line)
		}
	}
	return text.String()
}

// Unrunnable returns a command that could not be started, if there is one.
func (c Checklist) Unrunnable() (CheckResult, bool) {
	for _, check := range c.Checks {
		if check.Status == NotRun && slices.Contains(commandChecks[:], check.Check) {
			return check, true
		}
	}
	return CheckResult{}, false
}

// Failures is String for the checks that do not pass.
func (c Checklist) Failures() string {
	return details(slices.DeleteFunc(slices.Clone(c.Checks), func(check CheckResult) bool { return check.Status == Pass }))
}
