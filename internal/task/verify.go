package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"memo/internal/git"
	"memo/internal/pathglob"
	"memo/internal/plain"
)

var errNoTree = errors.New("results are tied to a git work tree, and this is none; run git init")

// workTree is the content that results are tied to. Saving a lesson does not change it.
func (tr Tracker) workTree(ctx context.Context) (git.Contents, error) {
	if git.Of(tr.Store) == nil {
		return nil, errNoTree
	}
	tree, err := git.Of(tr.Store).Contents(ctx)
	maps.DeleteFunc(tree, func(path, _ string) bool { return tr.Store.Owns(path) })
	return tree, err
}

// Verify makes every check in the open task's contract, and records each result with the
// tree that it was taken on. It is the only operation that runs a command of the user's.
func (tr Tracker) Verify(ctx context.Context) (Checklist, error) {
	t, err := tr.Open()
	if err != nil {
		return Checklist{}, err
	}
	before, err := tr.workTree(ctx)
	if err != nil {
		return Checklist{}, err
	}
	given, err := folderOf(tr.Store).given()
	if err != nil {
		return Checklist{}, err
	}
	digest := before.Digest()
	for _, last := range t.Checklist(digest).Checks {
		if last.Check == EvidenceCheck {
			continue
		}
		result := CheckResult{Check: last.Check, Name: last.Name, Tree: digest}
		result.Status, result.Detail = tr.makeCheck(ctx, t, result, before, given)
		entries := []Event{result.Entry()}
		switch isCommand := result.Check == TestCheck || result.Check == BuildCheck; {
		case isCommand && result.Status == Pass && t.Settles(result.Name):
			entries = append(entries, Passed(result.Name))
		case isCommand && result.Status == Fail && last.Status != Fail: // on the same tree, nothing new was tried
			entries = append(entries, Attempt{Command: result.Name, Failure: result.Detail}.Entry())
		}
		if t, err = tr.Note(entries...); err != nil {
			return Checklist{}, err
		}
	}
	after, err := tr.workTree(context.WithoutCancel(ctx))
	if err != nil {
		return Checklist{}, err
	}
	if changed := before.Differences(after); len(changed) > 0 {
		tr.Store.Warnf("the results have lapsed, since files changed while the checks ran: %s; if the checks write them, have git ignore them",
			plain.List(changed, 5))
	}
	list := t.Checklist(after.Digest())
	if list.Complete && len(t.Builds)+len(t.Tests) > 0 && len(t.Attempts) > 0 {
		_, err = tr.Note(Passed(""))
	}
	return list, err
}

func (tr Tracker) makeCheck(ctx context.Context, t *Task, check CheckResult, tree git.Contents, given []string) (CheckStatus, string) {
	if ctx.Err() != nil {
		return NotRun, "interrupted"
	}
	switch check.Check {
	case PathCheck:
		return tr.findPath(t.required(check.Name), tree)
	case PlaceholderCheck:
		changes, err := tr.Changes(ctx, t)
		if err != nil {
			return NotRun, err.Error()
		}
		return findPlaceholders(changes)
	}
	if !slices.Contains(given, check.Name) {
		return NotRun, fmt.Sprintf("memo has no record that you gave this command here; if you trust it, give it again:\n"+
			"memo task amend --%s '%s'", check.Check, strings.ReplaceAll(check.Name, "'", `'\''`))
	}
	return runCommand(ctx, tr.Store.Top, check.Name, cmp.Or(t.TimeLimit, time.Duration(tr.Store.Settings.Guard.WithDefaults().TimeLimit)))
}

// findPath checks that a file fits a required glob and the exclusions after it. A folder will
// do where nothing is excluded. What git ignores counts only if the glob names it from the top,
// as it does a build's output, so that a dependency's files do not meet the requirement.
func (tr Tracker) findPath(globs []string, tree git.Contents) (CheckStatus, string) {
	list := pathglob.Compile(globs...)
	found := slices.ContainsFunc(slices.Collect(maps.Keys(tree)), func(file string) bool { return list.Match(file) })
	globs[0] = pathglob.Anchor(globs[0])
	list = pathglob.Compile(globs...)
	_ = fs.WalkDir(os.DirFS(tr.Store.Top), pathglob.Base(globs[0]), func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case found:
			return fs.SkipAll
		case entry == nil || path == ".": // what cannot be read meets nothing
		case !entry.IsDir():
			found = list.Match(path)
		case entry.Name() == ".git":
			return fs.SkipDir
		default:
			found = len(globs) == 1 && list.Match(path+"/")
		}
		return nil
	})
	if !found {
		return Fail, "no such file"
	}
	return Pass, ""
}

// RecordEvidence logs a manual check or a review of the tree as it is now.
func (tr Tracker) RecordEvidence(ctx context.Context, name, note string, passed bool) (CheckResult, error) {
	tree, err := tr.workTree(ctx)
	if err != nil {
		return CheckResult{}, err
	}
	result := CheckResult{Check: EvidenceCheck, Name: plain.Line(strings.TrimSpace(name)), Status: Fail, Detail: note, Tree: tree.Digest()}
	if passed {
		result.Status = Pass
	}
	_, err = tr.Note(result.Entry())
	return result, err
}

