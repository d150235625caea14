package workspace

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"memo/index"
	"memo/memory"
)

// A transaction is one operation in the making. Its listing and catalog describe
// the disk as it was at the start; its draft holds the changes so far.
type transaction struct {
	*Workspace
	ctx     context.Context
	summary string // for history; a plan may sharpen it
	undoes  string // the ID of the operation that this one reverses
	listing *memory.Listing
	files   *memory.Draft
	catalog func() *memory.Catalog // of every folder, archives too

	// moved and merged say where lessons went, by their paths at the start.
	// Links follow when the plan is complete.
	moved, merged map[string]string
	// unlisted has, by those paths, the lessons that are out of their index, each with
	// its hook if someone wrote that.
	unlisted map[string]string
	// symlinks has, by path, the target of each new file that is to be a symbolic link.
	symlinks map[string]string
	// afterwards, if set, runs once the changes are on disk.
	afterwards func()
}

// begin starts a transaction on the store as it is now.
func (w *Workspace) begin(ctx context.Context, summary string) *transaction {
	tx := &transaction{
		Workspace: w, ctx: ctx, summary: summary, listing: w.Store.Scan(), files: w.Store.Draft(),
		moved: map[string]string{}, merged: map[string]string{}, unlisted: map[string]string{}, symlinks: map[string]string{},
	}
	tx.catalog = sync.OnceValue(func() *memory.Catalog { return w.Store.Catalog(tx.listing.Folders) })
	return tx
}

// draft runs plan and returns the changes that it would make. It takes no lock
// and writes nothing, so by itself it is a dry run.
func (w *Workspace) draft(ctx context.Context, summary string, plan func(*transaction) error) (*transaction, []memory.Change, error) {
	tx := w.begin(ctx, summary)
	if err := plan(tx); err != nil {
		return tx, nil, err
	}
	if err := tx.relink(); err != nil {
		return tx, nil, err
	}
	if err := tx.moveSymlinks(); err != nil {
		return tx, nil, err
	}
	return tx, tx.files.Changes(), nil
}

// lesson returns the lesson that ref names, as it is in the draft.
func (tx *transaction) lesson(ref string) (*memory.Entry, *memory.Lesson, error) {
	entry, err := tx.find(tx.catalog(), ref)
	if err != nil {
		return nil, nil, err
	}
	doc, err := tx.files.Read(entry.Path())
	if err != nil {
		return nil, nil, err
	}
	return entry, memory.NewLesson(doc), nil
}

// folderFor returns the folder for an agent's lessons, which need not exist yet:
// the one that it has in root, or for a nil root, in any top-level one.
func (tx *transaction) folderFor(agent string, root *memory.Root) (*memory.Folder, error) {
	known, exists := agentNamed(tx.listing, agent)
	if !exists {
		if err := refuseSecret(agent, "the agent's name", "choose another"); err != nil {
			return nil, err
		}
		if err := memory.CheckName(agent); err != nil {
			return nil, memory.Refuse("%w; choose another agent", err)
		}
	} else if known != agent {
		tx.Store.Warnf("using the existing agent %s for %q", known, agent)
	}
	roots := []*memory.Root{root}
	if root == nil {
		root = tx.Store.Home()
		roots = slices.DeleteFunc(slices.Clone(tx.Store.Roots), func(r *memory.Root) bool { return r.Project != "" || r.Added })
	}
	for _, root := range roots {
		if own := tx.listing.Folder(root.Path + "/" + known); own != nil {
			return own, nil
		}
		if top := tx.listing.Folder(root.Path); known == memory.Shared && top != nil && (len(top.Files) > 0 || top.Index != nil) {
			return top, nil
		}
	}
	top := tx.listing.Folder(root.Path)
	if top == nil {
		top = &memory.Folder{Root: root, Path: root.Path, Agent: memory.Shared}
	}
	if known == memory.Shared && root.Flat {
		return top, nil
	}
	return &memory.Folder{Root: root, Parent: top, Path: root.Path + "/" + known, Agent: known}, nil
}

// create puts a new lesson in a folder, with one line in its index.
func (tx *transaction) create(folder *memory.Folder, lesson *memory.Lesson) error {
	if tx.files.Exists(lesson.Path) {
		return memory.Refuse("%s already exists", lesson.Path)
	}
	if err := tx.files.Write(lesson.Document); err != nil {
		return err
	}
	return tx.list(folder, lesson.Path, lesson.Header, "")
}

