package txn

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"memo/index"
	"memo/internal/cache"
	"memo/internal/git"
	"memo/memory"
	"memo/memory/history"
	"memo/memory/stamp"
)

// Index returns the index that lists a folder's lessons, empty if there is none yet.
func (tx *Tx) Index(folder *memory.Folder) *index.Index {
	x, err := tx.readIndex(folder)
	tx.fail(err)
	return x
}

// readIndex is Index for a step that can do without one. With an error, it is empty.
func (tx *Tx) readIndex(folder *memory.Folder) (*index.Index, error) {
	doc, err := tx.Files.Read(folder.IndexPath())
	if last := tx.lastIndex; err == nil && last != nil && last.Path == doc.Path && last.Text == doc.Text {
		return last, nil
	}
	if err != nil {
		doc = memory.NewDocument(folder.IndexPath(), "")
	}
	if tx.lastIndex = index.Parse(doc); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return tx.lastIndex, err
}

// edit drafts an index with these edits, if there are any.
func (tx *Tx) edit(x *index.Index, edits []memory.Edit) {
	if len(edits) > 0 {
		tx.Put(x.With(edits...))
	}
}

// An IndexLine is what an index is to say of a lesson.
type IndexLine struct {
	Lesson string // its path
	Header memory.Header
	Hook   string // one that someone wrote; "" for the description
}

// List adds lines to a folder's index. A line that is already there for a lesson's path stays.
func (tx *Tx) List(folder *memory.Folder, lines ...IndexLine) {
	if !folder.Indexed() {
		return
	}
	x := tx.Index(folder)
	listed := x.Targets(x.Entries)
	var additions []index.Addition
	for _, line := range lines {
		if slices.Contains(listed, line.Lesson) {
			continue
		}
		addition := x.AdditionFor(line.Lesson, line.Header)
		if line.Hook != "" {
			addition.Line = index.Line(x.Path, line.Lesson, memory.Header{Name: line.Header.Name}) + " — " + line.Hook
		}
		additions = append(additions, addition)
	}
	tx.edit(x, x.Insert(additions...))
}

// Unlist takes lessons' lines out of their indexes, each of which it parses once. It passes
// over a lesson that is out already, so an operation on many begins by unlisting them all.
func (tx *Tx) Unlist(lessons ...*memory.Entry) {
	leaving := map[*memory.Folder]map[string]*memory.Entry{}
	for _, lesson := range lessons {
		if _, out := tx.unlisted[lesson.Path()]; out {
			continue
		}
		if tx.unlisted[lesson.Path()] = ""; !lesson.File.Indexed() {
			continue
		}
		owner := lesson.File.Folder.Owner()
		if leaving[owner] == nil {
			leaving[owner] = map[string]*memory.Entry{}
		}
		leaving[owner][lesson.Path()] = lesson
	}
	for owner, byPath := range leaving {
		tx.drop(tx.Index(owner), byPath)
	}
}

// SetHook gives a lesson's entries another hook, whoever wrote theirs.
func (tx *Tx) SetHook(entry *memory.Entry, hook string) error {
	var edits []memory.Edit
	if entry.File.Indexed() && !entry.File.Folder.Archived {
		x := tx.Index(entry.File.Folder)
		for _, line := range x.EntriesFor(entry.Path(), tx.Catalog()) {
			edits = append(edits, x.SetHook(line, hook))
		}
		tx.edit(x, edits)
	}
	if tx.rehooked = entry.Path(); edits == nil {
		return memory.Refuse("%s has no line in an index, so it has no hook", entry.File.Ref())
	}
	return memory.RefuseSecret(hook, "the hook", "leave it out")
}

// drop takes the lessons out of an index, and keeps their hooks.
func (tx *Tx) drop(x *index.Index, lessons map[string]*memory.Entry) {
	after := x.Without(func(x *index.Index) (leaving []index.ListEntry) {
		for _, entry := range x.AllEntries() {
			lesson := lessons[x.Lesson(entry, tx.Catalog())]
			if lesson == nil {
				continue
			}
			leaving = append(leaving, entry)
			if entry.OwnsHook() && tx.unlisted[lesson.Path()] == "" && !x.Generated(entry, lesson.Description) {
				tx.unlisted[lesson.Path()] = entry.Hook.In(x.Text)
			}
		}
		return leaving
	})
	if after != x {
		tx.Put(after.Document)
		tx.lastIndex = after
	}
}

// AddMissing is Reconcile for adding only. A hook asks for it at the end of every
// turn, so it passes over the indexes whose folders have not changed since they
// were found to lack nothing.
func (tx *Tx) AddMissing(folders []*memory.Folder) (reports []index.Report, unreadable []error) {
	stamps := map[string]stamp.Stamp{} // by index
	for _, folder := range folders {
		top := tx.Listing.Folder(folder.Root.Path) // whose index may list any lesson
		sofar, started := stamps[folder.IndexPath()]
		if !started {
			sofar = top.Stamp
		}
		stamps[folder.IndexPath()] = sofar.WithText(folder.Path).With(folder.Stamp)
	}
	saved := cache.Keyed[map[stamp.Stamp]bool]{Dir: cache.Of(tx.Store), Name: "indexed"}
	complete, _ := saved.Load()
	delete(complete, stamp.Unsettled)
	folders = slices.DeleteFunc(folders, func(f *memory.Folder) bool { return complete[stamps[f.IndexPath()]] })
	reports, unreadable = tx.Reconcile(folders, tx.Store.Catalog(folders), index.Options{AddOnly: true})
	if len(reports) > 0 && !tx.sawPrivate {
		fresh := map[stamp.Stamp]bool{}
		for _, current := range stamps {
			fresh[current] = complete[current]
		}
		for _, report := range reports {
			fresh[stamps[report.Path]] = !report.Changed
		}
		saved.Save(stamp.Empty, &fresh)
	}
	return reports, unreadable
}

