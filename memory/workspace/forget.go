package workspace

import (
	"context"
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"memo/index"
	"memo/internal/cache"
	"memo/internal/git"
	"memo/internal/past"
	"memo/internal/secret"
	"memo/internal/txn"
	"memo/memory"
	"memo/memory/history"
)

// Forgotten says what forgetting a lesson takes away, and what it cannot.
type Forgotten struct {
	Ref     string   `json:"lesson"`
	Paths   []string `json:"paths"`   // every path that it has had
	Entries int      `json:"entries"` // how many entries of history changed it
	// SetAside lists damaged histories, which cannot be rewritten and go whole.
	SetAside []string `json:"set_aside"`
	// Drafts lists the folders that keep edits of it which were refused.
	Drafts []string `json:"drafts"`
	// Commits are those of the project that hold a version. They stay.
	Commits []string `json:"commits"`
	// InUse is the path of the lesson if it is still in the store, where it stays,
	// and HoldsSecret says whether a secret is still in it.
	InUse       string `json:"in_use,omitempty"`
	HoldsSecret bool   `json:"holds_secret"`
	Purged      bool   `json:"purged"`
}

// PlanForget says what Forget would do.
func (w *Workspace) PlanForget(ctx context.Context, ref string) (plan Forgotten, err error) {
	err = txn.WithTimeline(ctx, w.Store, func(timeline *past.Timeline) error {
		plan, err = w.planForget(timeline, ref)
		return err
	})
	return plan, err
}

func (w *Workspace) planForget(timeline *past.Timeline, ref string) (Forgotten, error) {
	file, err := w.findInPast(timeline, w.Store.Scan(), ref)
	if err != nil {
		return Forgotten{}, err
	}
	options, err := past.Locate(w.Store)
	traces := timeline.Traces(file.Path())
	plan := Forgotten{
		Ref: file.Ref(), Paths: append([]string{}, traces.Paths...), Entries: traces.Entries,
		SetAside: append([]string{}, history.SetAside(options)...), Commits: traces.Commits,
	}
	plan.Drafts = w.draftDirs(append(traces.Paths, file.Path()))
	for _, candidate := range append(traces.Paths, file.Path()) {
		if doc, err := w.Store.Read(candidate); err == nil {
			plan.InUse, plan.HoldsSecret = candidate, len(secret.Find(doc.Text)) > 0
		}
	}
	return plan, err
}

// Forget purges every version of a lesson, and its index lines, from the local
// history of every work tree and from the cache. This cannot be undone. It changes
// neither the store nor the project's commits.
func (w *Workspace) Forget(ctx context.Context, ref string) (forgotten Forgotten, err error) {
	neighbours := w.gatherWorkTrees(ctx)
	unlock, err := w.Store.Lock(ctx)
	if err != nil {
		return forgotten, err
	}
	defer unlock()
	err = txn.WithHistory(ctx, w.Store, func(h *history.History) error {
		err := txn.ReadTimeline(ctx, w.Store, h, func(timeline *past.Timeline) (err error) {
			forgotten, err = w.planForget(timeline, ref)
			return err
		})
		if err != nil {
			return err
		}
		return h.Forget(history.Purge{Paths: forgotten.Paths, Mentions: forgotten.listedIn, Scrub: forgotten.unlist})
	})
	if err != nil {
		return forgotten, err
	}
	forgotten.Purged = true
	for _, dir := range forgotten.Drafts {
		err = errors.Join(err, os.RemoveAll(dir))
	}
	for _, store := range append(neighbours, w.Store) {
		err = errors.Join(err, cache.Of(store).Clear())
	}
	return forgotten, err
}

// gatherWorkTrees returns the stores of the repository's other work trees, after
// bringing in the entries that wait in them.
func (w *Workspace) gatherWorkTrees(ctx context.Context) (stores []*memory.Store) {
	if git.Of(w.Store) == nil || w.Store.Detached {
		return nil
	}
	tops, _ := git.Of(w.Store).WorkTrees(ctx)
	for _, top := range tops {
		store, err := memory.Open(ctx, top, memory.Options{})
		if err != nil || store.Top == w.Store.Top || git.Of(store) == nil {
			continue
		}
		stores = append(stores, store)
		options, _ := past.Locate(store)
		if _, err := os.Stat(options.Spool); err != nil {
			continue
		}
		options.Now, options.Warn = w.Store.Now(), func(message string) { w.Store.Warnf("%s", message) }
		if h, err := history.Open(ctx, options); err != nil {
			w.Store.Warnf("the entries that wait in %s are not purged: %v", options.Spool, err)
		} else {
			h.Close()
		}
	}
	return stores
}

// listedIn reports whether a file is an index that could list the lesson.
func (f Forgotten) listedIn(file string) bool {
	return memory.IsIndex(file) && slices.ContainsFunc(f.Paths, func(lesson string) bool { return strings.HasPrefix(lesson, path.Dir(file)+"/") })
}

// unlist removes every line of an index that links to the lesson, since a hook
// repeats what the lesson says.
func (f Forgotten) unlist(file string, raw []byte) []byte {
	doc, err := memory.Decode(file, raw)
	if err != nil {
		return raw
	}
	linksToIt := func(link memory.Link) bool {
		return slices.ContainsFunc(f.Paths, func(lesson string) bool {
			return path.Join(path.Dir(file), link.Dest) == lesson || link.Wiki && memory.Slug(link.Dest) == memory.Slug(memory.Stem(lesson))
		})
	}
	var edits []memory.Edit
	for _, entry := range index.Parse(doc).Entries {
		if linksToIt(entry.Link) {
			edits = append(edits, memory.Edit{Start: entry.Lines.Start, End: entry.Lines.End})
		}
	}
	for _, link := range doc.Outline().Links { // in a table, say
		if lines := doc.WholeLines(link.Target); linksToIt(link) {
			edits = append(edits, memory.Edit{Start: lines.Start, End: lines.End})
		}
	}
	return doc.Encode(memory.Apply(doc.Text, edits...))
}
