package workspace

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
	"memo/internal/task"
	"memo/memory"
)

var errNoTree = errors.New("results are tied to a git work tree, and this is none; run git init")

// workTree is the content that results are tied to. Saving a lesson does not change it.
func (w *Workspace) workTree(ctx context.Context) (task.Tree, error) {
	if git.Of(w.Store) == nil {
		return nil, errNoTree
	}
	tree, err := task.ReadTree(ctx, git.Of(w.Store))
	maps.DeleteFunc(tree, func(path, _ string) bool { return w.isMemory(path) })
	return tree, err
}

// Verify makes every check in the open task's contract, and records each result with the
// tree that it was taken on. It is the only operation that runs a command of the user's.
func (w *Workspace) Verify(ctx context.Context) (task.Checklist, error) {
	t, err := w.openTask()
	if err != nil {
		return task.Checklist{}, err
	}
	before, err := w.workTree(ctx)
	if err == nil {
		err = w.refuseTrackedTask(ctx)
	}
	if err != nil {
		return task.Checklist{}, err
	}
	digest := before.Digest()
	for _, last := range t.Checklist(digest).Checks {
		if last.Check == task.EvidenceCheck {
			continue
		}
		result := task.Result{Check: last.Check, Name: last.Name, Tree: digest}
		result.Status, result.Detail = w.makeCheck(ctx, t, result)
		entries := []task.Entry{result.Entry()}
		switch isCommand := result.Check == task.TestCheck || result.Check == task.BuildCheck; {
		case isCommand && result.Status == task.Pass && t.Settles(result.Name):
			entries = append(entries, task.Passed(result.Name))
		case isCommand && result.Status == task.Fail && last.Status != task.Fail: // on the same tree, nothing new was tried
			entries = append(entries, task.Attempt{Command: result.Name, Failure: result.Detail}.Entry())
		}
		if t, err = w.Note(entries...); err != nil {
			return task.Checklist{}, err
		}
	}
	after, err := w.workTree(context.WithoutCancel(ctx))
	if err != nil {
		return task.Checklist{}, err
	}
	if changed := before.Differences(after); len(changed) > 0 {
		w.Store.Warnf("the results have lapsed, since files changed while the checks ran: %s; if the checks write them, have git ignore them",
			plain.List(changed, 5))
	}
	list := t.Checklist(after.Digest())
	if list.Complete && len(t.Builds)+len(t.Tests) > 0 && len(t.Attempts) > 0 {
		_, err = w.Note(task.Passed(""))
	}
	return list, err
}

// refuseTrackedTask keeps commands that came by git pull from being run. Git overwrites an
// ignored file without asking, so the folder's own .gitignore is no protection.
func (w *Workspace) refuseTrackedTask(ctx context.Context) error {
	out, err := git.Of(w.Store).Git(ctx, nil, "ls-files", "-z", "--", ":(icase)"+memory.StateName)
	if slices.ContainsFunc(git.Fields(out), func(path string) bool {
		return strings.EqualFold(path, memory.StateName) || strings.EqualFold(path, memory.StateName+"/"+task.LogName)
	}) {
		return fmt.Errorf("git tracks %[1]s/%s, so its commands may be someone else's and are not run; remove it with git rm -r %[1]s and start the task anew",
			memory.StateName, task.LogName)
	}
	return err
}

func (w *Workspace) makeCheck(ctx context.Context, t *task.Task, check task.Result) (task.Status, string) {
	if ctx.Err() != nil {
		return task.NotRun, "interrupted"
	}
	switch check.Check {
	case task.PathCheck:
		return task.FindPath(w.Store.Top, check.Name)
	case task.PlaceholderCheck:
		changes, err := w.taskChanges(ctx, t)
		if err != nil {
			return task.NotRun, err.Error()
		}
		return task.FindPlaceholders(changes)
	}
	return task.Run(ctx, w.Store.Top, check.Name, cmp.Or(t.TimeLimit, time.Duration(w.Store.Settings.Guard.WithDefaults().TimeLimit)))
}

// RecordEvidence logs a manual check or a review of the tree as it is now.
func (w *Workspace) RecordEvidence(ctx context.Context, name, note string, passed bool) (task.Result, error) {
	tree, err := w.workTree(ctx)
	if err != nil {
		return task.Result{}, err
	}
	result := task.Result{Check: task.EvidenceCheck, Name: plain.Line(strings.TrimSpace(name)), Status: task.Fail, Detail: note, Tree: tree.Digest()}
	if passed {
		result.Status = task.Pass
	}
	_, err = w.Note(result.Entry())
	return result, err
}

// StopReason tells an agent that is about to stop what its task still lacks, or returns "".
// It runs no check, and speaks once until there are new results.
func (w *Workspace) StopReason(ctx context.Context) (string, error) {
	t, err := w.tasks().Open()
	if errors.Is(err, task.ErrNoTask) || err == nil && (t.WasSentBack() || git.Of(w.Store) == nil) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	tree, err := w.workTree(ctx)
	if err != nil {
		return "", err
	}
	list := t.Checklist(tree.Digest())
	if list.Complete {
		return "", nil
	}
	if err := w.tasks().Append(w.Store.Now(), task.SentBack()); err != nil {
		return "", err
	}
	return "The open task is not verified. Run `memo task verify` and mend what fails, or say what is left.\n" + list.Outstanding(), nil
}
