package host

import (
	"encoding/json"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"memo/internal/install"
	"memo/internal/role"
	"memo/internal/shell"
	"memo/internal/transcript"
)

const geminiSettings = ".gemini/settings.json"

// gemini is Gemini CLI.
func gemini() adapter {
	host := adapter{
		Agent: install.Agent{
			Name:       "gemini",
			Programs:   []string{"gemini"},
			Signs:      []string{".gemini", "GEMINI.md"},
			Parts:      geminiParts,
			RoleFormat: install.RoleFormat{Folder: ".gemini/agents", Suffix: ".md", Header: geminiRole, Skills: ".agents"},
			Approval:   "trust this folder in Gemini CLI, which warns once about the new hooks",
			Global:     install.Global{Folder: install.FolderIn("GEMINI_CLI_HOME", ".") + "/.gemini", Parts: geminiGlobal, HasPlugin: geminiHasPlugin},
		},
		aliases: map[string]string{
			"BeforeAgent": "UserPromptSubmit", "BeforeTool": "PreToolUse", "AfterTool": "PostToolUse", "AfterAgent": "Stop",
			"run_shell_command": "Bash", "read_file": "Read", "write_file": "Write", "replace": "Edit",
		},
		refine: refineGemini,
		deaf:   func(e *event) bool { return e.name == "PreCompress" },
		reply:  replyToGemini,
	}
	if runtime.GOOS == "windows" {
		host.silence = []byte("{}\n") // or Gemini would show what PowerShell says to the hook's prelude
	}
	return host
}

// GeminiHooks is the table of Gemini CLI's hooks, which its extension has too.
func GeminiHooks() install.Hooks {
	// Gemini shows a silent hook's standard error, so without memo the shell's "not
	// found" would follow every step. PowerShell fails on the prelude and carries on.
	const prelude = "exec 2>/dev/null; "
	return install.Hooks{Agent: "gemini", Path: geminiSettings, Grouped: true, Name: "memo", Unit: time.Millisecond, Prelude: prelude, On: []install.Trigger{
		{Event: "SessionStart"},
		{Event: "BeforeAgent"},
		{Event: "BeforeTool", Matcher: "run_shell_command|exit_plan_mode|mcp_.*", Formerly: "run_shell_command"},
		{Event: "AfterTool", Matcher: "read_file|write_file|replace|run_shell_command"},
		{Event: "PreCompress", Matcher: "manual"}, // "auto" fires before every request, compressed or not
		{Event: "AfterAgent"},
	}}
}

func geminiGlobal(_ *install.Project, folder string) []install.Part {
	settings := folder + "/settings.json"
	parts := []install.Part{GeminiHooks().For(install.ViaGlobal, settings), install.Server(settings, "mcpServers", install.UntypedServer)}
	return append(parts, install.Skills(path.Join(folder, "../.agents"))...)
}

func geminiHasPlugin(home *install.Project, folder string) bool {
	return home.First(folder+"/extensions/memo/gemini-extension.json") != ""
}

func geminiParts(project *install.Project) []install.Part {
	hooks := GeminiHooks().Part()
	server := install.Server(geminiSettings, "mcpServers", install.UntypedServer)

	// The settings may name a file, or a list of them, to replace GEMINI.md.
	files := []string{"GEMINI.md"}
	if list := []string(nil); !project.Setting(geminiSettings, &files[0], "context", "fileName") &&
		project.Setting(geminiSettings, &list, "context", "fileName") && len(list) > 0 {
		files = list
	}
	protocol := project.Instructions(files[0], files...)
	protocol.Elsewhere = append(protocol.Elsewhere, "GEMINI.md")
	return append([]install.Part{hooks, server, protocol}, install.Skills(".agents")...)
}

// geminiRole has no effort, since Gemini CLI refuses a key that it does not know.
func geminiRole(r role.Role) string {
	tools := "read_file, grep_search, glob, run_shell_command"
	if r.Edits {
		tools += ", replace, write_file"
	}
	return r.Frontmatter("tools: [" + tools + "]\n")
}

func refineGemini(p payload, e *event) {
	if e.name == "PreCompress" && p.text("trigger") == "manual" { // "auto" fires before every request
		e.moment = compacted
	}
	if e.moment == resume { // Gemini does not save what hooks said
		e.moment = start
	}
	if e.moment == start || e.moment == prompted || e.moment == afterTool {
		// A compression ends by listing the messages that it replaced.
		e.compaction, _, _ = strings.Cut(lastRecord(e.transcript, `{"$patch":{"removeIds":[`), ",")
	}
	// The first prompt comes with what the start hook said in front of it.
	for strings.HasPrefix(e.prompt, "<hook_context>") {
		_, rest, _ := strings.Cut(e.prompt, "</hook_context>")
		e.prompt = strings.TrimSpace(rest)
	}
	e.lastMessage = p.text("prompt_response")
	if server := field[payload](p, "mcp_context"); server != nil {
		e.mcpTool = []string{mcpName(server.text("server_name"), server.text("tool_name"))}
	} else if joined, found := strings.CutPrefix(p.text("tool_name"), "mcp_"); found {
		e.mcpTool = mcpNames(joined, '_')
	}
	if p.text("tool_name") == "exit_plan_mode" {
		e.plan = geminiPlan(e, field[payload](p, "tool_input").text("plan_filename"))
	}
	var response struct {
		Content string          `json:"llmContent"`
		Error   json.RawMessage `json:"error"`
	}
	_ = json.Unmarshal(p["tool_response"], &response) // the content is a list for some tools
	if len(response.Error) > 0 && string(response.Error) != "null" {
		e.wrote = false
		if e.outcome == passed {
			e.outcome = unknown
		}
	}
	if e.command != "" && response.Content != "" {
		var status shell.Outcome
		if e.printed, status = transcript.GeminiOutput(response.Content); status == failed {
			e.outcome = failed
		}
	}
}

// geminiPlan reads a plan from where Gemini keeps it by default, beside the folder of transcripts.
func geminiPlan(e *event, name string) string {
	if e.transcript == "" {
		return ""
	}
	return fileEnd(filepath.Join(filepath.Dir(filepath.Dir(e.transcript)), e.session, "plans", filepath.Base(name)))
}

func replyToGemini(e *event, a answer) any {
	if a.context != "" {
		return newClaudeReply(e, a)
	}
	return claudeReply{Decision: "deny", Reason: a.deny + a.sendBack}
}
