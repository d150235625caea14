package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLearnByKeys(t *testing.T) {
	top, log := t.TempDir(), filepath.Join(t.TempDir(), "log.jsonl")
	const records = `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":"tool build --fast"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a","is_error":true,"content":"Exit code 2\nunknown flag: --fast"}]}}
{"type":"user","message":{"content":"Use tabs in these files\u001b]0;retitled\u0007"}}
`
	if err := os.WriteFile(log, []byte(records), 0o600); err != nil {
		t.Fatal(err)
	}
	r := startScreen(t, top, "'s/^description:.*/description: Slow builds/'", "learn", "--interactive", "--from", log)
	r.press("", "unknown flag")
	r.press("\r", "✓")
	r.press("dq", "Dismissed 1 candidate")
	if err := r.Wait(); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(top, ".claude/agent-memory/shared/slow-builds.md"))
	if !strings.Contains(string(text), `symptoms: ["unknown flag: --fast"]`) {
		t.Errorf("the lesson holds %q (%v)", text, err)
	}
	if screen := string(r.screen); !strings.Contains(screen, "Copied from the transcript") || strings.Contains(screen, "\x1b]0;retitled") {
		t.Errorf("the terminal got %q", screen)
	}
}
