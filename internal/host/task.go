package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memo/internal/git"
	"memo/internal/guard"
	"memo/internal/manifest"
	"memo/internal/plain"
	"memo/internal/task"
	"memo/internal/transcript"
)

const (
	crossedMark = "crossed:" // what was said to cross a limit
	handOffMark = "told to hand off"

	mostCrossings = 8
)

// watchTask tells the agent of the open task's limits as it crosses them, and when to hand off.
func (h *hook) watchTask(ctx context.Context, out *frame) error {
	if h.moment != afterTool && h.moment != prompted {
		return nil
	}
	tasks := guard.New(h.Store).Tasks
	t, err := tasks.Open()
	if errors.Is(err, task.ErrNoTask) {
		return nil
	} else if err != nil {
		return err
	}
	h.watchContext(ctx, out)
	// A diff can be slow in a large tree, and must not cost the rest of the reply. Verify has the time.
	patient := ctx
	if deadline, set := ctx.Deadline(); set {
		var cancel context.CancelFunc
		patient, cancel = context.WithTimeout(ctx, time.Until(deadline)*3/4)
		defer cancel()
	}
	var lines, marks []string
	for _, crossing := range h.crossings(patient, tasks, t) {
		if line := crossing.String(); !h.conversation.has(crossedMark + line) {
			lines, marks = append(lines, plain.Cut(plain.Line(line), longestFinding)), append(marks, crossedMark+line)
		}
	}
	text := "This crosses a limit of the open task, and `memo task verify` will fail. Undo it, or ask the user to lift the limit:\n" +
		plain.Indent("  ", strings.Join(plain.Few(lines, mostCrossings), "\n"))
	if len(lines) > 0 && h.say(ctx, out, remark{text: text, urgent: true}) {
		h.conversation.mark(marks...)
	}
	return nil
}

// crossings returns what the task's diff does against its limits, if this tool call can have added
// to that. An edit within the limits asks git nothing; what a command wrote, only git can tell.
func (h *hook) crossings(ctx context.Context, tasks task.Tracker, t *task.Task) []task.Crossing {
	if len(t.Items()) == 0 || git.Of(h.Store) == nil {
		return nil
	}
	var edited []string
	for _, file := range h.files {
		if path := h.Store.Path(file); h.wrote && filepath.IsLocal(path) {
			edited = append(edited, path)
		}
	}
	found := tasks.OffLimits(t, edited)
	if h.command != "" && h.mayWrite() || t.NoNewDependencies && slices.ContainsFunc(edited, manifest.Is) {
		changes, _ := tasks.Changes(ctx, t) // what cannot be found out now is left to verify
		all, _ := tasks.Crossings(ctx, t, changes)
		return all
	}
	if len(found) == 0 {
		return nil
	}
	ignored, _ := git.Of(h.Store).Ignored(ctx, edited)
	return slices.DeleteFunc(found, func(c task.Crossing) bool { return ignored[c.What] })
}

// handOffAt is the share of its context window from which an agent should hand off. It leaves
// room to finish a step before the host compacts the conversation.
const handOffAt = 0.8

// The windows of models whose hosts do not say. A conversation that has outgrown the first has the second.
const (
	usualWindow = 200_000
	largeWindow = 1_000_000
)

// watchContext speaks to the main agent only, since the transcript is that agent's.
func (h *hook) watchContext(ctx context.Context, out *frame) {
	if h.transcript == "" || h.agentID != "" || h.conversation.has(handOffMark) {
		return
	}
	read, _ := transcript.Latest(h.transcript, false) // without it, nothing is known to be used
	used, window := read.Tokens.Context, cmp.Or(h.contextWindow, read.Tokens.Window)
	if window == 0 && (used > usualWindow || read.Host == "gemini") {
		window = largeWindow
	}
	if window = cmp.Or(window, usualWindow); float64(used) >= handOffAt*float64(window) {
		text := fmt.Sprintf("This conversation has used %d%% of a context window of %d tokens. Finish the step in hand, then hand off: "+
			"`memo task handoff \"WHAT IS IN FLIGHT\" --next \"NEXT ACTION\"`.\n", 100*used/window, window)
		h.say(ctx, out, remark{text: text, once: handOffMark, urgent: true})
	}
}

// enterInLedger records a subagent that has finished. Its tokens are the size that its conversation
// reached, which counts all that it read and wrote once, and takes in its runs before a resumption.
func (h *hook) enterInLedger(ctx context.Context) error {
	if h.moment != subagentDone {
		return nil
	}
	tasks := guard.New(h.Store).Tasks
	if t, _ := tasks.Open(); t == nil && (len(h.Store.Roots) == 0 || h.isVisiting(h.Store)) { // the project does not use memo
		return nil
	}
	read, err := transcript.Latest(h.agentTranscript, true)
	// A host's own helpers, such as the one that suggests prompts, leave no transcript or have no name.
	if h.agentTranscript != "" && errors.Is(err, fs.ErrNotExist) || h.agent == "" && read.Tokens.Context == 0 {
		return nil
	}
	run := task.AgentRun{Role: cmp.Or(h.agent, "subagent"), Agent: h.agentID, Tokens: read.Tokens.Context}
	return tasks.RecordRun(ctx, run)
}
