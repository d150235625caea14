package install

import (
	"fmt"
	"slices"
	"strings"

	"memo/templates"
)

// A host is a coding agent, and what has to be written for it to use memo.
type host struct {
	name     string
	programs []string // on PATH, any of these shows that the host is in use
	signs    []string // and so does any of these in the project
	parts    []part   // the first belongs to this host alone, and marks it as installed
	approval string   // what the host asks of its user before any of it takes effect
}

const agentsFile = "AGENTS.md"

// Names lists the agents that can be installed.
func Names() []string { return []string{"claude", "codex", "gemini", "cursor", "copilot", "opencode"} }

// hosts puts those that create AGENTS.md first, so that the others can share
// its block.
func hosts() []host {
	return []host{codex(), cursor(), opencode(), claude(), gemini(), copilot()}
}

func named(names []string) ([]host, error) {
	for _, name := range names {
		if !slices.Contains(Names(), name) {
			return nil, fmt.Errorf("unknown host %q; choose from %s or git", name, strings.Join(Names(), ", "))
		}
	}
	return slices.DeleteFunc(hosts(), func(h host) bool { return !slices.Contains(names, h.name) }), nil
}

// Every hook gives up by itself after a second. The host's timeout only backs
// that up, with room for a slow start.
const timeoutSeconds = 10

func claude() host {
	const shell = "Bash|PowerShell"
	hooks := hooksPart(".claude/settings.json", hookStyle{host: "claude", grouped: true, timeout: timeoutSeconds}, []trigger{
		{"SessionStart", ""},
		{"SubagentStart", ""},
		{"UserPromptSubmit", ""},
		{"PreToolUse", shell},
		{"PostToolUse", "Read|Write|Edit|MultiEdit|NotebookEdit|" + shell},
		{"PostToolUseFailure", shell},
		{"SubagentStop", ""},
		{"Stop", ""},
	})
	hooks.local = ".claude/settings.local.json"
	server := stdioServerPart(".mcp.json", "mcpServers")
	server.otherwise = "run `claude mcp add --scope local memo -- memo mcp`"
	// Any CLAUDE.md hides AGENTS.md, so none is created beside one.
	protocol := protocolPart("CLAUDE.md", ".claude/CLAUDE.md", agentsFile)
	protocol.local, protocol.hidesAgentsFile = "CLAUDE.local.md", true
	return host{
		name:     "claude",
		programs: []string{"claude"},
		signs: []string{"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/settings.json",
			".claude/settings.local.json", ".claude/agents", ".claude/commands", ".claude/skills"},
		parts:    []part{hooks, server, protocol, skillPart(".claude")},
		approval: "start Claude Code in the top folder, trust the folder, and approve the memo MCP server when asked",
	}
}

func codex() host {
	hooks := hooksPart(".codex/hooks.json", hookStyle{host: "codex", grouped: true, timeout: timeoutSeconds}, []trigger{
		{"SessionStart", ""},
		{"SubagentStart", ""},
		{"UserPromptSubmit", ""},
		{"PreToolUse", "Bash"},
		{"PostToolUse", "Bash|apply_patch"},
		{"SubagentStop", ""},
		{"Stop", ""},
	})
	server := tomlServerPart(".codex/config.toml")
	server.otherwise = "run `codex mcp add memo -- memo mcp`"
	protocol := protocolPart("AGENTS.override.md", agentsFile)
	protocol.create = agentsFile
	return host{
		name:     "codex",
		programs: []string{"codex"},
		signs:    []string{".codex"},
		parts:    []part{hooks, server, protocol, skillPart(".agents")},
		approval: "trust this project in Codex, then approve memo's hooks with /hooks; until then Codex skips them silently",
	}
}

const geminiSettings = ".gemini/settings.json"

