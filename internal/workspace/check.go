package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"memo/internal/cache"
	"memo/internal/drift"
	"memo/internal/guard"
	"memo/internal/plain"
	"memo/internal/task"
	"memo/internal/vocabulary"
	"memo/memory"
	"memo/memory/history"
	"memo/memory/stamp"
)

// guards is what there is to hold a proposal against.
type guards struct {
	rejections, assumptions, enforcers []*memory.Entry
	task                               *task.Task // nil if none is open
}

func (g guards) empty() bool {
	return g.task == nil && len(g.rejections)+len(g.assumptions)+len(g.enforcers) == 0
}

// guardLessons finds the lessons that the guard acts on. It remembers which folders have
// any, so that an unchanged store with none costs one small read.
func (w *Workspace) guardLessons(listing *memory.Listing) (g guards) {
	const cacheName = "guarded-folders"
	folders, saved := listing.Active(), cache.NewDecoder(cache.Of(w.Store).Load(cacheName))
	known := saved.Stamp().Same(listing.Stamp)
	if guarded := saved.Texts(); known && !saved.Failed() {
		folders = slices.DeleteFunc(slices.Clone(folders), func(f *memory.Folder) bool { return !slices.Contains(guarded, f.Path) })
	}
	var guarded []string
	entries := w.Store.Catalog(folders).Entries
	for i := range entries {
		entry := &entries[i]
		if entry.Enforces {
			g.enforcers = append(g.enforcers, entry)
		}
		switch {
		case entry.Type == memory.Rejected:
			g.rejections = append(g.rejections, entry)
		case entry.Type == memory.Assumption:
			g.assumptions = append(g.assumptions, entry)
		case !entry.Enforces && entry.Err == nil:
			continue
		}
		guarded = append(guarded, entry.File.Folder.Path)
	}
	if !known && len(entries) > 0 && listing.Stamp != stamp.Unsettled {
		var fresh cache.Encoder
		fresh.Stamp(listing.Stamp)
		fresh.Texts(slices.Compact(guarded))
		cache.Of(w.Store).Save(cacheName, fresh.Data)
	}
	return g
}

func (w *Workspace) guards(listing *memory.Listing) (g guards, err error) {
	g = w.guardLessons(listing)
	if g.task, err = w.tasks().Open(); errors.Is(err, task.ErrNoTask) {
		err = nil
	}
	return g, err
}

func (w *Workspace) thresholds() guard.Thresholds {
	set := w.Store.Settings.Guard.WithDefaults()
	return guard.Thresholds{Warn: float64(set.WarnAt), Block: float64(set.BlockAt)}
}

func (w *Workspace) guardWords() *vocabulary.Vocabulary {
	return vocabulary.New(w.Store.Settings.Guard.Vocabulary)
}

// concerns reports whether a lesson bears on the work: one of a subproject does when the
// user is in that folder, or the text names it.
func (w *Workspace) concerns(entry *memory.Entry, text string) bool {
	project := entry.File.Folder.Root.Project
	return project == "" || strings.HasPrefix(w.Store.Path(".")+"/", project+"/") || strings.Contains(text, project)
}

// Check holds a proposal against rejected ideas, stale assumptions, denied commands and the
// open task, and records the decision. With none of those it allows, and records nothing.
// Given a reason to override, the proposal goes ahead this once, whatever the answer.
func (w *Workspace) Check(ctx context.Context, text, override string) (guard.Verdict, error) {
	if strings.TrimSpace(text) == "" {
		return guard.Verdict{}, errors.New("the proposal is empty; say what you mean to do")
	}
	g, err := w.guards(w.Store.Scan())
	if err != nil || g.empty() {
		return guard.Conclude(text, nil), err
	}
	words := w.guardWords()
	proposal := guard.ReadProposal(words, text)
	reasons := slices.Concat(w.repeatedIdeas(ctx, g, proposal, text), w.leanedOn(ctx, g, proposal), w.denials(g, text))
	if g.task != nil {
		reasons = slices.Concat(reasons, w.redoneWork(g.task, proposal), w.loopsIn(g.task, proposal))
		reasons = append(reasons, w.driftReason(judge(words, g.task).Activity(text)))
	}
	return w.decide(ctx, guard.Conclude(text, reasons), override)
}

func (w *Workspace) repeatedIdeas(ctx context.Context, g guards, proposal *guard.Proposal, text string) (reasons []guard.Reason) {
	for _, entry := range g.rejections {
		idea := guard.IdeaOf(entry.Description)
		reason := guard.Reason{Module: guard.Rejection, Risk: proposal.Repeats(idea), Lesson: entry.Path()}
		if reason.Decision = w.thresholds().Decide(reason.Risk); reason.Decision != guard.Allow {
			reason.Message = fmt.Sprintf("%q was rejected", idea)
			if lesson, err := w.Store.Lesson(entry.File); err == nil {
				reason.Message += fmt.Sprintf(" on %s: %s", w.decidedOn(ctx, lesson), cmp.Or(guard.WhyOf(lesson), "no reason is given"))
			}
			reason.Details = []string{"if that no longer holds: memo reopen " + entry.File.Ref() + " --reason TEXT"}
			if !w.concerns(entry, text) {
				reason.Decision, reason.Message = guard.Warn, "in "+entry.File.Folder.Root.Project+", "+reason.Message
			}
		}
		reasons = append(reasons, reason)
	}
	return reasons
}

