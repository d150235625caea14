// Package warden works through a Markdown checklist with one fresh agent after another.
//
// Each item becomes the work tree's open task, so the agent's hooks and commands know it. The
// warden keeps its own copy of that task's terms and of which items are done, and restores both
// after every agent. It runs only the commands that its caller gives, and never writes to git.
package warden

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"memo/internal/atomicfile"
	"memo/internal/filelock"
	"memo/internal/git"
	"memo/internal/guard"
	"memo/internal/plain"
	"memo/internal/task"
	"memo/memory"
)

// Options say what to run.
type Options struct {
	Backlog   string    // a path as typed
	Agent     []string  // a program and its arguments; it reads the brief from standard input
	Spec      task.Spec // the limits and the verifier of every item
	TimeLimit time.Duration
	MaxCycles int // 0 leaves it to the settings

	Progress func(line string) // is told each step, in text that is not yet safe to print
	Output   io.Writer         // takes all that the agent prints
}

// Outcome is how a run ended.
type Outcome string

// The outcomes.
const (
	AllDone    Outcome = "done"
	OnlyParked Outcome = "parked"
	Stopped    Outcome = "stopped" // stalled, interrupted, or out of time or cycles
	Failed     Outcome = "failed"  // the agent, the verifier or the warden itself could not run
)

// Report is the account of a run.
type Report struct {
	Outcome Outcome `json:"outcome"`
	Reason  string  `json:"reason"`
	Cycles  int     `json:"cycles"` // agents started
	Items   []*Item `json:"items"`
	task.Account
}

func (r *Report) add(one task.Account) {
	r.Rulings, r.Deferred = append(r.Rulings, one.Rulings...), append(r.Deferred, one.Deferred...)
}

type warden struct {
	state
	options   Options
	store     *memory.Store
	tasks     task.Tracker
	statePath string
	doc       *memory.Document // the backlog, as it was last read or written

	report Report
	cycles []task.Handoff
	failed error // how the latest agent ended, if it failed without changing anything

	stock      snapshot // from before the item in hand, or the start of the run
	footprints []footprint
}

func (w *warden) sayf(format string, args ...any) { w.options.Progress(fmt.Sprintf(format, args...)) }

// Run does the open items in order, until none is left or there is a reason to stop. It may be
// killed at any moment; the next Run goes on from there.
func Run(ctx context.Context, store *memory.Store, options Options) (Report, error) {
	w := &warden{options: options, store: store, tasks: guard.New(store).Tasks}
	w.report.Account = task.Account{Rulings: []task.Ruling{}, Deferred: []string{}, Blockers: []string{}}
	started := store.Now().Truncate(time.Second)
	unlock, err := w.open(ctx)
	if err != nil {
		return Report{}, err
	}
	defer unlock()
	timed, cancel := context.WithTimeoutCause(ctx, options.TimeLimit, fmt.Errorf("the time limit of %s is up", options.TimeLimit))
	defer cancel()
	if err = w.work(timed); err != nil && timed.Err() != nil {
		w.report.Outcome, w.report.Reason = Stopped, context.Cause(timed).Error()
	} else if err != nil {
		w.report.Outcome, w.report.Reason = Failed, err.Error()
	}
	if w.Current != nil { // its agents may have undone something too
		if err := w.takeStock(context.WithoutCancel(ctx), nil); err != nil {
			store.Warnf("%v", err)
		}
	}
	if err := w.sync(); err != nil {
		return Report{}, err // the state still says that it is running, as after a kill
	}
	if inHand, err := w.tasks.Report(context.WithoutCancel(ctx)); err == nil {
		w.report.add(inHand.Account)
	}
	if w.report.Ledger, err = w.tasks.LedgerSince(started); err != nil {
		store.Warnf("the report lacks the ledger: %v", err)
	}
	w.Running, w.report.Items = false, w.Items
	return w.report, w.save()
}

// open makes sure that a run can start, and that no other is under way.
func (w *warden) open(ctx context.Context) (unlock func(), err error) {
	repo := git.Of(w.store)
	if repo == nil {
		return nil, errors.New("work is verified against a git work tree, and this is none; run git init")
	}
	program, err := exec.LookPath(w.options.Agent[0])
	if err == nil {
		program, err = filepath.Abs(program)
	}
	if err != nil {
		return nil, fmt.Errorf("the agent cannot be started: %w", err)
	}
	w.options.Agent = append([]string{program}, w.options.Agent[1:]...)
	backlog, err := filepath.EvalSymlinks(w.store.Abs(w.store.Path(w.options.Backlog)))
	if err != nil {
		return nil, fmt.Errorf("the backlog cannot be read: %w", err)
	}
	w.state = state{Version: stateVersion, Backlog: w.store.Rel(backlog), Running: true}
	w.statePath = filepath.Join(repo.GitDir, "memo", "run.json")
	if err := atomicfile.MkdirAll(filepath.Dir(w.statePath)); err != nil {
		return nil, err
	}
	brief, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if unlock, err = filelock.Exclusive(brief, w.statePath+".lock"); errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("another memo run is at work in this work tree; give each its own with git worktree add")
	} else if err != nil {
		return nil, err
	}
	if err = w.takeOver(ctx); err != nil {
		unlock()
	}
	return unlock, err
}

// takeOver reads the state and the backlog, unless somebody else's task is open.
func (w *warden) takeOver(ctx context.Context) error {
	if err := w.load(ctx); err != nil {
		return err
	}
	terms, err := w.tasks.Terms()
	if err != nil {
		return err
	}
	if len(terms) > 0 && (w.Current == nil || !w.Current.Terms.SameTask(terms)) {
		return fmt.Errorf("the task %q is open; end it with memo task finish, or give it up with --abandon", terms[0].Text)
	}
	if err := w.sync(); err != nil || len(w.Items) > 0 {
		return err
	}
	return fmt.Errorf("%s has no checklist; write each item as \"- [ ] what to do\"", w.Backlog)
}

// work is the loop. It returns nil once it has set the outcome.
func (w *warden) work(ctx context.Context) error {
	if err := w.takeStock(ctx, nil); err != nil {
		return err
	}
	if err := w.resume(ctx); err != nil {
		return err
	}
	maxCycles := w.options.MaxCycles
	if maxCycles == 0 {
		maxCycles = int(w.store.Settings.Guard.WithDefaults().MaxCycles)
	}
	for item := w.next(); item != nil; item = w.next() {
		if reason := (&task.Task{Handoffs: w.cycles}).ReasonToStop(maxCycles); reason != "" && w.failed != nil {
			return fmt.Errorf("the agent failed without changing anything: %w", w.failed)
		} else if reason != "" {
			w.report.Outcome, w.report.Reason = Stopped, reason
			return nil
		}
		progress, err := w.cycle(ctx, item)
		if err != nil {
			return err
		}
		w.cycles = append(w.cycles, task.Handoff{Item: item.Text, Progress: progress})
	}
	w.report.Outcome, w.report.Reason = AllDone, "no item is left"
	if n := w.count(Parked); n > 0 {
		w.report.Outcome, w.report.Reason = OnlyParked, plain.Count(n, "item")+" left for a decision"
	}
	return nil
}

// next returns the item in hand, or else the first open one, or nil.
func (w *warden) next() *Item {
	open := slices.DeleteFunc(slices.Clone(w.Items), func(item *Item) bool { return item.Status != Open })
	if len(open) == 0 {
		return nil
	}
	return open[max(0, slices.IndexFunc(open, w.inHand))]
}

func (w *warden) count(status Status) (n int) {
	for _, item := range w.Items {
		if item.Status == status {
			n++
		}
	}
	return n
}
