package workspace

import (
	"context"
	"regexp"
	"strings"

	"memo/internal/plain"
	"memo/internal/txn"
	"memo/memory"
	"memo/memory/cite"
	"memo/memory/recheck"
)

// Recheck ranks the lessons that are not known to be true, and gathers the code that would settle the first.
func (w *Workspace) Recheck(ctx context.Context, request recheck.Request) (*recheck.Queue, error) {
	if len(request.Refs) > 0 {
		w = w.Holder(request.Refs[0])
	}
	return recheck.Run(ctx, w.Store, request)
}

// Confirm records that lessons are true of today's code, and renews their age. That holds until
// a lesson, or the code that it rests on, changes.
func (w *Workspace) Confirm(ctx context.Context, refs ...string) (Batch, error) {
	return w.answer(ctx, "confirm", cite.Confirmed, refs)
}

// MarkUncheckable records that the code can neither confirm nor refute lessons. That holds until
// a lesson changes.
func (w *Workspace) MarkUncheckable(ctx context.Context, refs ...string) (Batch, error) {
	return w.answer(ctx, "confirm --uncheckable", cite.Uncheckable, refs)
}

func (w *Workspace) answer(ctx context.Context, verb string, status cite.Status, refs []string) (Batch, error) {
	return w.batch(ctx, verb, refs, func(tx *txn.Tx, lessons []*memory.Entry) error { return tx.Answer(status, lessons...) })
}

// A Passage is a part of a lesson and its new text. Old may be wrapped otherwise than the lesson is.
type Passage struct{ Old, New string }

func (p Passage) replaceIn(doc *memory.Document) (*memory.Document, error) {
	words := strings.Fields(regexp.QuoteMeta(p.Old))
	pattern, err := regexp.Compile(strings.Join(words, `\s+`))
	if len(words) == 0 || err != nil {
		return nil, memory.Refuse("the passage to replace is empty or is not text; quote some words of the lesson")
	}
	found := pattern.FindAllStringIndex(doc.Body(), 2)
	if quote := plain.Cut(plain.Line(p.Old), 60); len(found) == 0 {
		return nil, memory.Refuse("the body of %s does not have %q; quote it exactly", doc.Path, quote)
	} else if len(found) > 1 {
		return nil, memory.Refuse("%s has %q more than once; quote more of it", doc.Path, quote)
	}
	span := memory.Span{Start: doc.BodyStart + found[0][0], End: doc.BodyStart + found[0][1]}
	if lines := doc.WholeLines(span); p.New == "" && strings.TrimSpace(lines.In(doc.Text)) == span.In(doc.Text) {
		span = lines
	}
	return doc.With(memory.Edit{Start: span.Start, End: span.End, New: doc.Native(p.New)}), nil
}