func gemini() host {
	// Gemini shows a silent hook's standard error, so without memo the shell's "not
	// found" would follow every step. PowerShell fails on the prelude and carries on.
	style := hookStyle{host: "gemini", grouped: true, name: "memo", timeout: timeoutSeconds * 1000, prelude: "exec 2>/dev/null; "}
	hooks := hooksPart(geminiSettings, style, []trigger{
		{"SessionStart", ""},
		{"BeforeAgent", ""},
		{"BeforeTool", "run_shell_command"},
		{"AfterTool", "read_file|write_file|replace|run_shell_command"},
		{"PreCompress", "manual"}, // "auto" fires before every request, compressed or not
		{"AfterAgent", ""},
	})
	protocol := protocolPart("GEMINI.md")
	protocol.configured = geminiContextFiles
	return host{
		name:     "gemini",
		programs: []string{"gemini"},
		signs:    []string{".gemini", "GEMINI.md"},
		parts:    []part{hooks, serverPart(geminiSettings, "mcpServers", `{"command":"memo","args":["mcp"]}`), protocol, skillPart(".agents")},
		approval: "trust this folder in Gemini CLI, which warns once about the new hooks",
	}
}

// geminiContextFiles returns the names that replace GEMINI.md in this project.
func geminiContextFiles(d *draft) []string {
	settings, err := parseJSON(d.peek(geminiSettings))
	if err != nil {
		return nil
	}
	at, ok := settings.find(nil, "context", "fileName")
	names := make([]string, 1)
	if ok && (settings.decode(at, &names[0]) || settings.decode(at, &names)) {
		return names
	}
	return nil
}

func cursor() host {
	hooks := hooksPart(".cursor/hooks.json", hookStyle{host: "cursor", timeout: timeoutSeconds}, []trigger{
		{"sessionStart", ""},
		{"beforeSubmitPrompt", ""},
		{"preToolUse", "Shell"},
		{"postToolUse", ""}, // any tool can carry what an earlier event could not say
		{"postToolUseFailure", "Shell"},
		{"preCompact", ""},
		{"stop", ""},
	})
	protocol := protocolPart(agentsFile)
	protocol.local, protocol.localHeader = ".cursor/rules/memo.mdc", "---\nalwaysApply: true\n---\n"
	return host{
		name:     "cursor",
		programs: []string{"cursor", "cursor-agent"},
		signs:    []string{".cursor", ".cursorrules"},
		parts:    []part{hooks, stdioServerPart(".cursor/mcp.json", "mcpServers"), protocol, skillPart(".agents")},
		approval: "trust this workspace in Cursor, and switch on the memo server in its MCP settings",
	}
}

const copilotInstructions = ".github/copilot-instructions.md"

func copilot() host {
	// With these spellings of the events, Copilot sends the fields that Claude Code does.
	hooks := hooksPart(".github/hooks/memo.json", hookStyle{host: "copilot", timeout: timeoutSeconds}, []trigger{
		{"SessionStart", ""},
		{"UserPromptSubmit", ""},
		{"PreToolUse", "Bash"},
		{"PostToolUse", ""},
		{"PostToolUseFailure", ""},
		{"PreCompact", ""},
		{"Stop", ""},
	})
	protocol := protocolPart(copilotInstructions, agentsFile)
	protocol.local, protocol.localHeader = ".github/instructions/memo.instructions.md", "---\napplyTo: \"**\"\n---\n"
	return host{
		name:     "copilot",
		programs: []string{"copilot"},
		signs:    []string{copilotInstructions, ".github/instructions", ".github/hooks"},
		parts: []part{hooks, stdioServerPart(".mcp.json", "mcpServers"), stdioServerPart(".vscode/mcp.json", "servers"),
			protocol, skillPart(".agents")},
		approval: "trust this folder in Copilot CLI; in VS Code, trust the memo MCP server when asked",
	}
}

func opencode() host {
	server := serverPart("opencode.json", "mcp", `{"type":"local","command":["memo","mcp"],"enabled":true}`)
	server.places = []string{"opencode.jsonc", "opencode.json"}
	return host{
		name:     "opencode",
		programs: []string{"opencode"},
		signs:    []string{".opencode", "opencode.json", "opencode.jsonc"},
		// Here it is AGENTS.md that hides CLAUDE.md.
		parts: []part{server, protocolPart(agentsFile, "CLAUDE.md"), skillPart(".agents")},
	}
}

func protocolPart(places ...string) part {
	return part{what: "instructions", places: places, create: places[0], markdown: templates.Protocol}
}

func skillPart(folder string) part {
	path := folder + "/skills/memo/SKILL.md"
	return part{what: "skill", places: []string{path}, create: path, markdown: templates.Skill, header: templates.SkillFrontmatter}
}
