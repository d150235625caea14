package host

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"memo/internal/install"
	"memo/internal/role"
	"memo/memory"
)

// cursor is Cursor, the editor and its command.
func cursor() adapter {
	return adapter{
		Agent: install.Agent{
			Name:       "cursor",
			Programs:   []string{"cursor", "cursor-agent"},
			Signs:      []string{".cursor", ".cursorrules"},
			Parts:      cursorParts,
			RoleFormat: install.RoleFormat{Folder: ".cursor/agents", Suffix: ".md", Header: cursorRole, Skills: ".agents"},
			Approval:   "trust this workspace in Cursor, and switch on the memo server in its MCP settings",
			Global:     install.Global{Folder: ".cursor", Parts: cursorGlobal},
		},
		aliases:    map[string]string{"beforeSubmitPrompt": "UserPromptSubmit", "beforeMCPExecution": "PreToolUse", "Shell": "Bash", "Delete": "Write"},
		refine:     refineCursor,
		intercepts: func(other string, p payload) bool { return other == "claude" && p.text("cursor_version") != "" },
		deaf:       func(e *event) bool { return e.name != "sessionStart" && e.name != "postToolUse" && !e.hearsPrompt },
		reply:      replyToCursor,
	}
}

func cursorHooks() install.Hooks {
	// Cursor's CLI appends the payload to the line as a here-document, so nothing may follow
	// memo. Cursor carries on if memo is missing.
	return install.Hooks{Agent: "cursor", Path: ".cursor/hooks.json", Bare: true, On: []install.Trigger{
		{Event: "sessionStart"},
		{Event: "beforeSubmitPrompt"},
		{Event: "preToolUse", Matcher: "Shell"},
		{Event: "beforeMCPExecution"},
		{Event: "postToolUse"}, // any tool can carry what an earlier event could not say
		{Event: "postToolUseFailure", Matcher: "Shell"},
		{Event: "preCompact"},
		{Event: "subagentStop"},
		{Event: "stop"},
	}}
}

func cursorGlobal(_ *install.Project, folder string) []install.Part {
	hooks := cursorHooks().For(install.ViaGlobal, folder+"/hooks.json")
	return append([]install.Part{hooks, install.Server(folder+"/mcp.json", "mcpServers", install.StdioServer)}, install.Skills(".agents")...)
}

func cursorParts(project *install.Project) []install.Part {
	hooks := cursorHooks().Part()
	server := install.Server(".cursor/mcp.json", "mcpServers", install.StdioServer)
	protocol := project.Instructions(install.AgentsFile)
	protocol.Local = install.LocalInstructions(".cursor/rules/memo.mdc", "---\nalwaysApply: true\n---\n", "")
	return append([]install.Part{hooks, server, protocol}, install.Skills(".agents")...)
}

// cursorRole is never read-only, which in Cursor also forbids commands that write, such as memo add.
func cursorRole(r role.Role) string { return r.Frontmatter("") }

// lostInCursor is the fault, if any, when Cursor's CLI runs Claude Code's hook. That line has to end
// in "exit 0", which then gets the payload in memo's place.
func lostInCursor(ctx context.Context, options memory.Options) error {
	store, err := memory.Open(ctx, cmp.Or(os.Getenv("CURSOR_PROJECT_DIR"), "."), options)
	if err != nil || cursor().hasOwnHooks(ctx, store, options.Home) {
		return err
	}
	return errors.New("these hooks get no input in Cursor's CLI; run memo install cursor")
}

func refineCursor(p payload, e *event) {
	e.session = cmp.Or(p.text("conversation_id"), e.session)
	e.agent, e.agentID = cmp.Or(p.text("subagent_type"), e.agent), cmp.Or(p.text("subagent_id"), e.agentID)
	e.lastMessage = p.text("summary")
	e.projects = field[[]string](p, "workspace_roots")
	for i, root := range e.projects {
		if len(root) > 2 && root[0] == '/' && root[2] == ':' { // "/c:/work" on Windows
			e.projects[i] = root[1:]
		}
	}
	// Only some tool events have a cwd, and the hook itself may run in ~/.cursor.
	if e.dir == "" && len(e.projects) > 0 {
		e.dir = workspaceRoot(e)
	}
	e.mayProlong = p.text("status") == "completed" && field[int](p, "loop_count") == 0
	switch strings.ToLower(e.name) {
	case "precompact":
		e.moment = compacted
	case "subagentstart": // it cannot be told anything, and has no conversation of its own
		e.moment = other
	case "beforesubmitprompt":
		// The editor takes text here from 3.20 on. The CLI, whose versions are dates, is not known to.
		var major, minor int
		_, _ = fmt.Sscanf(p.text("cursor_version"), "%d.%d", &major, &minor)
		e.hearsPrompt = major == 3 && minor >= 20 || major > 3 && major < 2000
	}
	if tool, prefixed := strings.CutPrefix(p.text("tool_name"), "MCP:"); prefixed || e.name == "beforeMCPExecution" {
		e.mcpTool = []string{mcpName(cmp.Or(p.text("mcp_server_name"), unknownServer), tool)}
	}
	if e.outcome == failed && p.text("failure_type") == "permission_denied" {
		e.outcome = unknown
	} else if e.outcome == failed {
		e.printed = cmp.Or(e.printed, p.text("error_message"))
	}
	var result struct {
		ExitCode               int
		Output, Stdout, Stderr string
	}
	if e.outcome == passed && json.Unmarshal([]byte(p.text("tool_output")), &result) == nil {
		e.printed = result.Output + result.Stdout + "\n" + result.Stderr
		if result.ExitCode != 0 {
			e.outcome = failed
		}
	}
}

// workspaceRoot chooses among the roots of a workspace: the one that has the event's file, or
// else one with memory. Each root's own hooks run in it, so that one is preferred.
func workspaceRoot(e *event) string {
	if len(e.projects) == 1 {
		return e.projects[0]
	}
	here, _ := os.Getwd()
	chosen := ""
	for _, root := range e.projects {
		if len(e.files) > 0 {
			if inside, err := filepath.Rel(root, e.files[0]); err == nil && filepath.IsLocal(inside) {
				return root
			}
		}
		if chosen == "" || filepath.Clean(root) == here {
			store, err := memory.Open(context.Background(), root, memory.Options{NoCache: true, BadSettings: func(error) {}})
			if err == nil && len(store.Roots) > 0 {
				chosen = root
			}
		}
	}
	return cmp.Or(chosen, e.projects[0])
}

type cursorReply struct {
	Continue     bool   `json:"continue,omitempty"`
	Context      string `json:"additional_context,omitempty"`
	Permission   string `json:"permission,omitempty"`
	AgentMessage string `json:"agent_message,omitempty"`
	UserMessage  string `json:"user_message,omitempty"`
	Followup     string `json:"followup_message,omitempty"`
}

func replyToCursor(e *event, a answer) any {
	if a.deny != "" {
		return cursorReply{Permission: "deny", AgentMessage: a.deny, UserMessage: a.deny}
	}
	return cursorReply{Continue: e.moment == prompted, Context: a.context, Followup: a.sendBack}
}
