package host

import (
	"sync"

	"memo/index/search"
	"memo/memory/serve"
	"memo/memory/usage"
)

// Marks that keep a lesson's use from being counted twice in a conversation.
const (
	servedMark   = "served:"
	openedMark   = "opened:"
	recurredMark = "recurred:"
)

// countUse counts the lessons that were sent, and among all that were found, those whose failure
// has come although they had been served, here or in an earlier conversation.
func (h *hook) countUse(found, sent []serve.Hit) {
	counts := sync.OnceValue(func() usage.Counts { return usage.Read(h.Store) })
	for _, hit := range found {
		if hit.Reason == search.FitsFailure && counts().Of(hit.Key()).Served > 0 {
			h.countOnce(recurredMark, usage.Tally{Recurred: 1}, hit.Key())
		}
	}
	for _, hit := range sent {
		h.countOnce(servedMark, usage.Tally{Served: 1}, hit.Key())
	}
}

func (h *hook) countOnce(mark string, use usage.Tally, lesson string) {
	if !h.conversation.has(mark + lesson) {
		h.conversation.mark(mark + lesson)
		usage.Count(h.Store, use, lesson)
	}
}
