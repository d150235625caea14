package guard

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"memo/internal/enforce"
	"memo/internal/git"
	"memo/internal/past"
	"memo/internal/shell"
	"memo/internal/txn"
	"memo/memory"
)

// An enforcer is a lesson with the rules that it enforces.
type enforcer struct {
	entry  *memory.Entry
	lesson *memory.Lesson
	enforce.Enforcement
}

func (g *Guard) readEnforcers(on grounds) (all []enforcer) {
	for _, entry := range on.enforcers {
		lesson, err := g.Store.Lesson(entry.File)
		if err != nil {
			g.Store.Warnf("%v", err)
			continue
		}
		all = append(all, enforcer{entry, lesson, enforce.ReadEnforcement(lesson)})
		for _, fault := range all[len(all)-1].Faults {
			g.Store.Warnf("%s: %s", entry.Path(), fault.Message)
		}
	}
	return all
}

func (e enforcer) reason(module Module, message string, details ...string) Reason {
	if why := WhyOf(e.lesson); why != "" && why != e.lesson.Description {
		details = slices.Insert(details, 0, why)
	}
	return Reason{Module: module, Decision: Block, Risk: 1, Message: message, Details: details, Lesson: e.entry.Path()}
}

// CheckCommand blocks a shell command line that a lesson denies. Only a denial is recorded.
func (g *Guard) CheckCommand(command string) (Verdict, error) {
	verdict := Conclude(command, g.denials(g.lessons(g.Store.Scan()), command))
	if verdict.Decision == Allow {
		return verdict, nil
	}
	// A hook that runs out of time lets the command through, so a busy history is not waited for.
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	return g.decide(ctx, verdict, "")
}

func (g *Guard) denials(on grounds, command string) (reasons []Reason) {
	if len(on.enforcers) == 0 {
		return nil
	}
	calls, branch := shell.Calls(command), g.Tasks.Position().Branch
	for _, e := range g.readEnforcers(on) {
		at := slices.IndexFunc(e.Denials, func(d enforce.Denial) bool { return d.Stops(calls, branch) })
		if at < 0 || !g.concerns(e.entry, command) {
			continue
		}
		where := ""
		if branches := e.Denials[at].Branches; len(branches) > 0 {
			where = " on " + strings.Join(branches, ", ")
		}
		reasons = append(reasons, e.reason(Deny, fmt.Sprintf("`%s` is denied%s: %s", e.Denials[at].Command, where, e.lesson.Description)))
	}
	return reasons
}

// recentDecisions is how far back an override is looked for. It lasts only until the next commit.
const recentDecisions = 100

// CheckStaged blocks a commit that adds a line which a lesson's pattern forbids. Given a
// reason to override, it lets just those lines into the next commit. With no pattern it
// asks git nothing.
func (g *Guard) CheckStaged(ctx context.Context, override string) (Verdict, error) {
	const proposal = "the staged changes"
	enforcers := slices.DeleteFunc(g.readEnforcers(g.lessons(g.Store.Scan())), func(e enforcer) bool { return len(e.Patterns) == 0 })
	if len(enforcers) == 0 {
		return Conclude(proposal, nil), nil
	}
	if git.Of(g.Store) == nil {
		return Verdict{}, errors.New("--staged needs a git repository")
	}
	changes, err := g.stagedLines(ctx)
	if err != nil {
		return Verdict{}, err
	}
	var reasons []Reason
	flagged := sha256.New()
	for _, e := range enforcers {
		if lines := e.Flag(changes, e.entry.File.Folder.Root.Project); len(lines) > 0 {
			reasons = append(reasons, e.reason(Pattern, e.lesson.Description, lines...))
			fmt.Fprintln(flagged, g.Tasks.Position().Commit, lines)
		}
	}
	if len(reasons) == 0 {
		return Conclude(proposal, nil), nil
	}
	verdict := Conclude(fmt.Sprintf("%s %.6x", proposal, flagged.Sum(nil)), reasons)
	if reason, found := g.overridden(ctx, verdict.Proposal); found {
		return verdict.Overridden(reason), nil
	}
	return g.decide(ctx, verdict, override)
}

// stagedLines returns the lines that the next commit adds. In a merge, those are the ones
// that no parent has. A line that only moves within its file, or is indented anew, is not added.
func (g *Guard) stagedLines(ctx context.Context) ([]git.FileDiff, error) {
	changes, err := g.Tasks.Work(git.Of(g.Store).StagedDiff(ctx, g.Tasks.Position().Commit))
	if err != nil {
		return nil, err
	}
	type place struct {
		path string
		line int
	}
	for _, parent := range git.Of(g.Store).MergeHeads() {
		theirs, err := g.Tasks.Work(git.Of(g.Store).StagedDiff(ctx, parent))
		if err != nil {
			return nil, err
		}
		added := map[place]bool{}
		for _, change := range theirs {
			for _, line := range change.Added {
				added[place{change.Path, line.Number}] = true
			}
		}
		for i, change := range changes {
			changes[i].Added = slices.DeleteFunc(change.Added, func(line git.Line) bool { return !added[place{change.Path, line.Number}] })
		}
	}
	for i, change := range changes {
		changes[i].Added = change.Fresh()
	}
	return changes, nil
}

// overridden returns the reason for which a proposal was lately let through.
func (g *Guard) overridden(ctx context.Context, proposal string) (reason string, found bool) {
	// If history cannot be read, nothing was let through.
	_ = txn.WithTimeline(ctx, g.Store, func(timeline *past.Timeline) error {
		seen := 0
		for step := range timeline.Own() {
			if step.Audit == nil {
				continue
			}
			reason, found = step.Audit.Reason, step.Audit.Override && step.Audit.Proposal == proposal
			if seen++; found || seen == recentDecisions {
				break
			}
		}
		return nil
	})
	return reason, found
}
