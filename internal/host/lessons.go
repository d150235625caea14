package host

import (
	"context"
	"slices"
	"strings"

	"memo/index/search"
	"memo/internal/cache"
	"memo/internal/parallel"
	"memo/internal/plain"
	"memo/memory/serve"
)

const (
	// spentNotice is said once, when a lesson first has to be left out.
	spentNotice = "Lessons are left out, to keep to this conversation's budget. `memo recall` shows those for a task or a --path.\n"
	// noticeTokens is kept back for it and its frame.
	noticeTokens = len(plain.FrameOpen+spentNotice+plain.FrameClose)/4 + 1
	// asideDescription is the characters that say what a lesson is, when only some of its lines apply.
	asideDescription = 110
)

// addLessons adds each hit with its excerpt, or alone if the budget allows no more, and
// returns those that it added.
func (h *hook) addLessons(ctx context.Context, out *frame, hits []serve.Hit) (sent []serve.Hit) {
	if len(hits) == 0 {
		return nil
	}
	excerpts := make([]serve.Excerpt, len(hits))
	parallel.Each(len(hits), func(i int) { excerpts[i] = hits[i].Excerpt(h.Store, i == 0) })
	h.conversation.exclusively(ctx, func() {
		leftOut := false
		for i, hit := range hits {
			entry := h.newEntry(hit, excerpts[i])
			if entry == nil {
				continue
			}
			if h.addEntry(ctx, out, entry) {
				sent = append(sent, hit)
			} else {
				leftOut = true
			}
		}
		if leftOut {
			h.say(ctx, out, remark{text: spentNotice, once: spentNoticeMark})
		}
	})
	return sent
}

// An entry is what a conversation has yet to be told of a hit.
type entry struct {
	hit      serve.Hit
	passages []string
	marks    []string // to be made when the passages have been sent
}

// newEntry returns nil if there is nothing new to tell. A lesson that gave only its lines about
// one file may later give those about another, or its text for a prompt.
func (h *hook) newEntry(hit serve.Hit, excerpt serve.Excerpt) *entry {
	e, told := &entry{hit: hit}, h.conversation.has(toldMark+hit.Key())
	for _, passage := range excerpt.Passages {
		if mark := quotedMark + cache.Name(hit.Key()+passage); !h.conversation.has(mark) {
			e.passages, e.marks = append(e.passages, passage), append(e.marks, mark)
		}
	}
	if h.conversation.has(shownMark+hit.Key()) || told && len(e.passages) == 0 {
		return nil
	}
	if !excerpt.AboutFiles {
		e.marks = append(e.marks, shownMark+hit.Key())
	}
	if told {
		e.hit.Description = ""
	} else if excerpt.AboutFiles {
		e.hit.Description = plain.Cut(hit.Description, asideDescription)
	}
	return e
}

func (h *hook) addEntry(ctx context.Context, out *frame, e *entry) bool {
	line := h.heading(out) + e.hit.Entry()
	r := remark{text: line + quoted(strings.Join(e.passages, "\n")), spare: noticeTokens, urgent: e.hit.Reason == search.FitsFailure}
	if e.hit.Reason == search.CitesFile { // an agent reads many files, and a later prompt must still get its lesson
		r.spare = max(r.spare, h.Store.Settings.Hooks.Tokens()/5)
	}
	told := toldMark + e.hit.Key()
	if h.say(ctx, out, r) {
		h.conversation.mark(slices.Concat(e.marks, []string{told, headedMark})...)
		return true
	}
	if r.text, r.once = line, told; h.say(ctx, out, r) {
		h.conversation.mark(headedMark)
		return true
	}
	return false
}