// StopReason tells an agent that is about to stop what its task still lacks, or returns "".
// It runs no check, and speaks once until there are new results.
func (tr Tracker) StopReason(ctx context.Context) (string, error) {
	t, err := tr.Open()
	if errors.Is(err, ErrNoTask) || err == nil && (t.sentBack || git.Of(tr.Store) == nil) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	tree, err := tr.workTree(ctx)
	if err != nil {
		return "", err
	}
	list := t.Checklist(tree.Digest())
	if list.Complete {
		return "", nil
	}
	if _, err := tr.Note(newEntry("sent-back", "the agent stopped before the task was verified")); err != nil {
		return "", err
	}
	open := strings.Join(firstOf(list.outstanding(), excerptLines, excerptLineLength), "\n")
	return "The open task is not verified. Run `memo task verify` and mend what fails, or say what is left.\n" + open, nil
}

// placeholder matches a marker in a comment or message, but not context.TODO() or Status.TODO.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`(^\s*[-*;%]*\s*|(//|#|/\*|<!--|--|\{#)\s*(.*\s)?|\b(panic|Error|Exception|fail)\(["'])@?(TODO|FIXME|XXX|TBD)($|[:(."']|\s+[^=])`,
		`(//|#|/\*)\s*(?i:todo|fixme)\s*[:(]`,
		`\b(todo|unimplemented)!\(|\b(raise|throw new) NotImplemented(Error|Exception)\b|= TODO\(`,
		`(?i)\b(panic|throw|raise|errors?\.(new|errorf)|fatalerror)\b.*["'](not (yet )?implemented|unimplemented)\b`,
		`(?i)(//|#|/\*)\s*(\.\.\.\s*)?(rest of (the )?(code|implementation)|your code here|implement (me|this|later)|placeholder\s*$)`,
	}, "|"))
})

// shownPlaceholders keeps the checklist to a screen.
const shownPlaceholders = 8

// findPlaceholders checks the added lines for work put off. A line that only moved is not new.
func findPlaceholders(changes []git.FileDiff) (CheckStatus, string) {
	moved := map[string]int{}
	for _, change := range changes {
		for _, line := range change.Removed {
			moved[strings.TrimSpace(line)]++
		}
	}
	var found []string
	for _, change := range changes {
		found = append(found, change.Flag(func(line string) bool {
			line = strings.TrimSpace(line)
			if moved[line] > 0 {
				moved[line]--
				return false
			}
			return placeholder().MatchString(line)
		})...)
	}
	if len(found) == 0 {
		return Pass, ""
	}
	return Fail, strings.Join(firstOf(found, shownPlaceholders, excerptLineLength), "\n")
}

// CheckKind is a kind of item in the contract.
type CheckKind string

// The checks, in the order in which they are made.
const (
	PathCheck        CheckKind = "path"
	BuildCheck       CheckKind = "build"
	TestCheck        CheckKind = "test"
	PlaceholderCheck CheckKind = "placeholders"
	EvidenceCheck    CheckKind = "evidence"
)

// CheckStatus is how an item of the contract stands. Only Pass counts towards done.
type CheckStatus string

// The statuses.
const (
	Pass   CheckStatus = "pass"
	Fail   CheckStatus = "fail"
	Lapsed CheckStatus = "lapsed" // it was taken on another tree
	NotRun CheckStatus = "not run"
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
	if r.Check == EvidenceCheck && indexFold(t.Evidence, r.Name) < 0 {
		t.Evidence = append(t.Evidence, r.Name)
	}
}

// Checklist is the contract, item by item.
type Checklist struct {
	Complete bool          `json:"complete"`
	Checks   []CheckResult `json:"checks"`
}

// contract returns every check that the task must pass, none of them run.
func (t *Task) contract() []CheckResult {
	var checks []CheckResult
	add := func(check CheckKind, detail string, names ...string) {
		for _, name := range names {
			checks = append(checks, CheckResult{Check: check, Name: name, Status: NotRun, Detail: detail})
		}
	}
	add(PathCheck, "", slices.DeleteFunc(slices.Clone(t.Paths), pathglob.Excludes)...)
	add(BuildCheck, "", t.Builds...)
	add(TestCheck, "", t.Tests...)
	add(PlaceholderCheck, "", "none among the added lines")
	add(EvidenceCheck, `record it with memo task evidence NAME --note "WHAT YOU SAW"`, t.Evidence...)
	// The absence of placeholders alone shows nothing: an untouched tree has none.
	if len(checks) == 1 {
		add(EvidenceCheck, "the contract is empty; use memo task amend --test COMMAND, or memo task evidence", "any")
	}
	return checks
}

// Checklist holds the last results against the tree as it is now.
func (t *Task) Checklist(tree string) Checklist {
	list := Checklist{Complete: true, Checks: t.contract()}
	for i := range list.Checks {
		check := &list.Checks[i]
		if at := slices.IndexFunc(t.results, check.isFor); at >= 0 {
			if *check = t.results[at]; check.Tree != tree && check.Status != NotRun {
				check.Status, check.Detail = Lapsed, fmt.Sprintf("was a %s before the files changed", check.Status)
			}
		}
		list.Complete = list.Complete && check.Status == Pass
	}
	return list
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

func (c Checklist) String() string {
	var text strings.Builder
	for _, check := range c.Checks {
		fmt.Fprintln(&text, check.Line())
		lines := strings.FieldsFunc(plain.Text(check.Detail), func(r rune) bool { return r == '\n' })
		for _, line := range firstOf(lines, excerptLines+1, excerptLineLength) { // an excerpt and its exit status
			fmt.Fprintln(&text, "     ", line)
		}
	}
	return text.String() + c.Summary() + "\n"
}
