// Package txn is the one way in which memory changes. [Write] takes the lock, lets a plan
// make its changes in a draft, keeps indexes and links in step, records it all in history,
// and only then commits it to disk.
package txn

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"memo/index"
	"memo/memory"
)

// A Tx is a transaction: one operation in the making. Its listing and catalog describe
// the disk as it was at the start; its draft holds the changes so far.
//
// A step without an error result that cannot read its file fails the whole transaction:
// the plan runs on, but nothing is written, and that first failure is the operation's error.
type Tx struct {
	Store   *memory.Store
	Ctx     context.Context
	Summary string // for history; a plan may sharpen it
	Undoes  string // the ID of the operation that this one reverses
	Listing *memory.Listing
	Files   *memory.Draft
	Catalog func() *memory.Catalog // of every folder, archives too

	// Restores says that the plan brings back text from the past.
	Restores bool
	// Publish allows text to be carried from a private file into a shared one.
	Publish bool

	// err is the first failure.
	err error
	// carried has, by the path that text comes from, the path that it goes to.
	carried map[string]string
	// lastIndex spares the steps of a plan from parsing one index again and again.
	lastIndex *index.Index
	// sawPrivate is set if an index may lack lessons only because git ignores them today.
	sawPrivate bool
	// warnings wait for Write.
	warnings []string
	rehooked string // the path of a lesson whose hook has been set
	// moved and merged say where lessons went, by their paths at the start.
	// Links follow when the plan is complete.
	moved, merged map[string]string
	// unlisted has, by those paths, the lessons that are out of their index, each with
	// its hook if someone wrote that.
	unlisted map[string]string
	// symlinks has, by path, the target of each new file that is to be a symbolic link.
	symlinks map[string]string
	// written has the lessons to vet once they are on disk.
	written []*memory.Lesson
}

// On starts a transaction on the store as it was just listed.
func On(ctx context.Context, store *memory.Store, listing *memory.Listing) *Tx {
	tx := &Tx{
		Store: store, Ctx: ctx, Listing: listing, Files: store.Draft(),
		carried: map[string]string{}, moved: map[string]string{}, merged: map[string]string{}, unlisted: map[string]string{}, symlinks: map[string]string{},
	}
	tx.Catalog = sync.OnceValue(func() *memory.Catalog { return store.Catalog(tx.Listing.Folders) })
	return tx
}

// Draft runs plan and returns the changes that it would make. It takes no lock
// and writes nothing, so by itself it is a dry run.
func Draft(ctx context.Context, store *memory.Store, summary string, plan func(*Tx) error) (*Tx, []memory.Change, error) {
	tx := On(ctx, store, store.Scan())
	tx.Summary = summary
	if tx.fail(plan(tx)); tx.err != nil {
		return tx, nil, tx.err
	}
	tx.relink()
	tx.moveSymlinks()
	tx.fail(tx.keepPrivate())
	return tx, tx.Files.Changes(), tx.err
}

// fail keeps an error if it is the first.
func (tx *Tx) fail(err error) { tx.err = cmp.Or(tx.err, err) }

// Warnf tells the user something about a write. A dry run and a refused write stay silent.
func (tx *Tx) Warnf(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(tx.warnings, warning) {
		tx.warnings = append(tx.warnings, warning)
	}
}

// Put drafts a document at its path.
func (tx *Tx) Put(doc *memory.Document) { tx.fail(tx.Files.Write(doc)) }

// PutBytes drafts a file with exactly this content, or for nil, its deletion.
func (tx *Tx) PutBytes(file string, content []byte) { tx.fail(tx.Files.SetBytes(file, content)) }

// Lesson returns the lesson that ref names, as it is in the draft.
func (tx *Tx) Lesson(ref string) (*memory.Entry, *memory.Lesson, error) {
	entry, err := tx.Store.Find(tx.Catalog(), ref)
	if err != nil {
		return nil, nil, err
	}
	doc, err := tx.Files.Read(entry.Path())
	if err != nil {
		return nil, nil, err
	}
	return entry, memory.NewLesson(doc), nil
}

