package workspace

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memo/internal/git"
	"memo/internal/txn"
	"memo/memory"
	"memo/memory/history"
	"memo/memory/usage"
)

// Global returns the workspace of the person's lessons for all their repositories. An operation
// that names such a lesson is passed on to it, so only one that names none needs this.
func (w *Workspace) Global() (*Workspace, error) {
	store, err := w.Store.Global()
	if err != nil {
		return nil, err
	}
	return &Workspace{store}, nil
}

// beside returns the global workspace, or nil if there are no global lessons or this is it.
func (w *Workspace) beside() *Workspace {
	if !w.Store.HasGlobal() {
		return nil
	}
	global, _ := w.Global() // without a state folder they can be read, but not found to be changed
	return global
}

// inOneStep returns the workspace with its clock stopped. The project and the global lessons each
// have a history, and entries of the two that bear one time are one step to Undo.
func (w *Workspace) inOneStep() *Workspace {
	store, now := *w.Store, w.Store.Now()
	store.Now = func() time.Time { return now }
	return &Workspace{&store}
}

// Holder returns the workspace in which the lesson that ref names can be changed: the global one for
// a global lesson, and otherwise this one.
func (w *Workspace) Holder(ref string) *Workspace {
	if global := w.beside(); global != nil {
		if entry, err := w.Find(ref); err == nil && entry.File.Folder.Root.Global {
			return global
		}
	}
	return w
}

// Find returns the lesson that ref names, among the project's and the global ones.
func (w *Workspace) Find(ref string) (*memory.Entry, error) {
	return w.Store.Find(w.Store.Catalog(w.Store.ScanWithGlobal().Folders), ref)
}

// formerHolder is Holder for a lesson that may be gone.
func (w *Workspace) formerHolder(ctx context.Context, ref string) *Workspace {
	global := w.beside()
	switch {
	case global == nil:
		return w
	case w.namesGlobal(ref):
		return global
	}
	if _, err := w.Find(ref); err == nil {
		return w.Holder(ref)
	}
	if !w.remembers(ctx, ref) && global.remembers(ctx, ref) {
		return global
	}
	return w
}

// namesGlobal reports whether ref can only be that of a global lesson, whether or not there is one.
func (w *Workspace) namesGlobal(ref string) bool {
	return strings.HasPrefix(ref, memory.GlobalPrefix) || w.Store.IsGlobal(w.Store.Abs(w.Store.Path(ref)))
}

// remembers reports whether ref names any lesson that the store has or had.
func (w *Workspace) remembers(ctx context.Context, ref string) bool {
	h, err := history.Read(ctx, history.Options{Store: w.Store})
	if err != nil {
		return false
	}
	defer h.Close()
	_, err = h.Find(w.Store.Scan(), ref)
	lookup, _ := errors.AsType[*memory.LookupError](err)
	return err == nil || lookup != nil && lookup.Ambiguous
}

// batch makes one step of a change to the named lessons, wherever each is kept.
func (w *Workspace) batch(ctx context.Context, verb string, refs []string, change func(*txn.Tx, []*memory.Entry) error) (Batch, error) {
	project := w.inOneStep()
	global := project.beside()
	if global == nil {
		return w.batchHere(ctx, verb, refs, change)
	}
	var own, globals []string
	catalog := w.Store.Catalog(w.Store.ScanWithGlobal().Folders)
	for _, ref := range refs {
		if entry, err := w.Store.Find(catalog, ref); err == nil && entry.File.Folder.Root.Global {
			globals = append(globals, ref)
		} else {
			own = append(own, ref)
		}
	}
	if len(own) == 0 {
		return global.batchHere(ctx, verb, globals, change)
	}
	first, err := project.batchHere(ctx, verb, own, change)
	if err != nil || len(globals) == 0 {
		return first, err
	}
	second, err := global.batchHere(ctx, verb, globals, change)
	return Batch{joined(first.Outcome, second.Outcome), slices.Concat(first.Lessons, second.Lessons), slices.Concat(first.Refs, second.Refs)}, err
}

// joined reports the two halves of a step as one.
func joined(first, second memory.Outcome) memory.Outcome {
	first.ID, first.Changed = cmp.Or(first.ID, second.ID), append(first.Changed, second.Changed...)
	return first
}