// update replaces a lesson's text. A generated hook follows the description.
func (tx *transaction) update(entry *memory.Entry, edited *memory.Document) error {
	if err := tx.files.Write(edited); err != nil {
		return err
	}
	description := memory.NewLesson(edited).Description
	if description == entry.Description || entry.File.Folder.Archived {
		return nil
	}
	return tx.editIndex(entry.File.Folder, func(x *index.Index) (edits []memory.Edit) {
		for _, line := range x.EntriesFor(entry.Path(), tx.catalog()) {
			if x.Generated(line, entry.Description) {
				edits = append(edits, x.SetHook(line, description))
			} else if !x.Generated(line, description) {
				tx.Store.Warnf("the hand-written hook in %s stays as it is: %s", x.Path, line.Hook.In(x.Text))
			}
		}
		return edits
	})
}

// remove deletes a lesson and its index lines.
func (tx *transaction) remove(lesson *memory.Entry) error {
	if err := tx.unlist(lesson); err != nil {
		return err
	}
	return tx.files.Remove(lesson.Path())
}

// removeFor is remove for a lesson that another, at this path, replaces. Links to
// it are pointed at the other.
func (tx *transaction) removeFor(lesson *memory.Entry, replacement string) error {
	tx.merged[lesson.Path()] = replacement
	return tx.remove(lesson)
}

// move gives a lesson another folder or file name. Its index line goes with it,
// hook and all, except into an archive; links to it and from it are rewritten.
func (tx *transaction) move(lesson *memory.Entry, folder *memory.Folder, fileName string) error {
	from, to := lesson.Path(), folder.Path+"/"+fileName
	if tx.files.Exists(to) {
		if _, listed := tx.listing.File(to); !listed && strings.EqualFold(from, to) {
			return memory.Refuse("this file system does not tell %s from %s; move it by way of another name", from, to)
		}
		return memory.Refuse("%s already exists; choose another name", to)
	}
	doc, err := tx.files.Read(from)
	if err != nil {
		return err
	}
	header := lesson.Header
	if stem := memory.Stem(fileName); stem != memory.Stem(from) && !strings.Contains(lesson.Name, " ") { // a title stays
		if header.Name = stem; doc.Field("name").Key != "" {
			doc = doc.With(doc.Set("name", memory.Quote(stem)))
		}
	}
	if err := errors.Join(tx.files.SetBytes(to, doc.Encode(doc.Text)), tx.files.Remove(from)); err != nil {
		return err
	}
	tx.moved[from] = to
	if source := lesson.File.Folder; folder.IndexPath() == source.IndexPath() && !folder.Archived && !source.Archived {
		return tx.editIndex(folder, func(x *index.Index) []memory.Edit { return x.Retitle(from, tx.catalog(), lesson.Name, header.Name) })
	}
	if err := tx.unlist(lesson); err != nil || folder.Archived {
		return err
	}
	return tx.list(folder, to, header, tx.unlisted[from])
}

// archive moves a lesson to the archive beside it, under a free name, and returns its new path.
func (tx *transaction) archive(lesson *memory.Entry) (string, error) {
	from := lesson.File.Folder
	folder := &memory.Folder{Root: from.Root, Parent: from, Path: from.Path + "/" + memory.ArchiveName, Agent: from.Agent, Archived: true}
	name := numbered(memory.Stem(lesson.File.Name), func(stem string) bool {
		return tx.files.Exists(folder.Path + "/" + stem + path.Ext(lesson.File.Name))
	}) + path.Ext(lesson.File.Name)
	return folder.Path + "/" + name, tx.move(lesson, folder, name)
}

// checkPrivacy refuses to carry text from a private root into one that git tracks.
func (tx *transaction) checkPrivacy(lesson *memory.Entry, to *memory.Root) error {
	if from := lesson.File.Folder.Root; from != to && tx.Store.Private(tx.ctx, from) && !tx.Store.Private(tx.ctx, to) {
		return memory.Refuse("%s is private and %s is shared through git; pass --publish to move it there", lesson.Path(), to.Path)
	}
	return nil
}
