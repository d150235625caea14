package host

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"memo/internal/transcript"
)

// maxPayload is far above any real one; the largest hold an edited file twice.
const maxPayload = 64 << 20

// A payload is the JSON object that a host sends to a hook. Each host reads the fields that it knows.
type payload map[string]json.RawMessage

// field returns a field of a payload. What is missing or has an unexpected type is
// left zero, since hosts change.
func field[T any](p payload, name string) (value T) {
	_ = json.Unmarshal(p[name], &value)
	return value
}

func (p payload) text(name string) string { return field[string](p, name) }

// readPayload stops at the end of the object, not of the input, which a host may hold open.
func readPayload(input io.Reader) (payload, error) {
	buffered := bufio.NewReader(io.LimitReader(input, maxPayload))
	if first, _, err := buffered.ReadRune(); err == nil && first != '\ufeff' {
		_ = buffered.UnreadRune() // cannot fail after a ReadRune
	}
	var p payload
	if err := json.NewDecoder(buffered).Decode(&p); err != nil {
		return nil, fmt.Errorf("the input is not a JSON object: %w", err)
	}
	return p, nil
}

// splitExitCode returns the text before the last label, and the number after it.
func splitExitCode(text, label string) (output string, code int, found bool) {
	at := strings.LastIndex(text, label)
	if at < 0 {
		return text, 0, false
	}
	rest := text[at+len(label):]
	code, err := strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, "-0123456789"))])
	return text[:at], code, err == nil
}

// transcriptTail holds the last few records, unless a command printed a great deal.
const transcriptTail = 256 << 10

// lastRecord returns what follows the last marker near the end of a host's
// transcript, up to the end of that line. Transcripts are lines of JSON, in whose
// strings quotes are escaped, so no quoted text can pass for a key. Their form is
// no contract: "" must be an answer that the caller can do with.
func lastRecord(path, marker string) string {
	tail := fileEnd(path)
	at := strings.LastIndex(tail, marker)
	if at < 0 {
		return ""
	}
	record, _, _ := strings.Cut(tail[at+len(marker):], "\n")
	return record
}

// fileEnd returns the last transcriptTail bytes of a regular file, or "".
func fileEnd(path string) string {
	tail, _ := transcript.Tail(path, transcriptTail)
	return string(tail)
}