// Move moves a lesson with its index line, and rewrites the links to and from it.
// Unless To is a path or begins with [memory.GlobalPrefix], the lesson stays in its root, or if
// published goes to the home root.
func (w *Workspace) Move(ctx context.Context, request MoveRequest) (Written, error) {
	project := w.inOneStep()
	from, to := project.Holder(request.From), project
	var err error
	switch intoProject := w.Store.Holds(w.Store.Path(request.To)+"/") || w.Store.RootAt(request.To) != nil; {
	case w.namesGlobal(request.To), from != project && !request.Publish && !intoProject:
		request.To = strings.TrimPrefix(request.To, memory.GlobalPrefix)
		to, err = project.Global()
	case from != project && !request.Publish:
		err = memory.Refuse("%s is one of your global lessons; pass --publish to move it into this repository", request.From)
	}
	switch {
	case err != nil:
		return Written{}, err
	case from.Store.Top == to.Store.Top:
		return from.moveHere(ctx, request)
	}
	return project.moveAcross(ctx, from, to, request)
}

// moveAcross saves a lesson in one store and then deletes it from the other, so that a failure
// leaves two copies and never none. One of the two is w, the project's.
func (w *Workspace) moveAcross(ctx context.Context, from, to *Workspace, request MoveRequest) (written Written, err error) {
	entry, err := from.Find(request.From)
	if err != nil {
		return written, err
	}
	lesson, err := from.Store.Lesson(entry.File)
	if err != nil {
		return written, err
	}
	if err := cmp.Or(from.Store.RefuseConflicted(ctx, lesson.Document), memory.CheckContent(lesson.Document, "")); err != nil {
		return written, err
	}
	var summary string
	written.Outcome, err = txn.Write(ctx, to.Store, "mv", func(tx *txn.Tx) (err error) {
		arriving := *entry // as if it were with its agent there already
		if arriving.File.Folder, err = tx.FolderFor(entry.Agent(), nil); err != nil {
			return err
		}
		folder, name, err := destination(tx, &arriving, request)
		if err != nil {
			return err
		}
		doc := w.linkedAcross(tx, lesson.Renamed(folder.Path+"/"+name), entry.Path())
		written = writtenIn(folder, doc.Path, memory.Stem(name))
		summary = "mv " + entry.File.Ref() + " " + written.Ref()
		tx.Summary = summary
		return tx.Create(folder, memory.NewLesson(doc))
	})
	if err != nil {
		return written, err
	}
	if written.Global { // its new name is no word for the project's history
		summary = "mv " + entry.File.Ref() + " " + memory.GlobalPrefix
	}
	removed, err := from.batchHere(ctx, "mv", []string{entry.Path()}, func(tx *txn.Tx, lessons []*memory.Entry) error {
		tx.Summary = summary
		return removeLessons(tx, lessons)
	})
	if err == nil {
		usage.Give(to.Store, written.ID, written.Path, usage.Take(from.Store, removed.ID, entry.Path()))
	}
	written.Outcome = joined(written.Outcome, removed.Outcome)
	return written, err
}

// linkedAcross returns a lesson that has come from origin in the other store, with each link to a file
// of the project leading there still. A global lesson gives such a path from the project's top, which
// holds in every clone. No path to a global lesson holds on another machine, so none is written.
func (w *Workspace) linkedAcross(tx *txn.Tx, doc *memory.Document, origin string) *memory.Document {
	exists := func(file string) bool {
		_, err := os.Lstat(w.Store.Abs(file))
		return err == nil
	}
	return withLinkPaths(doc, func(dest string) string {
		cited := w.Store.Rel(w.Store.Abs(path.Join(path.Dir(origin), dest)))
		if !exists(cited) && w.Store.IsGlobal(origin) {
			cited = path.Clean(dest)
		}
		switch {
		case cited == origin:
			return memory.LinkTarget(doc.Path, doc.Path)
		case !exists(cited):
		case w.Store.IsGlobal(w.Store.Abs(cited)) || !filepath.IsLocal(cited):
			tx.Warnf("the link to %s does not lead there from the lesson's new place; mend it with memo edit", dest)
		case tx.Store == w.Store:
			return memory.LinkTarget(doc.Path, cited)
		default:
			return memory.EscapeLink(cited)
		}
		return ""
	})
}

