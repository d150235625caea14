package host

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"memo/internal/shell"
)

// maxPayload is far above any real one; the largest hold an edited file twice.
const maxPayload = 64 << 20

// A moment is a point in an agent's work, whatever its host calls it.
type moment int

const (
	other moment = iota
	start
	resume
	compacted
	prompted
	beforeTool
	afterTool
	subagentDone
	turnDone
)

// An outcome is how a command ended.
type outcome int

const (
	unknown outcome = iota // interrupted, still running, or not a command
	passed
	failed
)

// An event is what a payload means, in no host's terms.
type event struct {
	name    string // the host's own, which replies repeat
	moment  moment
	dir     string
	project string // the folder that the host was started in, if it says
	session string
	// agent is the name of the agent's definition, if it has one, and agentID
	// tells one subagent from another. Neither is safe to use as a path.
	agent, agentID string

	prompt  string
	files   []string // absolute, or relative to dir
	wrote   bool     // the files were changed, not just read
	command string
	dialect shell.Dialect // of the command
	outcome outcome
	output  string // of a failed command

	lostIndex bool // the resumed conversation has all it was told, but for the start
	// compaction names the latest one, for a host that has no event for it.
	compaction string
	mayProlong bool // the turn ended by itself, and no hook has yet sent the agent back
}

// A payload is the JSON object that a host sends to a hook. Each host reads the fields that it knows.
type payload map[string]json.RawMessage

// field returns a field of a payload. What is missing or has an unexpected type is
// left zero, since hosts change.
func field[T any](p payload, name string) (value T) {
	_ = json.Unmarshal(p[name], &value)
	return value
}

func (p payload) text(name string) string { return field[string](p, name) }

type toolInput struct {
	Command      string `json:"command"`
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	Path         string `json:"path"`
	Background   bool   `json:"run_in_background"`
	IsBackground bool   `json:"is_background"`
}

// UnmarshalJSON also takes a bare string, which is how Copilot passes on a patch.
// Input of any other shape belongs to a tool that hooks have no interest in.
func (t *toolInput) UnmarshalJSON(data []byte) error {
	type fields toolInput
	if data[0] == '"' {
		return json.Unmarshal(data, &t.Command)
	}
	_ = json.Unmarshal(data, (*fields)(t))
	return nil
}

// readPayload stops at the end of the object, not of the input, which a host may hold open.
func readPayload(input io.Reader) (payload, error) {
	buffered := bufio.NewReader(io.LimitReader(input, maxPayload))
	if first, _, err := buffered.ReadRune(); err == nil && first != '\ufeff' {
		_ = buffered.UnreadRune() // cannot fail after a ReadRune
	}
	var p payload
	if err := json.NewDecoder(buffered).Decode(&p); err != nil {
		return nil, fmt.Errorf("the input is not a JSON object: %w", err)
	}
	if p.text("hook_event_name") == "" {
		return nil, errors.New("the input has no hook_event_name")
	}
	return p, nil
}

// event reads a payload by Claude Code's conventions, and then by the host's own.
func (a adapter) event(p payload) event {
	e := event{
		name: p.text("hook_event_name"), dir: p.text("cwd"), session: p.text("session_id"), prompt: p.text("prompt"),
		agent: p.text("agent_type"), agentID: p.text("agent_id"), mayProlong: !field[bool](p, "stop_hook_active"),
		project: os.Getenv("CLAUDE_PROJECT_DIR"),
	}
	name := strings.ToLower(cmp.Or(a.aliases[e.name], e.name))
	e.moment = momentOf(name, p.text("source"))
	tool, input := p.text("tool_name"), field[toolInput](p, "tool_input")
	switch cmp.Or(a.aliases[tool], tool) {
	case "Bash", "PowerShell":
		e.command = input.Command
		// On Windows the shell is PowerShell under any name but that of Git Bash.
		if tool == "PowerShell" || runtime.GOOS == "windows" && tool != "Bash" {
			e.dialect = shell.PowerShell
		}
	case "Write", "Edit", "MultiEdit", "NotebookEdit", "apply_patch":
		e.files, e.wrote = patchedFiles(input.Command), true
		fallthrough
	case "Read":
		if file := cmp.Or(input.FilePath, input.NotebookPath, input.Path); file != "" {
			e.files = append(e.files, file)
		}
	}
	switch {
	case name == "posttoolusefailure":
		e.wrote = false
		if e.command != "" && !field[bool](p, "is_interrupt") {
			e.outcome, e.output = failed, p.text("error")
		}
	case e.moment == afterTool && e.command != "" && !input.Background && !input.IsBackground:
		e.outcome = passed // until the host's refine finds otherwise
	}
	if a.refine != nil {
		a.refine(p, &e)
	}
	return e
}

