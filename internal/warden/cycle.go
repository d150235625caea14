package warden

import (
	"context"
	"fmt"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"time"

	"memo/internal/git"
	"memo/internal/plain"
	"memo/internal/process"
	"memo/internal/secret"
	"memo/internal/task"
)

// spec returns the task for an item.
func (w *warden) spec(item string) task.Spec {
	spec := w.options.Spec
	spec.Goal, spec.Backlog = item, w.Backlog
	return spec
}

// begin opens the task of an item.
func (w *warden) begin(ctx context.Context, item *Item) error {
	spec := w.spec(item.Text)
	spec.Remarks = item.remarks
	t, err := w.tasks.Start(ctx, spec)
	if err != nil {
		return err
	}
	for _, limit := range t.Understood {
		w.sayf("Understood %q as %s", limit.Stated, limit.Flags())
	}
	terms, err := w.tasks.Terms()
	w.Current = &attempt{Item: item.Text, Terms: terms, Given: w.spec(item.Text)}
	if err != nil {
		return err
	}
	return w.save()
}

// restore takes back whatever was done to the task's terms.
func (w *warden) restore(ctx context.Context) (*task.Progress, error) {
	if err := w.tasks.Restore(w.Current.Terms, w.options.Spec); err != nil {
		return nil, err
	}
	return w.tasks.Progress(context.WithoutCancel(ctx))
}

// resume takes up the item that an earlier run left in hand. If its agent had finished, or had
// committed all that it did, the work is judged before another is started.
func (w *warden) resume(ctx context.Context) error {
	if w.Current == nil {
		return nil
	}
	status, err := w.restore(ctx)
	if err != nil {
		return err
	}
	item := w.next()
	if item == nil || !w.inHand(item) {
		return w.end(ctx, nil, "its item is no longer open")
	}
	if err := w.applyCommandLine(ctx, item); err != nil {
		return err
	}
	before, now := w.Current.Before, status.Now
	uncommitted := slices.ContainsFunc(now.InFlight, func(path string) bool { return !slices.Contains(before.InFlight, path) })
	committed := before.Tree != "" && now.Commit != before.Commit && now.Tree != before.Tree && !uncommitted
	w.Current.Changed = w.Current.Changed || before.Tree != "" && now.Tree != before.Tree
	switch {
	case len(status.Blockers) > 0:
		return w.park(ctx, item, status.Task)
	case w.Current.Changed && (w.Current.Claimed || committed):
		w.sayf("Checking the work that is there for %q", item.Text)
		return w.judge(ctx, item)
	}
	return nil
}

// applyCommandLine changes the terms of the task in hand, if this run was given other limits or checks.
func (w *warden) applyCommandLine(ctx context.Context, item *Item) (err error) {
	spec := w.spec(item.Text)
	if reflect.DeepEqual(spec, w.Current.Given) {
		return nil
	}
	if w.Current.Terms, err = w.tasks.Respecify(ctx, w.Current.Given, spec); err == nil {
		w.Current.Given = spec
	}
	return err
}

// cycle gives an item to one agent, and judges what it leaves. Progress is what it is for memo
// task resume, except that a step or a commit counts only if the files changed too.
func (w *warden) cycle(ctx context.Context, item *Item) (progress bool, err error) {
	if w.Current == nil {
		if err := w.begin(ctx, item); err != nil {
			return false, err
		}
	}
	before, err := w.tasks.Progress(ctx)
	if err != nil {
		return false, err
	}
	w.Current.Before, w.Current.Claimed = before.Now, false
	failure, err := w.runAgent(ctx, item, before)
	if err != nil {
		return false, err
	}
	after, err := w.restore(ctx)
	if err != nil {
		return false, err
	}
	changed := after.Now.Tree != before.Now.Tree
	progress = changed && (after.Now.Commit != before.Now.Commit || len(after.Done) > len(before.Done))
	w.Current.Changed, w.failed = w.Current.Changed || changed, nil
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case process.NeverRan(failure):
		return false, fmt.Errorf("the agent could not run: %w", failure)
	case len(after.Blockers) > 0:
		err = w.park(ctx, item, after.Task)
		return item.Status == Parked, err
	case failure != nil:
		if !changed {
			w.failed = failure
		}
		return progress, w.handOff(ctx, fmt.Sprintf("The agent ended with %s", failure), "")
	case changed && len(after.Handoffs) > len(before.Handoffs):
		w.sayf("The agent handed the item on")
		w.Current.Before, w.Current.Feedback = after.Now, ""
		return progress, w.sync()
	}
	w.Current.Claimed = true
	err = w.judge(ctx, item)
	return progress || item.Status == Done, err
}

