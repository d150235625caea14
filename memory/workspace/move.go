package workspace

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"memo/internal/txn"
	"memo/memory"
)

// A MoveRequest renames a lesson, gives it to another agent, or both.
type MoveRequest struct {
	From string
	// To is "agent/name", "agent/", a name, or the path of a root or of a file or folder in one.
	// After [memory.GlobalPrefix] it is among the global lessons. If empty, agent and name stay.
	To string
	// Publish allows a move of a private or global lesson to where git will track it.
	Publish bool
}

// moveHere is Move within one store.
func (w *Workspace) moveHere(ctx context.Context, request MoveRequest) (written Written, err error) {
	written.Outcome, err = txn.Write(ctx, w.Store, "mv", func(tx *txn.Tx) error {
		entry, err := tx.Store.Find(tx.Catalog(), request.From)
		if err != nil {
			return err
		}
		folder, name, err := destination(tx, entry, request)
		if err != nil {
			return err
		}
		tx.Publish = request.Publish
		written = writtenIn(folder, folder.Path+"/"+name, memory.Stem(name))
		if written.Path == entry.Path() && written.Global {
			return memory.Refuse("%s is already there; --publish moves it into this repository", entry.File.Ref())
		} else if written.Path == entry.Path() {
			return memory.Refuse("%s is already there", entry.File.Ref())
		}
		tx.Summary = "mv " + entry.File.Ref() + " " + written.Ref()
		return tx.Move(entry, folder, name)
	})
	return written, err
}

// targetOf reads a request's target as a folder and a name, which is "" to keep the lesson's own.
func targetOf(tx *txn.Tx, entry *memory.Entry, request MoveRequest) (folder *memory.Folder, name string, err error) {
	to, root := cmp.Or(request.To, entry.Agent()+"/"), entry.File.Folder.Root
	if request.Publish && tx.Store.Private(tx.Ctx, root) {
		root = tx.Store.Home()
	}
	agent, name, hasAgent := strings.Cut(to, "/")
	if !hasAgent {
		if _, isAgent := tx.Listing.AgentNamed(to); isAgent {
			return nil, "", memory.Refuse("%s is an agent; write %[1]s/ to move the lesson there, or %s/%[1]s to rename it", to, entry.Agent())
		}
		if root == entry.File.Folder.Root && (!entry.File.IsSection() || root.Layout == nil) {
			return entry.File.Folder, to, nil
		}
		agent, name = entry.Agent(), to
	} else if named := tx.Store.RootAt(to); named != nil {
		agent, name, root = entry.Agent(), "", named
	} else if file, inRoot := tx.Store.Classify(tx.Store.Path(to)); inRoot {
		return tx.Listed(file.Folder), file.Name, nil
	} else if file, inRoot := tx.Store.Classify(tx.Store.Path(to) + "/" + entry.File.Name); inRoot && strings.Contains(name, "/") {
		return tx.Listed(file.Folder), "", nil
	}
	folder, err = tx.FolderFor(agent, root)
	return folder, name, err
}

func destination(tx *txn.Tx, entry *memory.Entry, request MoveRequest) (folder *memory.Folder, fileName string, err error) {
	if err := memory.RefuseSecret(request.To, "the name", "choose another"); err != nil { // a path may name new folders
		return nil, "", err
	}
	folder, name, err := targetOf(tx, entry, request)
	if err != nil {
		return nil, "", err
	}
	holders := tx.NameHolders(folder)
	maps.DeleteFunc(holders, func(_ string, holder *memory.Entry) bool { return holder.Path() == entry.Path() })
	stem, ext := memory.Stem(entry.File.Name), entry.File.Ext(folder)
	if name != "" || holders[memory.Slug(stem)] != nil {
		stem, err = freeStem(strings.TrimSuffix(cmp.Or(name, stem), ext), holders)
	}
	return folder, strings.TrimSuffix(stem, strings.TrimSuffix(ext, ".md")) + ext, err
}

// A MovedRoot reports that all of one root's memory went into another.
type MovedRoot struct {
	memory.Outcome
	From    string `json:"from"`
	To      string `json:"to"`
	Lessons int    `json:"lessons"`
}

