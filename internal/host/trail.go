package host

import (
	"encoding/json"
	"slices"
	"strings"

	"memo/internal/cache"
	"memo/internal/learn"
	"memo/internal/shell"
)

// trailMark is followed by one step of the conversation's work: a failure in JSON, or a word below.
// The trail starts at the first failure, so a conversation that has none writes nothing.
const trailMark = "trail:"

const (
	ranStep     = "ran"     // a command that only looked, or failed without a message
	changedStep = "changed" // a command that did something passed
	editedStep  = "edited"
	endedStep   = "ended " // and the signature of a failure that was got past
)

// longestTrail is how many steps back a failure still counts as being worked on.
const longestTrail = 25

// A setback is a failure on the trail, with what has happened since.
type setback struct {
	shell.Failure
	Command string // a digest of the line

	steps           int
	changed, edited bool
}

// setbacks returns the failures of the conversation that have not been got past, the latest first.
func (c *conversation) setbacks() (standing []setback) {
	var since setback
	var ended []string
	for _, step := range slices.Backward(c.withPrefix(trailMark)) {
		if signature, isEnd := strings.CutPrefix(step, endedStep); isEnd {
			ended = append(ended, signature)
			continue
		}
		if s := since; strings.HasPrefix(step, "{") && json.Unmarshal([]byte(step), &s) == nil && !slices.Contains(ended, s.Signature) {
			standing = append(standing, s)
		}
		since.steps++
		since.edited = since.edited || step == editedStep
		since.changed = since.changed || since.edited || step == changedStep
	}
	return standing
}

// A turn is what one tool call means, given the failures before it.
type turn struct {
	failure shell.Failure // of this call
	earlier *setback      // the last time that it stood, if it did
	gotPast []setback     // the recent failures that this call ended
}

// followTrail adds the tool call to the trail.
func (h *hook) followTrail() (t turn) {
	standing, step := h.conversation.setbacks(), ranStep
	if len(standing) == 0 && h.outcome != failed {
		return t
	}
	switch calls := h.calls(); {
	case h.wrote:
		step = editedStep
	case h.command == "":
		return t
	case h.outcome == failed:
		t.failure = learn.ReadFailure(h.command, h.output)
		if at := slices.IndexFunc(standing, func(s setback) bool { return s.Signature == t.failure.Signature }); at >= 0 {
			t.earlier = &standing[at]
		} else if t.failure.Signature != "" {
			learn.NoteFailure(h.Store, h.session, t.failure)
		}
		if encoded, err := json.Marshal(setback{Failure: t.failure, Command: cache.Name(h.command)}); err == nil && t.failure.Line != "" {
			step = string(encoded)
		}
	case h.outcome == passed:
		for _, s := range standing {
			if s.steps < longestTrail && learn.GetsPast(s.Failure, h.command, calls) {
				t.gotPast = append(t.gotPast, s)
				h.conversation.tally(trailMark + endedStep + s.Signature)
			}
		}
		if len(shell.Working(calls)) > 0 || strings.Contains(h.command, " -i") || strings.Contains(strings.ReplaceAll(h.command, "2>", ""), ">") {
			step = changedStep
		}
	}
	h.conversation.tally(trailMark + step)
	return t
}

// looksAgain reports whether a failed command only fetched more of a failure that the agent has just seen.
func (t turn) looksAgain(command string) bool {
	return t.earlier != nil && !t.earlier.changed && t.earlier.Command != cache.Name(command) && (t.failure.Cause == shell.Code || t.failure.Cause == shell.Lint)
}

// isLoop reports whether a failure that the task has had before is still being worked on, and
// was not just met again much later.
func (t turn) isLoop() bool { return t.earlier == nil || t.earlier.steps < longestTrail }
