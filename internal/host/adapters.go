package host

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
)

// An adapter is what sets one host apart.
type adapter struct {
	name string
	// refine corrects an event from the parts of the payload that only this host has.
	refine func(*payload, *event)
	// hears reports whether text in the reply to this event reaches the model.
	hears func(*event) bool
	// encode puts an answer into the host's reply.
	encode func(*event, answer) reply
}

// Names lists the hosts that Run can answer.
func Names() []string { return []string{"claude", "codex", "gemini", "cursor", "copilot"} }

func adapterFor(name string) (adapter, bool) {
	always := func(*event) bool { return true }
	// These hosts tell of a compaction only as it begins.
	exceptBeforeCompaction := func(e *event) bool { return !strings.HasPrefix(e.name, "PreComp") }
	switch name {
	case "claude":
		return adapter{name, refineClaude, always, encodeClaude}, true
	case "codex":
		return adapter{name, refineCodex, always, encodeClaude}, true
	case "gemini":
		return adapter{name, refineGemini, exceptBeforeCompaction, encodeGemini}, true
	case "cursor":
		return adapter{name, refineCursor, cursorHears, encodeCursor}, true
	case "copilot":
		return adapter{name, refineCopilot, exceptBeforeCompaction, encodeCopilot}, true
	}
	return adapter{}, false
}

// sender names the host that a payload is from. Cursor and Copilot also run the
// hooks in Claude Code's settings.
func (p *payload) sender(configuredAs string) string {
	switch {
	case configuredAs == "claude" && p.CursorVersion != "":
		return "cursor"
	case configuredAs == "claude" && p.Timestamp != "" && os.Getenv("COPILOT_CLI") != "":
		return "copilot"
	}
	return configuredAs
}

// An answer is what the core has to say. At most one field is set, and none can
// approve anything: a hook that allows a command skips the user's own prompt.
type answer struct {
	context  string // for the model to read
	deny     string // why the command must not run
	sendBack string // why the turn must not end
}

// A reply has the fields that any host reads.
type reply struct {
	Specific *specificReply `json:"hookSpecificOutput,omitempty"`
	Decision string         `json:"decision,omitempty"`
	Reason   string         `json:"reason,omitempty"`
	specificReply

	CursorContext string `json:"additional_context,omitempty"`
	Permission    string `json:"permission,omitempty"`
	AgentMessage  string `json:"agent_message,omitempty"`
	UserMessage   string `json:"user_message,omitempty"`
	Followup      string `json:"followup_message,omitempty"`
}

type specificReply struct {
	Event      string `json:"hookEventName,omitempty"`
	Context    string `json:"additionalContext,omitempty"`
	Permission string `json:"permissionDecision,omitempty"`
	Why        string `json:"permissionDecisionReason,omitempty"`
}

func refineClaude(p *payload, e *event) {
	var response struct {
		Interrupted bool   `json:"interrupted"`
		Task        string `json:"backgroundTaskId"`
	}
	if e.outcome == passed && json.Unmarshal(p.Response, &response) == nil && (response.Interrupted || response.Task != "") {
		e.outcome = unknown
	}
}

func encodeClaude(e *event, a answer) reply {
	switch {
	case a.deny != "":
		return reply{Specific: &specificReply{Event: e.name, Permission: "deny", Why: a.deny}}
	case a.sendBack != "":
		return reply{Decision: "block", Reason: a.sendBack}
	}
	return reply{Specific: &specificReply{Event: e.name, Context: a.context}}
}

func refineGemini(p *payload, e *event) {
	if p.Event == "PreCompress" && p.Trigger == "manual" { // "auto" fires before every request
		e.moment = compacted
	}
	if e.moment == resume { // Gemini does not save what hooks said
		e.moment = start
	}
	if e.moment == start || e.moment == prompted || e.moment == afterTool {
		// A compression ends by listing the messages that it replaced.
		e.compaction, _, _ = strings.Cut(lastRecord(p.Transcript, `{"$patch":{"removeIds":[`), ",")
	}
	// The first prompt comes with what the start hook said in front of it.
	for strings.HasPrefix(e.prompt, "<hook_context>") {
		_, rest, _ := strings.Cut(e.prompt, "</hook_context>")
		e.prompt = strings.TrimSpace(rest)
	}
	var response struct {
		Content string          `json:"llmContent"`
		Error   json.RawMessage `json:"error"`
	}
	_ = json.Unmarshal(p.Response, &response) // the content is a list for some tools
	if len(response.Error) > 0 && string(response.Error) != "null" {
		e.wrote = false
		if e.outcome == passed {
			e.outcome = unknown
		}
	}
	if output, code, _ := splitExitCode(response.Content, "\nExit Code: "); code != 0 && e.command != "" {
		output = strings.TrimPrefix(output, "<untrusted_context>\n")
		e.outcome, e.output = failed, strings.TrimPrefix(output, "Output: ")
	}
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

func encodeGemini(e *event, a answer) reply {
	if a.context != "" {
		return encodeClaude(e, a)
	}
	return reply{Decision: "deny", Reason: a.deny + a.sendBack}
}

func refineCursor(p *payload, e *event) {
	// Only tool events have a cwd, and the hook itself may run in ~/.cursor.
	if e.dir == "" && len(p.Roots) > 0 {
		e.dir = p.Roots[0]
		if len(e.dir) > 2 && e.dir[0] == '/' && e.dir[2] == ':' { // "/c:/work" on Windows
			e.dir = e.dir[1:]
		}
	}
	e.mayProlong = p.Status == "completed" && p.LoopCount == 0
	switch strings.ToLower(p.Event) {
	case "precompact":
		e.moment = compacted
	case "subagentstart": // it cannot be told anything, and has no conversation of its own
		e.moment = other
	}
	var result struct {
		ExitCode               int
		Output, Stdout, Stderr string
	}
	if e.outcome == passed && json.Unmarshal([]byte(p.ToolOutput), &result) == nil && result.ExitCode != 0 {
		e.outcome, e.output = failed, result.Output+result.Stdout+"\n"+result.Stderr
	}
}

func cursorHears(e *event) bool { return e.name == "sessionStart" || e.name == "postToolUse" }

func encodeCursor(_ *event, a answer) reply {
	if a.deny != "" {
		return reply{Permission: "deny", AgentMessage: a.deny, UserMessage: a.deny}
	}
	return reply{CursorContext: a.context, Followup: a.sendBack}
}

func refineCopilot(p *payload, e *event) {
	e.lostIndex = e.moment == resume
	if p.Event == "PreCompact" {
		e.moment = compacted
	}
	if output, code, _ := splitExitCode(p.Result.Text, " exit code "); code != 0 && e.outcome == passed {
		e.outcome, e.output = failed, output[:strings.LastIndexByte(output, '\n')+1]
	}
}

// encodeCopilot says everything twice: Copilot CLI reads the top level, while VS
// Code runs the same hooks and reads what Claude Code does.
func encodeCopilot(e *event, a answer) reply {
	r := encodeClaude(e, a)
	if r.Specific != nil {
		r.specificReply = *r.Specific
		r.Event = ""
	}
	return r
}
