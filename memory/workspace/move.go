package workspace

import (
	"cmp"
	"context"
	"maps"
	"path"
	"strings"

	"memo/internal/txn"
	"memo/memory"
)

// A MoveRequest renames a lesson, gives it to another agent, or both.
type MoveRequest struct {
	From string
	// To is "agent/name", "agent/", a name, or the path of a root or of a file or folder in one.
	To string
	// Publish allows a move of a private lesson to where git will track it.
	Publish bool
}

// Move moves a lesson with its index line, and rewrites the links to and from it.
// Unless To is a path, the lesson stays in its root, or if published goes to the home root.
func (w *Workspace) Move(ctx context.Context, request MoveRequest) (written Written, err error) {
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
		written = Written{Path: folder.Path + "/" + name, Agent: folder.Agent, Name: memory.Stem(name)}
		if written.Path == entry.Path() {
			return memory.Refuse("%s is already there", entry.File.Ref())
		}
		tx.Summary = "mv " + entry.File.Ref() + " " + written.Ref()
		return tx.Move(entry, folder, name)
	})
	return written, err
}

// targetOf reads a request's target as a folder and a name, which is "" to keep the lesson's own.
func targetOf(tx *txn.Tx, entry *memory.Entry, request MoveRequest) (folder *memory.Folder, name string, err error) {
	to, root := request.To, entry.File.Folder.Root
	if request.Publish && tx.Store.Private(tx.Ctx, root) {
		root = tx.Store.Home()
	}
	agent, name, hasAgent := strings.Cut(to, "/")
	if !hasAgent {
		if _, isAgent := tx.Listing.AgentNamed(to); isAgent {
			return nil, "", memory.Refuse("%s is an agent; write %[1]s/ to move the lesson there, or %s/%[1]s to rename it", to, entry.Agent())
		}
		if root == entry.File.Folder.Root {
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
	if name == "" && holders[memory.Slug(memory.Stem(entry.File.Name))] == nil {
		return folder, entry.File.Name, nil
	}
	stem, err := freeStem(cmp.Or(name, entry.File.Name), holders)
	return folder, stem + path.Ext(entry.File.Name), err
}
