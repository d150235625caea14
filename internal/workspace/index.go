package workspace

import (
	"context"
	"os"
	"slices"
	"sync"

	"memo/index"
	"memo/internal/cache"
	"memo/internal/git"
	"memo/memory"
	"memo/memory/stamp"
)

// An IndexRequest says how far to go in reconciling indexes.
type IndexRequest struct {
	Agent   string // "" for all
	AddOnly bool   // leave every existing line as it is, and report only on indexes that had to be read
	Rebuild bool   // replace every hook with its lesson's description
	Check   bool   // only report
}

// Indexed reports on every index.
type Indexed struct {
	Operation
	Indexes []IndexReport `json:"indexes"`
}

// An IndexReport says what happened to one index, or under Check, what would.
type IndexReport struct {
	Path    string `json:"path"`
	Changed bool   `json:"changed"`
	index.Result
	Size index.Size `json:"size"`
	// Unloaded counts the entries that are beyond the host's cap.
	Unloaded int `json:"unloaded"`
}

// Index makes each MEMORY.md list its lessons. When they all do, it takes no lock
// and writes nothing.
func (w *Workspace) Index(ctx context.Context, request IndexRequest) (indexed Indexed, err error) {
	var earlier map[string][]string // read at most once, for the dry run and the write alike
	var unreadable []error
	plan := func(tx *transaction) error {
		agent, err := knownAgent(tx.listing, request.Agent)
		if err != nil {
			return err
		}
		options := index.Options{Rebuild: request.Rebuild, Earlier: func(lesson string) []string {
			if earlier == nil {
				earlier = w.earlierDescriptions(ctx, tx.listing)
			}
			return earlier[lesson]
		}}
		folders := foldersIndexedWith(tx.listing, agent)
		if request.AddOnly {
			indexed.Indexes, unreadable = tx.addMissing(folders)
		} else {
			indexed.Indexes, unreadable = tx.reconcile(folders, tx.catalog(), options)
		}
		return nil
	}
	indexed.Operation = Operation{Summary: "index", Changed: []string{}}
	_, changes, err := w.draft(ctx, "index", plan)
	if err == nil && len(changes) > 0 && !request.Check {
		indexed.Operation, err = w.write(ctx, "index", plan)
	}
	for _, fault := range unreadable {
		w.Store.Warnf("%v", fault)
	}
	return indexed, err
}

// foldersIndexedWith returns the folders that share an index with the agent's
// lessons; for "", all that are in use.
func foldersIndexedWith(listing *memory.Listing, agent string) []*memory.Folder {
	owners := map[*memory.Folder]bool{}
	for _, folder := range listing.Active() {
		if agent == "" || folder.Agent == agent {
			owners[folder.Owner()] = true
		}
	}
	return slices.DeleteFunc(listing.Active(), func(f *memory.Folder) bool { return !owners[f.Owner()] })
}

// addMissing is reconcile for adding only. A hook asks for it at the end of every
// turn, so it passes over the indexes whose folders have not changed since they
// were found to lack nothing.
func (tx *transaction) addMissing(folders []*memory.Folder) (reports []IndexReport, unreadable []error) {
	const cacheName = "indexed"
	stamps := map[string]stamp.Stamp{} // by index
	for _, folder := range folders {
		top := tx.listing.Folder(folder.Root.Path) // whose index may list any lesson
		sofar, started := stamps[folder.IndexPath()]
		if !started {
			sofar = top.Stamp
		}
		stamps[folder.IndexPath()] = sofar.WithText(folder.Path).With(folder.Stamp)
	}
	complete := map[stamp.Stamp]bool{}
	for saved := cache.NewDecoder(cache.Of(tx.Store).Load(cacheName)); saved.More(); {
		complete[saved.Stamp()] = true
	}
	delete(complete, stamp.Unsettled)
	folders = slices.DeleteFunc(folders, func(f *memory.Folder) bool { return complete[stamps[f.IndexPath()]] })
	reports, unreadable = tx.reconcile(folders, tx.Store.Catalog(folders), index.Options{AddOnly: true})
	for _, report := range reports {
		complete[stamps[report.Path]] = !report.Changed
	}
	if len(reports) > 0 {
		var fresh cache.Encoder
		for _, current := range stamps {
			if complete[current] {
				fresh.Stamp(current)
			}
		}
		cache.Of(tx.Store).Save(cacheName, fresh.Data)
	}
	return reports, unreadable
}

// reconcile brings the folders' indexes in line with the lessons that
// were there at the start. An index that cannot be read is left alone.
func (tx *transaction) reconcile(folders []*memory.Folder, catalog *memory.Catalog, options index.Options) (reports []IndexReport, unreadable []error) {
	own := map[*memory.Folder][]*memory.Entry{}
	for i := range catalog.Entries {
		if entry := &catalog.Entries[i]; !entry.File.Folder.Archived && entry.Err == nil {
			own[entry.File.Folder.Owner()] = append(own[entry.File.Folder.Owner()], entry)
		}
	}
	links := sync.OnceValue(func() map[string][]memory.Link { return tx.Store.Links(folders) })
	lessons := index.Lessons{
		Catalog: catalog,
		Links:   func(lesson *memory.Entry) []memory.Link { return links()[lesson.Path()] },
		Exists: func(path string) bool {
			_, err := os.Lstat(tx.Store.Abs(path))
			return err == nil
		},
	}
	reports = []IndexReport{}
	for _, folder := range folders {
		if folder.Index == nil && own[folder] == nil {
			continue
		}
		lessons.Own = own[folder]
		if report, err := tx.reconcileOne(folder, lessons, options); err != nil {
			unreadable = append(unreadable, err)
		} else {
			reports = append(reports, report)
		}
	}
	return reports, unreadable
}

func (tx *transaction) reconcileOne(folder *memory.Folder, lessons index.Lessons, options index.Options) (IndexReport, error) {
	before, err := tx.index(folder)
	if err != nil {
		return IndexReport{}, err
	}
	if err := before.Outline().Err; err != nil {
		return IndexReport{}, memory.Refuse("%s %w", before.Path, err)
	}
	if top := tx.listing.Folder(folder.Root.Path); top != folder && top.Index != nil {
		lessons.Above, _ = tx.index(top) // its own turn reports a failure
	}
	if git.Of(tx.Store) != nil && !options.AddOnly {
		private, exists := git.Of(tx.Store).KeptPrivate(tx.ctx, before.Path, before.Targets(before.Dangling(lessons))), lessons.Exists
		lessons.Exists = func(path string) bool { return private[path] || exists(path) }
	}
	after, result := before.Reconcile(lessons, options)
	report := IndexReport{after.Path, after.Text != before.Text, result, index.Measure(after.Text), len(after.Unloaded(index.Cap(tx.Store.Settings)))}
	if !report.Changed {
		return report, nil
	}
	return report, tx.files.Write(after.Document)
}
