package learn

import (
	"context"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memo/internal/cache"
	"memo/internal/shell"
	"memo/internal/transcript"
	"memo/memory/stamp"
)

// A digest is the little that is kept of one transcript, masked. It is a cache record, and is
// extended when the file grows.
type digest struct {
	reader transcript.Reader
	ends   stamp.Stamp // of the first and last bytes that were read

	prompts  []prompt
	failures []failure
	commands []command
	written  string // the latest lines that the agent wrote

	edits      []string `cache:"-"` // what it wrote since, not yet masked
	path       string   `cache:"-"`
	unreadable bool     `cache:"-"`
}

// A place is where an event was recorded.
type place struct {
	id     string
	line   int
	time   time.Time
	Moment `cache:"-"`
}

// A prompt is something that a person typed.
type prompt struct {
	place
	text    string
	signs   signs
	rule    string // its sentence that is likeliest to state one
	queued  bool   // it may yet be recorded as sent
	written string // by the agent just before, if the prompt could be about that
}

// A command is a line that the agent ran, or wanted to.
type command struct {
	place
	text    string
	outcome shell.Outcome
}

// A failure is a command that failed, and what was done about it.
type failure struct {
	place
	shell.Failure
	command string
	quoted  string // the line of source that a linter showed
	reads   bool   // the command only showed something

	steps   int      // the commands since, while it stands
	passed  string   // the command that got past it
	between string   // the last other command that did something before that
	edited  []string // the names of the files changed meanwhile
}

// What is kept of each text, in characters.
const (
	longestPrompt  = 2000
	longestCommand = 240
	mostWritten    = 1500
)

// digestOf reads what is new in a transcript. If ctx ends, it keeps what it has.
func digestOf(ctx context.Context, dir cache.Dir, path string) *digest {
	record, now := cache.Keyed[digest]{Dir: dir, Name: cache.Name(path)}, stamp.Of(path)
	d, saved := record.Load()
	if d.path = path; saved.Same(now) || ctx.Err() != nil {
		return &d
	}
	file, size, err := transcript.Open(path)
	if err != nil {
		return &digest{unreadable: true}
	}
	defer file.Close()
	if d.ends != endsOf(file, d.reader.Offset) { // it was rewritten
		d = digest{path: path}
	}
	if d.reader.Read(ctx, io.NewSectionReader(file, d.reader.Offset, size-d.reader.Offset), d.add) != nil {
		now = stamp.Unsettled
	}
	d.reader.Mask(mask)
	d.latestWritten()
	d.ends = endsOf(file, d.reader.Offset)
	record.Save(now, &d)
	return &d
}

func endsOf(file *os.File, size int64) stamp.Stamp {
	sample, ends := make([]byte, min(size, 512)), stamp.Empty
	for _, at := range []int64{0, size - int64(len(sample))} {
		n, _ := file.ReadAt(sample, at) // a file that has shrunk gives another stamp
		ends = ends.WithText(string(sample[:n]))
	}
	return ends
}

func (d *digest) add(e transcript.Event) {
	at := place{id: e.ID, line: e.Line, time: e.Time}
	switch e.Kind {
	case transcript.Prompt:
		d.addPrompt(at, e)
	case transcript.Command:
		d.addCommand(at, e)
	case transcript.Edit:
		d.addEdit(e)
	}
}

// addPrompt keeps a message that was typed while the agent worked once, where it was last recorded as sent.
func (d *digest) addPrompt(at place, e transcript.Event) {
	p := prompt{place: at, text: excerpt(e.Text, longestPrompt), queued: e.Queued}
	p.signs, p.rule = readSigns(p.text)
	if p.signs.objects = e.Objects; p.signs.score() > 0 {
		p.written = d.latestWritten()
	}
	waiting := slices.IndexFunc(d.prompts, func(other prompt) bool { return other.queued && other.text == p.text })
	switch {
	case waiting < 0:
		d.prompts = append(d.prompts, p)
	case !p.queued:
		d.prompts = append(slices.Delete(d.prompts, waiting, waiting+1), p)
	}
}

