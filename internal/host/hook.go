package host

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/internal/guard"
	"memo/internal/learn"
	"memo/internal/parallel"
	"memo/internal/shell"
	"memo/memory"
	"memo/memory/serve"
	"memo/memory/workspace"
)

// A hook is one event being answered.
type hook struct {
	*event
	host     adapter
	borrowed bool // the host is running a hook that was installed for another
	options  Options

	*workspace.Workspace
	conversation *conversation
	turn         turn                  // after a tool call
	afterReply   func(context.Context) // logs a refusal
}

// open returns the store around dir, and any fault in its settings, which the hook works without.
// The store is nil if the host's own hook is answering this very event.
func (h *hook) open(ctx context.Context, dir string) (store *memory.Store, badSettings error) {
	options := h.options.Workspace
	options.BadSettings = func(err error) { badSettings = err }
	store, err := memory.Open(ctx, dir, options)
	if err != nil || h.borrowed && h.host.hasOwnHooks(ctx, store, options.Home) {
		return nil, err
	}
	return store, badSettings
}

// answer may return an answer and an error, if only part of the work failed.
func (h *hook) answer(ctx context.Context) (answer, error) {
	if h.moment == beforeTool && h.plan == "" {
		return h.checkCommand(ctx)
	}
	store, openErr := h.open(ctx, h.dir)
	if store == nil {
		return answer{}, openErr
	}
	h.Workspace, h.conversation = workspace.On(store), openConversation(cache.Of(store), h.event)
	a, err := h.inform(ctx)
	return a, errors.Join(openErr, err)
}

// inform goes on after an error wherever there may be more to say.
func (h *hook) inform(ctx context.Context) (answer, error) {
	out := &frame{}
	h.noteFreshStart()
	var hits []serve.Hit
	var statesRule bool
	var err error
	if h.plan != "" {
		if a, err := h.checkPlan(ctx); h.moment == beforeTool || a.sendBack != "" {
			return a, err
		}
	}
	switch h.moment {
	case turnDone, subagentDone:
		return h.endTurn(ctx, out)
	case prompted:
		parallel.Both(
			func() { hits, err = h.recall(ctx, serve.RecallRequest{Task: h.prompt}) },
			func() { statesRule = h.suggests() && learn.StatesRule(h.prompt) })
	case afterTool:
		hits, err = h.afterTool(ctx, out)
	}
	if !h.host.hears(h.event) {
		h.owe(hits)
		return answer{}, err
	}
	opening := h.moment == start || h.moment == resume || h.moment == compacted || h.owesIndex()
	if opening {
		h.addProtocol(ctx, out)
	}
	sent := h.addLessons(ctx, out, append(h.owedHits(), hits...))
	h.countUse(hits, sent)
	h.askToRecheck(ctx, out, sent)
	if opening {
		err = errors.Join(err, h.addIndex(ctx, out))
	}
	h.suggestLesson(ctx, out, statesRule)
	err = errors.Join(err, h.watchTask(ctx, out))
	h.pay(out)
	return answer{context: out.String()}, err
}

// noteFreshStart forgets what the model no longer has.
func (h *hook) noteFreshStart() {
	if h.moment == start || h.moment == compacted {
		h.conversation.forget()
		if !h.isVisiting(h.Store) {
			h.Store.HideLocalRoots() // before a subagent makes one
		}
		h.conversation.sweep(h.Store.Now())
	}
	if h.compaction != "" && !h.conversation.has(compactedMark+h.compaction) {
		h.conversation.forget()
		h.conversation.mark(compactedMark+h.compaction, owedIndexMark)
	}
}

// afterTool adds what the tool call itself calls for, and returns the lessons tied to it.
func (h *hook) afterTool(ctx context.Context, out *frame) ([]serve.Hit, error) {
	request := serve.RecallRequest{Command: h.command, Failure: h.output}
	for _, file := range append(h.files, h.namedFiles()...) {
		request.Paths = append(request.Paths, h.Store.Path(file))
	}
	loopErr := h.watchLoop(out)
	var memoryErr error
	request.Paths, memoryErr = h.watchMemory(ctx, out, request.Paths)
	hits, err := h.recall(ctx, request)
	return hits, errors.Join(loopErr, memoryErr, err)
}

