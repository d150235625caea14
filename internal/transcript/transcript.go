// Package transcript reads the records that Claude Code, Codex and Gemini CLI keep of a
// conversation, and finds those of one project.
//
// A transcript is private and untrusted, and its form is no contract. What cannot be read costs
// only its own record. Nothing here masks: that is for whoever keeps or prints an [Event].
package transcript

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/segmentio/encoding/json"

	"memo/internal/shell"
)

// A Kind is a sort of event.
type Kind uint8

// The kinds.
const (
	Prompt  Kind = iota // a person typed something
	Command             // a shell command ended, or was turned down
	Edit                // the agent changed a file
)

// An Event is one thing that happened in a conversation.
type Event struct {
	Kind Kind
	Line int // of the record that holds the message or the output, from 1
	// ID is the same in every copy of the record, such as that of a resumed conversation.
	ID   string
	Time time.Time
	// Text is the words that were typed, the command line, or the text that an edit wrote; of a
	// very long one, the start.
	Text string

	// Queued marks a prompt typed while the agent worked. The host may record it again when it is sent.
	Queued bool
	// Objects marks a prompt that came with turning a tool call down, or just after an interruption.
	Objects bool

	Output string        // of a very long one, the start and the end
	Status shell.Outcome // as the host reports it; see [shell.Judge]
	File   string        // that was edited
}

// A Reader is a place in one transcript, with what is known so far. It is plain data, so that it
// can be saved, and go on when the file has grown. The zero value is at the start.
type Reader struct {
	Host     string // "claude", "codex" or "gemini"; "" until a record tells
	Session  string // a subagent's transcript has that of its parent
	Subagent bool
	Dir      string // where the conversation started, if the transcript says
	Tokens   Tokens

	Offset int64 // where the next record starts
	// Skipped counts the records that were broken, too long or of an unknown kind.
	Skipped int
	// Unfinished is set if the file ends within a record, which is read when it is whole.
	Unfinished bool

	lines       int
	untilDir    bool // reading ends once Dir is known
	interrupted bool
	calls       map[string]call // those that have no result yet
	done        map[string]bool // those that the host will record again
}

// A call is a use of a tool that has not ended.
type call struct {
	kind               Kind
	text, file, output string
}

const (
	// longestRecord is four times the longest real one, and bounds the memory that reading takes.
	longestRecord = 8 << 20
	// longestText bounds the work of those who parse an event's text.
	longestText = 16 << 10
	// mostBrackets bounds the depth to which the decoder can be made to recurse.
	mostBrackets = 100_000
)

// buffers hold nearly every record. A longer one is put together in long, which all readers share,
// so that only one at a time is in memory with what is decoded from it.
var (
	buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 512<<10) }}
	long    struct {
		sync.Mutex
		bytes.Buffer
	}
)

