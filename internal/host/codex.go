package host

import (
	"encoding/json"
	"runtime"
	"strconv"

	"memo/internal/install"
	"memo/internal/shell"
)

// codex is OpenAI's Codex.
func codex() adapter {
	return adapter{
		Agent: install.Agent{
			Name:     "codex",
			Programs: []string{"codex"},
			Signs:    []string{".codex"},
			Parts:    codexParts,
			Approval: "trust this project in Codex, then approve memo's hooks with /hooks; until then Codex skips them silently",
		},
		refine: refineCodex,
		reply:  replyToClaude,
	}
}

func codexParts(project *install.Project) []install.Part {
	hooks := install.Hooks{Agent: "codex", Path: ".codex/hooks.json", Grouped: true, On: []install.Trigger{
		{Event: "SessionStart"},
		{Event: "SubagentStart"},
		{Event: "UserPromptSubmit"},
		{Event: "PreToolUse", Matcher: "Bash"},
		{Event: "PostToolUse", Matcher: "Bash|apply_patch"},
		{Event: "SubagentStop"},
		{Event: "Stop"},
	}}.Part()
	server := install.TOMLServer(".codex/config.toml")
	server.Otherwise = "run `codex mcp add memo -- memo mcp`"
	protocol := project.Instructions(install.AgentsFile, "AGENTS.override.md", install.AgentsFile)
	return append([]install.Part{hooks, server, protocol}, install.Skills(".agents")...)
}

// refineCodex finds out how a command ended, which Codex does not say. The exit code
// is in its transcript; where that is off or lags, the output has to do.
func refineCodex(p payload, e *event) {
	if runtime.GOOS == "windows" { // where the tool is still called Bash
		e.dialect = shell.PowerShell
	}
	var output string
	if e.outcome != passed || json.Unmarshal(p["tool_response"], &output) != nil {
		return
	}
	_, code, known := splitExitCode(lastRecord(p.text("transcript_path"), `"id":`+strconv.Quote(p.text("tool_use_id"))), `"exit_code":`)
	if known && code != 0 && (output != "" || doesMoreThanPrint(e.command)) || // grep exits 1 for no match
		!known && shell.LooksFailed(output) && doesMoreThanPrint(e.command) {
		e.outcome, e.output = failed, output
	}
}
