package host

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memo/memory"
)

type writerFunc func([]byte)

func (w writerFunc) Write(data []byte) (int, error) {
	w(data)
	return len(data), nil
}

func TestARefusalIsSentBeforeItIsLogged(t *testing.T) {
	top := t.TempDir()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	if out, err := exec.Command("git", "init", top).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if err := os.MkdirAll(filepath.Join(top, memory.DefaultRoot), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(top, memory.DefaultRoot, "a.md"), []byte("---\ndeny: npm publish\n---\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	logged := func() bool {
		found, _ := filepath.Glob(filepath.Join(top, ".git", "memo*"))
		return len(found) > 0
	}
	cwd, _ := json.Marshal(top)
	payload := `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"npm publish"},"cwd":` + string(cwd) + `}`
	reply := ""
	Run(t.Context(), "claude", strings.NewReader(payload), writerFunc(func(data []byte) {
		if reply = string(data); logged() {
			t.Error("history was written before the reply")
		}
	}), Options{Workspace: memory.Options{Now: time.Now, NoCache: true}})
	if !strings.Contains(reply, `"deny"`) || !logged() {
		t.Errorf("reply %q, logged = %v", reply, logged())
	}
}
