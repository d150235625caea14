package transcript

import (
	"bytes"
	"io"
)

// Tokens is how full a conversation is.
type Tokens struct {
	Context int // the size of the latest request with its reply
	Window  int // the most that Context may be, or 0 if the transcript does not say
}

// count takes a request's tokens, unless the record has none.
func (r *Reader) count(tokens int) {
	if tokens > 0 {
		r.Tokens.Context = tokens
	}
}

// The latest request's record is nearly always within the first of these many bytes of the end. It is
// within the second unless a command printed a great deal since.
const nearTail, farTail = 16 << 10, 1 << 20

// Latest returns a Reader that has read only the last record with a count of tokens, and so knows the
// Host and the Tokens. Unless the transcript is a subagent's, it passes over the records of subagents.
func Latest(path string, subagent bool) (Reader, error) {
	for size := nearTail; size <= farTail; size *= 4 {
		tail, err := Tail(path, size)
		for rest := tail; len(rest) > 0; {
			start := bytes.LastIndexByte(rest[:len(rest)-1], '\n') + 1
			var r Reader
			// In a string, the quote would be escaped.
			if line := bytes.TrimSpace(bytes.TrimPrefix(rest[start:], []byte("\ufeff"))); bytes.Contains(line, []byte(`tokens"`)) && !tooDeep(line) {
				r.record(line, func(Event) {})
			}
			if r.Tokens.Context > 0 && (subagent || !r.Subagent) {
				return r, nil
			}
			rest = rest[:start]
		}
		if len(tail) < size { // that was all of it
			var r Reader
			if isDocument(tail) {
				r.geminiDocument(tail, func(Event) {})
			}
			return r, err
		}
	}
	return Reader{}, nil
}

// Tail returns the last bytes of a transcript, up to a number.
func Tail(path string, most int) ([]byte, error) {
	file, size, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	tail := make([]byte, min(size, int64(most)))
	n, err := io.ReadFull(io.NewSectionReader(file, size-int64(len(tail)), size), tail)
	return tail[:n], err
}
