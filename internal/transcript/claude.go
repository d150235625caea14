package transcript

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"memo/internal/shell"
)

func isClaudeRecord(kind string) bool {
	switch kind {
	case "user", "assistant", "progress", "attachment", "queue-operation", "system", "summary", "file-history-snapshot", "last-prompt",
		"custom-title", "ai-title", "agent-name", "mode", "permission-mode", "pr-link", "frame-link", "api-request", "api-request-shape",
		"api-request-blob", "api-request-route", "call-started", "tools-used", "cost-state", "atis-latch":
		return true
	}
	return false
}

type claudeRecord struct {
	Type             string `json:"type"`
	UUID             string `json:"uuid"`
	Session          string `json:"sessionId"`
	Dir              string `json:"cwd"`
	Timestamp        string `json:"timestamp"`
	IsSidechain      bool   `json:"isSidechain"`
	IsMeta           bool   `json:"isMeta"`
	IsCompactSummary bool   `json:"isCompactSummary"`
	Plan             raw    `json:"planContent"`
	Origin           struct {
		Kind string `json:"kind"`
	} `json:"origin"`
	Message struct {
		Content []claudeBlock `json:"content"`
		Usage   raw           `json:"usage"`
	} `json:"message"`
	Result     raw    `json:"toolUseResult"`
	Operation  string `json:"operation"`
	Content    raw    `json:"content"`
	Attachment struct {
		Type   string `json:"type"`
		Prompt raw    `json:"prompt"`
	} `json:"attachment"`
	// Data holds a subagent's record, in the versions that gave it no file of its own.
	Data struct {
		Message raw `json:"message"`
	} `json:"data"`
}

type claudeBlock struct {
	Type    string `json:"type"`
	ID      string `json:"id"`
	Name    string `json:"name"`
	Input   raw    `json:"input"`
	Text    string `json:"text"`
	CallID  string `json:"tool_use_id"`
	Content raw    `json:"content"`
	IsError bool   `json:"is_error"`
}

// decodeClaude expects a message to be a list of blocks, as nearly all are, so that those are decoded in one pass.
func decodeClaude(data []byte) (record claudeRecord, ok bool) {
	if decode(data, &record) {
		return record, true
	}
	var typed struct {
		claudeRecord
		Message struct {
			Content string `json:"content"`
		} `json:"message"`
	}
	ok = decode(data, &typed)
	typed.claudeRecord.Message.Content = []claudeBlock{{Type: "text", Text: typed.Message.Content}}
	return typed.claudeRecord, ok
}

func (r *Reader) claude(line []byte, emit func(Event)) bool {
	record, ok := decodeClaude(line)
	if !ok || !isClaudeRecord(record.Type) {
		return false
	}
	r.Session, r.Dir = cmp.Or(r.Session, record.Session), cmp.Or(r.Dir, record.Dir)
	if record.Type == "progress" {
		if record.Data.Message == nil {
			return true
		}
		record, _ = decodeClaude(record.Data.Message) // other kinds of progress have other messages
		record.IsSidechain = true
	} else if (record.Type == "user" || record.Type == "assistant") && r.Tokens.Context == 0 {
		r.Subagent = record.IsSidechain
	}
	event := Event{ID: record.UUID, Time: timeOf(record.Timestamp)}
	switch {
	case record.Type == "queue-operation" && record.Operation == "enqueue":
		event.Text, event.Queued = textOf(record.Content), true
		emit(event)
	case record.Type == "attachment" && record.Attachment.Type == "queued_command" && !record.IsSidechain:
		event.Text, event.Queued = textOf(record.Attachment.Prompt), true
		emit(event)
	case record.Type == "assistant":
		var used struct {
			Input   int `json:"input_tokens"`
			Written int `json:"cache_creation_input_tokens"`
			Cached  int `json:"cache_read_input_tokens"`
			Output  int `json:"output_tokens"`
		}
		if record.IsSidechain == r.Subagent && decode(record.Message.Usage, &used) {
			r.count(used.Input + used.Written + used.Cached + used.Output)
		}
		r.claudeCalls(record.Message.Content)
	case record.Type == "user":
		r.claudeUser(&record, event, emit)
	}
	return true
}

