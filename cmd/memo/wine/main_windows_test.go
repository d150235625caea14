//go:build wine

// Package wine tests the Windows build: on Linux under Wine, or on Windows with memo on PATH.
// It needs no git. docs/repositories.md says how to run it.
package wine

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	shared = ".claude/agent-memory/shared/"
	index  = shared + "MEMORY.md"
)

// TestMain makes a copy of this program serve as an editor.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "--wait" {
		os.Exit(m.Run())
	}
	text, err := os.ReadFile(os.Args[2])
	if err != nil || os.WriteFile(os.Args[2], append(text, "Edited.\n"...), 0o666) != nil {
		os.Exit(1)
	}
}

type project struct{ *testing.T }

func newProject(t *testing.T) project {
	// These are not removed, since os.RemoveAll fails under Wine 8. They go with the prefix.
	home, err := os.MkdirTemp("", "memo")
	p, top := project{t}, filepath.Join(home, "my project")
	p.check(err)
	for _, name := range []string{"USERPROFILE", "LocalAppData", "AppData"} {
		t.Setenv(name, home)
	}
	t.Setenv("MEMO_HOOK_TIMEOUT", "1m")
	p.check(os.MkdirAll(filepath.Join(top, "export"), 0o777))
	t.Chdir(top)
	p.check(os.WriteFile("export/retry.go", []byte("package export\r\n"), 0o666))
	p.memo("", "init")
	p.memo("Added", "add", "Flat retries stampede the queue", "--name", "jitter", "--body", "All workers wake together in `export/retry.go`.")
	return p
}

func (p project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// run expects the pattern in the output, which for a failure begins with "failed: ".
func (p project) run(cmd *exec.Cmd, pattern string) {
	p.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		out = append([]byte("failed: "), out...)
	}
	if !regexp.MustCompile("(?s)"+pattern).Match(out) || err != nil && !strings.HasPrefix(pattern, "failed: ") {
		p.Fatalf("%q gave %v and %q, want /%s/", cmd.Args, err, out, pattern)
	}
}

func (p project) memo(pattern string, args ...string) {
	p.Helper()
	p.run(exec.Command("memo", args...), pattern)
}

func (p project) read(path string) string {
	p.Helper()
	text, err := os.ReadFile(path)
	p.check(err)
	return string(text)
}

func TestTheLifeOfALesson(t *testing.T) {
	p := newProject(t)
	p.memo("shared/jitter", "search", "stampede")
	p.memo("jitter.md", "recall", "--path", `export\retry.go`)
	p.memo("", "lint")
	p.memo("", "edit", "jitter", "--description", "Flat retries stampede the broker")
	p.memo("", "mv", "jitter", "reviewer/jitter")
	p.memo("", "rm", "reviewer/jitter")
	p.memo("", "undo")
	p.memo("the broker.*wake together", "show", "reviewer/jitter")
	p.memo("edit shared/jitter", "log")
}

func TestHooksRunUnderCmd(t *testing.T) {
	p := newProject(t)
	p.memo("", "add", "Publishing is for the release job", "--set", "deny=[npm publish]")
	p.memo("", "install", "codex")
	var installed struct {
		Hooks struct {
			Stop []struct{ Hooks []struct{ Command string } }
		}
	}
	p.check(json.Unmarshal([]byte(p.read(".codex/hooks.json")), &installed))
	top, _ := os.Getwd()
	for fields, want := range map[string]string{
		`"SessionStart"`: "jitter.md",
		`"PreToolUse","tool_name":"Bash","tool_input":{"command":"& npm.cmd publish"}`:                `"deny"`,
		`"PostToolUse","tool_name":"Bash","tool_input":{"command":"Get-Content .\\export\\retry.go"}`: "wake together",
	} {
		cmd := exec.Command("cmd")
		cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /C "` + installed.Hooks.Stop[0].Hooks[0].Command + `"`}
		cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"cwd":%q,"hook_event_name":%s}`, top, fields))
		p.run(cmd, want)
	}
}

func TestAWriteSurvivesAReader(t *testing.T) {
	p := newProject(t)
	for _, path := range []string{index, shared + "jitter.md"} {
		reader, err := os.Open(path)
		p.check(err)
		defer reader.Close()
	}
	p.memo("Added", "add", "Exports need the reports bucket")
	p.memo("", "edit", "jitter", "--body", "Short.")
	if !strings.Contains(p.read(index), "reports bucket") || !strings.HasSuffix(p.read(shared+"jitter.md"), "\nShort.\n") {
		t.Errorf("the files hold:\n%s%s", p.read(index), p.read(shared+"jitter.md"))
	}

	// A file that is open cannot be deleted at all. Then nothing is, and the message says why.
	p.memo("failed: .*another program has it open", "rm", "jitter")
	if !strings.Contains(p.read(index), "(jitter.md)") {
		t.Error("the lesson has lost its index line")
	}
}

func TestARemovalWaitsForAReader(t *testing.T) {
	p := newProject(t)
	reader, err := os.Open(shared + "jitter.md")
	p.check(err)
	time.AfterFunc(2*time.Second, func() { reader.Close() })
	p.memo("", "rm", "jitter")
	p.memo("failed: .*no lesson", "show", "jitter")
}

func TestAQuotedEditor(t *testing.T) {
	p := newProject(t)
	self, err := os.Executable()
	p.check(err)
	editor := filepath.Join(os.Getenv("USERPROFILE"), "Program Files (x86)", "my editor.exe")
	p.check(os.Mkdir(filepath.Dir(editor), 0o777))
	p.check(os.WriteFile(editor, []byte(p.read(self)), 0o777))
	for i, setting := range []string{`"` + editor + `" --wait`, `'` + filepath.ToSlash(editor) + `' "--wait"`} {
		t.Setenv("EDITOR", setting)
		p.memo("", "edit", "jitter", "--editor")
		if edits := strings.Count(p.read(shared+"jitter.md"), "Edited."); edits != i+1 {
			t.Errorf("%d edits after EDITOR=%s", edits, setting)
		}
	}
}

func TestTheNamesOfDevicesAreRefused(t *testing.T) {
	p := newProject(t)
	p.memo("failed: .*reserved on Windows", "add", "Kilns crack", "--name", "nul.txt")
	p.memo("failed: .*reserved on Windows", "add", "Kilns crack", "--agent", "aux.svc")
}
