package workspace

import (
	"context"
	"path"
	"slices"
	"strings"

	"memo/internal/txn"
	"memo/memory"
)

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
			moved.Lessons += len(folder.Files)
		}
		for _, folder := range folders {
			if folder.Index != nil {
				if err := tx.Files.Remove(folder.Index.Path()); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return moved, err
}

// counterpart returns the folder of root that takes the place of folder, given that of its parent.
func counterpart(tx *txn.Tx, folder, parent *memory.Folder, root *memory.Root) (*memory.Folder, error) {
	if folder.Parent == nil || folder.Parent.Parent == nil && !folder.Archived {
		there := slices.DeleteFunc(slices.Clone(tx.Listing.Folders), func(f *memory.Folder) bool { return f.Root != root })
		agent, _ := (&memory.Listing{Folders: there}).AgentNamed(folder.Agent) // as that root spells it
		return tx.FolderFor(agent, root)
	}
	return tx.Listed(&memory.Folder{
		Root: root, Parent: parent, Path: parent.Path + "/" + path.Base(folder.Path),
		Agent: parent.Agent, Archived: folder.Archived, Index: folder.Index,
	}), nil
}

func moveFolder(tx *txn.Tx, folder, target *memory.Folder) error {
	joined, err := joinedIndex(tx, folder, target)
	if err != nil {
		return err
	}
	holders := tx.NameHolders(target)
	for _, file := range folder.Files {
		if holder := holders[memory.Slug(memory.Stem(file.Name))]; holder != nil {
			return memory.Refuse("%s has the name of %s; merge the two, or rename one with memo mv, and try again", file.Path(), holder.Path())
		}
		if err := tx.Move(tx.Catalog().At(file.Path()), target, file.Name); err != nil {
			return err
		}
	}
	if folder.Index == nil {
		return nil
	}
	tx.Carry(folder.Index.Path(), joined.Path)
	return tx.Files.Write(joined) // in place of the lines that each move added
}

// joinedIndex returns target's index with the text of folder's at its end. Links
// within the folder hold as they are; those that leave it are spelled anew.
func joinedIndex(tx *txn.Tx, folder, target *memory.Folder) (*memory.Document, error) {
	source, err := tx.Index(folder)
	if err != nil {
		return nil, err
	}
	existing, err := tx.Index(target)
	if err != nil {
		return nil, err
	}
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
	return existing.With(memory.Edit{Start: len(existing.Text), End: len(existing.Text), New: text}), nil
}
