package index

import (
	"slices"
	"strings"

	"memo/memory"
)

// Options adjust Reconcile.
type Options struct {
	// AddOnly leaves every existing line as it is.
	AddOnly bool
	// Rebuild replaces every hook with its lesson's description.
	Rebuild bool
	// Earlier returns the descriptions that a lesson used to have, by which a
	// generated hook is told from one that someone wrote. It may be nil.
	Earlier func(lesson string) []string
}

// A Result says what Reconcile did. Its lists hold the paths of lessons.
type Result struct {
	Added   []string `json:"added"`
	Dropped []string `json:"dropped"`
	Updated []string `json:"updated"` // a hook followed its description, or a repeat went
	// Repeated lessons have two different hand-written lines. Both stay.
	Repeated []string `json:"repeated"`
	Settled  int      `json:"settled"` // merge conflicts
	// Disputed counts the settled conflicts that had notes from both sides. All stay.
	Disputed int `json:"disputed"`
}

// Reconcile returns the index brought in line with its lessons: conflicts settled,
// entries for absent lessons dropped, generated hooks refreshed, and missing
// entries added. Every other byte is kept, and a second call changes nothing.
func (x *Index) Reconcile(lessons Lessons, options Options) (*Index, Result) {
	result := Result{Added: []string{}, Dropped: []string{}, Updated: []string{}, Repeated: []string{}}
	if x.Outline().Err != nil {
		return x, result
	}
	if !options.AddOnly {
		var settled []memory.Edit
		settled, result.Disputed = x.settle()
		x, result.Settled = x.with(settled), len(settled)
		for dangling := x.Dangling(lessons); len(dangling) > 0; dangling = x.Dangling(lessons) {
			x = x.with(x.dropAll(dangling, &result)) // which can bring another link to the front of its line
		}
		x = x.with(x.refreshHooks(lessons, options, &result))
		x = x.with(x.dropRepeats(lessons.Catalog, &result))
	}
	var additions []Addition
	for _, lesson := range x.Missing(lessons) {
		additions = append(additions, x.AdditionFor(lesson.Path(), lesson.Header))
		result.Added = append(result.Added, lesson.Path())
	}
	slices.Sort(result.Updated)
	result.Updated = slices.Compact(result.Updated)
	return x.with(x.Insert(additions...)), result
}

func (x *Index) with(edits []memory.Edit) *Index {
	if len(edits) == 0 {
		return x
	}
	return Parse(x.With(edits...))
}

func (x *Index) dropAll(entries []Entry, result *Result) (edits []memory.Edit) {
	for _, entry := range entries {
		edits = append(edits, x.Drop(entry))
		result.Dropped = append(result.Dropped, x.Target(entry))
	}
	return edits
}

func (x *Index) refreshHooks(lessons Lessons, options Options, result *Result) (edits []memory.Edit) {
	for _, entry := range x.Entries {
		lesson := lessons.Catalog.Follow(x.Path, entry.Link)
		if lesson == nil || lesson.Description == "" || x.Generated(entry, lesson.Description) || lesson.HasMarkers {
			continue
		}
		outdated := func(earlier string) bool { return x.Generated(entry, earlier) }
		follows := options.Rebuild && entry.Alone || options.Earlier != nil && slices.ContainsFunc(options.Earlier(lesson.Path()), outdated)
		if follows && !x.withholds(lessons, lesson) {
			edits = append(edits, x.SetHook(entry, lesson.Description))
			result.Updated = append(result.Updated, lesson.Path())
		}
	}
	return edits
}

// dropRepeats keeps each different hand-written line for a lesson, and a generated
// one only if there is no other.
func (x *Index) dropRepeats(catalog *memory.Catalog, result *Result) (edits []memory.Edit) {
	for _, group := range x.Repeated(catalog) {
		lesson := catalog.Follow(x.Path, group[0].Link)
		written := func(entry Entry) bool { return !x.Generated(entry, lesson.Description) }
		anyWritten := slices.ContainsFunc(group, written)
		kept := map[string]bool{}
		for i, entry := range group {
			line := strings.TrimSpace(entry.Lines.In(x.Text))
			if entry.Alone && (kept[line] || !written(entry) && (anyWritten || i > 0)) {
				edits = append(edits, x.Drop(entry))
				result.Updated = append(result.Updated, lesson.Path())
			} else {
				kept[line] = true
			}
		}
		if len(kept) > 1 {
			result.Repeated = append(result.Repeated, lesson.Path())
		}
	}
	return edits
}

// A Report says what happened to one index, or in a dry run, what would.
type Report struct {
	Path    string `json:"path"`
	Changed bool   `json:"changed"`
	Result
	Size Size `json:"size"`
	// Unloaded counts the entries that are beyond the host's cap.
	Unloaded int `json:"unloaded"`
}