// latestWritten brings d.written up to date. Most edits are followed by others, and are never masked.
func (d *digest) latestWritten() string {
	written := ""
	for _, text := range slices.Backward(d.edits) {
		if len(written) < mostWritten {
			written = "\n" + excerpt(text, mostWritten) + written
		}
	}
	written = d.written + written
	d.written, d.edits = strings.Clone(strings.ToValidUTF8(written[max(0, len(written)-mostWritten):], "")), nil
	return d.written
}

func (d *digest) addEdit(e transcript.Event) {
	const mostEdits = 32
	if d.edits = append(d.edits, e.Text); len(d.edits) > mostEdits {
		d.latestWritten()
	}
	name := excerpt(path.Base(filepath.ToSlash(e.File)), longestCommand)
	if last := len(d.prompts) - 1; last >= 0 && isInstructionFile(name) {
		d.prompts[last].signs.instructs = true
	}
	for _, f := range d.standing() {
		if len(f.edited) < mostShown && !slices.Contains(f.edited, name) {
			f.edited = append(f.edited, name)
		}
	}
}

// patience is how many commands later a failure may still be got past. After that, the agent has moved on.
const patience = 20

// standing returns the failures that are still being worked on.
func (d *digest) standing() (open []*failure) {
	for i := max(0, len(d.failures)-patience); i < len(d.failures); i++ {
		if f := &d.failures[i]; f.passed == "" && f.steps < patience {
			open = append(open, f)
		}
	}
	return open
}

func (d *digest) addCommand(at place, e transcript.Event) {
	run := command{place: at, text: excerpt(e.Text, longestCommand)}
	if e.Status != shell.Unknown {
		run.outcome = shell.Judge(e.Text, e.Output, e.Status)
	}
	d.commands = append(d.commands, run)
	open := d.standing()
	var calls []shell.Call
	if len(open) > 0 && run.outcome == shell.Passed || run.outcome == shell.Failed {
		calls = shell.Calls(e.Text)
	}
	for _, f := range open {
		switch f.steps++; {
		case run.outcome != shell.Passed, f.reads && f.steps > 1: // any later ls is not this one mended
		case GetsPast(f.Failure, e.Text, calls) || f.steps == 1 && replaces(f, calls):
			f.passed = run.text
		case slices.ContainsFunc(shell.Working(calls), func(call shell.Call) bool { return call.Args[0] != "git" && !call.Rehearses() }):
			f.between = run.text
		}
	}
	if run.outcome != shell.Failed {
		return
	}
	f := failure{place: at, Failure: ReadFailure(e.Text, e.Output), command: run.text, reads: len(shell.Working(calls)) == 0}
	if _, after, found := strings.Cut(e.Output, f.Line+"\n"); found && f.Cause == shell.Lint {
		f.quoted, _, _ = strings.Cut(after, "\n")
	}
	f.Line, f.quoted = excerpt(f.Line, 2*longestCommand), excerpt(f.quoted, longestCommand)
	if f.Signature, f.Linter = strings.Clone(f.Signature), strings.Clone(f.Linter); f.Signature != "" {
		d.failures = append(d.failures, f)
	}
}

// GetsPast reports whether a command line that passed did what a failed one could not.
func GetsPast(failed shell.Failure, line string, calls []shell.Call) bool {
	return (failed.Cause >= shell.Setup || shell.ShowsOutcome(line)) && slices.ContainsFunc(calls, func(call shell.Call) bool {
		return call.Prefix() == failed.Prefix && !call.Rehearses() && !call.Has("--version", "-h")
	})
}

// replaces reports whether the very next command did the same work by another program or subcommand,
// as `pnpm test` does for `npm test`.
func replaces(f *failure, calls []shell.Call) bool {
	failed := shell.Working(shell.Calls(f.command))
	return f.Cause != shell.Code && len(f.edited) == 0 && len(failed) > 0 && slices.ContainsFunc(shell.Working(calls), func(call shell.Call) bool {
		before := failed[len(failed)-1].Operands
		return !call.Rehearses() && len(before) > 0 && slices.ContainsFunc(call.Operands, func(o shell.Operand) bool { return o.Text == before[len(before)-1].Text })
	})
}
