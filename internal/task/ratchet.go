package task

import (
	"bytes"
	"context"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"memo/internal/shell"
)

// A baseline is what a lint command said when it was given to the task.
type baseline struct {
	lines  string // a digest for each, between spaces
	passed bool
}

// takeBaselines runs those of some lint commands that have no baseline yet, and returns the
// fields that record theirs. Only digests are logged, since the output may quote a secret.
func (tr Tracker) takeBaselines(ctx context.Context, t *Task, commands []string) ([]LogField, error) {
	var e Event
	for _, command := range commands {
		if _, taken := t.baselines[strings.TrimSpace(command)]; taken {
			continue
		}
		ended, output := tr.lint(ctx, t, command)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if !ended.finished {
			tr.Store.Warnf("%q gave no baseline (%s), so every line that it prints later will be new", command, ended.how)
			ended.status, output = Pass, ""
		}
		digests := []string{string(ended.status)}
		for line := range shell.OutputLines(output) {
			if message, _ := tr.messageIn(line); message != "" {
				digests = append(digests, digest(message))
			}
		}
		e = e.withExact("baseline", command).withExact("was", strings.Join(digests, " "))
	}
	return e.Fields, nil
}

// addBaselines keeps the first of each command, also when that is dropped and given again.
func (t *Task) addBaselines(e Event) {
	for command, was := range e.after("baseline", "was") {
		if _, taken := t.baselines[command]; !taken {
			status, lines, _ := strings.Cut(strings.Join(was, " "), " ")
			t.baselines[command] = baseline{lines, status == string(Pass)}
		}
	}
}

// lint keeps all of the output, since a new line may be anywhere in it.
func (tr Tracker) lint(ctx context.Context, t *Task, command string) (run, string) {
	output := capped{room: 64 << 20}
	ended := tr.run(ctx, t, command, &output)
	if output.room < 0 {
		return run{Fail, "it printed more than 64 MB", false}, ""
	}
	return ended, output.kept.String()
}

// capped keeps what is written to it while there is room.
type capped struct {
	kept bytes.Buffer
	room int
}

func (c *capped) Write(p []byte) (int, error) {
	if c.room -= len(p); c.room >= 0 {
		c.kept.Write(p)
	}
	return len(p), nil
}

// ratchet fails for each line that a lint command prints more often than it did at first.
func (tr Tracker) ratchet(ctx context.Context, t *Task, command string) (CheckStatus, string) {
	was := t.baselines[command]
	ended, output := tr.lint(ctx, t, command)
	// A command that was silent and now fails in silence has only its status to go by.
	if !ended.finished || was.passed && was.lines == "" && strings.TrimSpace(output) == "" {
		return ended.result(output)
	}
	known := map[string]int{}
	for name := range strings.FieldsSeq(was.lines) {
		known[name]++
	}
	// A linter that had complaints and now passes may say so, in words that it did not use before.
	cured := ended.status == Pass && !was.passed && was.lines != ""
	var fresh []string
	for line := range shell.OutputLines(output) {
		message, placed := tr.messageIn(line)
		if known[digest(message)]--; message != "" && known[digest(message)] < 0 && (placed || !cured) {
			fresh = append(fresh, line)
		}
	}
	return failFor(fresh)
}

var (
	// position matches "a.go:12:3", "a.ts(12,3)", a leading "12:3", "[12, 3]" and "line 12".
	position = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(:\d+(-\d+)?)+\b|[(\[]\d+(, ?\d+)+[)\]]|\(\d+\):|^\d+(:\d+)*[: ] |^\d+:(\d+)?|\b(lines?|ln|col|column)"?[ :=]*\d+(-\d+)?`)
	})
	// count matches the figures of a summary, with the word whose number depends on them: "3 errors", "0.4s".
	count = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b\d[\d.,]*(m?s|µs|m)?\b( [a-z]+)?`) })
	// quotedCode matches a line of the source that is shown around a message, which moves with its neighbours.
	quotedCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[>+-]? *\d* *[|│]`) })
)

// messageIn returns what stays the same of a line when code moves or other lines go, and whether
// it had a position. A line that only draws or quotes code has no message.
func (tr Tracker) messageIn(line string) (message string, placed bool) {
	if !strings.ContainsFunc(line, unicode.IsLetter) || quotedCode().MatchString(line) {
		return "", false
	}
	line = strings.ReplaceAll(line, tr.Store.Top, "")
	if message = position().ReplaceAllString(line, " "); message == line {
		return strings.Join(strings.Fields(count().ReplaceAllStringFunc(line, func(figure string) string {
			_, word, _ := strings.Cut(figure, " ")
			return "# " + strings.TrimSuffix(word, "s")
		})), " "), false
	}
	return strings.Join(strings.Fields(message), " "), true
}
