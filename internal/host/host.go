// Package host answers the hooks of coding agents, so that a lesson reaches the
// model at the moment it applies.
//
// A host's payload becomes an event, one core decides what to say, and the host's
// adapter words the reply. A hook must never harm the agent: [Run] has no error
// to return, approves nothing, and gives up in time. What went wrong is kept for
// [LastFailure].
package host

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"memo/index/search"
	"memo/internal/plain"
	"memo/memory"
)

const (
	// defaultPatience leaves the process a fifth of its second to start and end, which a
	// busy machine needs.
	defaultPatience = 800 * time.Millisecond
	// denyPatience is for the check of a command, which a hook that gave up would let through.
	// It ends before the ten seconds that memo install has each host wait.
	denyPatience = 8 * time.Second
	// payloadPatience is for the payload to arrive. Until then, it may be a command to check.
	payloadPatience = 3 * time.Second
	// lockPatience is how long the record of a refusal waits for another writer of history.
	lockPatience = 500 * time.Millisecond
)

// Options say how to answer a hook.
type Options struct {
	// Workspace is opened in the folder that the payload names, if it names one.
	// Its Now must be set.
	Workspace memory.Options
	// Agent is whose lessons to give an agent that the host does not name.
	Agent string
	// Via says how a hook that is not the project's was installed: [install.ViaGlobal] or [install.ViaPlugin].
	Via string
	// Patience is how long the hook may work; 0 for the default.
	Patience time.Duration
	// Warm starts memo in dir with these arguments, and does not wait for it.
	// Without it, a store too large to be read in time would never get a cache.
	Warm func(dir string, args ...string)
}

// Run reads one payload from the named host and writes the reply, if there is anything to say.
// What is only for the record comes after that. It returns when its time is up, perhaps with
// work still under way, so the process should then end.
func Run(ctx context.Context, name string, input io.Reader, output io.Writer, options Options) {
	started, patience := time.Now(), cmp.Or(options.Patience, defaultPatience)
	h, err := within(ctx, started.Add(max(patience, payloadPatience)), func(ctx context.Context) (*hook, error) {
		return readHook(ctx, name, input, options)
	})
	var a answer
	deadline := started.Add(patience)
	if h != nil {
		if h.moment == beforeTool {
			deadline = started.Add(max(patience, denyPatience))
		}
		a, err = within(ctx, deadline, h.answer)
	}
	slow := time.Since(started) > patience/2 // by then, checks that wait for git have been cut short
	if a != (answer{}) {
		encoder := json.NewEncoder(output)
		encoder.SetEscapeHTML(false)
		err = errors.Join(err, encoder.Encode(h.host.reply(h.event, a)))
	} else {
		_, _ = output.Write(named(name).silence)
	}
	// A host that has to stop the hook drops its reply, so a slow disk is not waited for to the end.
	_, _ = within(ctx, started.Add(max(patience, denyPatience)+lockPatience), func(ctx context.Context) (done struct{}, _ error) {
		if (a.deny != "" || a.sendBack != "") && h.afterReply != nil {
			ctx, cancel := context.WithTimeout(ctx, lockPatience)
			defer cancel()
			h.afterReply(ctx)
		}
		if err != nil {
			noteFailure(name, h, err, options)
		}
		if h != nil && slow {
			h.warmUp(errors.Is(err, search.ErrUnfinished))
		}
		return done, nil
	})
}

// within returns what work does by the deadline, and otherwise leaves it running. A panic becomes
// an error.
func within[T any](ctx context.Context, deadline time.Time, work func(context.Context) (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() {
			if cause := recover(); cause != nil {
				r.err = fmt.Errorf("internal error: %v", cause)
			}
			done <- r
		}()
		r.value, r.err = work(ctx)
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		return *new(T), ctx.Err()
	}
}

// readHook returns nil for an event that memo has no part in, or that another of its hooks answers.
func readHook(ctx context.Context, name string, input io.Reader, options Options) (*hook, error) {
	p, err := readPayload(input)
	if errors.Is(err, io.EOF) && name == "claude" && os.Getenv("CURSOR_VERSION") != "" {
		return nil, lostInCursor(ctx, options.Workspace)
	} else if err != nil {
		return nil, err
	}
	host, err := sender(name, p)
	if err != nil {
		return nil, err
	}
	e := host.event(p)
	if e.name == "" {
		return nil, errors.New("the input has no hook_event_name")
	}
	if e.moment == other || e.moment == beforeTool && !e.isGuarded() || !claim(ctx, name, p, &e, options) {
		return nil, nil
	}
	e.agent = cmp.Or(e.agent, options.Agent)
	if e.dir, err = filepath.Abs(e.dir); err != nil {
		return nil, err
	}
	return &hook{event: &e, host: host, borrowed: host.Name != name, options: options}, nil
}

// A Failure is an error that a hook kept from the agent.
type Failure struct {
	Time    time.Time `json:"time"`
	Host    string    `json:"host"`
	Event   string    `json:"event"` // "" if the input could not be read
	Message string    `json:"message"`
}

// LastFailure returns the latest failure of a hook in the work tree at top, or
// nil if there was none in the last two weeks.
func LastFailure(top string, now time.Time) *Failure {
	var failure Failure
	data, _ := os.ReadFile(statePath(top, failureFile))
	if json.Unmarshal(data, &failure) != nil || now.Sub(failure.Time) > keepFor {
		return nil
	}
	return &failure
}

const (
	failureFile = "hook-failure.json"
	warmedFile  = "hook-warmed"

	longestFailure = 400 // characters
	// warmEvery keeps a store that is always slow from starting a process on every event.
	warmEvery = time.Minute
)

// noteFailure takes a nil hook if the payload was never read.
func noteFailure(name string, h *hook, err error, options Options) {
	safe := func(text string) string { return plain.Cut(plain.Line(text), longestFailure) }
	failure, dir := Failure{Time: options.Workspace.Now(), Host: safe(name), Message: safe(err.Error())}, "."
	if h != nil {
		failure.Event, dir = safe(h.name), h.dir
	}
	if errors.Is(err, context.DeadlineExceeded) {
		failure.Message = "ran out of time"
	}
	if data, err := json.Marshal(failure); err == nil {
		saveState(statePath(dir, failureFile), data)
	}
}

// warmUp has the caches that a slow hook lacked built in the background.
func (h *hook) warmUp(searchUnfinished bool) {
	marker, now := statePath(h.dir, warmedFile), h.options.Workspace.Now()
	if info, err := os.Stat(marker); err == nil && now.Sub(info.ModTime()) < warmEvery {
		return
	}
	if h.options.Warm == nil || h.options.Workspace.NoCache || !saveState(marker, []byte(now.String())) {
		return
	}
	switch {
	case searchUnfinished:
		h.options.Warm(h.dir, "search", "anything")
	case h.wrote:
		h.options.Warm(h.dir, "lint")
	default:
		h.options.Warm(h.dir, "recall")
	}
}

// statePath returns "" if there is no place for the state of the work tree around dir.
func statePath(dir, name string) string {
	top, err := memory.Top(dir)
	if err == nil {
		dir, err = memory.UserStateDir(top)
	}
	if err != nil {
		return ""
	}
	return filepath.Join(dir, name)
}

// saveState does not wait for the disk: the hook may be out of time already.
func saveState(path string, data []byte) bool {
	return path != "" && os.MkdirAll(filepath.Dir(path), 0o700) == nil && os.WriteFile(path, data, 0o600) == nil
}