// momentOf takes Claude Code's name for an event, in lower case.
func momentOf(name, source string) moment {
	switch name {
	case "sessionstart":
		switch source {
		case "compact", "clear":
			return compacted
		case "resume", "fork":
			return resume
		}
		return start
	case "subagentstart":
		return resume // it fires again when a subagent is resumed
	case "userpromptsubmit":
		return prompted
	case "pretooluse":
		return beforeTool
	case "posttooluse", "posttoolusefailure":
		return afterTool
	case "subagentstop":
		return subagentDone
	case "stop":
		return turnDone
	}
	return other
}

// patchedFiles lists the files that a patch in Codex's format names.
func patchedFiles(patch string) (files []string) {
	for line := range strings.Lines(patch) {
		header, ok := strings.CutPrefix(line, "*** ")
		if !ok {
			continue
		}
		switch verb, file, _ := strings.Cut(header, ": "); verb {
		case "Add File", "Update File", "Delete File", "Move to":
			files = append(files, strings.TrimSpace(file))
		}
	}
	return files
}

// maxNamedFiles keeps a command with a long list of arguments cheap.
const maxNamedFiles = 16

// namedFiles returns the arguments of the event's command that are files. Some
// agents have no tool for reading but the shell.
func (e *event) namedFiles() (files []string) {
	tried := 0
	for _, call := range e.calls() {
		for _, arg := range call.Args[1:] {
			if arg == "" || arg[0] == '-' || strings.Contains(arg, "\n") || tried == maxNamedFiles {
				continue
			}
			tried++
			file := filepath.FromSlash(call.Path(arg))
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
				files = append(files, file)
			}
		}
	}
	return files
}

func (e *event) calls() []shell.Call { return shell.Parse(e.command, e.dialect, e.dir) }

// mayWrite reports whether a command could have changed a file.
func mayWrite(command string) bool {
	return strings.Contains(command, ">") || strings.Contains(command, " -i") || doesMoreThanPrint(command)
}

func doesMoreThanPrint(command string) bool {
	return slices.ContainsFunc(shell.Calls(command), func(call shell.Call) bool { return !call.OnlyPrints() })
}

// splitExitCode returns the text before the last label, and the number after it.
func splitExitCode(text, label string) (output string, code int, found bool) {
	at := strings.LastIndex(text, label)
	if at < 0 {
		return text, 0, false
	}
	rest := text[at+len(label):]
	code, err := strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, "-0123456789"))])
	return text[:at], code, err == nil
}

// transcriptTail holds the last few records, unless a command printed a great deal.
const transcriptTail = 256 << 10

// lastRecord returns what follows the last marker near the end of a host's
// transcript, up to the end of that line. Transcripts are lines of JSON, in whose
// strings quotes are escaped, so no quoted text can pass for a key. Their form is
// no contract: "" must be an answer that the caller can do with.
func lastRecord(transcript, marker string) string {
	info, err := os.Stat(transcript)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(transcript)
	if err != nil {
		return ""
	}
	defer file.Close()
	tail := make([]byte, min(info.Size(), transcriptTail))
	_, _ = file.ReadAt(tail, info.Size()-int64(len(tail))) // what is not read matches nothing
	at := bytes.LastIndex(tail, []byte(marker))
	if at < 0 {
		return ""
	}
	record, _, _ := bytes.Cut(tail[at+len(marker):], []byte("\n"))
	return string(record)
}
