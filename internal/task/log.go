package task

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"memo/internal/plain"
	"memo/memory"
)

// Event is one event in a log. It is written as a Markdown list item, "- TIME KIND: TEXT",
// with an indented "- KEY: VALUE" below it for each field.
type Event struct {
	At     time.Time
	Kind   string
	Text   string
	Fields []LogField
}

// LogField is a detail of an entry. A key may repeat.
type LogField struct {
	Key, Value string
}

// newEntry starts an entry. Secrets in the text are masked before they reach the disk.
func newEntry(kind, text string) Event {
	return Event{Kind: kind, Text: strings.TrimSpace(plain.Text(text))}
}

// with adds a masked field for each value that is not blank.
func (e Event) with(key string, values ...string) Event {
	for _, value := range values {
		e = e.withExact(key, plain.Text(value))
	}
	return e
}

// withExact is for what must be read back as typed, such as a command to run.
func (e Event) withExact(key string, values ...string) Event {
	for _, value := range values {
		if value = strings.TrimSpace(value); value != "" {
			e.Fields = append(e.Fields, LogField{key, value})
		}
	}
	return e
}

func (e Event) all(key string) []string {
	values := []string{}
	for _, field := range e.Fields {
		if field.Key == key {
			values = append(values, field.Value)
		}
	}
	return values
}

// after returns, for each field with the key, its value and the values of the fields named detail that follow it.
func (e Event) after(key, detail string) map[string][]string {
	groups, head := map[string][]string{}, ""
	for _, field := range e.Fields {
		if field.Key == key {
			head, groups[field.Value] = field.Value, nil
		} else if field.Key == detail && head != "" {
			groups[head] = append(groups[head], field.Value)
		}
	}
	return groups
}

func (e Event) get(key string) string {
	if values := e.all(key); len(values) > 0 {
		return values[0]
	}
	return ""
}

func (e Event) String() string {
	var text strings.Builder
	fmt.Fprintln(&text, strings.TrimSpace(fmt.Sprintf("- %s %s: %s", e.At.UTC().Format(time.RFC3339), e.Kind, quote(e.Text))))
	for _, field := range e.Fields {
		fmt.Fprintf(&text, "  - %s: %s\n", field.Key, quote(field.Value))
	}
	return text.String()
}

// quote keeps a value on one line, so that it cannot pose as another entry.
func quote(value string) string {
	if unquote(value) != value || strings.ContainsFunc(value, func(r rune) bool { return !strconv.IsPrint(r) || r == '\uFFFD' }) {
		return strconv.Quote(value)
	}
	return value
}

func unquote(value string) string {
	value = strings.TrimSpace(value)
	if text, err := strconv.Unquote(value); err == nil && value[0] == '"' {
		return text
	}
	return value
}

// parseLog reads the entries of a log. Any other line is somebody's note.
func parseLog(text string) []Event {
	var entries []Event
	inEntry := false
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		item := strings.TrimSpace(line)
		if item == "" {
			continue
		}
		head, value, labelled := strings.Cut(item+" ", ": ")
		parts := strings.Fields(head)
		listed := labelled && len(parts) > 1 && (parts[0] == "-" || parts[0] == "*")
		if indented := line[0] == ' ' || line[0] == '\t'; indented {
			if inEntry && listed && len(parts) == 2 {
				last := &entries[len(entries)-1]
				last.Fields = append(last.Fields, LogField{strings.ToLower(parts[1]), unquote(value)})
			}
			continue
		}
		if inEntry = false; listed && len(parts) == 3 {
			if at, err := time.Parse(time.RFC3339, parts[1]); err == nil {
				entries, inEntry = append(entries, Event{At: at, Kind: strings.ToLower(parts[2]), Text: unquote(value)}), true
			}
		}
	}
	return entries
}

func render(now time.Time, entries []Event) string {
	var text strings.Builder
	for _, entry := range entries {
		entry.At = now
		text.WriteString(entry.String())
	}
	return text.String()
}

// readLog is parseLog for the bytes of a file.
func readLog(content []byte) []Event {
	text, err := memory.DecodeText(content)
	if err != nil {
		text = string(content) // a stray byte spoils one line at most
	}
	return parseLog(text)
}

// appendLog returns a log with entries added, in the encoding that an editor has left it in.
func appendLog(content []byte, now time.Time, entries ...Event) []byte {
	added := func(log string) string {
		if log != "" && !strings.HasSuffix(log, "\n") {
			log += "\n"
		}
		return log + render(now, entries)
	}
	if doc, err := memory.Decode(logName, content); err == nil {
		return doc.Encode(added(doc.Text))
	}
	return []byte(added(string(content)))
}

// startOf returns when the task in a log started, which tells it from any other.
func startOf(content []byte) time.Time {
	if t := replay(readLog(content)); t != nil {
		return t.Started
	}
	return time.Time{}
}