// runAgent returns how the agent failed, apart from any error of the warden's own.
func (w *warden) runAgent(ctx context.Context, item *Item, status *task.Progress) (failure, err error) {
	brief, err := w.brief(ctx, item, status)
	if err == nil {
		err = w.save()
	}
	if err != nil {
		return nil, err
	}
	w.report.Cycles++
	w.sayf("[%d/%d] %s (cycle %d)", slices.Index(w.Items, item)+1, len(w.Items), item.Text, w.report.Cycles)
	agent := exec.CommandContext(ctx, w.options.Agent[0], w.options.Agent[1:]...)
	agent.Dir, agent.Stdin, agent.Stdout, agent.Stderr = w.store.Top, strings.NewReader(brief), w.options.Output, w.options.Output
	return process.Run(agent), nil
}

// judge runs the verifier, and ticks the item if it passes.
func (w *warden) judge(ctx context.Context, item *Item) error {
	if err := w.save(); err != nil {
		return err
	}
	started := w.store.Now()
	list, err := w.tasks.Verify(ctx)
	lapsed := func(check task.CheckResult) bool { return check.Status == task.Lapsed }
	if err == nil && slices.ContainsFunc(list.Checks, lapsed) { // a first run often leaves caches behind
		list, err = w.tasks.Verify(ctx)
	}
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if check, found := list.Unrunnable(); found {
		return fmt.Errorf("the %s %q could not run: %s", check.Check, check.Name, check.Detail)
	}
	if !w.Current.Changed {
		return w.handOff(ctx, "Not done: the agent changed nothing", "")
	}
	if !list.Complete {
		return w.handOff(ctx, "Not done: the verifier fails", list.Failures())
	}
	status, err := w.tasks.Progress(ctx)
	if err != nil {
		return err
	}
	changes, err := w.tasks.Changes(ctx, status.Task)
	if err != nil {
		return err
	}
	uncommitted := func(change git.FileDiff) bool { return slices.Contains(status.Now.InFlight, change.Path) }
	if item.Status = Done; !slices.ContainsFunc(changes, uncommitted) {
		item.Commit = status.Now.Commit
	}
	w.sayf("Done: verified in %s", w.store.Now().Sub(started).Round(time.Second))
	return w.end(ctx, item, "")
}

// handOff ends a cycle that left the item open, and tells the next agent why.
func (w *warden) handOff(ctx context.Context, why, detail string) error {
	w.sayf("%s", why)
	for line := range strings.Lines(detail) {
		w.sayf("  %s", strings.TrimRight(line, "\n"))
	}
	out, err := w.tasks.HandOff(ctx, why, "")
	if err != nil {
		return err
	}
	w.Current.Before, w.Current.Feedback = out.Now, strings.TrimSpace(why+".\n"+detail)
	return w.sync()
}

// park sets an item aside with its question. What it has changed stays, and no later item answers
// for that, so it must keep to the limits first.
func (w *warden) park(ctx context.Context, item *Item, t *task.Task) error {
	changes, err := w.tasks.Changes(ctx, t)
	if err != nil {
		return err
	}
	if crossings, _ := w.tasks.Crossings(ctx, t, changes); len(crossings) > 0 { // a manifest may be half written
		var detail strings.Builder
		for _, crossing := range crossings {
			fmt.Fprintln(&detail, crossing)
		}
		return w.handOff(ctx, "Not parked until what crosses the limits is undone", detail.String())
	}
	// The task's log stays on this machine, but the backlog is committed.
	item.Status, item.Question = Parked, plain.Line(secret.MaskHomes(strings.Join(strings.Fields(strings.Join(t.Blockers, " ")), " ")))
	w.sayf("Parked: %s", item.Question)
	if len(changes) > 0 {
		w.sayf("Its changes to %s stay, and are not verified", plain.Count(len(changes), "file"))
	}
	return w.end(ctx, item, "parked: "+item.Question)
}

// end writes the backlog and closes the task in hand, as verified unless a reason is given. A
// kill between the two leaves a task whose item is not open, which the next run closes.
func (w *warden) end(ctx context.Context, item *Item, abandon string) error {
	if err := w.takeStock(context.WithoutCancel(ctx), item); err != nil {
		return err
	}
	if err := w.sync(); err != nil {
		return err
	}
	ended, err := w.tasks.Finish(context.WithoutCancel(ctx), abandon)
	if err == nil && !ended.Finished {
		ended, err = w.tasks.Finish(context.WithoutCancel(ctx), "the files changed just after they were verified")
	}
	if err != nil {
		return err
	}
	w.Current = nil
	w.report.add(ended.Account)
	return w.save()
}