// Settled reads a lesson from the draft for a change that nobody will look over. It refuses one
// with a merge conflict.
func (tx *Tx) Settled(lesson string) (*memory.Document, error) {
	doc, err := tx.Files.Read(lesson)
	if err != nil {
		return nil, err
	}
	return doc, tx.Store.RefuseConflicted(tx.Ctx, doc)
}

// FolderFor returns the folder for an agent's lessons, which need not exist yet:
// the one that it has in root, or for a nil root, in any top-level one.
func (tx *Tx) FolderFor(agent string, root *memory.Root) (*memory.Folder, error) {
	known, exists := tx.Listing.AgentNamed(agent)
	if !exists {
		if err := memory.RefuseSecret(agent, "the agent's name", "choose another"); err != nil {
			return nil, err
		}
		if err := memory.CheckName(agent); err != nil {
			return nil, memory.Refuse("%w; choose another agent", err)
		}
	} else if known != agent {
		tx.Store.Warnf("using the existing agent %s for %q", known, agent)
	}
	roots := []*memory.Root{root}
	if root == nil || root.Layout != nil {
		root = tx.Store.Home()
		roots = slices.DeleteFunc(slices.Clone(tx.Store.Roots), func(r *memory.Root) bool { return r.Project != "" || r.Added || r.Guest })
	}
	for _, root := range roots {
		if own := tx.Listing.Folder(root.Path + "/" + known); own != nil {
			return own, nil
		}
		if top := tx.Listing.Folder(root.Path); known == memory.Shared && top != nil && (len(top.Files) > 0 || top.Index != nil) {
			return top, nil
		}
	}
	top := tx.Listing.Folder(root.Path)
	if top == nil {
		top = &memory.Folder{Root: root, Path: root.Path, Agent: memory.Shared}
	}
	if known == memory.Shared && root.Flat {
		return top, nil
	}
	folder := &memory.Folder{Root: root, Parent: top, Path: root.Path + "/" + known, Agent: known}
	if root.Flat { // without an index of its own, it would be a topic
		folder.Index = &memory.File{Folder: folder, Name: memory.IndexName}
	}
	return folder, nil
}

// Create puts a new lesson in a folder, with one line in its index, and vets it.
func (tx *Tx) Create(folder *memory.Folder, lesson *memory.Lesson) error {
	if tx.Files.Exists(lesson.Path) {
		return memory.Refuse("%s already exists", lesson.Path)
	}
	tx.Put(lesson.Document)
	tx.List(folder, IndexLine{Lesson: lesson.Path, Header: lesson.Header})
	tx.written = append(tx.written, lesson)
	return nil
}

// Replace is Update for a text that someone wrote. It refuses a new secret, and vets the rest.
func (tx *Tx) Replace(entry *memory.Entry, before, after *memory.Document) error {
	if err := memory.CheckContent(after, before.Text); err != nil {
		return err
	}
	tx.written = append(tx.written, memory.NewLesson(after))
	tx.Update(entry, after)
	return tx.err
}

// Update replaces a lesson's text. A generated hook follows the description.
func (tx *Tx) Update(entry *memory.Entry, edited *memory.Document) {
	tx.Put(edited)
	lesson := memory.NewLesson(edited)
	description := lesson.Description
	if description == entry.Description || tx.rehooked == entry.Path() || lesson.HasMarkers || entry.File.Folder.Archived || !entry.File.Indexed() {
		return
	}
	x := tx.Index(entry.File.Folder)
	var edits []memory.Edit
	for _, line := range x.EntriesFor(entry.Path(), tx.Catalog()) {
		if x.Generated(line, entry.Description) {
			edits = append(edits, x.SetHook(line, description))
		} else if !x.Generated(line, description) {
			tx.Warnf("the hand-written hook in %s stays as it is (memo edit --hook changes it): %s", x.Path, line.Hook.In(x.Text))
		}
	}
	tx.edit(x, edits)
}

// Remove deletes lessons and their index lines.
func (tx *Tx) Remove(lessons ...*memory.Entry) {
	tx.Unlist(lessons...)
	for _, lesson := range lessons {
		tx.PutBytes(lesson.Path(), nil)
	}
}

