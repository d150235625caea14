package workspace

import (
	"cmp"
	"context"
	"maps"
	"path"
	"strings"

	"memo/memory"
)

// A MoveRequest renames a lesson, gives it to another agent, or both.
type MoveRequest struct {
	From string
	// To is "agent/name", "agent/", a name, or the path of a root or of a file or folder in one.
	To string
	// Publish allows a move from a private root into one that git tracks.
	Publish bool
}

// Move moves a lesson with its index line, and rewrites the links to and from it.
// Unless To is a path, the lesson stays in its root, or if published goes to the home root.
func (w *Workspace) Move(ctx context.Context, request MoveRequest) (written Written, err error) {
	written.Operation, err = w.write(ctx, "mv", func(tx *transaction) error {
		entry, err := tx.find(tx.catalog(), request.From)
		if err != nil {
			return err
		}
		folder, name, err := tx.destination(entry, request)
		if err != nil {
			return err
		}
		if !request.Publish {
			if err := tx.checkPrivacy(entry, folder.Root); err != nil {
				return err
			}
		}
		written = Written{Path: folder.Path + "/" + name, Agent: folder.Agent, Name: memory.Stem(name)}
		if written.Path == entry.Path() {
			return memory.Refuse("%s is already there", entry.File.Ref())
		}
		tx.summary = "mv " + entry.File.Ref() + " " + written.Ref()
		return tx.move(entry, folder, name)
	})
	return written, err
}

// place reads a request's target as a folder and a name, which is "" to keep the lesson's own.
func (tx *transaction) place(entry *memory.Entry, request MoveRequest) (folder *memory.Folder, name string, err error) {
	to, root := request.To, entry.File.Folder.Root
	if request.Publish && tx.Store.Private(tx.ctx, root) {
		root = tx.Store.Home()
	}
	agent, name, hasAgent := strings.Cut(to, "/")
	if !hasAgent {
		if _, isAgent := agentNamed(tx.listing, to); isAgent {
			return nil, "", memory.Refuse("%s is an agent; write %[1]s/ to move the lesson there, or %s/%[1]s to rename it", to, entry.Agent())
		}
		if root == entry.File.Folder.Root {
			return entry.File.Folder, to, nil
		}
		agent, name = entry.Agent(), to
	} else if named := tx.RootAt(to); named != nil {
		agent, name, root = entry.Agent(), "", named
	} else if file, inRoot := tx.Store.Classify(tx.Store.Path(to)); inRoot {
		return tx.listed(file.Folder), file.Name, nil
	} else if file, inRoot := tx.Store.Classify(tx.Store.Path(to) + "/" + entry.File.Name); inRoot && strings.Contains(name, "/") {
		return tx.listed(file.Folder), "", nil
	}
	folder, err = tx.folderFor(agent, root)
	return folder, name, err
}

func (tx *transaction) destination(entry *memory.Entry, request MoveRequest) (folder *memory.Folder, fileName string, err error) {
	if err := refuseSecret(request.To, "the name", "choose another"); err != nil { // a path may name new folders
		return nil, "", err
	}
	folder, name, err := tx.place(entry, request)
	if err != nil {
		return nil, "", err
	}
	holders := tx.nameHolders(folder)
	maps.DeleteFunc(holders, func(_ string, holder *memory.Entry) bool { return holder.Path() == entry.Path() })
	if name == "" && holders[memory.Slug(memory.Stem(entry.File.Name))] == nil {
		return folder, entry.File.Name, nil
	}
	stem, err := freeStem(cmp.Or(name, entry.File.Name), holders)
	return folder, stem + path.Ext(entry.File.Name), err
}

// listed returns the listing's own version of a folder from Store.Classify, or if
// it does not exist yet, that folder with the listing's above it.
func (tx *transaction) listed(folder *memory.Folder) *memory.Folder {
	if known := tx.listing.Folder(folder.Path); known != nil {
		return known
	}
	if folder.Parent != nil {
		folder.Parent = tx.listed(folder.Parent)
	}
	return folder
}
