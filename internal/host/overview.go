package host

import (
	"context"
	"slices"
	"strings"

	"memo/internal/cache"
	"memo/internal/plain"
	"memo/memory"
	"memo/memory/serve"
)

func (h *hook) owesIndex() bool {
	return h.conversation.has(owedIndexMark) && len(h.conversation.withPrefix(indexMark)) == 0
}

// addIndex adds the overview, or to a conversation that has one, the parts that have changed since.
// A line of it is only a pointer, so the lesson still counts as not shown.
func (h *hook) addIndex(ctx context.Context, out *frame) error {
	request := serve.RecallRequest{Agent: h.agent, Host: h.host.Name}
	if h.host.preloaded != nil {
		if loaded := h.host.preloaded(h.Store, h.agent); loaded != "" {
			request.Skip = func(key string) bool { return strings.HasPrefix(key, loaded+"/") }
		}
	}
	budget := h.Store.Settings.Hooks.Tokens()
	whole, err := overview(ctx, h.Store, request, budget, out.room())
	hadOne := len(h.conversation.withPrefix(indexMark)) > 0
	replaces := hadOne && h.lostIndex // one that was paid for
	page := whole
	if !replaces {
		page = whole.Without(func(part string) bool { return h.conversation.has(h.markOfPart(part)) })
	}
	if page.Text() == "" {
		return err
	}
	if !replaces && h.conversation.spent() > 0 {
		if budget = h.tokensLeft(out); !hadOne || plain.Tokens(page.Text()) > overviewTokens(budget, out.room()) {
			page, err = overview(ctx, h.Store, request, budget, out.room())
		}
	}
	if !replaces { // an overview that was owed comes after the lessons for the prompt
		page.Hits.Hits = slices.DeleteFunc(page.Hits.Hits, func(hit serve.Hit) bool { return h.conversation.has(toldMark + hit.Key()) })
	}
	text, marks := withPinnedText(h.Store, page, budget, out.room())
	for _, part := range whole.Parts() {
		marks = append(marks, h.markOfPart(part))
	}
	if text != "" {
		out.fill(h.heading(out) + text)
		marks = append(marks, headedMark)
	}
	h.conversation.mark(marks...)
	if replaces {
		out.paid = out.tokens()
	}
	return err
}

// markOfPart names the agent, since a conversation that goes on as another agent has another overview.
func (h *hook) markOfPart(part string) string { return indexMark + cache.Name(h.agent+"\x00"+part) }

// overviewTokens returns what an overview may take of a budget, given the bytes free in the reply.
func overviewTokens(budget, room int) int {
	const bytesInToken = 4 // at most, the way that budgets count
	return min(budget, room/bytesInToken) - plain.Tokens(plain.FrameOpen+notesHeading+plain.FrameClose)
}

// overview returns the lines that a conversation starts with.
// The open task and pinned lessons may need all of the budget. The indexes get a part, which is larger
// for an agent with a name: it has an index of its own, and as a subagent, no prompts to spend on.
func overview(ctx context.Context, store *memory.Store, request serve.RecallRequest, budget, room int) (serve.Recalled, error) {
	request.Unasked, request.Budget, request.IndexBudget = true, overviewTokens(budget, room), budget*3/10
	if request.Agent != "" {
		request.IndexBudget = budget / 2
	}
	if request.Budget < 1 {
		return serve.Recalled{}, nil
	}
	recalled, err := serve.Recall(ctx, store, request)
	if plain.Tokens(recalled.Text()) > request.Budget {
		return serve.Recalled{}, err
	}
	return recalled, err
}

// withPinnedText returns an overview as text, and the marks to be made when that has been sent.
// A pinned lesson holds for all work, so no prompt or file can be counted on to bring its text. It
// comes here, as far as a fifth of the budget goes, and never takes the place of a line.
func withPinnedText(store *memory.Store, page serve.Recalled, budget, room int) (text string, marks []string) {
	spare := min(budget/5, overviewTokens(budget, room)-plain.Tokens(page.Text()))
	text = page.Lead
	given := []string{page.Lead}
	for _, hit := range page.Hits.Hits {
		if !hit.Pinned {
			continue
		}
		excerpt := strings.Join(hit.Excerpt(store, true).Passages, "\n")
		entry := hit.Entry() + quoted(excerpt)
		if excerpt == "" || plain.Tokens(entry) > spare {
			continue
		}
		spare -= plain.Tokens(entry)
		text, given = text+entry, append(given, hit.Entry())
		marks = append(marks, toldMark+hit.Key(), quotedMark+cache.Name(hit.Key()+excerpt))
		if !strings.HasSuffix(excerpt, "…") { // it was not cut
			marks = append(marks, shownMark+hit.Key())
		}
	}
	return text + page.Without(func(part string) bool { return slices.Contains(given, part) }).Text(), marks
}
