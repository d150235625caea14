package task

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/pathglob"
	"memo/memory"
)

// A Tracker keeps the task of one work tree.
type Tracker struct {
	Store *memory.Store
	// Rejected returns the rejected ideas that bear on a task, a line each.
	Rejected func(*Task) []string
	// Redoes reports whether the next action repeats work that is done.
	Redoes func(next, done string) bool
	// ReadLimits finds the limits that a goal and criteria put in words. It may be nil.
	ReadLimits func(context.Context, Spec) []StatedLimit
}

// Position returns what the work tree has checked out.
func (tr Tracker) Position() Position {
	if git.Of(tr.Store) == nil {
		return Position{}
	}
	head := git.Of(tr.Store).Head()
	return Position{Branch: head.Branch, Commit: head.Commit}
}

// ErrNoTask means that no task is open in this work tree.
var ErrNoTask = errors.New(`no task is open; begin one with memo task start "GOAL"`)

// Open returns the open task, or a Refusal that wraps [ErrNoTask].
func (tr Tracker) Open() (*Task, error) {
	log, err := folderOf(tr.Store).readForUser(logName)
	if err != nil {
		return nil, err
	}
	return taskIn(log.content)
}

func taskIn(log []byte) (*Task, error) {
	if t := replay(readLog(log)); t != nil {
		return t, nil
	}
	return nil, memory.Refusal{Err: ErrNoTask}
}

// update calls change with the log, while no other memo can write. It takes no context, since
// an interrupted command still has its result recorded.
func (tr Tracker) update(change func(f logFolder, log savedLog) error) error {
	f := folderOf(tr.Store)
	return f.locked(context.Background(), func() error {
		log, err := f.read(logName)
		if err != nil {
			return err
		}
		return change(f, log)
	})
}

// Note adds entries to the open task's log, and returns the task as it then is.
func (tr Tracker) Note(entries ...Event) (t *Task, err error) {
	if log, err := folderOf(tr.Store).read(logName); err == nil && len(log.content) == 0 {
		return taskIn(nil) // without making the state folder
	}
	err = tr.update(func(f logFolder, log savedLog) error {
		content := appendLog(log.content, tr.Store.Now(), entries...)
		if t, err = taskIn(content); err != nil {
			return err
		}
		return f.write(log, content)
	})
	return t, err
}

// saveSpec adds a start or an amendment to a log that holds before. This alone lets a command
// be run: it is noted as given where git cannot write, for as long as the spec holds it.
func (tr Tracker) saveSpec(f logFolder, log savedLog, before []byte, given []string, change Event) (*Task, error) {
	content := appendLog(before, tr.Store.Now(), change)
	t, err := taskIn(content)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(pathglob.CheckList(t.Scope), pathglob.CheckList(t.Forbid), pathglob.CheckList(t.Paths)); err != nil {
		return nil, memory.Refuse("a glob %w", err)
	}
	for _, kind := range commandChecks {
		given = append(given, change.all(string(kind))...)
	}
	given = slices.DeleteFunc(t.commands(), func(command string) bool { return !slices.Contains(given, command) })
	if err := f.saveGiven(given); err != nil {
		return nil, err
	}
	return t, f.write(log, content)
}

// prepareSpec respells a spec's globs from the top. Globs and commands are logged
// as typed, where other text is masked, so it refuses a secret in them.
func (tr Tracker) prepareSpec(spec *Spec) error {
	for _, command := range spec.commands() {
		if err := memory.RefuseSecret(command, "the command", "export it as a variable, and name that in single quotes: '… $TOKEN'"); err != nil {
			return err
		}
	}
	spec.Scope, spec.Forbid, spec.Paths = slices.Clone(spec.Scope), slices.Clone(spec.Forbid), slices.Clone(spec.Paths)
	for _, globs := range [][]string{spec.Scope, spec.Forbid, spec.Paths} {
		for i, typed := range globs {
			glob, err := tr.Store.GlobFromTop(typed)
			if err != nil {
				return err
			}
			if globs[i] = glob; !filepath.IsLocal(strings.TrimLeft(glob, "!/")) {
				return memory.Refuse("%q is not a valid glob inside the repository", typed)
			}
		}
	}
	return nil
}

const logTitle = "# Task\n\n"

