// Package recheck keeps the books for whoever finds out which lessons are still true.
//
// Rules on wording cannot tell a false lesson from a true one, while an agent that sees the code
// can, cheaply. So [Run] only puts the likeliest first, and gathers what would decide them.
package recheck

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/lint"
	"memo/memory"
	"memo/memory/cite"
)

const (
	// DefaultLimit is the number of briefs that hosts pass on whole.
	DefaultLimit = 3
	// DefaultCode is the characters of code in a brief that most lessons need.
	DefaultCode = 4000
	// MostCode is all that a brief ever has.
	MostCode = 8000
)

// A Request narrows the queue. Its zero value asks for briefs on the most doubtful lessons.
type Request struct {
	Refs  []string // these lessons, whatever their status
	Agent string
	// Since and Staged keep to the lessons that a change writes, or whose grounds it disturbs: the
	// change since HEAD parted from a revision, or the one about to be committed.
	Since  string
	Staged bool

	List  bool // leave out the briefs
	Limit int  // 0 for DefaultLimit, or with List or Refs, for all
	Code  int  // 0 for DefaultCode
}

// A Queue is lessons to check, the most doubtful first.
type Queue struct {
	Lessons []Lesson `json:"lessons"`
	// Omitted counts those that wait behind them.
	Omitted int `json:"omitted"`
	// Unchecked gives the reasons why evidence may be missing.
	Unchecked []string `json:"unchecked"`
}

// Run ranks the lessons in use that are neither confirmed nor known to be uncheckable. It changes nothing.
func Run(ctx context.Context, store *memory.Store, request Request) (*Queue, error) {
	listing, checker := store.Scan(), cite.NewChecker(store)
	catalog := store.Catalog(listing.Active())
	bases, err := request.choose(ctx, store, listing, catalog, checker)
	if err != nil {
		return nil, err
	}
	report, err := lint.Run(ctx, store, lint.Options{All: true, Listing: listing, Cite: checker})
	if err != nil {
		return nil, err
	}
	lessons, err := Weigh(ctx, store, Facts{Checker: checker, Catalog: catalog, Bases: bases, Findings: lint.ByLesson(listing, report.Findings)})
	if err != nil {
		return nil, err
	}
	if len(request.Refs) == 0 {
		lessons = slices.DeleteFunc(lessons, func(l Lesson) bool { return l.Status.Settled() })
	}
	slices.SortStableFunc(lessons, func(a, b Lesson) int { return cmp.Compare(b.Doubt, a.Doubt) })

	limit := cmp.Or(request.Limit, len(request.Refs), DefaultLimit)
	if request.List {
		limit = cmp.Or(request.Limit, len(lessons))
	}
	limit = min(max(limit, 0), len(lessons))
	queue := &Queue{Lessons: lessons[:limit], Omitted: len(lessons) - limit, Unchecked: []string{}}
	for _, unchecked := range report.Unchecked {
		if _, counts := findingWeight(unchecked.Rule); counts && !slices.Contains(queue.Unchecked, unchecked.Reason) {
			queue.Unchecked = append(queue.Unchecked, unchecked.Reason)
		}
	}
	if request.List {
		return queue, nil
	}
	return queue, addBriefs(ctx, store, checker, queue.Lessons, min(cmp.Or(request.Code, DefaultCode), MostCode))
}

// choose returns the bases of the lessons that are asked for.
func (r Request) choose(ctx context.Context, store *memory.Store, listing *memory.Listing, catalog *memory.Catalog, checker *cite.Checker) ([]cite.Basis, error) {
	agent, err := listing.KnownAgent(r.Agent)
	if err != nil {
		return nil, err
	}
	bases := checker.Bases(slices.DeleteFunc(listing.Active(), func(f *memory.Folder) bool { return agent != "" && f.Agent != agent }))
	chosen := map[string]bool{}
	for _, ref := range r.Refs {
		entry, err := store.Find(catalog, ref)
		if err != nil {
			return nil, err
		}
		if chosen[entry.Path()] = true; entry.Err != nil {
			return nil, entry.Err
		}
	}
	if r.Staged || r.Since != "" {
		if err := r.markChanged(ctx, store, checker, bases, chosen); err != nil {
			return nil, err
		}
	} else if len(r.Refs) == 0 {
		return bases, nil
	}
	return slices.DeleteFunc(bases, func(b cite.Basis) bool { return !chosen[b.Path] }), nil
}

// markChanged marks the lessons that the change disturbs or writes.
func (r Request) markChanged(ctx context.Context, store *memory.Store, checker *cite.Checker, bases []cite.Basis, chosen map[string]bool) (err error) {
	repo := git.Of(store)
	if repo == nil {
		return errors.New("--staged and --since compare with git's history, and this is no git repository; run memo recheck without them")
	}
	base, changes := repo.Head().Commit, repo.Staged
	if !r.Staged {
		if base, err = repo.MergeBase(ctx, r.Since); err != nil {
			return err
		}
		changes = repo.Uncommitted
	}
	disturbed, err := checker.Disturbed(ctx, cite.Change{Base: base, Staged: r.Staged}, bases)
	if err != nil {
		return err
	}
	for _, d := range disturbed {
		chosen[d.Lesson] = true
	}

	deltas, err := changes(ctx, base)
	if err != nil {
		return err
	}
	deltas = slices.DeleteFunc(deltas, func(d git.Delta) bool {
		_, isMemory := store.Classify(d.Path)
		return !isMemory
	})
	before, blobs := map[string]string{}, make([]string, len(deltas))
	for i, delta := range deltas {
		before[delta.Path], blobs[i] = "", delta.Before
	}
	err = repo.Blobs(ctx, blobs, func(i int, data []byte) { before[deltas[i].Path], _ = memory.DecodeText(data) })
	for _, b := range bases {
		if text, written := before[memory.FileOf(b.Path)]; written {
			doc, err := store.Read(b.Path)
			chosen[b.Path] = chosen[b.Path] || err == nil && !strings.Contains(strings.Join(strings.Fields(text), " "), strings.Join(strings.Fields(doc.Body()), " "))
		}
	}
	return err
}

// A Tally counts the lessons in use by status.
type Tally struct {
	Total       int `json:"total"`
	Confirmed   int `json:"confirmed"`
	Changed     int `json:"changed"`
	Unconfirmed int `json:"unconfirmed"`
	Uncheckable int `json:"uncheckable"`
}

// Count tallies the statuses of a catalog's lessons.
func Count(catalog *memory.Catalog, statuses map[string]cite.Status) Tally {
	counts := map[cite.Status]int{}
	for _, status := range statuses {
		counts[status]++
	}
	t := Tally{Total: len(catalog.Entries), Confirmed: counts[cite.Confirmed], Changed: counts[cite.Changed], Uncheckable: counts[cite.Uncheckable]}
	t.Unconfirmed = t.Total - t.Confirmed - t.Changed - t.Uncheckable
	return t
}

// Statuses returns, by path, the status of at least those lessons that were ever answered. It
// reads no history.
func Statuses(ctx context.Context, checker *cite.Checker, catalog *memory.Catalog) (map[string]cite.Status, error) {
	var answered []*memory.Folder
	for _, entry := range catalog.Entries {
		if folder := entry.File.Folder; (entry.Rechecked || entry.File.Keyless()) && (answered == nil || answered[len(answered)-1] != folder) {
			answered = append(answered, folder)
		}
	}
	bases, statuses := checker.Bases(answered), map[string]cite.Status{}
	standings, err := checker.Standings(ctx, bases)
	for i, standing := range standings {
		statuses[bases[i].Path] = standing.Status
	}
	return statuses, err
}
