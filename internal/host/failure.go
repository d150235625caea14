package host

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"memo/internal/plain"
	"memo/memory"
)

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
