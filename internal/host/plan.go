package host

import (
	"context"
	"strings"

	"memo/internal/cache"
	"memo/internal/guard"
	"memo/internal/plain"
)

// planMark is followed by a digest of the objections that a plan was sent back for, and perhaps one of the plan.
const planMark = "plan:"

// checkPlan holds a plan that the agent submits against the rejections and the open task. A plan with
// objections goes back to the agent, since a host shows other text only after the user has approved.
// It does so once for the same objections: the agent may know better, and the user has the last word.
func (h *hook) checkPlan(ctx context.Context) (answer, error) {
	g, out := guard.New(h.Store), &frame{}
	verdict, err := g.CheckPlan(ctx, h.plan)
	if verdict.Decision == guard.Allow {
		if verdict.Terms = nil; h.moment == beforeTool { // the conversation has been told of the task
			h.say(ctx, out, remark{text: verdict.ForJudging(), once: planMark})
		}
		return answer{context: out.String()}, err
	}
	var grounds []string
	for _, reason := range verdict.Reasons {
		grounds = append(grounds, string(reason.Module), reason.Lesson)
	}
	mark := planMark + cache.Name(strings.Join(grounds, " "))
	told := mark + cache.Name(h.plan)
	// Where nothing is kept, a plan that was refused once would be refused for ever.
	if h.conversation.has(mark) || h.moment == turnDone && !h.mayProlong || h.moment == beforeTool && h.conversation.path == "" {
		if h.moment == beforeTool {
			h.say(ctx, out, remark{text: "memo still objects to this plan:\n" + plain.Indent("  ", verdict.Explain()), once: told})
		}
		return answer{context: out.String()}, err
	}
	h.conversation.mark(mark, told)
	out.section("memo checked this plan: "+string(verdict.Decision)+". Change it; or if memo is wrong, say why in the plan and submit it again.",
		verdict.Explain()+"\n"+verdict.ForJudging())
	h.pay(out)
	h.recordLater(g, verdict)
	if h.moment == turnDone {
		return answer{sendBack: out.String()}, err
	}
	return answer{deny: out.String()}, err
}
