package task

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/pathglob"
	"memo/internal/plain"
)

var errNoTree = errors.New("results are tied to a git work tree, and this is none; run git init")

// WorkTree is the content that results are tied to. Saving a lesson, or ticking an item, does not change it.
func (tr Tracker) WorkTree(ctx context.Context, t *Task) (git.Contents, error) {
	if git.Of(tr.Store) == nil {
		return nil, errNoTree
	}
	tree, err := git.Of(tr.Store).Contents(ctx)
	maps.DeleteFunc(tree, func(path, _ string) bool { return tr.isBookkeeping(t, path) })
	return tree, err
}

// openOnTree returns the open task, and the digest of the tree as it is now.
func (tr Tracker) openOnTree(ctx context.Context) (*Task, string, error) {
	t, err := tr.Open()
	if err != nil {
		return nil, "", err
	}
	tree, err := tr.WorkTree(ctx, t)
	return t, tree.Digest(), err
}

// Verify makes every check in the open task's contract, and records each result with the
// tree that it was taken on.
func (tr Tracker) Verify(ctx context.Context) (Checklist, error) {
	t, err := tr.Open()
	if err != nil {
		return Checklist{}, err
	}
	before, err := tr.WorkTree(ctx, t)
	if err != nil {
		return Checklist{}, err
	}
	given, err := folderOf(tr.Store).given()
	if err != nil {
		return Checklist{}, err
	}
	digest, sound := before.Digest(), true
	v := verifier{tr, t, before, given, nil, nil}
	v.changes, v.noChanges = tr.Changes(ctx, t) // before a command can write anything
	for _, last := range t.Checklist(digest).Checks {
		if !last.Check.isMade() {
			continue
		}
		result := CheckResult{Check: last.Check, Name: last.Name, Tree: digest}
		if result.Check == ReviewCheck && !sound {
			result.Status, result.Detail = Waiting, "it runs once the checks above pass"
		} else {
			result.Status, result.Detail = v.check(ctx, result)
		}
		sound = sound && (result.Status == Pass || result.Check == ReviewCheck)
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
	after, err := tr.WorkTree(context.WithoutCancel(ctx), t)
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

// A verifier makes a task's checks on one tree.
type verifier struct {
	Tracker
	task      *Task
	tree      git.Contents
	given     []string // the commands that may run
	changes   []git.FileDiff
	noChanges error // why the changes are not known
}

func (v verifier) check(ctx context.Context, check CheckResult) (CheckStatus, string) {
	switch {
	case ctx.Err() != nil:
		return NotRun, "interrupted"
	case check.Check == PathCheck:
		return v.findPath(v.task.required(check.Name), v.tree)
	case slices.Contains(commandChecks[:], check.Check):
		return v.runCheck(ctx, check)
	case v.noChanges != nil:
		return NotRun, v.noChanges.Error()
	case check.Check == PlaceholderCheck:
		return findPlaceholders(v.changes)
	case check.Check == ChangeCheck && len(v.changes) == 0:
		return Fail, "no file has changed since the start; if none has to: memo task amend --allow-empty"
	case check.Check == ChangeCheck:
		return Pass, ""
	}
	crossings, err := v.crossings(ctx, v.task, check.Check, v.changes)
	var found []string
	for _, crossing := range crossings {
		found = append(found, crossing.What)
	}
	if err != nil && found == nil {
		return NotRun, err.Error()
	}
	return failFor(found)
}

// failFor fails a check if it found anything, and lists the first of that.
func failFor(found []string) (CheckStatus, string) {
	if len(found) == 0 {
		return Pass, ""
	}
	return Fail, strings.Join(firstOf(found, excerptLines, excerptLineLength), "\n")
}

func (v verifier) runCheck(ctx context.Context, check CheckResult) (CheckStatus, string) {
	if !slices.Contains(v.given, check.Name) {
		// The command must come back exactly, and shell.Quote leaves out one that has a tab or several lines.
		return NotRun, fmt.Sprintf("memo has no record that you gave this command here; if you trust it, give it again:\n"+
			"memo task amend --%s '%s'", check.Check, strings.ReplaceAll(check.Name, "'", `'\''`))
	}
	if check.Check == LintCheck {
		return v.ratchet(ctx, v.task, check.Name)
	}
	var output headAndTail
	ended := v.run(ctx, v.task, check.Name, &output, "MEMO_BASE="+v.taskBase(ctx, v.task))
	return ended.result(output.String())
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

// RecordEvidence logs a manual check or a review of the tree as it is now. Evidence for a criterion
// is named by its text or its number.
func (tr Tracker) RecordEvidence(ctx context.Context, name, note string, passed bool) (CheckResult, error) {
	t, tree, err := tr.openOnTree(ctx)
	if err != nil {
		return CheckResult{}, err
	}
	if name, err = t.evidenceName(strings.TrimSpace(name)); err != nil {
		return CheckResult{}, err
	}
	result := CheckResult{Check: EvidenceCheck, Name: plain.Line(name), Status: Fail, Detail: note, Tree: tree}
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
	tree, err := tr.WorkTree(ctx, t)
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
