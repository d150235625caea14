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
	// Typed is a digest of the command line, and Work one of the calls that do its work.
	Typed, Work string

	steps           int
	changed, edited bool
}

func newSetback(command, output string, calls []shell.Call) setback {
	return setback{Failure: learn.ReadFailure(command, output), Typed: cache.Name(command), Work: cache.Name(learn.Work(calls))}
}

// setbacks returns the failures on a trail that have not been got past, the latest first.
func setbacks(trail []string) (standing []setback) {
	var since setback
	var ended []string
	for _, step := range slices.Backward(trail) {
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
	failed  setback   // this call, if it did
	earlier []setback // the failures that stood before it, the latest first
	gotPast []setback // the recent ones that it ended
	first   bool      // no failure came before it, standing or not
}

// followTrail adds the tool call to the trail.
func (h *hook) followTrail() turn {
	trail := h.conversation.withPrefix(trailMark)
	t, step := turn{earlier: setbacks(trail), first: len(trail) == 0}, ranStep
	if len(t.earlier) == 0 && h.outcome != failed {
		return t
	}
	switch calls := h.calls(); {
	case h.wrote:
		step = editedStep
	case h.command == "":
		return t
	case h.outcome == failed:
		if t.failed = newSetback(h.command, h.output, calls); t.failed.Signature != "" && t.before() == nil {
			learn.NoteFailure(h.Store, h.session, t.failed.Failure)
		}
		if encoded, err := json.Marshal(t.failed); err == nil && t.failed.Line != "" {
			step = string(encoded)
		}
	case h.outcome == passed:
		for _, s := range t.earlier {
			if s.steps < longestTrail && learn.GetsPast(s.Failure, h.command, calls) {
				t.gotPast = append(t.gotPast, s)
				h.conversation.tally(trailMark + endedStep + s.Signature)
			}
		}
		if edits(h.command, calls) {
			step = editedStep
		} else if len(shell.Working(calls)) > 0 {
			step = changedStep
		}
	}
	h.conversation.tally(trailMark + step)
	return t
}

// edits reports whether a command line writes a file in one of the ways that agents use in place of an editor.
func edits(command string, calls []shell.Call) bool {
	return slices.ContainsFunc(calls, func(call shell.Call) bool {
		switch call.Args[0] {
		case "sed", "perl":
			return call.Has("-i")
		case "cat", "python":
			return strings.Contains(command, "<<")
		}
		return call.Args[0] == "apply_patch" || call.Args[0] == "patch"
	})
}

// before returns the last time that the call's failure was met, if it has stood since.
func (t turn) before() *setback {
	if at := slices.IndexFunc(t.earlier, func(s setback) bool { return s.Signature == t.failed.Signature }); at >= 0 {
		return &t.earlier[at]
	}
	return nil
}

// times counts how often a failure stood before the call.
func (t turn) times(signature string) (n int) {
	for _, s := range t.earlier {
		if s.Signature == signature {
			n++
		}
	}
	return n
}

// isAttempt reports whether the call was a try that failed with a message. One that changed only how the
// same failure is shown was a second look.
func (t turn) isAttempt() bool {
	before := t.before()
	return t.failed.Line != "" && (before == nil || before.changed || before.Typed == t.failed.Typed || t.failed.Cause >= shell.Setup)
}

// repeats reports whether the call tried again what had just failed: after an edit, after some other
// remedy, or blindly. Probes and polls fail alike too, but each with other arguments. At a conversation's
// first failure, only the task knows.
func (t turn) repeats() bool {
	before := t.before()
	if before == nil {
		return t.first
	}
	return before.steps < longestTrail && (before.edited || before.Typed == t.failed.Typed || before.changed && before.Work == t.failed.Work)
}
