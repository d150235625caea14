package host

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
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

// A payload has the fields that any host sends.
type payload struct {
	Event        string `json:"hook_event_name"`
	Session      string `json:"session_id"`
	Conversation string `json:"conversation_id"`
	TurnID       string `json:"turn_id"` // only Codex sends it
	Cwd          string `json:"cwd"`
	Transcript   string `json:"transcript_path"`
	AgentID      string `json:"agent_id"`
	AgentType    string `json:"agent_type"`
	Source       string `json:"source"`
	Trigger      string `json:"trigger"`
	Prompt       string `json:"prompt"`
	StopActive   bool   `json:"stop_hook_active"`

	Tool         string          `json:"tool_name"`
	CallID       string          `json:"tool_use_id"`
	Input        toolInput       `json:"tool_input"`
	Response     json.RawMessage `json:"tool_response"`
	Error        string          `json:"error"`
	ErrorMessage string          `json:"error_message"`
	Interrupted  bool            `json:"is_interrupt"`

	CursorVersion string   `json:"cursor_version"`
	Roots         []string `json:"workspace_roots"`
	ToolOutput    string   `json:"tool_output"`
	FailureType   string   `json:"failure_type"`
	Status        string   `json:"status"`
	LoopCount     int      `json:"loop_count"`

	Timestamp string `json:"timestamp"`
	Result    struct {
		Text string `json:"text_result_for_llm"`
	} `json:"tool_result"`
}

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

// readPayload stops at the end of the object, not of the input, which a host may
// hold open. A field of an unexpected type is passed over, since hosts change.
func readPayload(input io.Reader) (*payload, error) {
	buffered := bufio.NewReader(io.LimitReader(input, maxPayload))
	if first, _, err := buffered.ReadRune(); err == nil && first != '\ufeff' {
		_ = buffered.UnreadRune() // cannot fail after a ReadRune
	}
	var p payload
	err := json.NewDecoder(buffered).Decode(&p)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mistyped {
		return nil, fmt.Errorf("the input is not a JSON object: %w", err)
	}
	if p.Event == "" {
		return nil, errors.New("the input has no hook_event_name")
	}
	return &p, nil
}

// event reads what all hosts have in common. No two of them give one name two
// meanings, so one table serves for events and one for tools.
func (p *payload) event() event {
	e := event{
		name: p.Event, moment: p.moment(), dir: p.Cwd, session: cmp.Or(p.Conversation, p.Session),
		agent: p.AgentType, agentID: p.AgentID, prompt: p.Prompt, mayProlong: !p.StopActive,
	}
	file := cmp.Or(p.Input.FilePath, p.Input.NotebookPath, p.Input.Path)
	switch p.Tool {
	case "Bash", "PowerShell", "Shell", "run_shell_command":
		e.command = p.Input.Command
		// On Windows the shell is PowerShell under any name, but for Claude Code's Git Bash.
		if p.Tool == "PowerShell" || runtime.GOOS == "windows" && (p.Tool != "Bash" || p.TurnID != "") {
			e.dialect = shell.PowerShell
		}
	case "Write", "Edit", "MultiEdit", "NotebookEdit", "Delete", "apply_patch", "write_file", "replace":
		e.files, e.wrote = patchedFiles(p.Input.Command), true
		fallthrough
	case "Read", "read_file":
		if file != "" {
			e.files = append(e.files, file)
		}
	}
	switch {
	case strings.EqualFold(p.Event, "PostToolUseFailure"):
		e.wrote = false
		if e.command != "" && !p.Interrupted && p.FailureType != "permission_denied" {
			e.outcome, e.output = failed, cmp.Or(p.Error, p.ErrorMessage)
		}
	case e.moment == afterTool && e.command != "" && !p.Input.Background && !p.Input.IsBackground:
		e.outcome = passed // until the host's adapter finds otherwise
	}
	return e
}

func (p *payload) moment() moment {
	switch strings.ToLower(p.Event) {
	case "sessionstart":
		switch p.Source {
		case "compact", "clear":
			return compacted
		case "resume", "fork":
			return resume
		}
		return start
	case "subagentstart":
		return resume // it fires again when a subagent is resumed
	case "userpromptsubmit", "beforeagent", "beforesubmitprompt":
		return prompted
	case "pretooluse", "beforetool":
		return beforeTool
	case "posttooluse", "posttoolusefailure", "aftertool":
		return afterTool
	case "subagentstop":
		return subagentDone
	case "stop", "afteragent":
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
