package workspace

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/drift"
	"memo/internal/git"
	"memo/internal/guard"
	"memo/internal/task"
	"memo/internal/vocabulary"
	"memo/memory"
)

// tasks is the work tree's own state folder, also when the lessons are kept elsewhere.
func (w *Workspace) tasks() task.Folder { return task.Folder(w.Store.Abs(memory.StateName)) }

// openTask returns the open task, or a Refusal that wraps task.ErrNoTask.
func (w *Workspace) openTask() (*task.Task, error) {
	t, err := w.tasks().Open()
	if errors.Is(err, task.ErrNoTask) {
		err = memory.Refusal{Err: err}
	}
	return t, err
}

func (w *Workspace) position() task.Position {
	if git.Of(w.Store) == nil {
		return task.Position{}
	}
	head := git.Of(w.Store).Head()
	return task.Position{Branch: head.Branch, Commit: head.Commit}
}

// locked runs a step that must not overlap another memo's.
func (w *Workspace) locked(ctx context.Context, step func() error) (err error) {
	store := w.Store
	if store.Detached {
		if store, err = memory.Open(ctx, store.Top, memory.Options{}); err != nil {
			return err
		}
	}
	unlock, err := store.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return step()
}

// Note adds entries to the open task's log, and returns the task as it then is.
func (w *Workspace) Note(entries ...task.Entry) (*task.Task, error) {
	if _, err := w.openTask(); err != nil {
		return nil, err
	}
	if err := w.tasks().Append(w.Store.Now(), entries...); err != nil {
		return nil, err
	}
	return w.openTask()
}

// preparePlan respells a plan's globs in place, from the top. Globs and commands are logged
// as typed, where other text is masked, so it refuses a secret in them.
func (w *Workspace) preparePlan(plan task.Plan) error {
	for _, command := range slices.Concat(plan.Builds, plan.Tests) {
		if err := refuseSecret(command, "the command", "export it as a variable, and name that in single quotes: '… $TOKEN'"); err != nil {
			return err
		}
	}
	for _, globs := range [][]string{plan.Scope, plan.Paths} {
		for i, typed := range globs {
			glob, err := w.globFromTop(typed)
			if err != nil {
				return err
			}
			if globs[i] = glob; !filepath.IsLocal(glob) {
				return memory.Refuse("%q is not a valid glob inside the repository", typed)
			}
		}
	}
	return nil
}

