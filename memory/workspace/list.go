package workspace

import (
	"context"
	"slices"
	"strings"
	"time"

	"memo/memory"
	"memo/memory/cite"
	"memo/memory/usage"
)

// A Summary is a lesson in a list.
type Summary struct {
	Path        string `json:"path"`
	Line        int    `json:"line,omitempty"` // where an entry starts in a file that holds many
	Agent       string `json:"agent"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Type        string `json:"type"`
	// Date is the day from which its age runs: the latest in its frontmatter, else from git.
	Date   string `json:"date"`
	Pinned bool   `json:"pinned"`
	Global bool   `json:"global,omitempty"`

	file memory.File
}

// Ref returns the lesson's name as commands take it.
func (s Summary) Ref() string { return s.file.Ref() }

// Place returns where to open the lesson: its path, with its line if it has one.
func (s Summary) Place() string { return s.file.Place() }

// Lesson returns its path in the store, which for an entry has its name too.
func (s Summary) Lesson() string { return s.file.Path() }

// A ListRequest narrows a list. Its zero value asks for every lesson in use.
type ListRequest struct {
	Agent, Type string
	Archived    bool // the archived lessons instead
}

// List returns lessons by folder and file name, and warns of what it could not read.
func (w *Workspace) List(ctx context.Context, request ListRequest) ([]Summary, error) {
	listing := w.Store.ScanWithGlobal()
	agent, err := listing.KnownAgent(request.Agent)
	if err != nil {
		return nil, err
	}
	for _, fault := range listing.Skipped {
		w.Store.Warnf("%s %v", fault.Path, fault.Err)
	}
	folders := slices.DeleteFunc(slices.Clone(listing.Folders), func(f *memory.Folder) bool {
		return f.Archived != request.Archived || agent != "" && f.Agent != agent
	})
	entries := w.Store.Catalog(globalLast(folders)).Entries
	summarise := w.summariser(ctx)
	summaries := make([]Summary, 0, len(entries))
	for i := range entries {
		if entry := &entries[i]; entry.Err != nil {
			w.Store.Warnf("%v", entry.Err)
		} else if request.Type == "" || strings.EqualFold(request.Type, entry.Type) {
			summaries = append(summaries, summarise(entry))
		}
	}
	for rest := summaries; len(rest) > 0; { // a file's entries go as they stand there
		n := 1
		for n < len(rest) && rest[n].Path == rest[0].Path {
			n++
		}
		slices.SortFunc(rest[:n], func(a, b Summary) int { return a.Line - b.Line })
		rest = rest[n:]
	}
	return summaries, nil
}

func (w *Workspace) summariser(ctx context.Context) func(*memory.Entry) Summary {
	ages := cite.NewChecker(w.Store).Ages(ctx)
	return func(entry *memory.Entry) Summary {
		date := ages.Of(entry.Path(), entry.Date)
		return Summary{memory.FileOf(entry.Path()), entry.File.Line(), entry.Agent(), entry.Name, entry.Description, entry.Type, date.Format(time.DateOnly), entry.Pinned, entry.File.Folder.Root.Global, entry.File}
	}
}

// Shown is one lesson whole, with its place among the others.
type Shown struct {
	Summary
	Text      string   `json:"text"` // the file, frontmatter and all
	Body      string   `json:"body"`
	Links     []string `json:"links"`     // the paths of the lessons that it links to
	Unwritten []string `json:"unwritten"` // its [[links]] to lessons that do not exist
	Backlinks []string `json:"backlinks"` // the paths of the lessons that link to it
	// Use is how it had been used on this machine.
	Use usage.Tally `json:"use"`
}

// Show reads the lesson that ref names. It may also name an index, by its path or as
// AGENT/MEMORY, since search and recall return the notes written there.
func (w *Workspace) Show(ctx context.Context, ref string) (Shown, error) {
	listing := w.Store.ScanWithGlobal()
	catalog := w.Store.Catalog(listing.Folders)
	entry, err := w.Store.Find(catalog, ref)
	if file := w.indexNamed(listing, ref); err != nil && file != nil {
		entry, err = &memory.Entry{File: *file}, nil
		entry.Name = memory.Stem(file.Name)
	}
	if err != nil {
		return Shown{}, err
	}
	lesson, err := w.Store.Lesson(entry.File)
	if err != nil {
		return Shown{}, err
	}
	if memory.IsIndex(lesson.Path) && lesson.Conflicted() {
		return Shown{}, memory.Refuse("%s has a merge conflict; memo index settles it", lesson.Path)
	} else if err := w.Store.RefuseConflicted(ctx, lesson.Document); err != nil {
		return Shown{}, err
	}
	shown := Shown{w.summariser(ctx)(entry), lesson.Text, lesson.Body(), []string{}, []string{}, w.backlinks(listing, catalog, entry), usage.Read(w.Store).Of(entry.Path())}
	for _, link := range lesson.Links() {
		if target := catalog.Follow(lesson.Path, link); target != nil && !slices.Contains(shown.Links, target.Path()) {
			shown.Links = append(shown.Links, target.Path())
		} else if target == nil && link.Wiki && link.Start < link.Target.Start && !slices.Contains(shown.Unwritten, link.Dest) {
			shown.Unwritten = append(shown.Unwritten, link.Dest)
		}
	}
	return shown, nil
}

// Read is Show for a reader who means to use the lesson, and counts it as opened.
func (w *Workspace) Read(ctx context.Context, ref string) (Shown, error) {
	shown, err := w.Show(ctx, ref)
	if err == nil {
		usage.Count(w.Store, usage.Tally{Opened: 1}, shown.Lesson())
	}
	return shown, err
}

// indexNamed returns the one index or log that ref names, or nil. As in a search hit, a
// path may end in a line number.
func (w *Workspace) indexNamed(listing *memory.Listing, ref string) *memory.File {
	ref, _ = memory.CutLine(ref)
	for _, path := range []string{w.Store.Path(ref), ref} {
		if file, listed := listing.File(path); listed && file.IsLog() {
			return &file
		}
	}
	var named []*memory.File
	for _, folder := range listing.Active() {
		if file := folder.Index; file != nil && (file.Path() == ref || file.Path() == w.Store.Path(ref)) {
			return file
		} else if file != nil && folder.Owner() == folder && (file.Ref() == ref || file.Ref()+".md" == ref) {
			named = append(named, file)
		}
	}
	if len(named) != 1 {
		return nil
	}
	return named[0]
}

// backlinks returns the paths of the lessons in use that link to entry, sorted.
func (w *Workspace) backlinks(listing *memory.Listing, catalog *memory.Catalog, entry *memory.Entry) []string {
	linkers := []string{}
	for from, links := range w.Store.Links(listing.Active()) {
		if from != entry.Path() && slices.ContainsFunc(links, func(link memory.Link) bool { return catalog.Follow(from, link) == entry }) {
			linkers = append(linkers, from)
		}
	}
	slices.Sort(linkers)
	return linkers
}
