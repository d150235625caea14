package workspace

import (
	"context"
	"errors"
	"slices"

	"memo/index"
	"memo/internal/txn"
	"memo/memory"
	"memo/memory/history"
)

// Restored reports a lesson brought back.
type Restored struct {
	Written
	// From is the ID of the entry or commit that it came from, "archive", or "staged"
	// for git's index.
	From string `json:"from"`
}

// Restore brings back a lesson that is deleted or archived, with its index line.
// If at is not empty, it brings back the version at that entry or git revision.
func (w *Workspace) Restore(ctx context.Context, ref, at string) (restored Restored, err error) {
	restored.Outcome, err = txn.Write(ctx, w.Store, "restore", func(tx *txn.Tx) error {
		h, err := history.Open(ctx, history.Options{Store: w.Store})
		if err != nil {
			return err
		}
		defer h.Close()
		file, err := h.Find(tx.Listing, ref)
		if err != nil {
			return err
		}
		if restored, err = restoreLesson(tx, h, file, at); errors.Is(err, history.ErrNoVersion) {
			return memory.Refusal{Err: err}
		}
		tx.Summary, tx.Restores = "restore "+restored.Ref(), true
		return err
	})
	return restored, err
}

func restoreLesson(tx *txn.Tx, h *history.History, file memory.File, at string) (restored Restored, err error) {
	folder, exists := tx.Listed(file.Folder), tx.Files.Exists(file.Path())
	var version *history.Version
	switch {
	case at != "":
		version, err = h.At(file.Path(), at)
	case !exists:
		version, err = h.Last(file.Path())
	case folder.Archived && tx.Catalog().At(file.Path()) != nil:
		return unarchive(tx, h, tx.Catalog().At(file.Path()))
	default:
		err = memory.Refuse("%s is not deleted; for an older version, pass --at with an id from memo log %[1]s", file.Ref())
	}
	if err != nil {
		return restored, err
	}
	restored = Restored{Written{Path: file.Path(), Agent: folder.Agent, Name: memory.Stem(file.Name)}, version.From}
	doc, err := memory.Decode(file.Path(), version.Content)
	if err == nil && !memory.IsIndex(file.Name) {
		header := memory.NewLesson(doc).Header
		restored.Name = header.Name
		if exists && tx.Catalog().At(file.Path()) != nil {
			err = tx.Update(tx.Catalog().At(file.Path()), doc)
		} else if !folder.Archived {
			err = relist(tx, folder, file.Path(), header, version)
		}
		if err != nil {
			return restored, err
		}
	}
	if err := tx.Files.SetBytes(file.Path(), version.Content); err != nil || at != "" {
		return restored, err
	}
	return restored, tx.ReturnLinks(version.Links())
}

func unarchive(tx *txn.Tx, h *history.History, entry *memory.Entry) (Restored, error) {
	folder := entry.File.Folder
	for folder.Archived {
		folder = folder.Parent
	}
	path := folder.Path + "/" + entry.File.Name
	if tx.Files.Exists(path) {
		return Restored{}, memory.Refuse("%s is in use again; bring the archived one back under another name with memo mv %s %s/NAME", path, entry.Path(), folder.Agent)
	}
	if version, err := h.Last(path); err == nil {
		if err := relist(tx, folder, path, entry.Header, version); err != nil {
			return Restored{}, err
		}
	}
	return Restored{Written{Path: path, Agent: folder.Agent, Name: entry.Name}, memory.ArchiveName}, tx.Move(entry, folder, entry.File.Name)
}

// relist gives a returning lesson the index line that it had, in the place where
// it had it, as far as the index still allows.
func relist(tx *txn.Tx, folder *memory.Folder, lesson string, header memory.Header, version *history.Version) error {
	now, err := tx.Index(folder)
	if err != nil {
		return err
	}
	entryIn := func(x *index.Index) int {
		return slices.IndexFunc(x.Entries, func(entry index.Entry) bool { return entry.Alone && x.Target(entry) == lesson })
	}
	raw := version.Beside(folder.IndexPath())
	doc, err := memory.Decode(folder.IndexPath(), raw)
	if err != nil || entryIn(now) >= 0 {
		return tx.List(folder, lesson, header, "")
	}
	then := index.Parse(doc)
	i := entryIn(then)
	if i < 0 {
		return tx.List(folder, lesson, header, "")
	}
	without := memory.Apply(then.Text, then.Drop(then.Entries[i]))
	if merged, ok := history.Revert([]byte(then.Text), append([]byte{}, without...), append([]byte{}, now.Text...)); ok && now.Text != "" {
		if x := index.Parse(now.With(memory.Edit{End: len(now.Text), New: string(merged)})); len(x.Entries) == len(now.Entries)+1 && entryIn(x) >= 0 {
			return tx.Files.Write(x.Document)
		}
	}
	return tx.List(folder, lesson, header, then.Entries[i].Hook.In(then.Text))
}
