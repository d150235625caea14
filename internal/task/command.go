package task

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"memo/internal/process"
	"memo/memory"
)

// runCommand runs a shell command in a folder, with no input. When the time is up, or the command
// ends, whatever it started is ended too.
func runCommand(ctx context.Context, dir, command string, limit time.Duration) (CheckStatus, string) {
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var output headAndTail
	cmd := process.Shell(timed, command)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output
	err := process.Run(cmd)
	switch {
	case err == nil:
		return Pass, ""
	case ctx.Err() != nil:
		return NotRun, "interrupted"
	case timed.Err() != nil:
		return Fail, strings.TrimSpace(fmt.Sprintf("%s\nstopped at the time limit of %s", Excerpt(output.String()), limit))
	case process.NeverRan(err):
		return NotRun, strings.TrimSpace(Excerpt(output.String()) + "\n" + err.Error())
	}
	return Fail, strings.TrimSpace(Excerpt(output.String()) + "\n" + err.Error())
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
