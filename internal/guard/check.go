package guard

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
	"memo/internal/plain"
	"memo/internal/shell"
	"memo/internal/task"
	"memo/internal/txn"
	"memo/internal/vocabulary"
	"memo/memory"
	"memo/memory/cite"
	"memo/memory/history"
	"memo/memory/stamp"
)

// A Guard judges proposals, commands and changes by a store's lessons and its open task.
type Guard struct {
	Store *memory.Store
	Tasks task.Tracker
}

// New returns the guard of a store.
func New(store *memory.Store) *Guard {
	g := &Guard{Store: store}
	g.Tasks = task.Tracker{
		Store:      store,
		Rejected:   func(t *task.Task) []string { return g.rejectionLines(t, g.lessons(store.Scan()).rejections, "") },
		Redoes:     func(next, done string) bool { return ReadProposal(g.words(), next).Redoes(done) },
		ReadLimits: g.readLimits,
	}
	return g
}

// grounds are what there is to hold a proposal against.
type grounds struct {
	rejections, assumptions, enforcers []*memory.Entry
	task                               *task.Task // nil if none is open
}

func (on grounds) empty() bool {
	return on.task == nil && len(on.rejections)+len(on.assumptions)+len(on.enforcers) == 0
}

// lessons finds the lessons that the guard acts on. It remembers which folders have
// any, so that an unchanged store with none costs one small read.
func (g *Guard) lessons(listing *memory.Listing) (on grounds) {
	saved, folders := cache.Keyed[[]string]{Dir: cache.Of(g.Store), Name: "guarded-folders"}, listing.Active()
	guarded, key := saved.Load()
	known := key.Same(listing.Stamp)
	if known {
		folders = slices.DeleteFunc(slices.Clone(folders), func(f *memory.Folder) bool { return !slices.Contains(guarded, f.Path) })
	}
	guarded = nil
	entries := g.Store.Catalog(folders).Entries
	for i := range entries {
		entry := &entries[i]
		if entry.Enforces {
			on.enforcers = append(on.enforcers, entry)
		}
		switch {
		case entry.Type == memory.Rejected:
			on.rejections = append(on.rejections, entry)
		case entry.Type == memory.Assumption:
			on.assumptions = append(on.assumptions, entry)
		case !entry.Enforces && entry.Err == nil:
			continue
		}
		guarded = append(guarded, entry.File.Folder.Path)
	}
	if !known && len(entries) > 0 && listing.Stamp != stamp.Unsettled {
		saved.Save(listing.Stamp, new(slices.Compact(guarded)))
	}
	return on
}

func (g *Guard) grounds(listing *memory.Listing) (on grounds, err error) {
	on = g.lessons(listing)
	if on.task, err = g.Tasks.Open(); errors.Is(err, task.ErrNoTask) {
		err = nil
	}
	return on, err
}

// grade returns the decision for a risk under the settings.
func (g *Guard) grade(risk float64) Decision {
	set := g.Store.Settings.Guard.WithDefaults()
	return decisionAt(risk, float64(set.WarnAt), float64(set.BlockAt))
}

func (g *Guard) words() *vocabulary.Vocabulary {
	return vocabulary.New(g.Store.Settings.Guard.Vocabulary)
}

// concerns reports whether a lesson bears on the work: one of a subproject does when the
// user is in that folder, or the text names it.
func (g *Guard) concerns(file memory.File, text string) bool {
	project := file.Folder.Root.Project
	return project == "" || strings.HasPrefix(g.Store.Path(".")+"/", project+"/") || strings.Contains(text, project)
}

// Check holds a proposal against rejected ideas, stale assumptions, denied commands and the
// open task, and records the decision. With none of those it allows, and records nothing.
// Given a reason to override, the proposal goes ahead this once, whatever the answer.
func (g *Guard) Check(ctx context.Context, text, override string) (Verdict, error) {
	if strings.TrimSpace(text) == "" {
		return Verdict{}, errors.New("the proposal is empty; say what you mean to do")
	}
	listing := g.Store.ScanWithGlobal()
	denied := g.denials(ctx, listing, text, shell.Parse(text, shell.POSIX, g.Store.Dir))
	on, err := g.grounds(listing)
	if err != nil || on.empty() && len(denied) == 0 {
		return Conclude(text, nil), err
	}
	g.readEnforcers(on) // for its warnings
	return g.decide(ctx, g.weigh(ctx, on, text, (*drift.Judge).Activity, denied), override)
}

