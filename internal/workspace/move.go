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
	// To is "agent/name", "agent/", a name, or a path in any root.
	To string
	// Publish allows a move from a private root into one that git tracks.
	Publish bool
}

// Move moves a lesson with its index line, and rewrites the links to and from it.
// Unless To is a path, the lesson stays in its root.
func (w *Workspace) Move(ctx context.Context, request MoveRequest) (written Written, err error) {
	written.Operation, err = w.write(ctx, "mv", func(tx *transaction) error {
		entry, err := tx.find(tx.catalog(), request.From)
		if err != nil {
			return err
		}
		folder, name, err := tx.destination(entry, request.To)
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
			return refuse("%s is already there", entry.File.Ref())
		}
		tx.summary = "mv " + entry.File.Ref() + " " + written.Ref()
		return tx.move(entry, folder, name)
	})
	return written, err
}

func (tx *transaction) destination(entry *memory.Entry, to string) (folder *memory.Folder, fileName string, err error) {
	agent, name, hasAgent := strings.Cut(to, "/")
	switch file, inRoot := tx.Store.Classify(tx.Path(to)); {
	case hasAgent && inRoot:
		folder, name = tx.listed(file.Folder), file.Name
	case hasAgent:
		if folder, err = tx.folderFor(agent, entry.File.Folder.Root); err != nil {
			return nil, "", err
		}
	default:
		if _, isAgent := agentNamed(tx.listing, to); isAgent {
			return nil, "", refuse("%s is an agent; write %[1]s/ to move the lesson there, or %s/%[1]s to rename it", to, entry.Agent())
		}
		folder, name = entry.File.Folder, to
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
