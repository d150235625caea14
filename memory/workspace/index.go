package workspace

import (
	"context"
	"slices"

	"memo/index"
	"memo/internal/txn"
	"memo/memory"
)

// An IndexRequest says how far to go in reconciling indexes.
type IndexRequest struct {
	Agent   string // "" for all
	AddOnly bool   // leave every existing line as it is, and report only on indexes that had to be read
	Rebuild bool   // replace every hook with its lesson's description
	Split   bool   // turn the notes written in indexes into lessons
	Check   bool   // only report
}

// Indexed reports on every index.
type Indexed struct {
	memory.Outcome
	Indexes []index.Report `json:"indexes"`
	// Settled lists the files in which two branches differed only in their confirmations.
	Settled []string `json:"settled"`
}

// Index makes each MEMORY.md list its lessons. When they all do, it takes no lock
// and writes nothing.
func (w *Workspace) Index(ctx context.Context, request IndexRequest) (indexed Indexed, err error) {
	var earlier map[string][]string // read at most once, for the dry run and the write alike
	var unreadable []error
	var stay []string
	plan := func(tx *txn.Tx) error {
		agent, err := tx.Listing.KnownAgent(request.Agent)
		if err != nil {
			return err
		}
		options := index.Options{Rebuild: request.Rebuild, Earlier: func(lesson string) []string {
			if earlier == nil {
				earlier = txn.EarlierDescriptions(ctx, w.Store, tx.Listing)
			}
			return earlier[lesson]
		}}
		folders := foldersIndexedWith(tx.Listing, agent)
		if indexed.Settled = []string{}; request.AddOnly {
			indexed.Indexes, unreadable = tx.AddMissing(folders)
		} else {
			indexed.Settled = tx.SettleAnswers(folders)
			indexed.Indexes, unreadable = tx.Reconcile(folders, tx.Catalog(), options)
		}
		if stay = nil; request.Split {
			stay, err = splitIndexes(tx, indexed.Indexes)
		}
		return err
	}
	indexed.Outcome = memory.Outcome{Summary: "index", Changed: []string{}}
	_, changes, err := txn.Draft(ctx, w.Store, "index", plan)
	if err == nil && len(changes) > 0 && !request.Check {
		indexed.Outcome, err = txn.Write(ctx, w.Store, "index", plan)
	}
	for _, fault := range unreadable {
		w.Store.Warnf("%v", fault)
	}
	for _, remark := range stay {
		w.Store.Warnf("%s", remark)
	}
	return indexed, err
}

// splitIndexes splits the indexes that were reconciled, and brings their reports up to date. It
// returns the remarks on notes that stay.
func splitIndexes(tx *txn.Tx, reports []index.Report) (stay []string, err error) {
	tx.Summary = "index --split"
	limit := index.Cap(tx.Store.Settings)
	for i := range reports {
		report := &reports[i]
		file, exists := tx.Listing.File(report.Path)
		if !exists || file.Guest() {
			continue
		}
		lessons, left, err := tx.Split(file.Folder)
		if err != nil {
			return nil, err
		}
		x := tx.Index(file.Folder)
		stay, report.Split, report.Changed = append(stay, left...), lessons, report.Changed || len(lessons) > 0
		report.Size, report.Unloaded = index.Measure(x.Text), len(x.Unloaded(limit))
		if report.Remedy = x.Remedy(limit, tx.Catalog()); report.Remedy == index.SplitCommand { // only the notes that stay are left
			report.Remedy = ""
		}
	}
	return stay, nil
}

// foldersIndexedWith returns the folders that share an index with the agent's
// lessons; for "", all that are in use.
func foldersIndexedWith(listing *memory.Listing, agent string) []*memory.Folder {
	owners := map[*memory.Folder]bool{}
	for _, folder := range listing.Active() {
		if !folder.Root.Guest && folder.Indexed() && (agent == "" || folder.Agent == agent) {
			owners[folder.Owner()] = true
		}
	}
	return slices.DeleteFunc(listing.Active(), func(f *memory.Folder) bool { return !owners[f.Owner()] })
}
