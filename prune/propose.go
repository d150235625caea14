package prune

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"memo/index"
	"memo/internal/txn"
	"memo/lint"
	"memo/memory"
	"memo/memory/cite"
	"memo/memory/recheck"
	"memo/memory/usage"
)

// Facts is what a plan is made from. Maps are by a lesson's path and may be nil.
type Facts struct {
	// Catalog holds the lessons in use, without the archived ones.
	Catalog *memory.Catalog
	// Read returns a lesson whole. It is called for candidates only.
	Read    func(*memory.Entry) (*memory.Lesson, error)
	Indexes []Index
	Cap     index.Size

	Findings  []lint.Finding
	Unchecked []lint.Unchecked
	Citations map[string]cite.Evidence
	Statuses  map[string]cite.Status
	Doubts    map[string]recheck.Lesson
	// Private has the lessons that git does not share. It need only cover those that resemble another.
	Private map[string]bool
	// Use is how the lessons have been used on this machine.
	Use usage.Counts
	// Backlinks lists the lessons that link to each.
	Backlinks map[string][]string
	// Dates says when each lesson was last written or verified.
	Dates     map[string]time.Time
	Lifetimes memory.Lifetimes
	Now       time.Time
}

// An Index is an agent's MEMORY.md.
type Index struct {
	Agent string
	Index *index.Index
}

// Options adjust [New].
type Options struct {
	// Fit plans only what gives each full index room, and archives where it would
	// otherwise delete or merge.
	Fit bool
	// Also lists lessons, by path, to give a step even with nothing against them.
	Also []string
	// Old proposes lessons for their age, whatever their type.
	Old bool
}

// Repairs reports whether a finding is one that [Fix] mends.
func Repairs(finding lint.Finding) bool {
	return finding.Fixable && (Reason(finding.Rule) == DeadPath || Reason(finding.Rule) == DanglingEntry)
}

type planner struct {
	Facts
	old      bool
	findings map[string][]lint.Finding
	lessons  map[string]*memory.Lesson // nil for one that cannot be read
	promoted map[string][]string       // see pairAgents
}

// New makes a plan. Pinned lessons get no step.
func New(facts Facts, options Options) *Plan {
	p := &planner{Facts: facts, old: options.Old, findings: map[string][]lint.Finding{}, lessons: map[string]*memory.Lesson{}, promoted: map[string][]string{}}
	for _, finding := range facts.Findings {
		p.findings[finding.Path] = append(p.findings[finding.Path], finding)
	}
	p.pairAgents()

	var steps []Step
	for _, listed := range facts.Indexes {
		if step, ok := p.indexStep(listed); ok {
			steps = append(steps, step)
		}
	}
	for i := range facts.Catalog.Entries {
		entry := &facts.Catalog.Entries[i]
		if step, ok := p.lessonStep(entry, slices.Contains(options.Also, entry.Path())); ok {
			steps = append(steps, step)
		}
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Doubt, a.Doubt)) })
	steps = p.resolveConflicts(steps)

	plan := &Plan{Unchecked: append([]lint.Unchecked{}, facts.Unchecked...), Digests: map[string]string{}, cap: facts.Cap, catalog: facts.Catalog, read: p.lesson}
	plan.measure(facts)
	if options.Fit {
		steps = p.fit(plan, steps)
	}
	for _, step := range steps {
		for _, file := range slices.Concat([]string{step.Path, step.Into}, step.With) {
			if lesson := p.lesson(file); lesson != nil {
				plan.Digests[file] = Digest(lesson.Text)
			}
		}
	}
	return plan.with(steps)
}

// lesson returns the lesson at a path, or nil.
func (p *planner) lesson(file string) *memory.Lesson {
	lesson, known := p.lessons[file]
	if entry := p.Catalog.At(file); !known && entry != nil {
		lesson, _ = p.Read(entry) // lint reports what cannot be read
		p.lessons[file] = lesson
	}
	return lesson
}

// found returns a file's findings under one rule.
func (p *planner) found(file string, rule Reason) []lint.Finding {
	return filter(p.findings[file], func(f lint.Finding) bool { return reasonOf(f) == rule })
}

func (p *planner) indexStep(listed Index) (Step, bool) {
	step := Step{Action: Fix, Path: listed.Index.Path, Ref: listed.Agent + "/" + memory.IndexName, Safe: true, Score: certain}
	repairs := filter(p.findings[step.Path], Repairs)
	step.Reasons = distinct(repairs, func(f lint.Finding) Reason {
		if reasonOf(f) == DeadPath {
			return RenamedPath
		}
		return DanglingEntry
	})
	for _, finding := range repairs {
		if step.Evidence = append(step.Evidence, finding.Message); finding.Suggestion == "" {
			step.Dead = append(step.Dead, finding.Target)
		} else {
			step.Moved = append(step.Moved, finding.Target)
		}
	}
	step.Description = fmt.Sprintf("The index of %s points to files that are not there", listed.Agent)
	return step, len(step.Reasons) > 0
}