// MoveRoot moves every lesson of the root From into the root To, each to the
// same agent. An index is added, notes and all, to the one that is there. If any
// name is taken, nothing moves.
func (w *Workspace) MoveRoot(ctx context.Context, request MoveRequest) (moved MovedRoot, err error) {
	from, to := w.Store.RootAt(request.From), w.Store.RootAt(request.To)
	if from != nil && to == nil { // a default root need not exist yet
		for _, project := range []string{"", from.Project} {
			if dir := path.Join(project, memory.DefaultRoot); dir == w.Store.Path(request.To) || dir == path.Clean(request.To) {
				to = &memory.Root{Path: dir, Project: project}
			}
		}
	}
	if from == nil || to == nil || from == to {
		return moved, memory.Refuse("a root can only move into another, such as %s", memory.DefaultRoot)
	}
	if from.Layout != nil || to.Layout != nil {
		return moved, memory.Refuse("another tool's layout does not move whole; memo import copies its lessons, and memo mv moves one")
	}
	moved.From, moved.To = from.Path, to.Path
	moved.Outcome, err = txn.Write(ctx, w.Store, "mv "+from.Path+" "+to.Path, func(tx *txn.Tx) error {
		tx.Publish = request.Publish
		folders := slices.DeleteFunc(slices.Clone(tx.Listing.Folders), func(f *memory.Folder) bool { return f.Root != from })
		counterparts := map[*memory.Folder]*memory.Folder{}
		for _, folder := range folders { // a parent comes before its children
			target, err := counterpart(tx, folder, counterparts[folder.Parent], to)
			if err != nil {
				return err
			}
			if err := moveFolder(tx, folder, target); err != nil {
				return err
			}
			counterparts[folder] = target
			moved.Lessons += len(wholeFiles(folder))
		}
		for _, folder := range folders {
			if folder.Index != nil {
				tx.PutBytes(folder.Index.Path(), nil)
			}
		}
		return nil
	})
	return moved, err
}

// counterpart returns the folder of root that takes the place of folder, given that of its parent.
func counterpart(tx *txn.Tx, folder, parent *memory.Folder, root *memory.Root) (*memory.Folder, error) {
	isTopic := folder.Agent == memory.Shared && path.Base(folder.Path) != memory.Shared
	if folder.Parent == nil || folder.Parent.Parent == nil && !folder.Archived && !isTopic {
		there := slices.DeleteFunc(slices.Clone(tx.Listing.Folders), func(f *memory.Folder) bool { return f.Root != root })
		agent, _ := (&memory.Listing{Folders: there}).AgentNamed(folder.Agent) // as that root spells it
		return tx.FolderFor(agent, root)
	}
	return tx.Listed(&memory.Folder{
		Root: root, Parent: parent, Path: parent.Path + "/" + path.Base(folder.Path),
		Agent: parent.Agent, Archived: folder.Archived, Index: folder.Index,
	}), nil
}

// wholeFiles leaves out the notes in a folder's index, which go with that.
func wholeFiles(folder *memory.Folder) []memory.File {
	return slices.DeleteFunc(slices.Clone(folder.Files), memory.File.IsSection)
}

func moveFolder(tx *txn.Tx, folder, target *memory.Folder) error {
	joined, holders := joinedIndex(tx, folder, target), tx.NameHolders(target)
	for _, file := range wholeFiles(folder) {
		if holder := holders[memory.Slug(memory.Stem(file.Name))]; holder != nil {
			return memory.Refuse("%s has the name of %s; merge the two, or rename one with memo mv, and try again", file.Path(), holder.Path())
		}
		if err := tx.Move(tx.Catalog().At(file.Path()), target, file.Name); err != nil {
			return err
		}
	}
	if folder.Index != nil {
		tx.Carry(folder.Index.Path(), joined.Path)
		tx.Put(joined) // in place of the lines that each move added
	}
	return nil
}

// joinedIndex returns target's index with the text of folder's at its end. Links
// within the folder hold as they are; those that leave it are spelled anew.
func joinedIndex(tx *txn.Tx, folder, target *memory.Folder) *memory.Document {
	source, existing := tx.Index(folder), tx.Index(target)
	var edits []memory.Edit
	for _, link := range source.Outline().Links {
		if cited := path.Join(folder.Path, link.Dest); link.IsLocal() && !link.Wiki && !strings.HasPrefix(cited, folder.Root.Path+"/") && tx.Files.Exists(cited) {
			edits = append(edits, memory.Edit{Start: link.Target.Start, End: link.Target.End, New: memory.LinkTarget(existing.Path, cited)})
		}
	}
	text := memory.Apply(source.Text, edits...)
	if existing.Text != "" {
		text = existing.Native("\n" + text)
		if !strings.HasSuffix(existing.Text, "\n") {
			text = existing.Native("\n") + text
		}
	}
	return existing.With(memory.Edit{Start: len(existing.Text), End: len(existing.Text), New: text})
}
