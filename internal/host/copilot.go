package host

import (
	"cmp"
	"runtime"
	"strings"

	"memo/internal/install"
	"memo/internal/role"
	"memo/internal/shell"
)

const copilotInstructions = ".github/copilot-instructions.md"

// copilot is GitHub Copilot, as a command and in VS Code.
func copilot() adapter {
	return adapter{
		Agent: install.Agent{
			Name:       "copilot",
			Programs:   []string{"copilot"},
			Signs:      []string{copilotInstructions, ".github/instructions", ".github/hooks"},
			Parts:      copilotParts,
			RoleFormat: install.RoleFormat{Folder: ".github/agents", Suffix: ".agent.md", Header: copilotRole, Skills: ".agents"},
			Approval:   "trust this folder in Copilot CLI; in VS Code, trust the memo MCP server when asked",
			AlsoReads:  []string{install.AgentsFile, "CLAUDE.md", "GEMINI.md"},
			Global:     install.Global{Folder: install.FolderIn("COPILOT_HOME", ".copilot"), Parts: copilotGlobal},
		},
		aliases: map[string]string{ // the tools of VS Code
			"run_in_terminal": "Bash", "send_to_terminal": "Bash", "read_file": "Read", "create_file": "Write",
			"replace_string_in_file": "Edit", "multi_replace_string_in_file": "Edit", "insert_edit_into_file": "Edit",
			"edit_notebook_file": "Edit", "editFiles": "Edit",
		},
		refine: refineCopilot,
		// Claude Code's own payloads have no timestamp.
		intercepts: func(other string, p payload) bool { return other == "claude" && p["timestamp"] != nil },
		deaf:       func(e *event) bool { return e.name == "PreCompact" },
		reply:      replyToCopilot,
	}
}

func copilotHooks() install.Hooks {
	// With these spellings of the events, Copilot sends the fields that Claude Code does.
	return install.Hooks{Agent: "copilot", Path: ".github/hooks/memo.json", On: []install.Trigger{
		{Event: "SessionStart"},
		{Event: "SubagentStart"},
		{Event: "UserPromptSubmit"},
		// The command calls a server's tool SERVER-TOOL, and the editor mcp_SERVER_TOOL.
		{Event: "PreToolUse", Matcher: "Bash|exit_plan_mode|.+-.+|.+_terminal|create_and_run_task|mcp_.+", Formerly: "Bash"},
		{Event: "PostToolUse"},
		{Event: "PostToolUseFailure"},
		{Event: "PreCompact"},
		{Event: "SubagentStop"},
		{Event: "Stop"},
	}}
}

func copilotGlobal(_ *install.Project, folder string) []install.Part {
	hooks := copilotHooks().For(install.ViaGlobal, folder+"/hooks/memo.json")
	return append([]install.Part{hooks, install.Server(folder+"/mcp-config.json", "mcpServers", install.StdioServer)}, install.Skills(".agents")...)
}

func copilotParts(project *install.Project) []install.Part {
	hooks := copilotHooks().Part()
	cli := install.Server(".mcp.json", "mcpServers", install.StdioServer)
	editor := install.Server(".vscode/mcp.json", "servers", install.StdioServer)
	protocol := project.Instructions(copilotInstructions, copilotInstructions, install.AgentsFile)
	protocol.Local = install.LocalInstructions(".github/instructions/memo.instructions.md", "---\napplyTo: \"**\"\n---\n", "")
	return append([]install.Part{hooks, cli, editor, protocol}, install.Skills(".agents")...)
}

func copilotRole(r role.Role) string {
	tools := "read, search, execute"
	if r.Edits {
		tools += ", edit"
	}
	return r.Frontmatter("tools: [" + tools + "]\n")
}

func refineCopilot(p payload, e *event) {
	e.lostIndex = e.moment == resume
	// A subagent's own events have its id for the session's.
	e.session = cmp.Or(p.text("parent_agent_id"), e.session, p.text("sessionId"))
	e.transcript = cmp.Or(e.transcript, p.text("transcriptPath"))
	switch {
	case e.name == "PreCompact":
		e.moment = compacted
	case e.name == "Stop" && e.agentID != "": // SubagentStop follows
		e.moment = other
	case e.name == "" && p["agentName"] != nil && p["stopReason"] == nil: // the command does not name this event
		e.name, e.moment, e.agent = "SubagentStart", resume, cmp.Or(e.agent, p.text("agentName"))
		e.agentID = cmp.Or(e.agentID, e.agent)
		e.lostIndex = p["agent_id"] == nil // then it cannot be told from an earlier one of its type
	}
	if runtime.GOOS == "windows" { // where the tool is still called Bash
		e.dialect = shell.PowerShell
	}
	switch tool, input := p.text("tool_name"), field[payload](p, "tool_input"); {
	case tool == "exit_plan_mode":
		e.plan = input.text("summary")
	case tool == "create_and_run_task":
		task := field[payload](input, "task")
		e.command = strings.Join(append([]string{task.text("command")}, field[[]string](task, "args")...), " ")
	case strings.HasPrefix(tool, "mcp_") && e.mcpTool == nil:
		e.mcpTool = mcpNames(strings.TrimPrefix(tool, "mcp_"), '_')
	case e.mcpTool == nil:
		e.mcpTool = mcpNames(tool, '-')
	}
	if e.outcome != passed {
		return
	}
	// The command ends its result with the exit code. The editor does where the terminal tells it.
	result, label := field[payload](p, "tool_result").text("text_result_for_llm"), " exit code "
	if result == "" {
		result, label = p.text("tool_response"), "Command exited with code "
	}
	output, code, known := splitExitCode(result, label)
	e.printed, e.noExitCode = result, !known
	if known {
		e.printed = output[:strings.LastIndexByte(output, '\n')+1]
	}
	if code != 0 {
		e.outcome = failed
	}
}

// replyToCopilot says everything twice: Copilot CLI reads the top level, while VS
// Code runs the same hooks and reads hookSpecificOutput.
func replyToCopilot(e *event, a answer) any {
	type output struct {
		claudeOutput
		Decision string `json:"decision,omitempty"`
		Reason   string `json:"reason,omitempty"`
	}
	reply := newClaudeReply(e, a)
	top := output{reply.Specific, reply.Decision, reply.Reason}
	nested := top
	top.Event, nested.Event = "", e.name
	return struct {
		Specific output `json:"hookSpecificOutput"`
		output
	}{nested, top}
}