// Read visits the events of input, which must start at r.Offset, in order. If ctx ends, it
// returns that error, and can be called again.
func (r *Reader) Read(ctx context.Context, input io.Reader, visit func(Event)) (err error) {
	lines := buffers.Get().(*bufio.Reader)
	defer buffers.Put(lines)
	lines.Reset(shortReads{input})
	r.Unfinished = false
	if start, _ := lines.Peek(2); r.Offset == 0 && isDocument(start) {
		long.Lock()
		defer long.Unlock()
		long.Reset()
		_, err = long.ReadFrom(io.LimitReader(lines, longestRecord))
		r.geminiDocument(long.Bytes(), visit)
		return err
	}
	for err == nil && (!r.untilDir || r.Dir == "") {
		if err = ctx.Err(); err == nil {
			err = r.readLine(lines, visit)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// readLine takes one record, and returns [io.EOF] at the last.
func (r *Reader) readLine(lines *bufio.Reader, visit func(Event)) error {
	line, err := lines.ReadSlice('\n')
	size := len(line)
	if errors.Is(err, bufio.ErrBufferFull) {
		long.Lock()
		defer long.Unlock()
		long.Reset()
		long.Grow(longestRecord)
		for long.Write(line); errors.Is(err, bufio.ErrBufferFull); {
			line, err = lines.ReadSlice('\n')
			if size += len(line); size <= longestRecord {
				long.Write(line)
			}
		}
		line = long.Bytes()
	}
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	unreadable := size > longestRecord || tooDeep(line)
	if errors.Is(err, io.EOF) {
		if r.Unfinished = unreadable || len(line) > 0 && !json.Valid(line); r.Unfinished || len(line) == 0 {
			return err
		}
	} else if err != nil {
		return err
	}
	r.Offset += int64(size)
	if unreadable || len(line) > 0 && !r.record(line, visit) {
		r.Skipped++
	}
	if err == nil { // or else the line feed is still to come
		r.lines++
	}
	return err
}

// Mask passes all that r holds of the conversation through mask, as is due before it is saved.
func (r *Reader) Mask(mask func(string) string) {
	r.Dir = mask(r.Dir)
	for id, c := range r.calls {
		r.calls[id] = call{c.kind, mask(c.text), mask(c.file), mask(c.output)}
	}
}

// Open opens a transcript. It refuses a pipe or a device, which could be read for ever.
func Open(path string) (file *os.File, size int64, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, fmt.Errorf("%s is not a regular file", path)
	}
	file, err = os.Open(path)
	return file, info.Size(), err
}

// shortReads keeps what is read within the processor's cache until it is decoded.
type shortReads struct{ io.Reader }

func (s shortReads) Read(p []byte) (int, error) { return s.Reader.Read(p[:min(len(p), 64<<10)]) }

func tooDeep(line []byte) bool {
	return len(line) > mostBrackets && bytes.Count(line, []byte("["))+bytes.Count(line, []byte("{")) > mostBrackets
}

// record reads one line, and reports whether it was understood.
func (r *Reader) record(line []byte, visit func(Event)) bool {
	emit := func(e Event) {
		if e.Kind == Prompt {
			if e.Text = Typed(e.Text); e.Text == "" || r.Subagent || e.Queued && isObject(e.Text) {
				return
			}
			e.Objects, r.interrupted = e.Objects || r.interrupted, false
		}
		e.Line, e.Text, e.Output = r.lines+1, startOf(e.Text), endsOf(e.Output)
		visit(e)
	}
	if r.Host == "" {
		r.Host = hostOf(line)
	}
	switch r.Host {
	case "claude":
		return r.claude(line, emit)
	case "codex":
		return r.codex(line, emit)
	case "gemini":
		return r.gemini(line, emit)
	}
	return false
}

// isObject reports whether a text is all one JSON object. That is how a host's notes to itself, such as
// of a task that it has started, differ from typed messages in the queue that they share.
func isObject(text string) bool { return strings.HasPrefix(text, "{") && json.Valid([]byte(text)) }

// startOf cuts a very long text, and lets go of the rest.
func startOf(text string) string {
	if len(text) <= longestText {
		return text
	}
	return strings.Clone(strings.ToValidUTF8(text[:longestText], ""))
}

// endsOf leaves out the middle of a very long output, which [shell.ReadFailure] would not read.
func endsOf(output string) string {
	const kept = 4 * longestText
	if len(output) <= 2*kept {
		return output
	}
	return output[:kept] + "\n" + output[len(output)-kept:]
}

// hostOf tells the format from a record's keys, since other programs' logs have the same names.
func hostOf(line []byte) string {
	var keys struct {
		Type, ProjectHash string
		Payload           raw
	}
	switch {
	case !decode(line, &keys):
	case keys.Payload != nil && isCodexRecord(keys.Type):
		return "codex"
	case keys.ProjectHash != "" || keys.Type == "gemini":
		return "gemini"
	case isClaudeRecord(keys.Type):
		return "claude"
	}
	return ""
}

// raw is JSON that is decoded only if it is needed. It points into the line.
type raw = json.RawMessage

func decode(data []byte, into any) bool {
	rest, err := json.Parse(data, into, json.DontCopyRawMessage)
	return err == nil && len(rest) == 0
}

// textOf returns content that is a string, or the texts of a list of parts.
func textOf(content raw) (text string) {
	var parts []struct{ Text string }
	if len(content) > 0 && content[0] == '"' && decode(content, &text) || !decode(content, &parts) {
		return text
	}
	for _, part := range parts {
		if text != "" && part.Text != "" {
			text += "\n"
		}
		text += part.Text
	}
	return text
}

func timeOf(stamp string) time.Time {
	at, _ := time.Parse(time.RFC3339, stamp)
	return at.UTC()
}

func (r *Reader) begin(id string, c call) {
	if r.calls == nil {
		r.calls = map[string]call{}
	}
	c.text = startOf(c.text)
	r.calls[id] = c
}

func (r *Reader) end(id string) (call, bool) {
	c, found := r.calls[id]
	delete(r.calls, id)
	return c, found
}

// isNew reports whether a record is met for the first time.
func (r *Reader) isNew(id string) bool {
	if r.done == nil {
		r.done = map[string]bool{}
	}
	seen := r.done[id]
	r.done[id] = id != ""
	return !seen
}

// statusOf turns an exit code into an outcome.
func statusOf(code int) shell.Outcome {
	if code == 0 {
		return shell.Passed
	}
	return shell.Failed
}

// StartDir returns the folder in which a conversation started, or "". It reads no further than to
// the record that tells.
func StartDir(ctx context.Context, path string) string {
	file, _, err := Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	r := Reader{untilDir: true}
	_ = r.Read(ctx, file, func(Event) {}) // after an error, Dir is still empty
	return r.Dir
}
