package workspace

import (
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memo/index"
	"memo/internal/cache"
	"memo/internal/git"
	"memo/internal/secret"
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
	// Unreached lists other lessons and drafts that may hold some of its text. They stay.
	Unreached []Unreached `json:"unreached"`
	// InUse is the path of the lesson if it is still in the store, where it stays,
	// and HoldsSecret says whether a secret is still in it.
	InUse       string `json:"in_use,omitempty"`
	HoldsSecret bool   `json:"holds_secret"`
	Purged      bool   `json:"purged"`

	traces history.Traces
}

// An Unreached is a lesson in history, or an editor's draft, that forgetting leaves.
type Unreached struct {
	Path        string `json:"path"`
	Draft       bool   `json:"draft"`
	HoldsSecret bool   `json:"holds_secret"`
}

// PlanForget says what Forget would do. It records hand edits first, as one may be a rename.
func (w *Workspace) PlanForget(ctx context.Context, ref string) (Forgotten, error) {
	return w.formerHolder(ctx, ref).forget(ctx, ref, func(*history.History, Forgotten) error { return nil })
}

func (w *Workspace) forget(ctx context.Context, ref string, purge func(*history.History, Forgotten) error) (Forgotten, error) {
	unlock, err := w.Store.Lock(ctx)
	if err != nil {
		return Forgotten{}, err
	}
	defer unlock()
	h, err := history.Open(ctx, history.Options{Store: w.Store})
	if err != nil {
		return Forgotten{}, err
	}
	defer h.Close()
	listing := w.Store.Scan()
	if err := h.Snapshot(listing); err != nil {
		return Forgotten{}, err
	}
	file, err := h.Find(listing, ref)
	if err != nil {
		return Forgotten{}, err
	}
	traces := h.Traces(file.Path())
	plan := Forgotten{
		Ref: file.Ref(), Paths: traces.Paths, Entries: traces.Entries,
		SetAside: append([]string{}, h.SetAside()...), Commits: traces.Commits, traces: traces,
	}
	plan.Drafts, plan.Unreached = w.findDrafts(traces.Paths)
	relatives := h.Relatives(traces.Paths)
	for _, other := range slices.Sorted(maps.Keys(relatives)) {
		plan.Unreached = append(plan.Unreached, Unreached{Path: other, HoldsSecret: relatives[other]})
	}
	for _, candidate := range append(traces.Paths, file.Path()) {
		if content, err := w.Store.ReadBytes(candidate); err == nil {
			plan.InUse, plan.HoldsSecret = candidate, holdsSecret(content)
		}
	}
	return plan, purge(h, plan)
}

func holdsSecret(content []byte) bool {
	text, _ := memory.DecodeText(content) // what is not text has no secret that memo can see
	return len(secret.Find(text)) > 0
}

// Forget purges every version of a lesson, and its index lines, from the local history of
// every work tree. This cannot be undone. It changes neither the store nor the project's commits.
//
// It empties the caches of all the user's stores. Those of a work tree that has been moved or
// removed hold the text too, and nothing says which they are.
func (w *Workspace) Forget(ctx context.Context, ref string) (Forgotten, error) {
	if global := w.beside(); global != nil && w.remembers(ctx, ref) && global.remembers(ctx, ref) && !memory.IsMarkdown(ref) {
		w.Store.Warnf("this repository and your global lessons have each had a %s, and only one is purged; forget the other by its path, which memo log gives", ref)
	}
	w = w.formerHolder(ctx, ref)
	damaged := w.drainWorkTrees(ctx)
	forgotten, err := w.forget(ctx, ref, func(h *history.History, plan Forgotten) error {
		purge := history.Purge{Paths: plan.Paths, Mentions: plan.mentionedIn, Scrub: plan.scrub}
		if lesson := plan.Paths[0]; memory.IsSection(lesson) {
			purge.Mentions, purge.Scrub = func(file string) bool { return file == memory.FileOf(lesson) }, plan.traces.Scrub
		}
		return h.Forget(purge)
	})
	if err != nil {
		return forgotten, err
	}
	forgotten.Purged = true
	for _, dir := range append(damaged, forgotten.Drafts...) {
		err = errors.Join(err, os.RemoveAll(dir))
	}
	return forgotten, errors.Join(err, cache.ClearAll())
}