// served is the kind of a call to an MCP server, which is no event. The server words its own errors,
// so one cannot be told from a person's refusal.
const served = Edit + 1

func (r *Reader) claudeCalls(blocks []claudeBlock) {
	for _, block := range blocks {
		var input toolInput
		switch block.Name {
		case "Bash", "PowerShell":
			if decode(block.Input, &input) && !input.Background {
				r.begin(block.ID, call{kind: Command, text: input.Command})
			}
		case "Edit", "MultiEdit", "Write", "NotebookEdit":
			decode(block.Input, &input)
			r.begin(block.ID, input.edit())
		case "AskUserQuestion":
			r.begin(block.ID, call{kind: Prompt})
		default:
			if strings.HasPrefix(block.Name, "mcp__") {
				r.begin(block.ID, call{kind: served})
			}
		}
	}
}

// toolInput is the arguments of Claude Code's and Gemini CLI's tools for commands and edits.
type toolInput struct {
	Command      string `json:"command"`
	Background   bool   `json:"run_in_background"`
	IsBackground bool   `json:"is_background"`
	File         string `json:"file_path"`
	New          string `json:"new_string"`
	Content      string `json:"content"`
}

func (in toolInput) edit() call { return call{kind: Edit, file: in.File, text: in.New + in.Content} }

func (r *Reader) claudeUser(record *claudeRecord, event Event, emit func(Event)) {
	say := func(text string, objects bool) {
		if !record.IsSidechain && !record.IsMeta && !record.IsCompactSummary && record.Plan == nil && cmp.Or(record.Origin.Kind, "human") == "human" {
			emit(Event{ID: event.ID, Time: event.Time, Text: text, Objects: objects})
		}
	}
	var typed []string
	for _, block := range record.Message.Content {
		if block.Type == "text" {
			r.interrupted = r.interrupted || strings.HasPrefix(block.Text, interruption)
			typed = append(typed, Typed(block.Text))
		}
		c, awaited := r.end(block.CallID)
		if block.Type != "tool_result" || !awaited && !block.IsError || c.kind == served {
			continue
		}
		result := Event{Kind: c.kind, ID: block.CallID, Time: event.Time, Text: c.text, File: c.file, Output: textOf(block.Content)}
		// A command's output cannot pass for a refusal: the host starts it with the exit code.
		refused := block.IsError && strings.HasPrefix(result.Output, "The user doesn't want to")
		switch {
		case refused:
			_, reason, _ := strings.Cut(result.Output, "the user said:")
			if result.Output = ""; awaited && c.kind != Prompt {
				emit(result)
			}
			if r.interrupted = true; !strings.Contains(reason, "The user wants to clarify") {
				say(reason, true)
			}
		case !awaited:
		case c.kind == Prompt:
			say(ownAnswers(record.Result), false)
		case c.kind == Command:
			result.Status = claudeStatus(block.IsError, result.Output)
			emit(result)
		case !block.IsError:
			result.Output, result.Status = "", shell.Passed
			emit(result)
		}
	}
	say(strings.Join(typed, "\n"), false)
}

// claudeStatus leaves out the errors that are not a command's own: it was blocked, cancelled or cut short.
func claudeStatus(isError bool, output string) shell.Outcome {
	switch {
	case !isError && !strings.HasPrefix(output, "Command running in background"):
		return shell.Passed
	case strings.HasPrefix(output, "Exit code ") && !strings.Contains(output, interruption):
		return shell.Failed
	}
	return shell.Unknown
}

// ownAnswers returns the answers to the agent's questions that the person typed, and did not pick.
func ownAnswers(result raw) string {
	var asked struct {
		Questions []struct{ Options []struct{ Label string } }
		Answers   map[string]string
	}
	decode(result, &asked)
	var own []string
	for _, answer := range slices.Sorted(maps.Values(asked.Answers)) {
		rest := answer
		for _, question := range asked.Questions {
			for _, option := range question.Options {
				rest = strings.Replace(rest, option.Label, "", 1)
			}
		}
		if strings.Trim(rest, ", ") != "" {
			own = append(own, answer)
		}
	}
	return strings.Join(own, "\n")
}