// decidedOn returns the day of a decision, which confirming it later does not move.
func (w *Workspace) decidedOn(ctx context.Context, lesson *memory.Lesson) string {
	day, err := memory.ParseDate(lesson.Field("date").Value)
	if err != nil {
		day = w.Ages(ctx).Of(lesson.Path, lesson.Date)
	}
	return day.Format(time.DateOnly)
}

// staleAssumptions returns those past their time, each with the day that it was last confirmed.
func (w *Workspace) staleAssumptions(ctx context.Context, g guards) (stale []*memory.Entry, dates []string) {
	ages := w.Ages(ctx)
	for _, entry := range g.assumptions {
		if day := ages.Of(entry.Path(), entry.Date); w.Store.Lifetimes().Stale(memory.Assumption, day, w.Store.Now()) {
			stale, dates = append(stale, entry), append(dates, day.Format(time.DateOnly))
		}
	}
	return stale, dates
}

func (w *Workspace) leanedOn(ctx context.Context, g guards, proposal *guard.Proposal) (reasons []guard.Reason) {
	stale, dates := w.staleAssumptions(ctx, g)
	for i, entry := range stale {
		if !proposal.Touches(entry.Description) {
			continue
		}
		confidence := ""
		if lesson, err := w.Store.Lesson(entry.File); err == nil {
			confidence = lesson.Field("confidence").Value
		}
		risk := guard.StaleRisk(confidence)
		reasons = append(reasons, guard.Reason{
			Module: guard.Assumption, Decision: w.thresholds().Decide(risk), Risk: risk, Lesson: entry.Path(),
			Message: fmt.Sprintf("this leans on %q (confidence %s), which is stale: last confirmed on %s", entry.Description, cmp.Or(confidence, "not given"), dates[i]),
			Details: []string{"if it still holds: memo confirm " + entry.File.Ref()},
		})
	}
	return reasons
}

// redoneWork only warns by default: a step may have to be done again.
func (w *Workspace) redoneWork(t *task.Task, proposal *guard.Proposal) (reasons []guard.Reason) {
	const risk = 0.6
	for _, step := range t.Done {
		if proposal.Redoes(step.Text) {
			message := fmt.Sprintf("%q was done on %s", step.Text, step.At.Format(time.DateOnly))
			if len(step.Commits) > 0 {
				message += ", in " + task.Short(step.Commits[0])
			}
			reasons = append(reasons, guard.Reason{Module: guard.Done, Decision: w.thresholds().Decide(risk), Risk: risk, Message: message})
		}
	}
	return reasons
}

func (w *Workspace) driftReason(result drift.Result) guard.Reason {
	reason := guard.Reason{Module: guard.Drift, Risk: result.Score, Message: strings.Join(result.Evidence, "; ")}
	if reason.Decision = w.thresholds().Decide(result.Score); reason.Decision != guard.Allow {
		reason.Decision = guard.Warn
	}
	if w.DriftDecision(result) == guard.Block {
		reason.Decision = guard.Block
	}
	return reason
}

// decide records a verdict in history, overridden if a reason is given. An override that
// cannot be recorded does not count; a plain decision stands regardless.
func (w *Workspace) decide(ctx context.Context, verdict guard.Verdict, override string) (guard.Verdict, error) {
	if override != "" && verdict.Decision != guard.Allow {
		verdict = verdict.Overridden(override)
	}
	const recordedLength, summaryLength = 2000, 100
	audit := history.Audit{Decision: string(verdict.Decision), Risk: verdict.Risk, Proposal: plain.Cut(verdict.Proposal, recordedLength)}
	for _, reason := range verdict.Reasons {
		audit.Reasons = append(audit.Reasons, fmt.Sprintf("%s: %s", reason.Module, plain.Cut(reason.Message, recordedLength)))
	}
	summary := "check " + audit.Decision
	if verdict.Override != nil {
		audit.Decision, audit.Override, audit.Reason = string(verdict.Override.Was), true, override
		summary = "override " + audit.Decision
	}
	_, err := w.Audit(ctx, summary+": "+plain.Cut(plain.Line(verdict.Proposal), summaryLength), audit)
	if err != nil && audit.Override {
		return guard.Verdict{}, fmt.Errorf("record the override: %w", err)
	} else if err != nil {
		w.Store.Warnf("the decision is not in the log: %v", err)
	}
	return verdict, nil
}
