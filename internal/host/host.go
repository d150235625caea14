// Package host answers the hooks of coding agents, so that a lesson reaches the
// model at the moment it applies.
//
// A host's payload becomes an event, one core decides what to say, and the host's
// adapter words the reply. A hook must never harm the agent: [Run] has no error
// to return, approves nothing, and gives up in time. What went wrong is kept for
// [LastFailure].
package host

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"memo/index/search"
	"memo/internal/cache"
	"memo/internal/host/install"
	"memo/memory"
	"memo/memory/workspace"
)

// defaultPatience leaves the process a fifth of its second to start and end, which a
// busy machine needs.
const defaultPatience = 800 * time.Millisecond

// Options say how to answer a hook.
type Options struct {
	// Workspace is opened in the folder that the payload names, if it names one.
	// Its Now must be set.
	Workspace memory.Options
	// Agent is whose lessons to give an agent that the host does not name.
	Agent string
	// Patience is how long the hook may work; 0 for the default.
	Patience time.Duration
	// Warm starts memo in dir with these arguments, and does not wait for it.
	// Without it, a store too large to be read in time would never get a cache.
	Warm func(dir string, args ...string)
}

// Run reads one payload from the named host and returns the reply, or nil if there
// is nothing to say. It returns when its time is up, perhaps with work still
// under way, so the process should then end.
func Run(ctx context.Context, name string, input io.Reader, options Options) []byte {
	type result struct {
		reply []byte
		err   error
	}
	patience := cmp.Or(options.Patience, defaultPatience)
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var underWay atomic.Pointer[event]
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() {
			if cause := recover(); cause != nil {
				r = result{err: fmt.Errorf("internal error: %v", cause)}
			}
			done <- r
		}()
		r.reply, r.err = handle(ctx, name, input, options, &underWay)
	}()
	var r result
	select {
	case r = <-done:
	case <-ctx.Done():
		r.err = ctx.Err()
	}
	e := underWay.Load()
	if r.err != nil {
		noteFailure(name, e, r.err, options)
	}
	// By half time, checks that wait for git have been cut short.
	if deadline, _ := ctx.Deadline(); e != nil && time.Until(deadline) < patience/2 {
		warmUp(e, errors.Is(r.err, search.ErrUnfinished), options)
	}
	if r.reply == nil && name == "gemini" && runtime.GOOS == "windows" {
		// Or Gemini would show what PowerShell says to the start of the hook's command.
		return []byte("{}\n")
	}
	return r.reply
}

// handle may return a reply and an error, if only part of the work failed.
func handle(ctx context.Context, name string, input io.Reader, options Options, underWay *atomic.Pointer[event]) ([]byte, error) {
	p, err := readPayload(input)
	if err != nil {
		return nil, err
	}
	actual := p.sender(name)
	host, known := adapterFor(actual)
	if !known {
		return nil, fmt.Errorf("unknown host; choose from %s", strings.Join(Names(), ", "))
	}
	e := p.event()
	host.refine(p, &e)
	if e.moment == other || e.moment == beforeTool && e.command == "" {
		return nil, nil
	}
	e.agent = cmp.Or(e.agent, options.Agent)
	if e.dir, err = filepath.Abs(e.dir); err != nil {
		return nil, err
	}
	underWay.Store(&e)
	var badSettings error // a typo or a merge conflict there must not lift every deny
	options.Workspace.BadSettings = func(err error) { badSettings = err }
	w, err := workspace.Open(ctx, e.dir, options.Workspace)
	if err != nil {
		return nil, err
	}
	if actual != name && install.Wired(w.Store, actual) {
		return nil, nil // its own hook is answering this very event
	}
	h := hook{Workspace: w, event: &e, host: host, conversation: openConversation(cache.Of(w.Store), &e)}
	a, err := h.answer(ctx)
	err = errors.Join(badSettings, err)
	if a == (answer{}) {
		return nil, err
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err = errors.Join(err, encoder.Encode(host.encode(&e, a)))
	return encoded.Bytes(), err
}