func (h *hook) watchLoop(out *frame) error {
	switch h.turn = h.followTrail(); {
	case h.outcome == passed:
		return guard.New(h.Store).CommandPassed(h.command)
	case h.outcome == failed && h.turn.isAttempt():
		verdict, err := guard.New(h.Store).CommandFailed(h.command, h.output)
		if err == nil && verdict.Decision != guard.Allow && h.turn.repeats() {
			out.section("This failure has been seen before in the open task:", verdict.Explain())
		}
		return err
	}
	return nil
}

func (h *hook) endTurn(ctx context.Context, out *frame) (answer, error) {
	indexErr := errors.Join(h.enterInLedger(ctx), h.indexNewLessons(ctx))
	if out.section("Your report breaks its role's contract:", h.reportBreaches()); out.String() != "" {
		return answer{sendBack: out.String()}, indexErr
	}
	// A prolonged subagent's report can be lost, so only the main agent is asked for evidence.
	if !h.Store.Settings.Hooks.StopGate || !h.mayProlong || h.moment == subagentDone {
		return answer{}, indexErr
	}
	reason, err := guard.New(h.Store).Tasks.StopReason(ctx)
	out.section("This project asks for evidence before a task is left:", reason)
	return answer{sendBack: out.String()}, errors.Join(indexErr, err)
}

// checkCommand refuses a command or an MCP tool that a lesson denies. A shell may stand in a submodule, in a
// clone inside the project or outside it altogether, so the lessons are those of every store
// around the shell, the host's project and each folder that the command goes to.
func (h *hook) checkCommand(ctx context.Context) (answer, error) {
	// If git hangs, the lessons that can be found without it still hold.
	ctx, cancel := context.WithTimeout(ctx, denyPatience/2)
	defer cancel()
	calls, dirs := h.calls(), append([]string{h.dir}, h.projects...)
	for _, call := range calls {
		dirs = append(dirs, filepath.FromSlash(call.Dir))
	}
	asked, what := h.command, "command"
	for _, tool := range h.mcpTool {
		calls, asked, what = append(calls, shell.Call{Args: []string{tool}, Dir: filepath.ToSlash(h.dir)}), h.mcpTool[0], "tool"
	}
	home, _ := os.UserHomeDir()
	var faults error
	seenDirs, seenTops := map[string]bool{"": true}, map[string]bool{}
	for i := 0; i < len(dirs); i++ {
		if seenDirs[dirs[i]] {
			continue
		}
		seenDirs[dirs[i]] = true
		top, err := memory.Top(dirs[i])
		if err != nil { // the folder is gone, or not made yet
			dirs = append(dirs, filepath.Dir(dirs[i]))
			continue
		}
		if seenTops[top] || i > 0 && top == home { // what agents keep there is not any project's
			continue
		}
		seenTops[top] = true
		store, err := h.open(ctx, dirs[i])
		if faults = errors.Join(faults, err); store == nil {
			continue
		}
		if git.Of(store) != nil || len(store.Roots) > 0 {
			dirs = append(dirs, filepath.Dir(top))
		}
		if len(store.Roots) == 0 && !store.HasGlobal() {
			continue
		}
		g := guard.New(store)
		if verdict := g.CheckCommand(ctx, asked, calls); verdict.Decision == guard.Block {
			h.recordLater(g, verdict)
			out := &frame{}
			whose := "A lesson recorded in this repository"
			if store.IsGlobal(verdict.Reasons[0].Lesson) {
				whose = "One of the user's global lessons"
			}
			out.section(whose+" forbids this "+what+", so it was not run:", verdict.Explain())
			return answer{deny: out.String()}, faults
		}
	}
	return answer{}, faults
}
