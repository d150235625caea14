package host

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func eventOf(t *testing.T, host, fields string) event {
	t.Helper()
	p, err := readPayload(strings.NewReader("{" + fields + "}"))
	if err != nil {
		t.Fatal(err)
	}
	return named(host).event(p)
}

func TestEveryHostsNameForAnMCPToolIsRead(t *testing.T) {
	for _, c := range [][2]string{
		{"claude", `"PreToolUse","tool_name":"mcp__my-db__drop_table"`},
		{"codex", `"PreToolUse","tool_name":"mcp__my-db__drop_table"`},
		{"gemini", `"BeforeTool","tool_name":"mcp_x","mcp_context":{"server_name":"my-db","tool_name":"drop_table"}`},
		{"cursor", `"beforeMCPExecution","tool_name":"drop_table","mcp_server_name":"my-db","tool_input":"{}"`},
		{"copilot", `"PreToolUse","tool_name":"my-db-drop_table"`},
		{"copilot", `"PreToolUse","tool_name":"mcp_my-db_drop_table"`},
		{"opencode", `"PreToolUse","tool_name":"my-db_drop_table"`},
	} {
		if e := eventOf(t, c[0], `"hook_event_name":`+c[1]); e.moment != beforeTool || !slices.Contains(e.mcpTool, "mcp__my-db__drop_table") {
			t.Errorf("%s: %+v", c, e)
		}
	}
}

func TestEveryHostsPlanIsRead(t *testing.T) {
	dir := t.TempDir()
	if err := os.MkdirAll(filepath.Join(dir, "s/plans"), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "s/plans/a.md"), []byte("Use Mongo"), 0o666); err != nil {
		t.Fatal(err)
	}
	for host, fields := range map[string]string{
		"claude":  `"PreToolUse","tool_name":"ExitPlanMode","tool_input":{"plan":"Use Mongo"}`,
		"codex":   `"Stop","last_assistant_message":"So: <proposed_plan>Use Mongo</proposed_plan>"`,
		"copilot": `"PreToolUse","tool_name":"exit_plan_mode","tool_input":{"summary":"Use Mongo"}`,
		"gemini": `"BeforeTool","tool_name":"exit_plan_mode","tool_input":{"plan_filename":"a.md"},"session_id":"s","transcript_path":` +
			strconv.Quote(filepath.Join(dir, "chats/s.jsonl")),
	} {
		if e := eventOf(t, host, `"hook_event_name":`+fields); e.plan != "Use Mongo" {
			t.Errorf("%s: %+v", host, e)
		}
	}
}

func TestACommandIsParsedInItsOwnDialect(t *testing.T) {
	const fields = `"hook_event_name":"PostToolUse","tool_name":"PowerShell","tool_input":{"command":`
	// To a POSIX shell, the backticks would run a program.
	if e := eventOf(t, "claude", fields+strconv.Quote("echo \"a`tb`tc\"")+"}"); e.doesMoreThanPrint() {
		t.Errorf("%s only prints", e.command)
	}
	if e := eventOf(t, "claude", fields+strconv.Quote(`echo "C:\"; go test`)+"}"); !e.doesMoreThanPrint() {
		t.Errorf("%s runs a test", e.command)
	}
}
