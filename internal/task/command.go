package task

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"memo/internal/process"
	"memo/memory"
)

// A run is how a command ended.
type run struct {
	status   CheckStatus
	how      string // such as "exit status 1"; "" for a pass
	finished bool   // it ran to its end, so its output is whole
}

// run runs a shell command at the top, with no input and with more variables in its environment.
// When the time is up, or the command ends, whatever it started is ended too.
func (tr Tracker) run(ctx context.Context, t *Task, command string, output io.Writer, variables ...string) run {
	limit := cmp.Or(t.TimeLimit, time.Duration(tr.Store.Settings.Guard.WithDefaults().TimeLimit))
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cmd := process.Shell(timed, command)
	cmd.Dir, cmd.Stdout, cmd.Stderr = tr.Store.Top, output, output
	cmd.Env = append(cmd.Environ(), variables...)
	switch err := process.Run(cmd); {
	case err == nil:
		return run{Pass, "", true}
	case ctx.Err() != nil:
		return run{NotRun, "interrupted", false}
	case timed.Err() != nil:
		return run{Fail, fmt.Sprintf("stopped at the time limit of %s", limit), false}
	case process.NeverRan(err):
		return run{NotRun, err.Error(), false}
	default:
		return run{Fail, err.Error(), true}
	}
}

// result returns the status of a command that has to exit 0, and what to show of its output.
func (r run) result(output string) (CheckStatus, string) {
	if r.status == Pass {
		return Pass, ""
	}
	return r.status, strings.TrimSpace(Excerpt(output) + "\n" + r.how)
}

// ReadOutput reads what a command printed, whatever its size and bytes. Of a long output
// it keeps the start and the end.
func ReadOutput(r io.Reader) (string, error) {
	var output headAndTail
	_, err := io.Copy(&output, r)
	raw := output.String()
	text, notText := memory.DecodeText([]byte(raw))
	if notText != nil {
		text = strings.ReplaceAll(raw, "\x00", "")
	}
	return text, err
}

// keptBytes is how much is kept of each end of a command's output.
const keptBytes = 128 << 10

// headAndTail keeps the start and the end of what is written to it.
type headAndTail struct {
	head, tail []byte
	cut        bool
}

func (e *headAndTail) Write(p []byte) (int, error) {
	room := min(len(p), keptBytes-len(e.head))
	e.head, e.tail = append(e.head, p[:room]...), append(e.tail, p[room:]...)
	if len(e.tail) > 2*keptBytes {
		e.tail, e.cut = append(e.tail[:0], e.tail[len(e.tail)-keptBytes:]...), true
	}
	return len(p), nil
}

// String leaves out the lines at the cut, since half a secret would not be masked.
func (e *headAndTail) String() string {
	head, tail := string(e.head), string(e.tail)
	if e.cut {
		head = head[:strings.LastIndexByte(head, '\n')+1]
		_, tail, _ = strings.Cut(tail, "\n")
	}
	return head + tail
}
