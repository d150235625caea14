package transcript

import (
	"cmp"
	"strconv"
	"strings"

	"memo/internal/shell"
)

func isCodexRecord(kind string) bool {
	switch kind {
	case "session_meta", "turn_context", "event_msg", "response_item", "compacted", "token_usage_record", "world_state", "inter_agent_communication_metadata":
		return true
	}
	return false
}

type codexRecord struct {
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	Payload   struct {
		Type      string `json:"type"`
		ID        string `json:"id"`
		Session   string `json:"session_id"`
		Dir       string `json:"cwd"`
		Source    raw    `json:"source"`
		Message   raw    `json:"message"`
		Name      string `json:"name"`
		CallID    string `json:"call_id"`
		Arguments raw    `json:"arguments"`
		Input     raw    `json:"input"`
		Output    raw    `json:"output"`
		Item      raw    `json:"item"`
		Info      struct {
			Last   codexUsage `json:"last_token_usage"`
			Window int        `json:"model_context_window"`
		} `json:"info"`
	} `json:"payload"`
}

type codexUsage struct {
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
}

func (r *Reader) codex(line []byte, emit func(Event)) bool {
	var record codexRecord
	if !decode(line, &record) || !isCodexRecord(record.Type) {
		return false
	}
	p := &record.Payload
	event := Event{ID: cmp.Or(p.CallID, record.Timestamp), Time: timeOf(record.Timestamp)}
	if record.Type == "session_meta" && r.Dir == "" { // a fork goes on with that of its origin
		r.Session, r.Dir, r.Subagent = cmp.Or(p.Session, p.ID), p.Dir, strings.Contains(string(p.Source), `"subagent"`)
	}
	switch p.Type {
	case "user_message":
		event.Text = textOf(p.Message)
		emit(event)
	case "item_completed":
		r.codexItem(p.Item, event, emit)
	case "turn_aborted":
		r.interrupted = true
	case "token_count":
		if info := p.Info; info.Last != (codexUsage{}) {
			r.Tokens = Tokens{info.Last.Input + info.Last.Output, info.Window}
		}
	case "function_call", "custom_tool_call":
		r.codexCall(p.CallID, p.Name, textOf(p.Arguments)+textOf(p.Input))
	case "function_call_output", "custom_tool_call_output":
		if c, awaited := r.end(p.CallID); awaited {
			r.codexResult(c, textOf(p.Output), event, emit)
		}
	}
	return true
}

// codexItem reads what newer versions record beside the model's own items. A command that the model
// ran from a script is found only here.
func (r *Reader) codexItem(data raw, event Event, emit func(Event)) {
	var item struct {
		Type     string `json:"type"`
		ID       string `json:"id"`
		Content  raw    `json:"content"`
		Command  raw    `json:"command"`
		Process  string `json:"process_id"`
		Output   raw    `json:"aggregated_output"`
		ExitCode *int   `json:"exit_code"`
	}
	if !decode(data, &item) {
		return
	}
	switch event.ID = item.ID; item.Type {
	case "UserMessage":
		event.Text = textOf(item.Content)
		emit(event)
	case "CommandExecution":
		if item.ExitCode != nil && r.isNew(item.ID) {
			r.end(item.ID)
			r.end(processKey + item.Process)
			event.Kind, event.Text, event.Output, event.Status = Command, scriptOf(item.Command), textOf(item.Output), statusOf(*item.ExitCode)
			emit(event)
		}
	}
}

// processKey starts the key of a command that outlived its call, before the process's number.
const processKey = "process "

func (r *Reader) codexCall(id, name, arguments string) {
	var input struct {
		Cmd     raw `json:"cmd"`
		Command raw `json:"command"`
		Process int `json:"session_id"`
	}
	switch name {
	case "apply_patch":
		files, added := ReadPatch(arguments)
		r.begin(id, call{kind: Edit, text: added, file: strings.Join(files, "\n")})
	case "exec_command", "shell", "shell_command":
		if decode([]byte(arguments), &input) {
			r.begin(id, call{kind: Command, text: scriptOf(input.Cmd) + scriptOf(input.Command)})
		}
	case "write_stdin":
		decode([]byte(arguments), &input)
		if running, found := r.calls[processKey+strconv.Itoa(input.Process)]; found {
			running.file = processKey + strconv.Itoa(input.Process)
			r.begin(id, running)
		}
	}
}

// scriptOf returns a command that is given as a line, or as the arguments of a program.
func scriptOf(command raw) string {
	var args []string
	if !decode(command, &args) {
		return textOf(command)
	}
	if len(args) == 3 && (args[1] == "-c" || args[1] == "-lc" || args[1] == "-Command") {
		return args[2]
	}
	for i, arg := range args {
		args[i] = shell.Quote(arg)
	}
	return strings.Join(args, " ")
}

// ReadPatch returns the files that a patch in Codex's format names, and all the lines that it adds.
func ReadPatch(patch string) (files []string, added string) {
	var lines strings.Builder
	for line := range strings.Lines(patch) {
		switch header, file, _ := strings.Cut(line, ": "); header {
		case "*** Add File", "*** Update File", "*** Delete File", "*** Move to":
			files = append(files, strings.TrimSpace(file))
		default:
			if text, isAdded := strings.CutPrefix(line, "+"); isAdded {
				lines.WriteString(text)
			}
		}
	}
	return files, lines.String()
}

// codexResult reads a tool's output, which follows a header with the exit code. The earliest
// versions have both in JSON.
func (r *Reader) codexResult(c call, result string, event Event, emit func(Event)) {
	var early struct {
		Output   string
		Metadata struct {
			ExitCode int `json:"exit_code"`
		}
	}
	header, output, _ := strings.Cut(result, "Output:\n")
	code, ended := numberAfter(header, "Process exited with code ", "Exit code: ")
	if strings.HasPrefix(result, "{") && decode([]byte(result), &early) {
		output, code, ended = early.Output, early.Metadata.ExitCode, true
	}
	event.Kind, event.Text, event.Status = c.kind, c.text, statusOf(code)
	switch process, runs := numberAfter(header, "Process running with session ID "); {
	case c.kind == Edit && (ended && code == 0 || strings.HasPrefix(result, "Success")):
		for event.File = range strings.SplitSeq(c.file, "\n") {
			emit(event)
			event.Text = "" // the first file's event has all that was written
		}
	case c.kind == Command && ended && r.isNew(event.ID):
		if _, stillAwaited := r.end(c.file); stillAwaited || c.file == "" {
			event.Output = c.output + output
			emit(event)
		}
	case c.kind == Command && runs:
		c.output = endsOf(c.output + output)
		r.begin(processKey+strconv.Itoa(process), c)
	}
}

// numberAfter returns the number that ends the first line with one of the labels at its start.
func numberAfter(text string, labels ...string) (number int, found bool) {
	for line := range strings.Lines(text) {
		for _, label := range labels {
			if rest, labelled := strings.CutPrefix(line, label); labelled {
				number, err := strconv.Atoi(strings.TrimSpace(rest))
				return number, err == nil
			}
		}
	}
	return 0, false
}
