package workspace

import (
	"context"
	"os"
	"sync"

	"memo/index"
	"memo/memory"
)

// An IndexRequest says how far to go in reconciling indexes.
type IndexRequest struct {
	Agent   string // "" for all
	AddOnly bool   // leave every existing line as it is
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
	earlier := sync.OnceValue(func() map[string][]string { return w.earlierDescriptions(ctx) })
	options := index.Options{AddOnly: request.AddOnly, Rebuild: request.Rebuild, Earlier: func(lesson string) []string { return earlier()[lesson] }}
	var unreadable []error
	plan := func(tx *transaction) (err error) {
		agent, err := knownAgent(tx.listing, request.Agent)
		if err == nil {
			indexed.Indexes, unreadable = tx.reconcile(agent, options)
		}
		return err
	}
	indexed.Operation = Operation{Summary: "index", Changed: []string{}}
	_, changes, err := w.draft(ctx, "index", plan)
	if err == nil && len(changes) > 0 && !request.Check {
		indexed.Operation, err = w.write(ctx, "index", plan)
	}
	for _, fault := range unreadable {
		w.warnf("%v", fault)
	}
	return indexed, err
}

// reconcile brings an agent's indexes, or for "" all, in line with the lessons that
// were there at the start. An index that cannot be read is left alone.
func (tx *transaction) reconcile(agent string, options index.Options) (reports []IndexReport, unreadable []error) {
	catalog := tx.catalog()
	own := map[*memory.Folder][]*memory.Entry{}
	for i := range catalog.Entries {
		if entry := &catalog.Entries[i]; !entry.File.Folder.Archived && entry.Err == nil {
			own[entry.File.Folder.Owner()] = append(own[entry.File.Folder.Owner()], entry)
		}
	}
	links := sync.OnceValue(func() map[string][]memory.Link { return tx.Store.Links(tx.listing.Active()) })
	lessons := index.Lessons{
		Catalog: catalog,
		Links:   func(lesson *memory.Entry) []memory.Link { return links()[lesson.Path()] },
		Exists: func(path string) bool {
			_, err := os.Lstat(tx.Store.Abs(path))
			return err == nil
		},
	}
	reports = []IndexReport{}
	for _, folder := range tx.listing.Active() {
		if folder.Index == nil && own[folder] == nil || agent != "" && folder.Agent != agent {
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
		return IndexReport{}, refuse("%s %w", before.Path, err)
	}
	if top := tx.listing.Folder(folder.Root.Path); top != folder && top.Index != nil {
		lessons.Above, _ = tx.index(top) // its own turn reports a failure
	}
	after, result := before.Reconcile(lessons, options)
	report := IndexReport{after.Path, after.Text != before.Text, result, index.Measure(after.Text), len(after.Unloaded(tx.Settings.Index.Cap()))}
	if !report.Changed {
		return report, nil
	}
	return report, tx.files.Write(after.Document)
}
