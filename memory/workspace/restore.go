package workspace

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"memo/index"
	"memo/internal/txn"
	"memo/memory"
	"memo/memory/history"
	"memo/memory/stamp"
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
	w = w.formerHolder(ctx, ref)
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
		if file.Folder.Archived && at == "" && !memory.IsMarkdown(ref) {
			file = laterNamesake(w.Store, h, file)
		}
		restore := restoreLesson
		if memory.IsSection(file.Name) {
			restore = restoreSection
		}
		if restored, err = restore(tx, h, file, at); errors.Is(err, history.ErrNoVersion) {
			return memory.Refusal{Err: err}
		}
		tx.Summary, tx.Restores = "restore "+restored.Ref(), true
		return err
	})
	return restored, err
}

// laterNamesake returns the lesson that took an archived one's name and has since been deleted,
// or if there is none, the archived one.
func laterNamesake(store *memory.Store, h *history.History, archived memory.File) memory.File {
	namesake, _ := store.Classify(path.Dir(archived.Folder.Path) + "/" + archived.Name)
	for step := range h.Own() {
		touches := func(file memory.File) bool {
			return slices.ContainsFunc(step.Changes(), func(c history.Change) bool { return c.Path == file.Path() })
		}
		if namesake.Folder == nil || touches(archived) {
			break
		} else if touches(namesake) && stamp.Of(store.Abs(namesake.Path())) == stamp.Missing {
			return namesake
		}
	}
	return archived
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
		err = refuseUndeleted(file)
	}
	if err != nil {
		return restored, err
	}
	restored = Restored{writtenIn(folder, file.Path(), memory.Stem(file.Name)), version.From}
	if doc, err := memory.Decode(file.Path(), version.Content); err == nil && !memory.IsIndex(file.Name) {
		header := memory.NewLesson(doc).Header
		restored.Name = header.Name
		if exists && tx.Catalog().At(file.Path()) != nil {
			tx.Update(tx.Catalog().At(file.Path()), doc)
		} else if !folder.Archived {
			relist(tx, folder, txn.IndexLine{Lesson: file.Path(), Header: header}, version)
		}
	}
	if tx.PutBytes(file.Path(), version.Content); at == "" {
		tx.ReturnLinks(version.Links())
	}
	return restored, nil
}

func refuseUndeleted(file memory.File) error {
	return memory.Refuse("%s is not deleted; for an older version, pass --at with an id from memo log %[1]s", file.Ref())
}

// restoreSection changes only the section's own lines of its file.
func restoreSection(tx *txn.Tx, h *history.History, file memory.File, at string) (restored Restored, err error) {
	lesson, live := file.Path(), tx.Catalog().At(file.Path())
	var version *history.Version
	if at != "" {
		version, err = h.At(memory.FileOf(lesson), at)
	} else if version, err = h.BeforeRemoval(lesson); err != nil && live != nil {
		err = refuseUndeleted(file)
	}
	if err != nil {
		return restored, err
	}
	then, err := memory.Decode(memory.FileOf(lesson), version.Content)
	if err != nil {
		return restored, err
	}
	sections := memory.Split(then)
	i := slices.IndexFunc(sections, func(s memory.Section) bool { return then.Path+"#"+s.Name == lesson })
	if i < 0 {
		return restored, memory.Refuse("%s had no such entry at %s; memo log %s lists its versions", then.Path, version.From, lesson)
	}
	restored = Restored{writtenIn(file.Folder, lesson, sections[i].Name), version.From}
	now, err := tx.Files.Read(then.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return restored, memory.Refuse("%s is gone; memo restore %[1]s brings it back whole", then.Path)
	case err != nil:
		return restored, err
	case at != "" && live != nil:
		tx.PutBytes(lesson, []byte(inEndingsOf(now, sections[i].In(then.Text))))
	default:
		tx.Put(reinsert(then, sections[i].Span, now))
	}
	return restored, nil
}

// reinsert returns a file with a section that it once had: in its old place, or if the lines
// around that have changed, at the end.
func reinsert(then *memory.Document, section memory.Span, now *memory.Document) *memory.Document {
	if merged, ok := takeBack(then, memory.Cut(then, section), now); ok {
		return merged
	}
	end := len(strings.TrimRight(now.Text, "\r\n"))
	return now.With(memory.Edit{Start: end, End: len(now.Text), New: inEndingsOf(now, "\n\n"+section.In(then.Text))})
}

// takeBack reverses, in a file as it is now, a cut from an earlier version. It fails if the lines around that have changed.
func takeBack(then *memory.Document, cut memory.Edit, now *memory.Document) (*memory.Document, bool) {
	merged, ok := history.Revert([]byte(then.Text), append([]byte{}, memory.Apply(then.Text, cut)...), append([]byte{}, now.Text...))
	return now.With(memory.Edit{End: len(now.Text), New: string(merged)}), ok
}

// inEndingsOf gives text a document's line endings, whichever it has now.
func inEndingsOf(doc *memory.Document, text string) string {
	return doc.Native(strings.ReplaceAll(text, "\r\n", "\n"))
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
		relist(tx, folder, txn.IndexLine{Lesson: path, Header: entry.Header}, version)
	}
	return Restored{writtenIn(folder, path, entry.Name), memory.ArchiveName}, tx.Move(entry, folder, entry.File.Name)
}

// relist gives a returning lesson the index line that it had, in the place where
// it had it, as far as the index still allows.
func relist(tx *txn.Tx, folder *memory.Folder, line txn.IndexLine, version *history.Version) {
	entryIn := func(x *index.Index) int {
		return slices.IndexFunc(x.Entries, func(entry index.ListEntry) bool { return entry.Alone && x.Target(entry) == line.Lesson })
	}
	text, _ := memory.DecodeText(version.Beside(folder.IndexPath())) // what is not text lists nothing
	then, now := index.Parse(memory.NewDocument(folder.IndexPath(), text)), tx.Index(folder)
	if i := entryIn(then); i >= 0 && entryIn(now) < 0 {
		if merged, ok := takeBack(then.Document, then.Drop(then.Entries[i]), now.Document); ok && now.Text != "" {
			if x := index.Parse(merged); len(x.Entries) == len(now.Entries)+1 && entryIn(x) >= 0 {
				tx.Put(x.Document)
				return
			}
		}
		line.Hook = then.Entries[i].Hook.In(then.Text)
	}
	tx.List(folder, line)
}
