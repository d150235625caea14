package host

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"memo/internal/install"
	"memo/internal/role"
	"memo/internal/shell"
)

const codexHooksFile = "/hooks.json"

func codexFolder() string { return install.FolderIn("CODEX_HOME", ".codex") }

// codex is OpenAI's Codex.
func codex() adapter {
	return adapter{
		Agent: install.Agent{
			Name:       "codex",
			Programs:   []string{"codex"},
			Signs:      []string{".codex"},
			Parts:      codexParts,
			RoleFormat: install.RoleFormat{Folder: ".codex/agents", Suffix: ".toml", Header: codexRole, Footer: "\n'''\n", Skills: ".agents"},
			Approval:   "trust this project in Codex, then approve memo's hooks with /hooks; until then Codex skips them silently",
			Unapproved: func(p *install.Project) string { return unapprovedInCodex(p, ".codex") },
			Global: install.Global{
				Folder: codexFolder(), Parts: codexGlobal,
				Approval:   "approve memo's hooks with /hooks in Codex; until then it skips them silently",
				Unapproved: func(p *install.Project) string { return unapprovedInCodex(p, codexFolder()) },
			},
		},
		refine: refineCodex,
		reply:  replyToClaude,
	}
}

func codexHooks() install.Hooks {
	return install.Hooks{Agent: "codex", Path: ".codex" + codexHooksFile, Grouped: true, On: []install.Trigger{
		{Event: "SessionStart"},
		{Event: "SubagentStart"},
		{Event: "UserPromptSubmit"},
		{Event: "PreToolUse", Matcher: "Bash|mcp__.*", Formerly: "Bash"},
		{Event: "PostToolUse", Matcher: "Bash|apply_patch"},
		{Event: "SubagentStop"},
		{Event: "Stop"},
	}}
}

func codexGlobal(_ *install.Project, folder string) []install.Part {
	hooks := codexHooks().For(install.ViaGlobal, folder+codexHooksFile)
	return append([]install.Part{hooks, install.TOMLServer(folder + "/config.toml")}, install.Skills(".agents")...)
}

func codexParts(project *install.Project) []install.Part {
	hooks := codexHooks().Part()
	server := install.TOMLServer(".codex/config.toml")
	server.Otherwise = "run `codex mcp add memo -- memo mcp`"
	protocol := project.Instructions(install.AgentsFile, "AGENTS.override.md", install.AgentsFile)
	return append([]install.Part{hooks, server, protocol}, install.Skills(".agents")...)
}

// codexRole sets no sandbox: a read-only one would keep a reviewer from running tests and saving lessons.
func codexRole(r role.Role) string {
	return fmt.Sprintf("name = %q\ndescription = %q\nmodel_reasoning_effort = %q\ndeveloper_instructions = '''\n", r.Name, r.Description, r.Effort)
}

// refineCodex finds out how a command ended, which Codex does not say. The exit code
// is in its transcript; where that is off or lags, the output has to do.
func refineCodex(p payload, e *event) {
	if runtime.GOOS == "windows" { // where the tool is still called Bash
		e.dialect = shell.PowerShell
	}
	// A plan is no tool call here, but a part of the turn's last message.
	if _, rest, found := strings.Cut(e.lastMessage, "<proposed_plan>"); found {
		e.plan, _, _ = strings.Cut(rest, "</proposed_plan>")
	}
	if e.outcome != passed {
		return
	}
	e.printed = p.text("tool_response")
	_, code, known := splitExitCode(lastRecord(e.transcript, `"id":`+strconv.Quote(p.text("tool_use_id"))), `"exit_code":`)
	e.noExitCode = !known
	if code != 0 {
		e.outcome = failed
	}
}
