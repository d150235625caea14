package txn

import (
	"cmp"
	"slices"
	"time"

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
	for i, doc := range docs {
		if status == cite.Confirmed {
			doc = doc.With(doc.Set("verified", tx.Store.Now().Format(time.DateOnly)))
		}
		tx.Put(doc.With(doc.Set(memory.RecheckKey, answers[i])))
	}
	return tx.err
}

// SettleAnswers resolves each lesson of the folders whose sides in a merge differ only in their
// confirmations, and returns their paths. It keeps one that holds for the merged code, or else the later.
func (tx *Tx) SettleAnswers(folders []*memory.Folder) []string {
	settled := []string{}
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
