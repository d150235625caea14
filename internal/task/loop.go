package task

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"memo/internal/plain"
	"memo/internal/secret"
	"memo/internal/shell"
)

// Attempt is a fix that was tried, and how it failed. The hook knows only the command.
type Attempt struct {
	Fix     string    `json:"fix"`
	Command string    `json:"command"`
	Failure string    `json:"failure"`
	At      time.Time `json:"at"`

	gist []string // the failure's words that do not vary from run to run, sorted
	work []string // the call that the command is there for
}

// Entry records the attempt, with the telling lines of its failure.
func (a Attempt) Entry() Event {
	return newEntry("attempt", a.Fix).with("command", loggedCommand(a.Command)).with("failure", cmp.Or(Excerpt(a.Failure), a.Failure))
}

// loggedCommand keeps a script that was given inline out of the log, which every hook reads.
func loggedCommand(command string) string {
	const longest = 2000 // characters
	return plain.Cut(strings.TrimSpace(plain.Text(command)), longest)
}

// Passed records that a command passed, or with none, that the trouble is over.
func Passed(command string) Event { return newEntry("pass", command) }

// An excerpt must tell failures apart and still fit in a hook's reply.
const (
	excerptLines      = 8
	excerptLineLength = 200
)

// Excerpt returns the few lines of a command's output that say what went wrong, with
// secrets masked. A bare exit code says nothing.
func Excerpt(output string) string {
	var lines, telling []string
	for line := range strings.Lines(plain.Text(strings.Join(slices.Collect(shell.OutputLines(secret.Mask(output))), "\n"))) {
		line = strings.TrimSpace(line)
		if code, ok := strings.CutPrefix(strings.ToLower(line), "exit code"); line == "" || ok && strings.Trim(code, ": -0123456789") == "" {
			continue
		}
		lines = append(lines, line)
		if shell.MentionsError(line) && (len(telling) == 0 || telling[len(telling)-1] != line) {
			telling = append(telling, line)
		}
	}
	if len(lines) > excerptLines && len(telling) > 0 {
		// Compilers lead with the cause, and test runners end with it.
		if lines = telling; len(lines) > excerptLines {
			lines = slices.Delete(lines, excerptLines/2, len(lines)-excerptLines/2)
		}
	}
	lines = lines[max(0, len(lines)-excerptLines):]
	for i, line := range lines {
		lines[i] = plain.Cut(line, excerptLineLength)
	}
	return strings.Join(lines, "\n")
}

// alikeShare is how much of their wording two failures share when they are the same. Under
// it lie short messages that name another symbol or test; over it, long ones with a stray word.
const alikeShare = 0.9

func (a *Attempt) isLike(b *Attempt) bool {
	for _, attempt := range []*Attempt{a, b} {
		if attempt.gist == nil {
			attempt.gist = shell.StableWords(attempt.Failure)
		}
	}
	shared := 0
	for _, word := range a.gist {
		if _, found := slices.BinarySearch(b.gist, word); found {
			shared++
		}
	}
	return float64(shared) >= alikeShare*float64(len(a.gist)+len(b.gist)-shared)
}

// recentAttempts is how far back a loop is looked for, since the hook compares them all
// after every command.
const recentAttempts = 50

// withoutOldAttempts leaves out the attempts before the recent ones.
func withoutOldAttempts(entries []Event) (kept []Event) {
	later := 0
	for _, entry := range slices.Backward(entries) {
		if entry.Kind == "attempt" {
			if later++; later > recentAttempts {
				continue
			}
		}
		kept = append(kept, entry)
	}
	slices.Reverse(kept)
	return kept
}

// addAttempt counts a failure once when the hook saw it and the agent then named the fix.
func (t *Task) addAttempt(attempt Attempt) {
	if n := len(t.Attempts); n > 0 && attempt.Fix != "" {
		if last := &t.Attempts[n-1]; last.Fix == "" && last.isLike(&attempt) {
			last.Fix = attempt.Fix
			return
		}
	}
	t.Attempts = append(t.Attempts, attempt)
}

// Settles reports whether the pass of a command would end any failure.
func (t *Task) Settles(command string) bool {
	return len(t.unsettledBy(command)) < len(t.Attempts)
}

// unsettledBy returns the attempts that stand after a pass. It ends the failures of its
// command, and those like them.
func (t *Task) unsettledBy(command string) []Attempt {
	left := []Attempt{}
	if command == "" || len(t.Attempts) == 0 {
		return left
	}
	var calls [][]string
	// The output of `make | grep x` or `make >log; echo` cannot show that make passed.
	if command = strings.TrimSpace(plain.Text(command)); shell.ShowsOutcome(command) {
		calls = work(command)
	}
	var ended []*Attempt
	logged := loggedCommand(command)
	for i := range t.Attempts {
		if attempt := &t.Attempts[i]; attempt.Command == logged || slices.ContainsFunc(calls, attempt.isCoveredBy) {
			ended = append(ended, attempt)
		}
	}
	for i := range t.Attempts {
		if !slices.Contains(ended, &t.Attempts[i]) && !slices.ContainsFunc(ended, t.Attempts[i].isLike) {
			left = append(left, t.Attempts[i])
		}
	}
	return left
}

// isCoveredBy reports whether a call that passed did what a failed command could not, or the same
// over everything: `go test ./...` for `go test ./api`.
func (a *Attempt) isCoveredBy(call []string) bool {
	if a.work == nil {
		piped, _, _ := strings.Cut(a.Command, "|")
		a.work = []string{}
		if calls := work(piped); len(calls) > 0 {
			a.work = calls[len(calls)-1]
		}
	}
	if len(call) == 1 && len(a.work) > 1 && !strings.ContainsAny(a.work[1], "./") {
		return false // plain `make` is not `make test`
	}
	return len(call) > 0 && len(call) <= len(a.work) && slices.Equal(call, a.work[:len(call)])
}

// work returns a command's calls that do its work, without their flags.
func work(command string) [][]string {
	var calls [][]string
	for _, call := range shell.Working(shell.Calls(command)) {
		if !call.Rehearses() && !call.Has("--version", "-h") {
			calls = append(calls, slices.DeleteFunc(call.Args, func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "./..." || arg == "." }))
		}
	}
	return calls
}

// LatestLoop returns the standing attempts that failed as the last one did.
func (t *Task) LatestLoop() (loop []Attempt) {
	for i := range t.Attempts {
		if t.Attempts[i].isLike(&t.Attempts[len(t.Attempts)-1]) {
			loop = append(loop, t.Attempts[i])
		}
	}
	return loop
}

// Loops groups the standing attempts by failure, the most repeated first.
func (t *Task) Loops() [][]Attempt {
	var groups [][]Attempt
	for i := range t.Attempts {
		at := slices.IndexFunc(groups, func(group []Attempt) bool { return group[0].isLike(&t.Attempts[i]) })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], t.Attempts[i])
	}
	slices.SortStableFunc(groups, func(a, b []Attempt) int { return len(b) - len(a) })
	return groups
}