// CheckPlan is Check for a plan that an agent submits, which is prose and no command. It records
// nothing; [Guard.Record] does.
func (g *Guard) CheckPlan(ctx context.Context, text string) (Verdict, error) {
	on, err := g.grounds(g.Store.ScanWithGlobal())
	if on.empty() {
		return Conclude(text, nil), err
	}
	return g.weigh(ctx, on, text, (*drift.Judge).Plan, nil), err
}

func (g *Guard) weigh(ctx context.Context, on grounds, text string, assess func(*drift.Judge, string) drift.Assessment, denied []Objection) Verdict {
	words := g.words()
	proposal := ReadProposal(words, text)
	reasons := slices.Concat(g.repeatedIdeas(ctx, on, proposal, text), g.leanedOn(ctx, on, proposal), denied)
	var work drift.Assessment
	if on.task != nil {
		work = assess(drift.New(words, on.task.Spec), text)
		reasons = slices.Concat(reasons, g.redoneWork(on.task, proposal), g.loopsIn(on.task, proposal), []Objection{g.driftReason(work)})
	}
	verdict := Conclude(text, reasons)
	verdict.Nearest, verdict.Further = g.nearest(on, proposal, verdict)
	if work.Unknown {
		verdict.Terms = work.Terms
	}
	return verdict
}

// Words miss an idea that is retold in others, so the reader is shown rejections to judge by:
// all while they take a few lines, and otherwise the nearest.
const (
	fewRejections     = 8
	nearestRejections = 5
)

// nearest returns the rejections that are no reason for a verdict, by how much of each the
// proposal has, and the number left out.
func (g *Guard) nearest(on grounds, proposal *Proposal, verdict Verdict) (shown []Rejected, further int) {
	entries := slices.DeleteFunc(slices.Clone(on.rejections), func(entry *memory.Entry) bool {
		return slices.ContainsFunc(verdict.Reasons, func(o Objection) bool { return o.Lesson == entry.Path() })
	})
	share := map[*memory.Entry]float64{}
	for _, entry := range entries {
		share[entry] = proposal.Has(IdeaOf(entry.Description))
	}
	slices.SortStableFunc(entries, func(a, b *memory.Entry) int { return cmp.Or(cmp.Compare(share[b], share[a]), b.Date.Compare(a.Date)) })
	if len(entries) > fewRejections {
		entries, further = entries[:nearestRejections], len(entries)-nearestRejections
	}
	shown = []Rejected{}
	for _, entry := range entries {
		near := Rejected{Idea: plain.Line(IdeaOf(entry.Description)), Lesson: entry.Path()}
		if lesson, err := g.Store.Lesson(entry.File); err == nil {
			near.Why = plain.Line(WhyOf(lesson))
		}
		shown = append(shown, near)
	}
	return shown, further
}

func (g *Guard) repeatedIdeas(ctx context.Context, on grounds, proposal *Proposal, text string) (reasons []Objection) {
	for _, entry := range on.rejections {
		idea := IdeaOf(entry.Description)
		reason := Objection{Module: Rejection, Risk: proposal.Repeats(idea), Lesson: entry.Path()}
		if reason.Decision = g.grade(reason.Risk); reason.Decision != Allow {
			reason.Message = fmt.Sprintf("%q was rejected", idea)
			if lesson, err := g.Store.Lesson(entry.File); err == nil {
				reason.Message += fmt.Sprintf(" on %s: %s", DecidedOn(ctx, g.Store, lesson), cmp.Or(WhyOf(lesson), "no reason is given"))
			}
			reason.Details = []string{"if that no longer holds: memo reopen " + entry.File.Ref() + " --reason TEXT"}
			if !g.concerns(entry.File, text) {
				reason.Decision, reason.Message = Warn, "in "+entry.File.Folder.Root.Project+", "+reason.Message
			}
		}
		reasons = append(reasons, reason)
	}
	return reasons
}

