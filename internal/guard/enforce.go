package guard

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"memo/internal/cache"
	"memo/internal/enforce"
	"memo/internal/git"
	"memo/internal/shell"
	"memo/memory"
	"memo/memory/history"
)

// An enforcer is a lesson with the rules that it enforces.
type enforcer struct {
	file   memory.File
	lesson *memory.Lesson
	enforce.Enforcement
}

// readEnforcers reads the lessons that have rules, and warns of those that cannot be enforced.
func (g *Guard) readEnforcers(on grounds) (all []enforcer) {
	for _, entry := range on.enforcers {
		lesson, err := g.Store.Lesson(entry.File)
		if err != nil {
			g.Store.Warnf("%v", err)
			continue
		}
		rules := enforce.ReadEnforcement(lesson)
		for _, fault := range rules.Faults {
			g.Store.Warnf("%s: %s", entry.Path(), fault.Message)
		}
		all = append(all, enforcer{entry.File, lesson, rules})
	}
	return all
}

// blockedBy gives a lesson as the reason, without the markers of any merge conflict in it.
func blockedBy(doc *memory.Document, module Module, lead string, details ...string) Objection {
	lesson := memory.NewLesson(doc.Sides()[0])
	if why := WhyOf(lesson); why != "" && why != lesson.Description {
		details = slices.Insert(details, 0, why)
	}
	return Objection{Module: module, Decision: Block, Risk: 1, Message: lead + lesson.Description, Details: details, Lesson: doc.Path}
}

// CheckCommand blocks a command line, given with its calls, that a lesson denies. It writes only
// caches, so that nothing delays the answer; [Guard.Record] logs that afterwards.
func (g *Guard) CheckCommand(ctx context.Context, line string, calls []shell.Call) Verdict {
	return Conclude(line, g.denials(ctx, g.Store.ScanWithGlobal(), line, calls))
}

// Record logs a verdict in history.
func (g *Guard) Record(ctx context.Context, verdict Verdict) {
	_, _ = g.decide(ctx, verdict, "") // only an override can fail
}

func (g *Guard) denials(ctx context.Context, listing *memory.Listing, line string, calls []shell.Call) (reasons []Objection) {
	// The top has a second name if the user came by a symbolic link.
	tops := []string{g.Store.Top, strings.TrimSuffix(filepath.ToSlash(g.Store.Dir), "/"+g.Store.Path("."))}
	for _, lesson := range g.denyingLessons(listing) {
		file, _ := listing.File(lesson.path)
		tops := append(tops, g.Store.Abs(file.Folder.Root.Project))
		at := slices.IndexFunc(lesson.denials, func(d enforce.Denial) bool { return d.Stops(ctx, calls, tops...) })
		if at < 0 || !g.concerns(file, line) {
			continue
		}
		where := ""
		if branches := lesson.denials[at].Branches; len(branches) > 0 {
			where = " on " + strings.Join(branches, ", ")
		}
		doc, err := g.Store.Document(file)
		if err != nil { // the denial holds without its reason
			doc = memory.NewDocument(lesson.path, "")
		}
		reasons = append(reasons, blockedBy(doc, Deny, fmt.Sprintf("`%s` is denied%s: ", lesson.denials[at].Command, where)))
	}
	return reasons
}

type denyingLesson struct {
	path    string
	denials []enforce.Denial
}

// denyingLessons costs one small read while the store is unchanged. Without a cache it parses only
// the lessons that hold the word deny, and compiles no pattern.
func (g *Guard) denyingLessons(listing *memory.Listing) []denyingLesson {
	var unread atomic.Bool
	ofFile := memory.Derivation[[]enforce.Denial]{Name: "denials", Derive: func(file memory.File) ([]enforce.Denial, bool) {
		raw, err := g.Store.Bytes(file)
		if err != nil && !errors.Is(err, memory.ErrTooLarge) {
			unread.Store(true)
			return nil, false
		}
		text, _ := memory.DecodeText(raw)
		if !strings.Contains(text, "deny") && !strings.Contains(text, "Deny") && !strings.Contains(text, "DENY") {
			return nil, true
		}
		return enforce.ReadDenials(memory.NewDocument(file.Path(), text)), true
	}}
	lessons, _ := cache.Keyed[[]denyingLesson]{Dir: cache.Of(g.Store), Name: "denials"}.Get(listing.Stamp, func() (lessons []denyingLesson, err error) {
		folders := listing.Active()
		for i, files := range ofFile.Of(g.Store, folders) {
			for j, denials := range files {
				if len(denials) > 0 && !folders[i].Files[j].Guest() {
					lessons = append(lessons, denyingLesson{folders[i].Files[j].Path(), denials})
				}
			}
		}
		if unread.Load() {
			err = errors.New("a lesson could not be read, so the list is not kept")
		}
		return lessons, err
	})
	return lessons
}

// recentDecisions is how far back an override is looked for. It lasts only until the next commit.
const recentDecisions = 100

// CheckStaged blocks a commit that adds a line which a lesson's pattern forbids. Given a
// reason to override, it lets just those lines into the next commit. With no pattern it
// asks git nothing.
func (g *Guard) CheckStaged(ctx context.Context, override string) (Verdict, error) {
	const proposal = "the staged changes"
	enforcers := slices.DeleteFunc(g.readEnforcers(g.lessons(g.Store.ScanWithGlobal())), func(e enforcer) bool { return len(e.Patterns) == 0 })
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
	var reasons []Objection
	flagged := sha256.New()
	for _, e := range enforcers {
		if lines := e.Flag(changes, e.file.Folder.Root.Project); len(lines) > 0 {
			reasons = append(reasons, blockedBy(e.lesson.Document, Pattern, "", lines...))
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
	h, err := history.Read(ctx, history.Options{Store: g.Store})
	if err != nil {
		return "", false // if history cannot be read, nothing was let through
	}
	defer h.Close()
	seen := 0
	for step := range h.Own() {
		if step.Audit == nil {
			continue
		}
		reason, found = step.Audit.Reason, step.Audit.Override && step.Audit.Proposal == proposal
		if seen++; found || seen == recentDecisions {
			break
		}
	}
	return reason, found
}