// Reconcile brings the folders' indexes in line with the lessons that
// were there at the start. An index that cannot be read is left alone.
func (tx *Tx) Reconcile(folders []*memory.Folder, catalog *memory.Catalog, options index.Options) (reports []index.Report, unreadable []error) {
	own := map[*memory.Folder][]*memory.Entry{}
	for i := range catalog.Entries {
		if entry := &catalog.Entries[i]; !entry.File.Folder.Archived && entry.Err == nil && entry.File.Kept() {
			own[entry.File.Folder.Owner()] = append(own[entry.File.Folder.Owner()], entry)
		}
	}
	links := sync.OnceValue(func() map[string][]memory.Link { return index.Lists(tx.Store, folders) })
	lessons := index.Lessons{
		Catalog: catalog,
		Links:   func(lesson *memory.Entry) []memory.Link { return links()[lesson.Path()] },
		Exists: func(path string) bool {
			_, err := os.Lstat(tx.Store.Abs(path))
			return err == nil
		},
	}
	lessons.Private = sync.OnceValue(func() map[string]bool {
		var files []string
		for _, folder := range folders {
			files = append(files, folder.IndexPath())
		}
		for file := range memory.Lessons(folders) {
			files = append(files, file.Path())
		}
		private := tx.private(files)
		tx.sawPrivate = len(private) > 0
		return private
	})
	reports = []index.Report{}
	for _, folder := range folders {
		if folder.Root.Guest || folder.Index == nil && own[folder] == nil {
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

func (tx *Tx) reconcileOne(folder *memory.Folder, lessons index.Lessons, options index.Options) (index.Report, error) {
	before, err := tx.readIndex(folder)
	if err != nil {
		return index.Report{}, err
	}
	if err := before.Outline().Err; err != nil {
		return index.Report{}, memory.Refuse("%s %w", before.Path, err)
	}
	if top := tx.Listing.Folder(folder.Root.Path); top != folder && top.Index != nil {
		lessons.Above, _ = tx.readIndex(top) // its own turn reports a failure
	}
	if git.Of(tx.Store) != nil && !options.AddOnly {
		private, exists := git.Of(tx.Store).KeptPrivate(tx.Ctx, before.Path, before.Targets(before.Dangling(lessons))), lessons.Exists
		lessons.Exists = func(path string) bool { return private[path] || exists(path) }
	}
	after, result := before.Reconcile(lessons, options)
	if !options.AddOnly {
		after = tx.withhold(after, lessons.Catalog, lessons.Private())
	}
	report := index.Report{Path: after.Path, Changed: after.Text != before.Text, Result: result, Size: index.Measure(after.Text), Unloaded: len(after.Unloaded(index.Cap(tx.Store.Settings)))}
	if !options.AddOnly { // which a hook asks for at the end of every turn
		report.Remedy = after.Remedy(index.Cap(tx.Store.Settings), lessons.Catalog)
	}
	if report.Changed {
		tx.Put(after.Document)
	}
	return report, nil
}

// EarlierDescriptions returns, by path, the descriptions that lessons have had in history and
// in git. Without them, hooks are taken for hand-written and stay, so a failure is safe.
func EarlierDescriptions(ctx context.Context, store *memory.Store, listing *memory.Listing) map[string][]string {
	var lessons []string
	for file := range memory.Lessons(listing.Active()) {
		if file.Kept() {
			lessons = append(lessons, file.Path())
		}
	}
	earlier := map[string][]string{}
	saved, _ := history.SavedVersions(ctx, store, lessons)
	for lesson, versions := range saved {
		for _, version := range versions {
			if doc, err := memory.Decode(lesson, version.Content); err == nil {
				earlier[lesson] = append(earlier[lesson], memory.NewLesson(doc).Description)
			}
		}
	}
	var roots []string
	for _, root := range store.OwnRoots() {
		if !filepath.IsAbs(root.Path) {
			roots = append(roots, root.Path)
		}
	}
	if git.Of(store) == nil || len(roots) == 0 {
		return earlier
	}
	changes, _ := git.Of(store).DiffsMatching(ctx, "^[[:space:]]*description:", roots)
	for _, change := range changes {
		for _, line := range change.Added {
			if strings.HasPrefix(strings.ToLower(strings.TrimSpace(line.Text)), "description:") {
				earlier[change.Path] = append(earlier[change.Path], memory.NewDocument("", "---\n"+line.Text+"\n---\n").Field("description").Value)
			}
		}
	}
	return earlier
}
