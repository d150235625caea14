package host

import (
	"os"
	"strings"

	"memo/internal/install"
)

const copilotInstructions = ".github/copilot-instructions.md"

// copilot is GitHub Copilot, as a command and in VS Code.
func copilot() adapter {
	return adapter{
		Agent: install.Agent{
			Name:     "copilot",
			Programs: []string{"copilot"},
			Signs:    []string{copilotInstructions, ".github/instructions", ".github/hooks"},
			Parts:    copilotParts,
			Approval: "trust this folder in Copilot CLI; in VS Code, trust the memo MCP server when asked",
		},
		aliases: map[string]string{"read_file": "Read"},
		refine:  refineCopilot,
		intercepts: func(other string, p payload) bool {
			return other == "claude" && p.text("timestamp") != "" && os.Getenv("COPILOT_CLI") != ""
		},
		deaf:  func(e *event) bool { return e.name == "PreCompact" },
		reply: replyToCopilot,
	}
}

func copilotParts(project *install.Project) []install.Part {
	// With these spellings of the events, Copilot sends the fields that Claude Code does.
	hooks := install.Hooks{Agent: "copilot", Path: ".github/hooks/memo.json", On: []install.Trigger{
		{Event: "SessionStart"},
		{Event: "UserPromptSubmit"},
		{Event: "PreToolUse", Matcher: "Bash"},
		{Event: "PostToolUse"},
		{Event: "PostToolUseFailure"},
		{Event: "PreCompact"},
		{Event: "Stop"},
	}}.Part()
	cli := install.Server(".mcp.json", "mcpServers", install.StdioServer)
	editor := install.Server(".vscode/mcp.json", "servers", install.StdioServer)
	protocol := project.Instructions(copilotInstructions, copilotInstructions, install.AgentsFile)
	protocol.Local = install.LocalInstructions(".github/instructions/memo.instructions.md", "---\napplyTo: \"**\"\n---\n", "")
	return append([]install.Part{hooks, cli, editor, protocol}, install.Skills(".agents")...)
}

func refineCopilot(p payload, e *event) {
	e.lostIndex = e.moment == resume
	if e.name == "PreCompact" {
		e.moment = compacted
	}
	result := field[payload](p, "tool_result")
	if output, code, _ := splitExitCode(result.text("text_result_for_llm"), " exit code "); code != 0 && e.outcome == passed {
		e.outcome, e.output = failed, output[:strings.LastIndexByte(output, '\n')+1]
	}
}

// replyToCopilot says everything twice: Copilot CLI reads the top level, while VS
// Code runs the same hooks and reads what Claude Code does.
func replyToCopilot(e *event, a answer) any {
	nested := newClaudeReply(e, a)
	top := nested.Specific
	top.Event = ""
	return struct {
		claudeReply
		claudeOutput
	}{nested, top}
}