// StartTask opens a task in this work tree, which holds one at a time.
func (w *Workspace) StartTask(ctx context.Context, plan task.Plan) (*task.Task, error) {
	if strings.TrimSpace(plan.Goal) == "" {
		return nil, memory.Refuse("the goal is empty; say in a sentence what the task is for")
	}
	if err := w.preparePlan(plan); err != nil {
		return nil, err
	}
	var earlier []git.FileDiff
	if git.Of(w.Store) != nil {
		earlier, _ = w.changesSince(ctx, w.position().Commit) // without it, drift only sees more
	}
	err := w.locked(ctx, func() error {
		open, err := w.tasks().Open()
		if errors.Is(err, task.ErrNoTask) {
			return w.tasks().Start(w.Store.Now(), plan.Start(w.position(), earlier))
		}
		if err == nil {
			err = memory.Refuse("the task %q is open; go on with memo task resume, or end it with memo task finish", open.Goal)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return w.openTask()
}

// AmendTask adds to the open task's plan, after dropping the items named.
func (w *Workspace) AmendTask(plan task.Plan, dropped []string) (*task.Task, error) {
	t, err := w.openTask()
	if err != nil {
		return nil, err
	}
	for _, item := range dropped {
		if !t.Holds(item) {
			return nil, memory.Refuse("%q is not in the plan; give it as memo task show does", item)
		}
	}
	if err := w.preparePlan(plan); err != nil {
		return nil, err
	}
	return w.Note(plan.Amend(dropped))
}

// CompleteStep records a piece of work as done, with the commits named, or else with those
// made since the step before.
func (w *Workspace) CompleteStep(ctx context.Context, text string, revisions []string) (*task.Task, error) {
	t, err := w.openTask()
	if err != nil {
		return nil, err
	}
	step := task.Step{Text: text}
	for _, revision := range revisions {
		if git.Of(w.Store) == nil {
			return nil, memory.Refuse("--commit needs a git repository")
		}
		commit, err := git.Of(w.Store).ResolveCommit(ctx, revision)
		if err != nil {
			return nil, memory.Refuse("%q names no commit; check it with git log", revision)
		}
		step.Commits = append(step.Commits, commit)
	}
	if len(revisions) == 0 && w.position().Commit != "" {
		if step.Commits, err = w.unclaimedCommits(ctx, t); err != nil {
			return nil, err
		}
	}
	return w.Note(step.Entry())
}

// unclaimedCommits returns the latest of the task's own commits that no step names.
func (w *Workspace) unclaimedCommits(ctx context.Context, t *task.Task) (names []string, err error) {
	const most = 10 // more than this were merged, not made
	base := w.taskBase(ctx, t)
	commits, err := w.commitsAfter(ctx, append(t.Commits(), base)...)
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	own, _, err := git.Of(w.Store).Origins(ctx, base)
	for _, c := range commits {
		if len(names) < most && slices.Contains(own, c.commit) {
			names = append(names, c.commit)
		}
	}
	return names, err
}

// Unblock clears the one blocker whose text holds the given words, or with none, the only one.
func (w *Workspace) Unblock(text string) (t *task.Task, blocker string, err error) {
	t, err = w.openTask()
	if err != nil {
		return nil, "", err
	}
	matches := slices.DeleteFunc(slices.Clone(t.Blockers), func(blocker string) bool {
		return !strings.Contains(strings.ToLower(blocker), strings.ToLower(text))
	})
	if slices.Contains(matches, text) {
		matches = []string{text}
	}
	if text == "" && len(matches) != 1 {
		return nil, "", memory.Refuse("the task has %d blockers; give words of the one to clear, as memo task show lists it", len(matches))
	}
	if len(matches) != 1 {
		return nil, "", memory.Refuse("%d blockers match %q; memo task show lists them", len(matches), text)
	}
	t, err = w.Note(task.Unblocked(matches[0]))
	return t, matches[0], err
}

// Ended reports a finished task.
type Ended struct {
	Finished bool   `json:"finished"` // false if its contract is not met
	Log      string `json:"log"`      // where its log is now
	task.Checklist
}

// FinishTask closes the open task if its contract is met on the tree as it is, or if a
// reason to abandon it is given. It runs no check.
func (w *Workspace) FinishTask(ctx context.Context, abandon string) (ended Ended, err error) {
	status, err := w.TaskStatus(ctx)
	if err != nil {
		return ended, err
	}
	outcome := "verified"
	if ended.Checklist = status.Verifier; abandon != "" {
		outcome = "abandoned: " + abandon
	} else if !ended.Complete {
		return ended, nil
	}
	err = w.locked(ctx, func() error {
		past, err := w.tasks().Finish(w.Store.Now(), outcome)
		ended.Finished, ended.Log = err == nil, w.Store.Rel(past)
		return err
	})
	return ended, err
}

func judge(words *vocabulary.Vocabulary, t *task.Task) *drift.Judge {
	return drift.New(words, drift.Task{Goal: t.Goal, Criteria: t.Criteria, Scope: t.Scope})
}

// Drift judges an activity against the open task, or with none, all that has changed since
// the task started.
func (w *Workspace) Drift(ctx context.Context, activity string) (drift.Result, error) {
	t, err := w.openTask()
	if err != nil {
		return drift.Result{}, err
	}
	if strings.TrimSpace(activity) != "" {
		return judge(w.guardWords(), t).Activity(activity), nil
	}
	if git.Of(w.Store) == nil {
		return drift.Result{}, errors.New("without git there is no diff to judge; describe the activity instead")
	}
	changes, err := w.taskChanges(ctx, t)
	if err != nil {
		return drift.Result{}, fmt.Errorf("compare with the start of the task: %w", err)
	}
	var files []drift.Change
	for _, change := range slices.DeleteFunc(changes, t.Predates) {
		var added strings.Builder
		for _, line := range change.Added {
			added.WriteString(line.Text + "\n")
		}
		files = append(files, drift.Change{Path: change.Path, Added: added.String()})
	}
	return judge(w.guardWords(), t).Diff(files), nil
}

// DriftDecision says what a level of drift leads to: a warning, unless the settings let
// high drift block.
func (w *Workspace) DriftDecision(result drift.Result) guard.Decision {
	switch {
	case result.Level == drift.High && w.Store.Settings.Guard.DriftBlocks:
		return guard.Block
	case result.Level != drift.OnTask:
		return guard.Warn
	}
	return guard.Allow
}

// RecordRun adds an agent's run to this work tree's ledger.
func (w *Workspace) RecordRun(ctx context.Context, run task.AgentRun) error {
	if err := refuseSecret(run.Role, "the role", "choose another"); err != nil { // its slug would escape masking
		return err
	}
	return w.locked(ctx, func() error { return w.tasks().RecordRun(w.Store.Now(), run) })
}

// Ledger totals the recorded runs by role.
func (w *Workspace) Ledger() ([]task.RoleTotal, error) { return w.tasks().Ledger() }
