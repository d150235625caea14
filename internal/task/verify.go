package task

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"memo/internal/git"
	"memo/memory"
)

// FindPath checks that a file or folder under top matches a glob.
func FindPath(top, glob string) (Status, string) {
	glob = strings.TrimSuffix(glob, "/")
	// A name such as app/[id]/page.tsx means itself before it means a pattern.
	if _, err := os.Stat(top + "/" + glob); err == nil {
		return Pass, ""
	}
	if found, _ := doublestar.Glob(os.DirFS(top), glob, doublestar.WithNoFollow()); len(found) > 0 {
		return Pass, ""
	}
	return Fail, "no such file"
}

// strayPatience is how long a command's children may hold its output open after it ends.
const strayPatience = time.Second

// Run runs a shell command in a folder, with no input. When the time is up, or the command
// ends, whatever it started is ended too.
func Run(ctx context.Context, dir, command string, limit time.Duration) (Status, string) {
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var output ends
	cmd := shellCommand(timed, command)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, &output, &output, strayPatience
	err := cmd.Run()
	if cmd.Process != nil {
		_ = cmd.Cancel() // there is usually nothing left to end
	}
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return Pass, ""
	case ctx.Err() != nil:
		return NotRun, "interrupted"
	case timed.Err() != nil:
		return Fail, strings.TrimSpace(fmt.Sprintf("%s\nstopped at the time limit of %s", Excerpt(output.String()), limit))
	case cmd.Process == nil:
		return NotRun, err.Error()
	}
	return Fail, strings.TrimSpace(Excerpt(output.String()) + "\n" + err.Error())
}

// ReadOutput reads what a command printed, whatever its size and bytes. Of a long output
// it keeps the start and the end.
func ReadOutput(r io.Reader) (string, error) {
	var output ends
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

// ends keeps the start and the end of what is written to it.
type ends struct {
	head, tail []byte
	cut        bool
}

func (e *ends) Write(p []byte) (int, error) {
	room := min(len(p), keptBytes-len(e.head))
	e.head, e.tail = append(e.head, p[:room]...), append(e.tail, p[room:]...)
	if len(e.tail) > 2*keptBytes {
		e.tail, e.cut = append(e.tail[:0], e.tail[len(e.tail)-keptBytes:]...), true
	}
	return len(p), nil
}

// String leaves out the lines at the cut, since half a secret would not be masked.
func (e *ends) String() string {
	head, tail := string(e.head), string(e.tail)
	if e.cut {
		head = head[:strings.LastIndexByte(head, '\n')+1]
		_, tail, _ = strings.Cut(tail, "\n")
	}
	return head + tail
}

// placeholder matches a marker in a comment or message, but not context.TODO() or Status.TODO.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`(^\s*[-*;%]*\s*|(//|#|/\*|<!--|--|\{#)\s*(.*\s)?|\b(panic|Error|Exception|fail)\(["'])@?(TODO|FIXME|XXX|TBD)($|[:(."']|\s+[^=])`,
		`(//|#|/\*)\s*(?i:todo|fixme)\s*[:(]`,
		`\b(todo|unimplemented)!\(|\b(raise|throw new) NotImplemented(Error|Exception)\b|= TODO\(`,
		`(?i)\b(panic|throw|raise|errors?\.(new|errorf)|fatalerror)\b.*["'](not (yet )?implemented|unimplemented)\b`,
		`(?i)(//|#|/\*)\s*(\.\.\.\s*)?(rest of (the )?(code|implementation)|your code here|implement (me|this|later)|placeholder\s*$)`,
	}, "|"))
})

// shownPlaceholders keeps the checklist to a screen.
const shownPlaceholders = 8

// FindPlaceholders checks the added lines for work put off. A line that only moved is not new.
func FindPlaceholders(changes []git.FileDiff) (Status, string) {
	moved := map[string]int{}
	for _, change := range changes {
		for _, line := range change.Removed {
			moved[strings.TrimSpace(line)]++
		}
	}
	var found []string
	for _, change := range changes {
		found = append(found, change.Flag(func(line string) bool {
			line = strings.TrimSpace(line)
			if moved[line] > 0 {
				moved[line]--
				return false
			}
			return placeholder().MatchString(line)
		})...)
	}
	if len(found) == 0 {
		return Pass, ""
	}
	return Fail, strings.Join(firstOf(found, shownPlaceholders, excerptLineLength), "\n")
}
