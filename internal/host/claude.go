package host

import (
	"memo/internal/automemory"
	"memo/internal/install"
	"memo/internal/role"
)

// claudeFolder is the variable that moves a person's settings.
const claudeFolder = "CLAUDE_CONFIG_DIR"

// claude is Claude Code, whose payloads and replies the other hosts follow more or less.
func claude() adapter {
	return adapter{
		Agent: install.Agent{
			Name:     "claude",
			Programs: []string{"claude"},
			Signs: []string{"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/settings.json",
				".claude/settings.local.json", ".claude/agents", ".claude/commands", ".claude/skills"},
			Parts:      claudeParts,
			RoleFormat: install.RoleFormat{Folder: ".claude/agents", Suffix: ".md", Header: claudeRole, Skills: ".claude"},
			Approval:   "start Claude Code in the top folder, trust the folder, and approve the memo MCP server when asked",
			Global:     install.Global{Folder: install.FolderIn(claudeFolder, ".claude"), Parts: claudeGlobal, HasPlugin: claudeHasPlugin},
		},
		refine:    refineClaude,
		preloaded: automemory.Loaded,
		reply:     replyToClaude,
	}
}

// ClaudeHooks is the table of Claude Code's hooks, which its plugin has too.
func ClaudeHooks() install.Hooks {
	const shells = "Bash|PowerShell"
	return install.Hooks{Agent: "claude", Path: ".claude/settings.json", Grouped: true, On: []install.Trigger{
		{Event: "SessionStart"},
		{Event: "SubagentStart"},
		{Event: "UserPromptSubmit"},
		{Event: "PreToolUse", Matcher: shells + "|Monitor|ExitPlanMode|mcp__.*", Formerly: shells},
		{Event: "PostToolUse", Matcher: "Read|Write|Edit|MultiEdit|NotebookEdit|" + shells},
		{Event: "PostToolUseFailure", Matcher: shells},
		{Event: "SubagentStop"},
		{Event: "Stop"},
	}}
}

func claudeGlobal(_ *install.Project, folder string) []install.Part {
	server := install.Server(install.FolderIn(claudeFolder, ".")+"/.claude.json", "mcpServers", install.StdioServer)
	server.Otherwise = "run `claude mcp add --scope user memo -- memo mcp`"
	return append([]install.Part{ClaudeHooks().For(install.ViaGlobal, folder+"/settings.json"), server}, install.Skills(folder)...)
}

func claudeHasPlugin(home *install.Project, folder string) (enabled bool) {
	home.Setting(folder+"/settings.json", &enabled, "enabledPlugins", "memo@memo")
	return enabled
}

func claudeParts(project *install.Project) []install.Part {
	hooks := ClaudeHooks().Part()
	hooks.Local = hooks.At(".claude/settings.local.json")
	server := install.Server(".mcp.json", "mcpServers", install.StdioServer)
	server.Otherwise = "run `claude mcp add --scope local memo -- memo mcp`"

	// Any CLAUDE.md hides AGENTS.md, so none is created beside one, and the local one imports it.
	files, imports := []string{"CLAUDE.md", ".claude/CLAUDE.md", install.AgentsFile}, ""
	if project.First(files...) == install.AgentsFile {
		imports = "@" + install.AgentsFile + "\n\n"
	}
	protocol := project.Instructions(files[0], files...)
	protocol.Local = install.LocalInstructions("CLAUDE.local.md", "", imports)
	return append([]install.Part{hooks, server, protocol}, install.Skills(".claude")...)
}

// claudeRole forbids editing by name, since a memory folder would bring those tools with it.
func claudeRole(r role.Role) string {
	tools := "tools: Read, Grep, Glob, Bash\ndisallowedTools: Edit, Write\n"
	if r.Edits {
		tools = "tools: Read, Grep, Glob, Bash, Edit, Write\n"
	}
	return r.Frontmatter(tools + "effort: " + r.Effort + "\nmemory: project\n")
}

func refineClaude(p payload, e *event) {
	response := field[struct {
		Stdout, Stderr, BackgroundTaskID string
		Interrupted                      bool
	}](p, "tool_response")
	if e.outcome == passed && (response.Interrupted || response.BackgroundTaskID != "") {
		e.outcome = unknown
	} else if e.outcome == passed {
		e.printed = response.Stdout + "\n" + response.Stderr
	}
}

type claudeReply struct {
	Specific claudeOutput `json:"hookSpecificOutput,omitzero"`
	Decision string       `json:"decision,omitempty"`
	Reason   string       `json:"reason,omitempty"`
}

type claudeOutput struct {
	Event      string `json:"hookEventName,omitempty"`
	Context    string `json:"additionalContext,omitempty"`
	Permission string `json:"permissionDecision,omitempty"`
	Why        string `json:"permissionDecisionReason,omitempty"`
}

func replyToClaude(e *event, a answer) any { return newClaudeReply(e, a) }

func newClaudeReply(e *event, a answer) claudeReply {
	switch {
	case a.deny != "":
		return claudeReply{Specific: claudeOutput{Event: e.name, Permission: "deny", Why: a.deny}}
	case a.sendBack != "":
		return claudeReply{Decision: "block", Reason: a.sendBack}
	}
	return claudeReply{Specific: claudeOutput{Event: e.name, Context: a.context}}
}
