package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"memo/internal/git"
	"memo/internal/guard"
	"memo/internal/shell"
	"memo/memory"
)

// An enforcer is a lesson with the rules that it enforces.
type enforcer struct {
	entry  *memory.Entry
	lesson *memory.Lesson
	guard.Enforcement
}

func (w *Workspace) readEnforcers(g guards) (all []enforcer) {
	for _, entry := range g.enforcers {
		lesson, err := w.Store.Lesson(entry.File)
		if err != nil {
			w.Store.Warnf("%v", err)
			continue
		}
		all = append(all, enforcer{entry, lesson, guard.ReadEnforcement(lesson)})
		for _, fault := range all[len(all)-1].Faults {
			w.Store.Warnf("%s: %s", entry.Path(), fault.Message)
		}
	}
	return all
}

func (e enforcer) reason(module guard.Module, message string, details ...string) guard.Reason {
	if why := guard.WhyOf(e.lesson); why != "" && why != e.lesson.Description {
		details = slices.Insert(details, 0, why)
	}
	return guard.Reason{Module: module, Decision: guard.Block, Risk: 1, Message: message, Details: details, Lesson: e.entry.Path()}
}

// CheckCommand blocks a shell command line that a lesson denies. Only a denial is recorded.
func (w *Workspace) CheckCommand(command string) (guard.Verdict, error) {
	verdict := guard.Conclude(command, w.denials(w.guardLessons(w.Store.Scan()), command))
	if verdict.Decision == guard.Allow {
		return verdict, nil
	}
	// A hook that runs out of time lets the command through, so a busy history is not waited for.
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	return w.decide(ctx, verdict, "")
}

func (w *Workspace) denials(g guards, command string) (reasons []guard.Reason) {
	if len(g.enforcers) == 0 {
		return nil
	}
	calls, branch := shell.Calls(command), w.position().Branch
	for _, e := range w.readEnforcers(g) {
		at := slices.IndexFunc(e.Denials, func(d guard.Denial) bool { return d.Stops(calls, branch) })
		if at < 0 || !w.concerns(e.entry, command) {
			continue
		}
		where := ""
		if branches := e.Denials[at].Branches; len(branches) > 0 {
			where = " on " + strings.Join(branches, ", ")
		}
		reasons = append(reasons, e.reason(guard.Deny, fmt.Sprintf("`%s` is denied%s: %s", e.Denials[at].Command, where, e.lesson.Description)))
	}
	return reasons
}

// recentDecisions is how far back an override is looked for. It lasts only until the next commit.
const recentDecisions = 100

// CheckStaged blocks a commit that adds a line which a lesson's pattern forbids. Given a
// reason to override, it lets just those lines into the next commit. With no pattern it
// asks git nothing.
func (w *Workspace) CheckStaged(ctx context.Context, override string) (guard.Verdict, error) {
	const proposal = "the staged changes"
	enforcers := slices.DeleteFunc(w.readEnforcers(w.guardLessons(w.Store.Scan())), func(e enforcer) bool { return len(e.Patterns) == 0 })
	if len(enforcers) == 0 {
		return guard.Conclude(proposal, nil), nil
	}
	if git.Of(w.Store) == nil {
		return guard.Verdict{}, errors.New("--staged needs a git repository")
	}
	changes, err := w.stagedLines(ctx)
	if err != nil {
		return guard.Verdict{}, err
	}
	var reasons []guard.Reason
	flagged := sha256.New()
	for _, e := range enforcers {
		if lines := e.Flag(changes, e.entry.File.Folder.Root.Project); len(lines) > 0 {
			reasons = append(reasons, e.reason(guard.Pattern, e.lesson.Description, lines...))
			fmt.Fprintln(flagged, w.position().Commit, lines)
		}
	}
	if len(reasons) == 0 {
		return guard.Conclude(proposal, nil), nil
	}
	verdict := guard.Conclude(fmt.Sprintf("%s %.6x", proposal, flagged.Sum(nil)), reasons)
	log, _ := w.Log(ctx, LogRequest{Audit: true, Limit: recentDecisions}) // if it cannot be read, nothing was let through
	for _, entry := range log.Entries {
		if entry.Audit != nil && entry.Audit.Override && entry.Audit.Proposal == verdict.Proposal {
			return verdict.Overridden(entry.Audit.Reason), nil
		}
	}
	return w.decide(ctx, verdict, override)
}
