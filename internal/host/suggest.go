package host

import (
	"context"
	"slices"
	"strings"
	"time"

	"memo/internal/cache"
	"memo/internal/learn"
	"memo/internal/plain"
	"memo/internal/shell"
)

const (
	mostSuggestions = 2
	// stubborn is how often a failure has to be met for its end to be worth a line, even the first time.
	stubborn = 4
	// suggestPatience keeps a first look at transcripts or a large store from costing the rest of the reply.
	suggestPatience = 250 * time.Millisecond

	ruleAdvice = `If the user has just stated a lasting rule, save it: memo add "THE RULE" --type feedback --body "WHY, AND WHEN IT APPLIES"`
)

// suggests reports whether the hook may suggest lessons, which takes a conversation to count them in.
func (h *hook) suggests() bool {
	return h.Store.Settings.Hooks.Suggests() && !h.Store.Detached && h.conversation.path != ""
}

// suggestLesson adds one line with a ready command, at a moment that very likely holds a lesson.
func (h *hook) suggestLesson(ctx context.Context, out *frame, statesRule bool) {
	if !h.suggests() {
		return
	}
	var advise func(context.Context) (string, error)
	switch {
	case statesRule:
		advise = h.adviseOnRule
	case len(h.turn.gotPast) > 0:
		advise = h.adviseOnTrap
	case h.outcome == passed && strings.Contains(h.command, "finish") && shell.Runs(h.calls(), "memo task finish") &&
		!slices.ContainsFunc(h.calls(), shell.Call.Rehearses):
		advise = func(context.Context) (string, error) { return learn.FinishAdvice, nil }
	default:
		return
	}
	// The count is the whole conversation's: it takes in subagents, and outlasts a compaction.
	const suggested = "suggested"
	whole := openConversation(cache.Of(h.Store), &event{session: h.session, agentID: "\x00" + suggested})
	if len(whole.withPrefix(suggested)) >= mostSuggestions {
		return
	}
	line, _ := within(ctx, time.Now().Add(suggestPatience), advise)
	h.conversation.exclusively(ctx, func() {
		whole.read()
		// The command that finishes a task says this itself, unless its output was cut.
		if line != "" && len(whole.withPrefix(suggested)) < mostSuggestions && (strings.Contains(h.printed, line) || h.say(ctx, out, remark{text: line + "\n"})) {
			whole.tally(suggested)
		}
	})
}

func (h *hook) adviseOnRule(ctx context.Context) (string, error) {
	if learn.IsNewRule(ctx, h.Store, h.prompt) {
		return ruleAdvice, nil
	}
	return "", nil
}

func (h *hook) adviseOnTrap(ctx context.Context) (string, error) {
	for i, s := range h.turn.gotPast {
		if slices.ContainsFunc(h.turn.gotPast[:i], func(later setback) bool { return later.Signature == s.Signature }) {
			continue
		}
		// Ordinary work gets past a compiler or a test by an edit, and past a missing file by looking elsewhere.
		ordinary := s.Cause == shell.Code && (s.edited || len(shell.Working(shell.Calls(s.Prefix))) == 0)
		var why string
		switch {
		case s.Signature == "":
		case h.turn.times(s.Signature) >= stubborn:
			why = "That failure took several tries."
		case !ordinary && learn.WasMet(ctx, h.Store, h.session, s.Signature):
			why = "An earlier conversation met the failure that you have just got past."
		}
		if why != "" && learn.IsNewTrap(ctx, h.Store, s.Failure) {
			return why + ` Spare the next agent: memo add "WHAT FAILS AND WHY" --body "WHAT GETS PAST IT" --command ` +
				shell.Quote(plain.Line(s.Prefix)) + " --symptom " + shell.Quote(plain.Line(s.Signature)), nil
		}
	}
	return "", nil
}
