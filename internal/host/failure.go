package host

import (
	"encoding/json"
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
	data, _ := os.ReadFile(failurePath(top))
	if json.Unmarshal(data, &failure) != nil || now.Sub(failure.Time) > keepFor {
		return nil
	}
	return &failure
}

// record keeps the failure for the work tree around dir, if it can, and returns the
// one before. It does not wait for the disk: the hook may be out of time already.
func (f Failure) record(dir string) (previous *Failure) {
	top, err := memory.Top(dir)
	if err != nil {
		return nil
	}
	previous = LastFailure(top, f.Time)
	const longest = 400
	for _, field := range []*string{&f.Host, &f.Event, &f.Message} {
		*field = plain.Cut(plain.Line(*field), longest)
	}
	path := failurePath(top)
	if data, err := json.Marshal(f); err == nil && path != "" && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path, data, 0o600)
	}
	return previous
}

func failurePath(top string) string {
	dir, err := memory.UserStateDir(top)
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "hook-failure.json")
}