// lessonStep weighs the signals against a lesson. The weightiest picks the action.
func (p *planner) lessonStep(entry *memory.Entry, wanted bool) (Step, bool) {
	file := entry.Path()
	if entry.Pinned || !wanted && !p.recurs(file) && len(p.findings[file])+len(p.promoted[file])+len(p.movedOn(file)) == 0 || p.lesson(file) == nil {
		return Step{}, false
	}
	signals := p.signals(p.lesson(file))
	if len(signals) == 0 && !wanted {
		return Step{}, false
	}
	slices.SortStableFunc(signals, func(a, b signal) int { return cmp.Compare(b.weight, a.weight) })

	step := Step{Action: Skip, Path: file, Line: entry.File.Line(), Ref: entry.File.Ref(), Description: entry.Description, Reasons: []Reason{}, With: p.promoted[file]}
	step.Doubt = p.Doubts[file].Doubt
	harmless := 1 - step.Doubt // the chance that no signal is acted on
	for _, s := range signals {
		if !s.inDoubt || step.Doubt == 0 {
			harmless *= 1 - s.weight
		}
		step.Reasons = append(step.Reasons, s.reasons...)
		step.Evidence, step.Dead = append(step.Evidence, s.evidence...), append(step.Dead, s.dead...)
		step.Into, step.Moved = cmp.Or(step.Into, s.into), append(step.Moved, s.moved...)
	}
	for _, sign := range p.Doubts[file].Signs {
		if sign.Rule == "" || sign.Rule == recheck.Rewritten { // the findings are among the signals
			step.Evidence = append(step.Evidence, sign.Reasons...)
		}
	}
	if len(signals) > 0 {
		step.Action, step.Safe = signals[0].action, signals[0].safe
	}
	step.Score = 1 - harmless
	p.adjustForDependents(&step, entry, signals)
	p.adjustForLayout(&step, entry)
	p.weighUse(&step)
	step.Evidence = append(step.Evidence, p.ageAndLinks(step))
	step.Score = math.Round(step.Score*100) / 100
	return step, true
}

// adjustForDependents adjusts the action for what else depends on the lesson.
func (p *planner) adjustForDependents(step *Step, entry *memory.Entry, signals []signal) {
	linked := len(p.Backlinks[step.Path])
	switch {
	case step.Safe:
	case Guards(entry.Header) && step.Action.Removes():
		step.Action = Edit
		step.Evidence = append(step.Evidence, "memo check relies on it")
	case linked == 0 && len(filter(signals, func(s signal) bool { return s.action == Archive })) > 1:
		// A status note about code that is gone. Either alone may still hold a lesson worth finding.
		step.Action = Delete
	case step.Action == Archive && !signals[0].inDoubt:
		// Each link suggests that someone found the lesson useful.
		step.Score *= 1 - 0.04*float64(min(linked, 5))
	}
}

// adjustForLayout keeps a step from changing another tool's memory unasked, or against its format.
func (p *planner) adjustForLayout(step *Step, entry *memory.Entry) {
	step.agent = entry.Agent()
	for _, file := range step.Files() {
		if other := p.Catalog.At(file); other != nil && other.File.Guest() {
			step.Guest, step.Safe = true, false
		}
	}
	if into := p.Catalog.At(step.Into); step.Action == Merge && into != nil && into.File.Keyless() {
		step.Action = Archive
	}
}

// Guards reports whether taking a lesson out of use would let something through
// that it now stops.
func Guards(header memory.Header) bool { return header.Enforces || header.Type == memory.Rejected }

// resolveConflicts keeps a plan whole: nothing is merged into a lesson that the plan clears out,
// a lesson that a promotion takes along is not also offered for keeping, and no
// lessons are merged that may disagree.
func (p *planner) resolveConflicts(steps []Step) []Step {
	withholdMerges(steps, p.lesson)
	actions, taken := map[string]Action{}, map[string]bool{}
	for _, step := range steps {
		actions[step.Path] = step.Action
		for _, other := range step.With {
			taken[other] = step.Action == Promote
		}
	}
	for i, step := range steps {
		if step.Action == Merge && (actions[step.Into] == Delete || actions[step.Into] == Archive) {
			steps[i].Action = Archive
		}
	}
	return slices.DeleteFunc(steps, func(step Step) bool { return step.Action == Confirm && taken[step.Path] })
}

// A Request narrows a prune plan. Its zero value asks for every candidate.
type Request struct {
	Fit     bool     // only what gives each full index room
	Refs    []string // only these lessons
	Reasons []Reason
	Agent   string
	// As replaces the proposed action, and lets Refs name lessons with nothing against them.
	As Action
}

