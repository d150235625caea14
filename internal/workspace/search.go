package workspace

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"memo/index/search"
	"memo/internal/plain"
	"memo/memory"
)

// DefaultLimit is the number of hits that a search returns unless told otherwise.
const DefaultLimit = 10

const (
	// longestDescription bounds a hit: a lesson without frontmatter is described
	// by its first line, however long.
	longestDescription = 300
	// otherProject is what a subproject's lessons count for outside it.
	otherProject = 0.6
)

// A Hit is a lesson, or a note written in an index, as it is served. Its
// Description and Snippet are safe to print.
type Hit struct {
	Path        string       `json:"path"`
	Line        int          `json:"line,omitempty"` // where a note starts
	Agent       string       `json:"agent"`
	Name        string       `json:"name"`
	Description string       `json:"description"`
	Type        string       `json:"type"`
	Pinned      bool         `json:"pinned"`
	Score       float64      `json:"score"`
	Match       search.Match `json:"match"`
	Snippet     string       `json:"snippet"`
	Flags       []string     `json:"flags"` // reasons to doubt it
}

// Key tells a hit from all others: its path and, for a note, its line.
func (h Hit) Key() string {
	if h.Line > 0 {
		return h.Path + ":" + strconv.Itoa(h.Line)
	}
	return h.Path
}

// Hits are the best hits, best first, and the number left out.
type Hits struct {
	Hits    []Hit `json:"hits"`
	Omitted int   `json:"omitted"`
}

// A SearchRequest is words to look for, and where.
type SearchRequest struct {
	Query       string
	Agent, Type string // only lessons of this agent or type
	Limit       int    // 0 for DefaultLimit
	Archived    bool   // look in the archives too
}

// Search ranks lessons and index notes by the words of a query.
func (w *Workspace) Search(ctx context.Context, request SearchRequest) (Hits, error) {
	listing := w.Store.Scan()
	agent, err := knownAgent(listing, request.Agent)
	if err != nil {
		return Hits{}, err
	}
	for _, fault := range listing.Skipped {
		w.Store.Warnf("%s %v", fault.Path, fault.Err)
	}
	places := w.places("", nil)
	result, err := search.Find(ctx, w.Store, listing, search.Query{
		Text: request.Query, Type: strings.ToLower(request.Type), Limit: cmp.Or(max(request.Limit, 0), DefaultLimit),
		Scope: func(folder *memory.Folder) float64 {
			switch {
			case folder.Archived && !request.Archived, agent != "" && folder.Agent != agent:
				return 0
			case !inProject(w.projectOf(folder), places):
				return otherProject
			}
			return 1
		},
	})
	if err != nil {
		return Hits{}, err
	}
	return w.serve(ctx, listing, result), nil
}

// serve checks each hit against the clock and the code.
func (w *Workspace) serve(ctx context.Context, listing *memory.Listing, result search.Result) Hits {
	for _, err := range result.Unread {
		w.Store.Warnf("%v", err)
	}
	served := make([]Served, len(result.Hits))
	for i, hit := range result.Hits {
		served[i] = Served{hit.File.Path(), hit.File.Stamp, hit.Type, hit.Date}
	}
	hits := make([]Hit, len(served))
	for i, flags := range w.flags(ctx, func() *memory.Listing { return listing }, served) {
		hits[i] = unchecked(result.Hits[i])
		hits[i].Flags = flags
	}
	return Hits{hits, result.Omitted}
}

func unchecked(hit search.Hit) Hit {
	return Hit{
		Path: hit.File.Path(), Line: hit.Line, Agent: hit.File.Folder.Agent, Name: hit.Name,
		Description: plain.Cut(plain.Line(hit.Description), longestDescription), Type: hit.Type, Pinned: hit.Pinned,
		Score: hit.Score, Match: hit.Match, Snippet: plain.Line(hit.Snippet),
	}
}

// places returns where the work is: at these files, or else in dir or the current
// folder. At the top of the repository it is nowhere in particular.
func (w *Workspace) places(dir string, files []string) []string {
	if len(files) > 0 {
		return files
	}
	if dir == "" {
		dir = w.Store.Path(".")
	}
	if dir == "." {
		return nil
	}
	return []string{dir}
}

// projectOf returns the subproject that a folder's lessons belong to; "" for the
// whole repository. A root from the settings may mirror the repository's folders.
func (w *Workspace) projectOf(folder *memory.Folder) string {
	for f := folder; folder.Root.Added && f.Parent != nil; f = f.Parent {
		mirrored := strings.TrimPrefix(f.Path, f.Root.Path+"/")
		if mirrored != memory.Shared && w.isFolder(mirrored) {
			return mirrored
		}
	}
	return folder.Root.Project
}

func (w *Workspace) isFolder(path string) bool {
	info, err := os.Stat(w.Store.Abs(path))
	return err == nil && info.IsDir()
}

func inProject(project string, places []string) bool {
	return project == "" || slices.ContainsFunc(places, func(place string) bool { return strings.HasPrefix(place+"/", project+"/") })
}