// Undo reverses the operation with this ID, or for "" the latest that still stands, among the
// project's and those that were made from it on global lessons. Later edits are kept; if one overlaps
// the operation, Undo refuses. It also refuses if no file would change; the next call with "" then
// goes further back.
func (w *Workspace) Undo(ctx context.Context, id string) (Undone, error) {
	project := w.inOneStep()
	global := project.beside()
	if global == nil {
		return w.undoHere(ctx, id, id != "")
	}
	wanted := func(entry history.LogEntry, standing bool) bool {
		return entry.HasID(id) || id == "" && standing && cmp.Or(entry.Origin, w.Store.Top) == w.Store.Top
	}
	ours, theirs := w.latestEntry(ctx, wanted), global.latestEntry(ctx, wanted)
	halfOf := func(half history.LogEntry) func(history.LogEntry, bool) bool {
		return func(entry history.LogEntry, _ bool) bool {
			return entry.Kind == history.KindOperation && entry.Time.Equal(half.Time)
		}
	}
	if theirs.Time.After(ours.Time) {
		ours = w.latestEntry(ctx, halfOf(theirs))
		if ours.ID == "" {
			return global.undoHere(ctx, theirs.ID, id != "")
		}
	} else {
		theirs = global.latestEntry(ctx, halfOf(ours))
	}
	undone, err := project.undoHere(ctx, cmp.Or(ours.ID, id), id != "")
	if err != nil || theirs.ID == "" {
		return undone, err
	}
	second, err := global.undoHere(ctx, theirs.ID, id != "")
	undone.Outcome = joined(undone.Outcome, second.Outcome)
	return undone, err
}

// latestEntry returns the latest entry of this work tree's history that is wanted, or the zero one.
func (w *Workspace) latestEntry(ctx context.Context, wanted func(entry history.LogEntry, standing bool) bool) history.LogEntry {
	h, err := history.Read(ctx, history.Options{Store: w.Store})
	if err != nil {
		return history.LogEntry{} // undoing says why
	}
	defer h.Close()
	past := newStandings()
	for step := range h.Own() {
		if standing, _ := past.pass(step.LogEntry); wanted(step.LogEntry, standing) {
			return step.LogEntry
		}
	}
	return history.LogEntry{}
}

// Log tells the store's past, with what was done from here to global lessons; or one lesson's,
// following its renames.
func (w *Workspace) Log(ctx context.Context, request LogRequest) (Log, error) {
	if request.Lesson != "" {
		return w.formerHolder(ctx, request.Lesson).logHere(ctx, request, "")
	}
	log, err := w.logHere(ctx, request, "")
	global := w.beside()
	if err != nil || global == nil || request.Audit {
		return log, err
	}
	theirs, err := global.logHere(ctx, request, w.Store.Top)
	for _, entry := range theirs.Entries {
		at := slices.IndexFunc(log.Entries, func(own LogItem) bool { return own.exactly.Before(entry.exactly) })
		if at < 0 {
			at = len(log.Entries)
		}
		log.Entries = slices.Insert(log.Entries, at, entry)
	}
	if log.More = log.More || theirs.More; request.Limit > 0 && len(log.Entries) > request.Limit {
		log.Entries, log.More = log.Entries[:request.Limit], true
	}
	return log, err
}

// globalLast returns the folders in their order, but for the global ones, which follow.
func globalLast(folders []*memory.Folder) []*memory.Folder {
	var own, global []*memory.Folder
	for _, folder := range folders {
		if folder.Root.Global {
			global = append(global, folder)
		} else {
			own = append(own, folder)
		}
	}
	return append(own, global...)
}

// holdsGlobal reports whether a file or folder is, or has in it, any global lesson.
func (w *Workspace) holdsGlobal(abs string) bool {
	global := w.beside()
	abs, err := filepath.EvalSymlinks(abs)
	if global == nil || err != nil {
		return false
	}
	dir := global.Store.Abs(global.Store.Roots[0].Path)
	return git.Within(dir, abs) || git.Within(abs, dir)
}