// Propose works out what is worth pruning. It changes nothing.
func Propose(ctx context.Context, store *memory.Store, request Request) (*Plan, error) {
	tx, checker := txn.On(ctx, store, store.Scan()), cite.NewChecker(store)
	if request.Fit { // the room must also hold the lines that the indexes still lack
		tx.Reconcile(tx.Listing.Active(), tx.Catalog(), index.Options{AddOnly: true})
	}
	facts, err := gather(tx, checker)
	if err != nil {
		return nil, err
	}
	if facts.Citations, err = checker.FolderEvidence(ctx, tx.Listing.Active()); err != nil {
		return nil, err
	}
	doubts, err := recheck.Weigh(ctx, store, recheck.Facts{Checker: checker, Catalog: facts.Catalog, Bases: checker.Bases(tx.Listing.Active()), Findings: facts.Findings})
	if err != nil { // the findings still make a plan
		facts.Unchecked = append(facts.Unchecked, lint.Unchecked{Rule: "doubt", Reason: err.Error()})
	}
	facts.Doubts = map[string]recheck.Lesson{}
	for _, doubt := range doubts {
		facts.Doubts[doubt.Entry.Path()] = doubt
	}
	choice := Choice{Reasons: request.Reasons, As: request.As}
	if choice.Agent, err = tx.Listing.KnownAgent(request.Agent); err != nil {
		return nil, err
	}
	for _, ref := range request.Refs {
		entry, err := store.Find(facts.Catalog, ref)
		if err != nil {
			return nil, err
		}
		if entry.Pinned {
			return nil, refusePinned(entry)
		}
		choice.Paths = append(choice.Paths, entry.Path())
	}
	options := Options{Fit: request.Fit, Old: len(request.Refs) > 0 || slices.Contains(request.Reasons, Stale)}
	if request.As != "" {
		options.Also = choice.Paths
	}
	plan := New(facts, options)
	for _, file := range choice.Paths {
		if !slices.ContainsFunc(plan.Steps, func(step Step) bool { return step.Path == file }) {
			return nil, memory.Refuse("the plan has no step for %s; --as says what to do with it", plan.Ref(file))
		}
	}
	return plan.Choose(choice), nil
}

func refusePinned(entry *memory.Entry) error {
	return memory.Refuse("%s is pinned, so it is never pruned; memo edit --pin=false frees it", entry.File.Ref())
}

// Gather collects the facts about a store, but for the evidence on citations and the doubts.
func Gather(ctx context.Context, store *memory.Store, listing *memory.Listing) (Facts, error) {
	return gather(txn.On(ctx, store, listing), cite.NewChecker(store))
}

// gather collects what a plan is made from, with the indexes as they are in the draft.
// It leaves out the evidence on citations and the doubts, which are the slow part.
func gather(tx *txn.Tx, checker *cite.Checker) (Facts, error) {
	report, err := lint.Run(tx.Ctx, tx.Store, lint.Options{Now: tx.Store.Now(), All: true, Listing: tx.Listing, Draft: tx.Files.Changes(), Cite: checker})
	if err != nil {
		return Facts{}, err
	}
	ages := checker.Ages(tx.Ctx)
	facts := Facts{
		Catalog:  tx.Store.Catalog(tx.Listing.Active()),
		Read:     func(entry *memory.Entry) (*memory.Lesson, error) { return tx.Store.Lesson(entry.File) },
		Cap:      index.Cap(tx.Store.Settings),
		Findings: lint.ByLesson(tx.Listing, report.Findings), Unchecked: report.Unchecked,
		Backlinks: map[string][]string{}, Dates: map[string]time.Time{},
		Lifetimes: tx.Store.Lifetimes(), Now: tx.Store.Now(), Use: usage.Read(tx.Store),
	}
	for _, folder := range tx.Listing.Active() {
		if folder.Owner() != folder || folder.Root.Guest {
			continue
		}
		if doc, err := tx.Files.Read(folder.IndexPath()); err == nil { // lint reports what cannot be read
			facts.Indexes = append(facts.Indexes, Index{Agent: folder.Agent, Index: index.Parse(doc)})
		}
	}
	if facts.Statuses, err = recheck.Statuses(tx.Ctx, checker, facts.Catalog); err != nil {
		facts.Unchecked = append(facts.Unchecked, lint.Unchecked{Rule: "confirmations", Reason: err.Error()})
	}
	var alike []string
	for _, finding := range facts.Findings {
		if reason := Reason(finding.Rule); reason == Duplicate || reason == Similar {
			alike = append(alike, finding.Path, finding.Related[0].Path)
		}
	}
	facts.Private = tx.Store.PrivateFiles(tx.Ctx, alike...)
	links := tx.Store.Links(tx.Listing.Active())
	for _, entry := range facts.Catalog.Entries {
		from := entry.Path()
		facts.Dates[from] = ages.Of(from, entry.Date)
		for _, link := range links[from] {
			if to := facts.Catalog.Follow(from, link); to != nil && to.Path() != from && !slices.Contains(facts.Backlinks[to.Path()], from) {
				facts.Backlinks[to.Path()] = append(facts.Backlinks[to.Path()], from)
			}
		}
	}
	return facts, nil
}
