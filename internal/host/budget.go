package host

import (
	"context"
	"strconv"

	"memo/internal/plain"
)

// A remark is something for the model that the conversation's budget pays for.
type remark struct {
	// text is whole lines that are safe to print. They are said together or not at all.
	text string
	// once, if set, is a mark: a conversation gets only one remark with it.
	once string
	// kind, if set, names remarks of which a conversation gets no more than most.
	kind string
	most int
	// spare is the tokens that it must leave for what matters more.
	spare int
	// urgent has it said even if the budget is spent. It is still counted.
	urgent bool
}

// say adds a remark to the reply, and reports whether it did. It does not if the host
// passes nothing on at this moment, and then the remark may be made again later.
func (h *hook) say(ctx context.Context, out *frame, r remark) (said bool) {
	if r.text == "" || !h.host.hears(h.event) {
		return false
	}
	h.conversation.exclusively(ctx, func() {
		switch {
		case ctx.Err() != nil: // the reply is no longer awaited
		case r.once != "" && h.conversation.has(r.once):
		case r.kind != "" && len(h.conversation.withPrefix(saidMark+r.kind+":")) >= r.most:
		case !r.urgent && plain.Tokens(r.text)+r.spare > h.tokensLeft(out):
		case out.add(r.text):
			said = true
			if r.once != "" {
				h.conversation.mark(r.once)
			}
			if r.kind != "" {
				h.conversation.tally(saidMark + r.kind + ":")
			}
			h.pay(out)
		}
	})
	return said
}

// tokensLeft returns what the budget still allows once the reply so far is paid for.
func (h *hook) tokensLeft(out *frame) int {
	return h.Store.Settings.Hooks.Tokens() - h.conversation.spent() - (out.tokens() - out.paid)
}

// pay counts against the budget what has been added to the reply since it was last called.
func (h *hook) pay(out *frame) {
	if owed := out.tokens() - out.paid; out.text != "" && owed > 0 {
		out.paid += owed
		h.conversation.tally(spentMark + strconv.Itoa(owed))
	}
}

// spent returns the tokens that the conversation has been sent.
func (c *conversation) spent() (tokens int) {
	for _, payment := range c.withPrefix(spentMark) {
		n, _ := strconv.Atoi(payment)
		tokens += n
	}
	return tokens
}