// staleAssumptions returns those past their time, each with the day that it was last confirmed.
func (g *Guard) staleAssumptions(ctx context.Context, on grounds) (stale []*memory.Entry, dates []string) {
	ages := cite.NewChecker(g.Store).Ages(ctx)
	for _, entry := range on.assumptions {
		if day := ages.Of(entry.Path(), entry.Date); g.Store.Lifetimes().Stale(memory.Assumption, day, g.Store.Now()) {
			stale, dates = append(stale, entry), append(dates, day.Format(time.DateOnly))
		}
	}
	return stale, dates
}

func (g *Guard) leanedOn(ctx context.Context, on grounds, proposal *Proposal) (reasons []Objection) {
	stale, dates := g.staleAssumptions(ctx, on)
	for i, entry := range stale {
		if !proposal.Touches(entry.Description) {
			continue
		}
		confidence := ""
		if lesson, err := g.Store.Lesson(entry.File); err == nil {
			confidence = lesson.Field("confidence").Value
		}
		risk := staleRisk(confidence)
		reasons = append(reasons, Objection{
			Module: Assumption, Decision: g.grade(risk), Risk: risk, Lesson: entry.Path(),
			Message: fmt.Sprintf("this leans on %q (confidence %s), which is stale: last confirmed on %s", entry.Description, cmp.Or(confidence, "not given"), dates[i]),
			Details: []string{"if it still holds: memo confirm " + entry.File.Ref()},
		})
	}
	return reasons
}

// redoneWork only warns by default: a step may have to be done again.
func (g *Guard) redoneWork(t *task.Task, proposal *Proposal) (reasons []Objection) {
	const risk = 0.6
	for _, step := range t.Done {
		if proposal.Redoes(step.Text) {
			message := fmt.Sprintf("%q was done on %s", step.Text, step.At.Format(time.DateOnly))
			if len(step.Commits) > 0 {
				message += ", in " + plain.ShortID(step.Commits[0])
			}
			reasons = append(reasons, Objection{Module: Done, Decision: g.grade(risk), Risk: risk, Message: message})
		}
	}
	return reasons
}

// decide records a verdict in history, overridden if a reason is given. An override that
// cannot be recorded does not count; a plain decision stands regardless.
func (g *Guard) decide(ctx context.Context, verdict Verdict, override string) (Verdict, error) {
	if override != "" && verdict.Decision != Allow {
		verdict = verdict.Overridden(override)
	}
	const recordedLength, summaryLength = 2000, 100
	audit := history.Audit{Decision: string(verdict.Decision), Risk: verdict.Risk, Proposal: plain.Cut(verdict.Proposal, recordedLength)}
	for _, reason := range verdict.Reasons {
		if g.Store.IsGlobal(reason.Lesson) { // its words stay out of the project's history
			reason.Message, reason.Lesson = "a global lesson", ""
		}
		audit.Reasons = append(audit.Reasons, fmt.Sprintf("%s: %s", reason.Module, plain.Cut(reason.Message, recordedLength)))
		if reason.Lesson != "" {
			audit.Lessons = append(audit.Lessons, reason.Lesson)
		}
	}
	summary := "check " + audit.Decision
	if verdict.Override != nil {
		audit.Decision, audit.Override, audit.Reason = string(verdict.Override.Was), true, override
		summary = "override " + audit.Decision
	}
	_, err := txn.Audit(ctx, g.Store, summary+": "+plain.Cut(plain.Line(verdict.Proposal), summaryLength), audit)
	if err != nil && audit.Override {
		return Verdict{}, fmt.Errorf("record the override: %w", err)
	} else if err != nil {
		g.Store.Warnf("the decision is not in the log: %v", err)
	}
	return verdict, nil
}

// DecidedOn returns the day of a decision, which confirming it later does not move.
func DecidedOn(ctx context.Context, store *memory.Store, lesson *memory.Lesson) string {
	day, err := memory.ParseDate(lesson.Field("date").Value)
	if err != nil {
		day = cite.NewChecker(store).Ages(ctx).Of(lesson.Path, lesson.Date)
	}
	return day.Format(time.DateOnly)
}