// Start opens a task in this work tree, which holds one at a time.
func (tr Tracker) Start(ctx context.Context, spec Spec) (t *Task, err error) {
	if strings.TrimSpace(spec.Goal) == "" {
		return nil, memory.Refuse("the goal is empty; say in a sentence what the task is for")
	}
	if err := tr.prepareSpec(&spec); err != nil {
		return nil, err
	}
	isOpen := func(open *Task) error {
		return memory.Refuse("the task %q is open; go on with memo task resume, or end it with memo task finish", open.Goal)
	}
	if open, _ := tr.Open(); open != nil { // before any command runs
		return nil, isOpen(open)
	}
	understood := tr.understand(ctx, &spec, &Task{})
	planned := &Task{Spec: spec}
	baselines, err := tr.takeBaselines(ctx, planned, spec.Lints)
	if err != nil {
		return nil, err
	}
	earlier, err := tr.earlierChanges(ctx, planned)
	if err != nil {
		tr.Store.Warnf("changes that are there already will count as the task's: %v", err)
	}
	entry := spec.start(tr.Position(), earlier).withCovers(understood)
	entry.Fields = append(entry.Fields, baselines...)
	err = tr.update(func(f logFolder, log savedLog) error {
		if open := replay(readLog(log.content)); open != nil {
			return isOpen(open)
		}
		if t, err = tr.saveSpec(f, log, []byte(logTitle), nil, entry); err == nil {
			t.Understood = understood
		}
		return err
	})
	return t, err
}

// Amend adds to the open task's spec, after dropping the items named.
func (tr Tracker) Amend(ctx context.Context, spec Spec, dropped []string) (*Task, error) {
	t, err := tr.Open()
	if err != nil {
		return nil, err
	}
	for _, item := range dropped {
		if !t.holds(item) {
			return nil, memory.Refuse("%q is not in the plan; give it as memo task show does", item)
		}
	}
	if err := tr.prepareSpec(&spec); err != nil {
		return nil, err
	}
	t.amend(Event{}.withExact("drop", dropped...))
	t.TimeLimit = cmp.Or(spec.TimeLimit, t.TimeLimit)
	understood := tr.understand(ctx, &spec, t)
	baselines, err := tr.takeBaselines(ctx, t, spec.Lints)
	if err != nil {
		return nil, err
	}
	if len(baselines) > 0 && git.Of(tr.Store) != nil {
		if changes, _ := tr.Changes(ctx, t); len(changes) > 0 {
			tr.Store.Warnf("the task has changed files already, so what the lint command says of them is part of its baseline")
		}
	}
	entry := spec.fill(newEntry("amend", spec.Goal).withExact("drop", dropped...)).withCovers(understood)
	entry.Fields = append(entry.Fields, baselines...)
	err = tr.update(func(f logFolder, log savedLog) error {
		given, err := f.given()
		if err != nil {
			return err
		}
		if t, err = tr.saveSpec(f, log, log.content, given, entry); err == nil {
			t.Understood = understood
		}
		return err
	})
	return t, err
}

// CompleteStep records a piece of work as done, with the commits named, or else with those
// made since the step before.
func (tr Tracker) CompleteStep(ctx context.Context, text string, revisions []string) (*Task, error) {
	t, err := tr.Open()
	if err != nil {
		return nil, err
	}
	if len(revisions) > 0 && git.Of(tr.Store) == nil {
		return nil, memory.Refuse("--commit needs a git repository")
	}
	step := DoneStep{Text: text}
	for _, revision := range revisions {
		commit, err := git.Of(tr.Store).ResolveCommit(ctx, revision)
		if errors.Is(err, git.ErrNoCommit) {
			return nil, memory.Refuse("%q names no commit; check it with git log", revision)
		} else if err != nil {
			return nil, err
		}
		step.Commits = append(step.Commits, commit)
	}
	if len(revisions) == 0 && tr.Position().Commit != "" {
		if step.Commits, err = tr.unclaimedCommits(ctx, t); err != nil {
			return nil, err
		}
	}
	return tr.Note(step.Entry())
}

// unclaimedCommits returns the latest of the task's own commits that no step names.
func (tr Tracker) unclaimedCommits(ctx context.Context, t *Task) (names []string, err error) {
	const most = 10 // more than this were merged, not made
	base := tr.taskBase(ctx, t)
	commits, err := tr.commitsAfter(ctx, append(t.Commits(), base)...)
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	own, _, err := git.Of(tr.Store).Origins(ctx, base)
	for _, c := range commits {
		if len(names) < most && slices.Contains(own, c.Name) {
			names = append(names, c.Name)
		}
	}
	return names, err
}

// Unblock clears the one blocker whose text holds the given words, or with none, the only one.
func (tr Tracker) Unblock(text string) (t *Task, blocker string, err error) {
	t, err = tr.Open()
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
	t, err = tr.Note(newEntry("unblock", matches[0]))
	return t, matches[0], err
}
