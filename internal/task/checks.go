package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"memo/internal/git"
	"memo/internal/plain"
	"memo/memory"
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
	if err == nil {
		err = tr.refuseTrackedTask(ctx)
	}
	if err != nil {
		return Checklist{}, err
	}
	digest := before.Digest()
	for _, last := range t.Checklist(digest).Checks {
		if last.Check == EvidenceCheck {
			continue
		}
		result := Result{Check: last.Check, Name: last.Name, Tree: digest}
		result.Status, result.Detail = tr.makeCheck(ctx, t, result)
		entries := []Entry{result.Entry()}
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

// refuseTrackedTask keeps commands that came by git pull from being run. Git overwrites an
// ignored file without asking, so the folder's own .gitignore is no protection.
func (tr Tracker) refuseTrackedTask(ctx context.Context) error {
	tracked, err := git.Of(tr.Store).Matching(ctx, ":(icase)"+memory.StateName)
	if slices.ContainsFunc(tracked, func(path string) bool {
		return strings.EqualFold(path, memory.StateName) || strings.EqualFold(path, memory.StateName+"/"+LogName)
	}) {
		return fmt.Errorf("git tracks %[1]s/%s, so its commands may be someone else's and are not run; remove it with git rm -r %[1]s and start the task anew",
			memory.StateName, LogName)
	}
	return err
}

func (tr Tracker) makeCheck(ctx context.Context, t *Task, check Result) (Status, string) {
	if ctx.Err() != nil {
		return NotRun, "interrupted"
	}
	switch check.Check {
	case PathCheck:
		return FindPath(tr.Store.Top, check.Name)
	case PlaceholderCheck:
		changes, err := tr.Changes(ctx, t)
		if err != nil {
			return NotRun, err.Error()
		}
		return FindPlaceholders(changes)
	}
	return Run(ctx, tr.Store.Top, check.Name, cmp.Or(t.TimeLimit, time.Duration(tr.Store.Settings.Guard.WithDefaults().TimeLimit)))
}

// RecordEvidence logs a manual check or a review of the tree as it is now.
func (tr Tracker) RecordEvidence(ctx context.Context, name, note string, passed bool) (Result, error) {
	tree, err := tr.workTree(ctx)
	if err != nil {
		return Result{}, err
	}
	result := Result{Check: EvidenceCheck, Name: plain.Line(strings.TrimSpace(name)), Status: Fail, Detail: note, Tree: tree.Digest()}
	if passed {
		result.Status = Pass
	}
	_, err = tr.Note(result.Entry())
	return result, err
}

// StopReason tells an agent that is about to stop what its task still lacks, or returns "".
// It runs no check, and speaks once until there are new results.
func (tr Tracker) StopReason(ctx context.Context) (string, error) {
	t, err := tr.Folder().Open()
	if errors.Is(err, ErrNoTask) || err == nil && (t.WasSentBack() || git.Of(tr.Store) == nil) {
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
	if err := tr.Folder().Append(tr.Store.Now(), SentBack()); err != nil {
		return "", err
	}
	return "The open task is not verified. Run `memo task verify` and mend what fails, or say what is left.\n" + list.Outstanding(), nil
}
