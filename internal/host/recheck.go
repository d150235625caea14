package host

import (
	"context"
	"slices"

	"memo/index/search"
	"memo/internal/plain"
	"memo/internal/shell"
	"memo/memory/cite"
	"memo/memory/serve"
)

// askToRecheck asks, once a conversation, for a verdict on a doubted lesson that came with a file.
// With that file open, checking it costs the agent least.
func (h *hook) askToRecheck(ctx context.Context, out *frame, sent []serve.Hit) {
	i := slices.IndexFunc(sent, func(hit serve.Hit) bool {
		doubted := slices.ContainsFunc(hit.Flags, func(flag string) bool { return flag != cite.NotFullyChecked })
		return doubted && !hit.Conflicted && !hit.Global && (hit.Reason == search.CitesFile || hit.Reason == search.CoversFile)
	})
	if i >= 0 {
		text := "While the code is open: if the flagged note holds, `memo confirm " + plain.Line(shell.Quote(sent[i].Key())) + "`; if not, mend it with `memo edit`.\n"
		h.say(ctx, out, remark{text: text, once: "asked to recheck"})
	}
}
