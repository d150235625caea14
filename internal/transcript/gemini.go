package transcript

import (
	"bytes"
	"cmp"
	"strings"

	"memo/internal/shell"
)

// A geminiRecord is the header, a message or a change to what came before. A message is written
// again, whole, each time that it grows.
type geminiRecord struct {
	Session   string `json:"sessionId"`
	Kind      string `json:"kind"`
	Set       raw    `json:"$set"`
	Patch     raw    `json:"$patch"`
	Rewind    raw    `json:"$rewindTo"`
	ID        string `json:"id"`
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	Content   raw    `json:"content"`
	// Display is what was typed, where the content has the text of files that it names.
	Display raw `json:"displayContent"`
	Tokens  struct {
		Input  int `json:"input"`
		Output int `json:"output"`
	} `json:"tokens"`
	Calls []struct {
		ID     string `json:"id"`
		Name   string `json:"name"`
		Status string `json:"status"`
		Args   raw    `json:"args"`
		Result raw    `json:"result"`
	} `json:"toolCalls"`
}

func (r *Reader) gemini(line []byte, emit func(Event)) bool {
	var record geminiRecord
	if !decode(line, &record) {
		return false
	}
	switch record.Type {
	case "user":
		if text := cmp.Or(textOf(record.Display), textOf(record.Content)); r.isNew(record.ID) && !strings.HasPrefix(text, "<state_snapshot>") {
			text, _, _ = strings.Cut(text, "\n--- Content from referenced files ---")
			emit(Event{ID: record.ID, Time: timeOf(record.Timestamp), Text: text})
		}
	case "gemini":
		r.count(record.Tokens.Input + record.Tokens.Output)
		r.geminiCalls(&record, emit)
	case "info", "warning", "error":
	case "":
		r.Session, r.Subagent = cmp.Or(r.Session, record.Session), r.Subagent || record.Kind == "subagent"
		return record.Session != "" || record.Set != nil || record.Patch != nil || record.Rewind != nil
	default:
		return false
	}
	return true
}

func isDocument(start []byte) bool {
	return bytes.HasPrefix(start, []byte("{\n")) || bytes.HasPrefix(start, []byte("{\r"))
}

// geminiDocument reads the file of earlier versions, which is one indented object with all messages.
func (r *Reader) geminiDocument(data []byte, visit func(Event)) {
	var document struct {
		SessionID, ProjectHash, Kind string
		Messages                     []raw
	}
	if tooDeep(data) || !decode(data, &document) || document.ProjectHash == "" {
		r.Unfinished = true
		return
	}
	r.Host, r.Session, r.Subagent, r.Offset = "gemini", document.SessionID, document.Kind == "subagent", int64(len(data))
	for _, message := range document.Messages {
		at := max(0, bytes.Index(data, message))
		r.lines, data = r.lines+bytes.Count(data[:at], []byte("\n")), data[at:]
		if !r.record(message, visit) {
			r.Skipped++
		}
	}
}

func (r *Reader) geminiCalls(record *geminiRecord, emit func(Event)) {
	for _, tool := range record.Calls {
		var input toolInput
		if tool.Status != "success" && tool.Status != "error" && tool.Status != "cancelled" || !r.isNew(tool.ID) || !decode(tool.Args, &input) {
			continue
		}
		r.interrupted = r.interrupted || tool.Status == "cancelled"
		event := Event{ID: tool.ID, Time: timeOf(record.Timestamp)}
		switch {
		case tool.Name == "run_shell_command" && !input.IsBackground:
			if event.Kind, event.Text = Command, input.Command; tool.Status != "cancelled" {
				event.Output, event.Status = geminiResult(tool.Result)
			}
			emit(event)
		case (tool.Name == "replace" || tool.Name == "write_file") && tool.Status == "success":
			edit := input.edit()
			event.Kind, event.Text, event.File, event.Status = Edit, edit.text, edit.file, shell.Passed
			emit(event)
		}
	}
}

func geminiResult(result raw) (output string, status shell.Outcome) {
	var parts []struct {
		FunctionResponse struct{ Response struct{ Output string } }
	}
	if !decode(result, &parts) || len(parts) == 0 || parts[0].FunctionResponse.Response.Output == "" {
		return "", shell.Unknown
	}
	return GeminiOutput(parts[0].FunctionResponse.Response.Output)
}

// GeminiOutput takes a command's own output and status from the text in which Gemini CLI reports them.
func GeminiOutput(report string) (output string, status shell.Outcome) {
	report = strings.TrimPrefix(report, "<untrusted_context>\n")
	if _, output, _ = strings.Cut(report, "Output: "); output == "" {
		output = report
	}
	code := 0
	if at := strings.LastIndex(output, "\nExit Code: "); at >= 0 {
		code, _ = numberAfter(output[at:], "Exit Code: ")
		output = output[:at]
	}
	output, _, _ = strings.Cut(output, "\nProcess Group PGID: ")
	output = strings.TrimSuffix(strings.TrimSuffix(output, "\n</untrusted_context>"), "\nError: (none)")
	return strings.TrimPrefix(output, "(empty)"), statusOf(code)
}
