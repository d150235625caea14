package txn

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"time"

	"memo/internal/git"
	"memo/memory"
	"memo/memory/cite"
)

// Answer records that lessons, as they are in the draft, were found [cite.Confirmed] against the
// work tree, or [cite.Uncheckable]. The first also renews their age.
func (tx *Tx) Answer(status cite.Status, lessons ...*memory.Entry) (err error) {
	docs, bases := make([]*memory.Document, len(lessons)), make([]cite.Basis, len(lessons))
	for i, lesson := range lessons {
		if docs[i], err = tx.Settled(lesson.Path()); err != nil {
			return err
		}
		bases[i] = cite.BasisOf(docs[i])
	}
	answers, err := cite.NewChecker(tx.Store).Answers(tx.Ctx, status, bases)
	if err != nil {
		return err
	}
	today, keyless := tx.Store.Now().Format(time.DateOnly), map[*memory.Entry]sideAnswer{}
	for i, doc := range docs {
		if lessons[i].File.Keyless() {
			keyless[lessons[i]] = sideAnswer{bases[i].Key(), cite.SideAnswer{Date: today, Answer: answers[i]}}
			continue
		}
		if status == cite.Confirmed {
			doc = doc.With(doc.Set("verified", today))
		}
		tx.Put(doc.With(doc.Set(memory.RecheckKey, answers[i])))
	}
	if len(keyless) > 0 {
		tx.answerAside(keyless)
	}
	return tx.err
}

type sideAnswer struct {
	key string
	cite.SideAnswer
}

// answerAside writes answers to the side files, and drops those for texts that no lesson has any more.
func (tx *Tx) answerAside(answers map[*memory.Entry]sideAnswer) {
	var files []string
	for lesson := range answers {
		files = append(files, memory.FileOf(lesson.Path()))
	}
	private, bySide := tx.Store.PrivateFiles(tx.Ctx, files...), map[string][]sideAnswer{}
	for lesson, answer := range answers {
		file := cite.SideFileOf(lesson.File.Folder.Root, private[memory.FileOf(lesson.Path())])
		bySide[file] = append(bySide[file], answer)
	}
	inUse := tx.keysInUse()
	for file, answers := range bySide {
		if path.Base(file) == cite.PrivateSideFileName && git.Of(tx.Store) != nil {
			tx.fail(git.Of(tx.Store).Exclude(cite.PrivateSideFileName))
		}
		tx.editSideFile(file, func(side cite.SideFile) {
			maps.DeleteFunc(side, func(key string, _ []cite.SideAnswer) bool { return inUse != nil && !inUse[key] })
			for _, answer := range answers {
				side[answer.key] = []cite.SideAnswer{answer.SideAnswer}
			}
		})
	}
}

// keysInUse returns the keys of all lessons, or nil if some may be out of sight or in the draft.
func (tx *Tx) keysInUse() map[string]bool {
	if repo := git.Of(tx.Store); repo == nil || tx.Store.Detached || len(tx.Listing.Skipped) > 0 || len(tx.Files.Changes()) > 0 {
		return nil
	} else if leftOut, err := repo.LeftOut(tx.Ctx); err != nil || len(leftOut) > 0 {
		return nil
	}
	keys := map[string]bool{}
	for _, b := range cite.NewChecker(tx.Store).Bases(tx.Listing.Folders) {
		keys[b.Key()] = true
	}
	return keys
}

func (tx *Tx) editSideFile(file string, edit func(cite.SideFile)) {
	if info, err := os.Lstat(tx.Store.Abs(file)); err == nil && !info.Mode().IsRegular() {
		tx.fail(memory.Refuse("%s is a link or a folder, so memo does not write to it; remove it", file))
		return
	}
	doc, err := tx.Files.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		doc, err = memory.NewDocument(file, ""), nil
	}
	if tx.fail(err); err == nil {
		side := cite.ParseSideFile(doc.Text)
		edit(side)
		tx.PutBytes(file, doc.Encode(doc.Native(side.String())))
	}
}

// SettleAnswers resolves each lesson of the folders whose sides in a merge differ only in their
// confirmations, and returns their paths. It keeps one that holds for the merged code, or else the later.
// The side file keeps the answers of both branches.
func (tx *Tx) SettleAnswers(folders []*memory.Folder) []string {
	settled := []string{}
	if doc, err := tx.Files.Read(cite.SideFileName); err == nil && len(memory.Conflicts(doc.Text)) > 0 {
		tx.editSideFile(doc.Path, func(cite.SideFile) {})
		settled = append(settled, doc.Path)
	}
	var disputed, sides []*memory.Document
	var bases []cite.Basis
	for _, entry := range tx.Catalog().Entries {
		if !entry.HasMarkers || !slices.Contains(folders, entry.File.Folder) {
			continue
		}
		if doc, err := tx.Files.Read(entry.Path()); err == nil && doc.DisputesOnlyConfirmation() {
			disputed, sides = append(disputed, doc), append(sides, doc.Sides()...)
		}
	}
	for _, side := range sides {
		bases = append(bases, cite.BasisOf(side))
	}
	standings, err := cite.NewChecker(tx.Store).Standings(tx.Ctx, bases)
	if tx.fail(err); err != nil {
		return settled
	}
	for i, doc := range disputed {
		ours, theirs := 2*i, 2*i+1
		verified := func(side int) time.Time { return memory.NewLesson(sides[side]).Date }
		if cmp.Or(standings[theirs].Status.Compare(standings[ours].Status), verified(theirs).Compare(verified(ours))) > 0 {
			ours = theirs
		}
		tx.Put(doc.With(memory.Edit{End: len(doc.Text), New: sides[ours].Text}))
		settled = append(settled, doc.Path)
	}
	return settled
}
