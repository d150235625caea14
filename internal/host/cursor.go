package host

import (
	"cmp"
	"encoding/json"
	"strings"

	"memo/internal/install"
)

// cursor is Cursor, the editor and its command.
func cursor() adapter {
	return adapter{
		Agent: install.Agent{
			Name:     "cursor",
			Programs: []string{"cursor", "cursor-agent"},
			Signs:    []string{".cursor", ".cursorrules"},
			Parts:    cursorParts,
			Approval: "trust this workspace in Cursor, and switch on the memo server in its MCP settings",
		},
		aliases:    map[string]string{"beforeSubmitPrompt": "UserPromptSubmit", "Shell": "Bash", "Delete": "Write"},
		refine:     refineCursor,
		intercepts: func(other string, p payload) bool { return other == "claude" && p.text("cursor_version") != "" },
		deaf:       func(e *event) bool { return e.name != "sessionStart" && e.name != "postToolUse" },
		reply:      replyToCursor,
	}
}

func cursorParts(project *install.Project) []install.Part {
	hooks := install.Hooks{Agent: "cursor", Path: ".cursor/hooks.json", On: []install.Trigger{
		{Event: "sessionStart"},
		{Event: "beforeSubmitPrompt"},
		{Event: "preToolUse", Matcher: "Shell"},
		{Event: "postToolUse"}, // any tool can carry what an earlier event could not say
		{Event: "postToolUseFailure", Matcher: "Shell"},
		{Event: "preCompact"},
		{Event: "stop"},
	}}.Part()
	server := install.Server(".cursor/mcp.json", "mcpServers", install.StdioServer)
	protocol := project.Instructions(install.AgentsFile)
	protocol.Local = install.LocalInstructions(".cursor/rules/memo.mdc", "---\nalwaysApply: true\n---\n", "")
	return append([]install.Part{hooks, server, protocol}, install.Skills(".agents")...)
}

func refineCursor(p payload, e *event) {
	e.session = cmp.Or(p.text("conversation_id"), e.session)
	// Only tool events have a cwd, and the hook itself may run in ~/.cursor.
	if roots := field[[]string](p, "workspace_roots"); e.dir == "" && len(roots) > 0 {
		e.dir = roots[0]
		if len(e.dir) > 2 && e.dir[0] == '/' && e.dir[2] == ':' { // "/c:/work" on Windows
			e.dir = e.dir[1:]
		}
	}
	e.mayProlong = p.text("status") == "completed" && field[int](p, "loop_count") == 0
	switch strings.ToLower(e.name) {
	case "precompact":
		e.moment = compacted
	case "subagentstart": // it cannot be told anything, and has no conversation of its own
		e.moment = other
	}
	if e.outcome == failed && p.text("failure_type") == "permission_denied" {
		e.outcome, e.output = unknown, ""
	} else if e.outcome == failed {
		e.output = cmp.Or(e.output, p.text("error_message"))
	}
	var result struct {
		ExitCode               int
		Output, Stdout, Stderr string
	}
	if e.outcome == passed && json.Unmarshal([]byte(p.text("tool_output")), &result) == nil && result.ExitCode != 0 {
		e.outcome, e.output = failed, result.Output+result.Stdout+"\n"+result.Stderr
	}
}

type cursorReply struct {
	Context      string `json:"additional_context,omitempty"`
	Permission   string `json:"permission,omitempty"`
	AgentMessage string `json:"agent_message,omitempty"`
	UserMessage  string `json:"user_message,omitempty"`
	Followup     string `json:"followup_message,omitempty"`
}

func replyToCursor(_ *event, a answer) any {
	if a.deny != "" {
		return cursorReply{Permission: "deny", AgentMessage: a.deny, UserMessage: a.deny}
	}
	return cursorReply{Context: a.context, Followup: a.sendBack}
}
