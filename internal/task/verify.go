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
		entries := []LogEntry{result.Entry()}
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