// drainWorkTrees brings in the entries that wait in the repository's other work trees,
// and returns the damaged histories that those have set aside.
func (w *Workspace) drainWorkTrees(ctx context.Context) (damaged []string) {
	if git.Of(w.Store) == nil || w.Store.Detached {
		return nil
	}
	tops, err := git.Of(w.Store).WorkTrees(ctx)
	if err != nil {
		w.Store.Warnf("entries that wait in other work trees, if any, are not purged: %v", err)
	}
	for _, top := range tops {
		store, err := memory.Open(ctx, top, memory.Options{Now: w.Store.Now, BadSettings: func(error) {}})
		if err != nil || git.Of(store) == nil {
			w.Store.Warnf("entries that wait in the work tree %s, if any, are not purged, as it has moved or gone; git worktree repair or prune mends that", top)
			continue
		}
		if _, err := os.Stat(store.StateDir); err != nil || store.Top == w.Store.Top {
			continue
		}
		h, err := history.Open(ctx, history.Options{Store: store})
		if err != nil {
			w.Store.Warnf("entries that wait in the work tree %s, if any, are not purged: %v", top, err)
			continue
		}
		damaged = append(damaged, h.SetAside()...)
		h.Close()
	}
	return damaged
}

func (f Forgotten) mentionedIn(file string) bool {
	return f.listedIn(file) || slices.Contains(f.traces.Origins, file)
}

func (f Forgotten) scrub(file string, raw []byte) []byte {
	if raw = f.traces.ScrubOrigin(file, raw); f.listedIn(file) {
		return f.unlist(file, raw)
	}
	return raw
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
	drop := func(span memory.Span) { // line by line, as Apply skips an edit that overlaps another
		for at := span.Start; at < span.End; at = edits[len(edits)-1].End {
			line := doc.WholeLines(memory.Span{Start: at, End: at})
			edits = append(edits, memory.Edit{Start: line.Start, End: line.End})
		}
	}
	for _, entry := range index.Parse(doc).AllEntries() {
		if linksToIt(entry.Link) {
			drop(entry.Lines)
		}
	}
	for _, link := range doc.Links() { // in a sentence, say
		if linksToIt(link) {
			drop(memory.Span{Start: link.Start, End: link.Start + 1})
			drop(link.Target)
		}
	}
	return doc.Encode(memory.Apply(doc.Text, edits...))
}

// NewDraftDir makes a private folder for an editor's copy of the lesson at this path,
// or for "", of a new one. Forget finds it by that path.
func (w *Workspace) NewDraftDir(lesson string) (string, error) {
	drafts, err := memory.UserStateDir("drafts")
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(drafts, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(drafts, w.draftPrefix(lesson))
}

func (w *Workspace) draftPrefix(lesson string) string { return cache.Name(w.Store.Abs(lesson)) + "-" }

// findDrafts returns the folders in which refused edits of these lessons were kept. A draft that
// only has a lesson's file name is unreached: it is from before this folder was moved, or from
// another project.
func (w *Workspace) findDrafts(lessons []string) (dirs []string, unreached []Unreached) {
	dirs, unreached = []string{}, []Unreached{}
	drafts, _ := memory.UserStateDir("drafts") // without it, none was ever made
	entries, _ := os.ReadDir(drafts)
	for _, entry := range entries {
		dir := filepath.Join(drafts, entry.Name())
		if slices.ContainsFunc(lessons, func(lesson string) bool { return strings.HasPrefix(entry.Name(), w.draftPrefix(lesson)) }) {
			dirs = append(dirs, dir)
			continue
		}
		for _, lesson := range lessons {
			file := filepath.Join(dir, path.Base(lesson))
			if content, err := os.ReadFile(file); err == nil {
				unreached = append(unreached, Unreached{Path: file, Draft: true, HoldsSecret: holdsSecret(content)})
				break
			}
		}
	}
	return dirs, unreached
}
