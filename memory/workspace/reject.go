package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"memo/internal/guard"
	"memo/internal/txn"
	"memo/memory"
)

const reopenedPrefix = "Reopened: "

// Reject saves an idea that was turned down as a lesson, which Check then holds proposals
// against. An idea that was reopened is rejected again in the same lesson.
func (w *Workspace) Reject(ctx context.Context, idea, reason, agent string) (written Written, err error) {
	idea, reason = strings.Join(strings.Fields(idea), " "), strings.TrimSpace(reason)
	if idea == "" || reason == "" {
		return written, memory.Refuse("a rejection needs an idea and the reason against it")
	}
	fields := Fields{Description: new(guard.RejectedPrefix + idea), Type: new(memory.Rejected)}
	written.Outcome, err = txn.Write(ctx, w.Store, "reject", func(tx *txn.Tx) (err error) {
		defer func() { tx.Summary = "reject " + written.Ref() + ": " + reason }()
		for _, entry := range tx.Catalog().Entries {
			switch {
			case entry.File.Folder.Archived:
			case entry.Type == memory.Rejected && strings.EqualFold(entry.Description, *fields.Description):
				return memory.Refuse("that is already rejected; change the reason with memo edit %s", entry.File.Ref())
			case strings.EqualFold(entry.Description, reopenedPrefix+idea):
				written, err = turn(tx, entry.Path(), fields, reason, "Reopened")
				return err
			}
		}
		fields.Body = new("**Why:** " + reason)
		request := AddRequest{Fields: fields, Agent: agent, Force: true} // ideas that differ in one word are distinct
		folder, err := tx.FolderFor(cmp.Or(agent, memory.Shared), nil)
		if err != nil {
			return err
		}
		// The name outlasts a reopening, so it is made from the idea alone, unless that is taken.
		request.Agent = folder.Agent
		request.Name, _ = stemFor(tx, folder, memory.NewDocument("", "---\ndescription: "+memory.Quote(idea)+"\n---\n"), nil)
		added, err := w.addLesson(tx, nil, request)
		written = added.Written
		return err
	})
	return written, err
}

// Reopen lifts a rejection, named as a lesson or by its idea. The lesson becomes a decision
// that keeps both reasons.
func (w *Workspace) Reopen(ctx context.Context, ref, reason string) (written Written, err error) {
	if reason = strings.TrimSpace(reason); reason == "" {
		return written, memory.Refuse("say what has changed since the idea was rejected")
	}
	written.Outcome, err = txn.Write(ctx, w.Holder(ref).Store, "reopen", func(tx *txn.Tx) error {
		entry, err := tx.Store.Find(tx.Catalog(), ref)
		// The idea itself outranks a name that only resembles it: "Use C#" and "Use C++" both give use-c.
		rejects := func(e memory.Entry) bool {
			return e.Type == memory.Rejected && !e.File.Folder.Archived && strings.EqualFold(guard.IdeaOf(e.Description), ref)
		}
		if at := slices.IndexFunc(tx.Catalog().Entries, rejects); at >= 0 && (err != nil || entry.Name != ref && !rejects(*entry)) {
			entry, err = &tx.Catalog().Entries[at], nil
		}
		if err != nil {
			return err
		}
		if entry.Type != memory.Rejected {
			return memory.Refuse("%s is not a rejection; memo list --type rejected shows those", entry.File.Ref())
		}
		idea, marked := strings.CutPrefix(entry.Description, guard.RejectedPrefix)
		if !marked {
			idea = guard.IdeaOf(idea)
		}
		written, err = turn(tx, entry.Path(), Fields{Description: new(reopenedPrefix + idea), Type: new(memory.Decision)}, reason, "Rejected")
		tx.Summary = "reopen " + written.Ref() + ": " + reason
		return err
	})
	return written, err
}

// turn reverses the decision in a lesson. The new reason goes first, and the old text stays
// below, under what was decided then.
func turn(tx *txn.Tx, ref string, fields Fields, reason, was string) (Written, error) {
	_, lesson, err := tx.Lesson(ref)
	if err != nil {
		return Written{}, err
	}
	earlier := strings.TrimPrefix(strings.TrimSpace(lesson.Body()), "**Why:** ")
	fields.Body = new(fmt.Sprintf("**Why:** %s\n\n**%s on %s:** %s", reason, was, guard.DecidedOn(tx.Ctx, tx.Store, lesson), earlier))
	fields.Other = []KeyValue{{"date", tx.Store.Now().Format(time.DateOnly)}}
	return editLesson(tx, EditRequest{Ref: ref, Fields: fields})
}
