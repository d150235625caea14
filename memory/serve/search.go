// Package serve turns what search finds into what an agent is told: the lessons within its
// scope, each flagged where it is in doubt, in text that fits a budget.
package serve

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"memo/index/search"
	"memo/internal/plain"
	"memo/memory"
	"memo/memory/cite"
)

// DefaultLimit is the number of hits that a search returns unless told otherwise.
const DefaultLimit = 10

const (
	// longestDescription bounds a hit: a lesson without frontmatter is described
	// by its first line, however long.
	longestDescription = 300
	// otherProject is what a subproject's lessons count for outside it.
	otherProject = 0.6
	// globalWeight is what a person's lessons for all repositories count for beside the project's.
	globalWeight = 0.8
)

// A Hit is a lesson, or a note written in an index, as it is served. Its
// Description and Snippet are safe to print.
type Hit struct {
	Path        string       `json:"path"`
	Line        int          `json:"line,omitempty"` // where an entry or a note starts in its file
	Ref         string       `json:"ref"`            // its name as commands take it
	Agent       string       `json:"agent"`
	Name        string       `json:"name"`
	Description string       `json:"description"`
	Type        string       `json:"type"`
	Pinned      bool         `json:"pinned"`
	Global      bool         `json:"global,omitempty"` // it is the person's, for all their repositories
	Score       float64      `json:"score"`
	Match       search.Match `json:"match"`
	Snippet     string       `json:"snippet"`
	Flags       []string     `json:"flags"` // reasons to doubt it
	// Reason is why it was recalled, and Cites the files of the work that it names.
	Reason search.Reason `json:"reason,omitempty"`
	Cites  []string      `json:"cites,omitempty"`
	// Conflicted is set if the lesson has a merge conflict. Its text must then not be shown.
	Conflicted bool `json:"conflicted,omitempty"`
}

// Key tells a hit from all others. It is the lesson's path in the store, which for an entry stays
// when its line moves; for a note that is no lesson, it is its Place.
func (h Hit) Key() string {
	if memory.IsSection(h.Ref) {
		return h.Ref
	}
	return h.Place()
}

// Place returns where to open the hit: its path, with its line if it has one.
func (h Hit) Place() string {
	if h.Line > 0 {
		return h.Path + ":" + strconv.Itoa(h.Line)
	}
	return h.Path
}

// Hits are the best hits, best first, and the number left out.
type Hits struct {
	Hits    []Hit `json:"hits"`
	Omitted int   `json:"omitted"`
	// Elsewhere says where a search that found nothing would have, but for its scope.
	Elsewhere []Place `json:"elsewhere,omitempty"`
}

// A SearchRequest is words to look for, and where.
type SearchRequest struct {
	Query       string
	Agent, Type string // only lessons of this agent or type
	Limit       int    // 0 for DefaultLimit
	Archived    bool   // look in the archives too
}

// Search ranks lessons and index notes by the words of a query.
func Search(ctx context.Context, store *memory.Store, request SearchRequest) (Hits, error) {
	listing := store.ScanWithGlobal()
	agent, err := listing.KnownAgent(request.Agent)
	if err != nil {
		return Hits{}, err
	}
	for _, fault := range listing.Skipped {
		store.Warnf("%s %v", fault.Path, fault.Err)
	}
	checker := cite.NewChecker(store)
	defer checker.Anticipate(ctx)()
	places := workPlaces(store, "", nil)
	result, err := search.Find(ctx, store, listing, search.Query{
		Text: request.Query, Type: strings.ToLower(request.Type), Limit: cmp.Or(max(request.Limit, 0), DefaultLimit),
		Scope: func(folder *memory.Folder) float64 {
			switch {
			case folder.Archived && !request.Archived, agent != "" && folder.Agent != agent:
				return 0
			case folder.Root.Global:
				return globalWeight
			case !inProject(projectOf(store, folder), places):
				return otherProject
			}
			return 1
		},
	})
	if err != nil {
		return Hits{}, err
	}
	found := flagged(ctx, store, listing, result, checker.Flags)
	found.Elsewhere = elsewhere(result.OutOfScope, agent, request.Archived)
	return found, nil
}

// A flagger is [cite.Checker.Flags] or [cite.Checker.BriefFlags].
type flagger func(context.Context, func() *memory.Listing, []cite.Served) [][]string

// flaggerFor gives brief flags to text that nobody asked for.
func flaggerFor(store *memory.Store, unasked bool) flagger {
	if unasked {
		return cite.NewChecker(store).BriefFlags
	}
	return cite.NewChecker(store).Flags
}

// flagged checks each hit against the clock and the code.
func flagged(ctx context.Context, store *memory.Store, listing *memory.Listing, result search.Result, check flagger) Hits {
	for _, err := range result.Unread {
		store.Warnf("%v", err)
	}
	served := make([]cite.Served, len(result.Hits))
	for i, hit := range result.Hits {
		served[i] = cite.Served{Path: hit.File.Path(), Stamp: hit.File.Stamp, Type: hit.Type, Dated: hit.Date, Rechecked: hit.Rechecked, Keyless: hit.File.Keyless()}
	}
	hits := make([]Hit, len(served))
	for i, flags := range check(ctx, func() *memory.Listing { return listing }, served) {
		hits[i] = unchecked(result.Hits[i])
		hits[i].Flags = flags
		if hit := result.Hits[i]; hit.HasMarkers && hit.Line == 0 {
			if doc, err := store.Document(hit.File); err != nil || store.Conflicted(ctx, doc) {
				hits[i].Conflicted, hits[i].Snippet, hits[i].Flags = true, "", []string{"has a merge conflict, so its text is left out"}
			}
		}
	}
	return Hits{Hits: hits, Omitted: result.Omitted}
}

func located(hit search.Hit) Hit {
	return Hit{Path: memory.FileOf(hit.File.Path()), Line: max(hit.Line, hit.File.Line()), Ref: hit.File.Ref()}
}

func unchecked(hit search.Hit) Hit {
	at := located(hit)
	return Hit{
		Path: at.Path, Line: at.Line, Ref: at.Ref, Agent: hit.File.Folder.Agent, Name: hit.Name,
		Description: plain.Cut(plain.Line(hit.Description), longestDescription), Type: hit.Type, Pinned: hit.Pinned,
		Global: hit.File.Folder.Root.Global, Score: hit.Score, Match: hit.Match, Snippet: plain.Line(hit.Snippet), Reason: hit.Reason, Cites: hit.Cites,
	}
}

// workPlaces returns where the work is: at these files, or else in dir or the current
// folder. At the top of the repository it is nowhere in particular.
func workPlaces(store *memory.Store, dir string, files []string) []string {
	if len(files) > 0 {
		return files
	}
	if dir == "" {
		dir = store.Path(".")
	}
	if dir == "." {
		return nil
	}
	return []string{dir}
}

// projectOf returns the subproject that a folder's lessons belong to; "" for the
// whole repository. A root from the settings may mirror the repository's folders.
func projectOf(store *memory.Store, folder *memory.Folder) string {
	for f := folder; folder.Root.Added && folder.Root.Layout == nil && f.Parent != nil; f = f.Parent {
		mirrored := strings.TrimPrefix(f.Path, f.Root.Path+"/")
		if mirrored != memory.Shared && store.IsFolder(mirrored) {
			return mirrored
		}
	}
	return folder.Root.Project
}

func inProject(project string, places []string) bool {
	return project == "" || slices.ContainsFunc(places, func(place string) bool { return strings.HasPrefix(place+"/", project+"/") })
}