// RemoveFor is Remove for a lesson that another, at this path, replaces. Links to
// it are pointed at the other.
func (tx *Tx) RemoveFor(lesson *memory.Entry, replacement string) {
	tx.merged[lesson.Path()] = replacement
	tx.Remove(lesson)
}

// Move gives a lesson another folder or file name. Its index line goes with it,
// hook and all, except into an archive; links to it and from it are rewritten.
func (tx *Tx) Move(lesson *memory.Entry, folder *memory.Folder, fileName string) error {
	from, to := lesson.Path(), folder.Path+"/"+fileName
	if (memory.File{Folder: folder}).IsLog() {
		return memory.Refuse("%s is kept as a log, and memo adds no entry to one; move the lesson to shared/", folder.Root.Path)
	}
	if tx.Files.Exists(to) {
		if _, listed := tx.Listing.File(to); !listed && strings.EqualFold(from, to) {
			return memory.Refuse("this file system does not tell %s from %s; move it by way of another name", from, to)
		}
		return memory.Refuse("%s already exists; choose another name", to)
	}
	doc, err := tx.Settled(from)
	if err != nil {
		return err
	}
	doc = memory.NewLesson(doc).Renamed(to)
	header := memory.NewLesson(doc).Header
	if strings.Contains(lesson.Name, " ") { // a title stays, also one that was the file's name
		header.Name = lesson.Name
	}
	tx.PutBytes(to, doc.Encode(doc.Text))
	tx.PutBytes(from, nil)
	tx.moved[from] = to
	tx.Carry(from, to)
	if source := lesson.File.Folder; folder.IndexPath() == source.IndexPath() && !folder.Archived && !source.Archived && lesson.File.Indexed() {
		x := tx.Index(folder)
		tx.edit(x, x.Retitle(from, tx.Catalog(), lesson.Name, header.Name))
	} else if tx.Unlist(lesson); !folder.Archived {
		tx.List(folder, IndexLine{to, header, tx.unlisted[from]})
	}
	return tx.err
}

// Archive moves a lesson to the archive beside it, or from another tool's layout to the shared one,
// under a free name, and returns its new path.
func (tx *Tx) Archive(lesson *memory.Entry) (string, error) {
	from := lesson.File.Folder
	if !lesson.File.Kept() && from.Root.Layout != nil { // whatever reads that layout would read its archive too
		var err error
		if from, err = tx.FolderFor(memory.Shared, nil); err != nil {
			return "", err
		}
	}
	folder := &memory.Folder{Root: from.Root, Parent: from, Path: from.Path + "/" + memory.ArchiveName, Agent: from.Agent, Archived: true}
	name := Numbered(memory.Stem(lesson.File.Name), func(stem string) bool {
		return tx.Files.Exists(folder.Path + "/" + stem + lesson.File.Ext(folder))
	}) + lesson.File.Ext(folder)
	return folder.Path + "/" + name, tx.Move(lesson, folder, name)
}

// Numbered returns stem, or if that is taken, the first free one of stem-2, stem-3…
func Numbered(stem string, taken func(string) bool) string {
	name := stem
	for n := 2; taken(name); n++ {
		name = stem + "-" + strconv.Itoa(n)
	}
	return name
}

// NameHolders returns a folder's lessons by the slugs of their stems and names.
func (tx *Tx) NameHolders(folder *memory.Folder) map[string]*memory.Entry {
	entries := tx.Store.Catalog([]*memory.Folder{folder}).Entries
	holders := make(map[string]*memory.Entry, len(entries))
	for i := range entries {
		if entries[i].File.IsSection() {
			continue
		}
		holders[memory.Slug(entries[i].Name)] = &entries[i]
		holders[memory.Slug(memory.Stem(entries[i].File.Name))] = &entries[i]
	}
	return holders
}

// Listed returns the listing's own version of a folder from Store.Classify, or if
// it does not exist yet, that folder with the listing's above it.
func (tx *Tx) Listed(folder *memory.Folder) *memory.Folder {
	if known := tx.Listing.Folder(folder.Path); known != nil {
		return known
	}
	if folder.Parent != nil {
		folder.Parent = tx.Listed(folder.Parent)
	}
	return folder
}
