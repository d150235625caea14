package host

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/shell"
	"memo/memory"
)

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

// The ways in which a command ends. That of any other tool call is unknown.
const (
	unknown = shell.Unknown
	passed  = shell.Passed
	failed  = shell.Failed
)

// An event is what a payload means, in no host's terms.
type event struct {
	name     string // the host's own, which replies repeat
	moment   moment
	dir      string
	projects []string // the folders that the host was started in, if it says
	session  string
	// agent is the name of the agent's definition, if it has one, and agentID
	// tells one subagent from another. Neither is safe to use as a path.
	agent, agentID string
	// transcript is the conversation's file, and agentTranscript that of a subagent that
	// has ended. Either may be "", or lag behind.
	transcript, agentTranscript string
	contextWindow               int // in tokens, or 0 if the host does not say

	prompt   string
	files    []string // absolute, or relative to dir
	wrote    bool     // the files were changed, not just read
	written  string   // the text that went into them, as far as the call shows it
	readPart bool     // only some of their lines were read
	command  string
	dialect  shell.Dialect // of the command
	workdir  string        // of the command, if the call names one: absolute, or relative to dir
	outcome  shell.Outcome
	printed  string // by a command that has ended, however it did
	output   string // the same, if it failed
	// mcpTool names the MCP tool that is called, as mcp__SERVER__TOOL. Where the host does not
	// show where the server's name ends, it has each reading.
	mcpTool []string
	plan    string // that the agent submits for approval

	lastMessage string // of the agent or subagent whose turn has ended
	mayProlong  bool   // the turn ended by itself, and no hook has yet sent the agent back

	noExitCode  bool // only what the command printed can show that it failed
	hearsPrompt bool // this version of the host passes on a reply to a prompt
	lostIndex   bool // the resumed conversation has all it was told, but for the start
	// compaction names the latest one, for a host that has no event for it.
	compaction string
}

// event reads a payload by Claude Code's conventions, and then by the host's own.
func (a adapter) event(p payload) event {
	e := event{
		name: p.text("hook_event_name"), dir: p.text("cwd"), session: p.text("session_id"), prompt: p.text("prompt"),
		agent: p.text("agent_type"), agentID: p.text("agent_id"), projects: []string{os.Getenv("CLAUDE_PROJECT_DIR")},
		transcript: p.text("transcript_path"), agentTranscript: p.text("agent_transcript_path"),
		contextWindow: field[int](field[payload](p, "context_window"), "context_window_size"),
		lastMessage:   p.text("last_assistant_message"), mayProlong: !field[bool](p, "stop_hook_active"),
	}
	name := strings.ToLower(cmp.Or(a.aliases[e.name], e.name))
	e.moment = momentOf(name, p.text("source"))
	tool := p.text("tool_name")
	e.readTool(tool, cmp.Or(a.aliases[tool], tool), field[toolInput](p, "tool_input"))
	if name == "posttoolusefailure" {
		e.wrote, e.outcome = false, unknown
		if e.command != "" && !field[bool](p, "is_interrupt") {
			e.outcome, e.printed = failed, p.text("error")
		}
	}
	if a.refine != nil {
		a.refine(p, &e)
	}
	if e.name == "SubagentStart" { // one without a type is not the main agent, who may have every folder
		e.agent = cmp.Or(e.agent, memory.Shared)
	}
	e.settleOutcome()
	return e
}

// settleOutcome finds the failures that the host does not report.
func (e *event) settleOutcome() {
	switch {
	case e.outcome == passed && e.noExitCode:
		e.outcome = shell.Judge(e.command, e.printed, unknown)
	case e.outcome != unknown:
		e.outcome = shell.Judge(e.command, e.printed, e.outcome)
	}
	if e.outcome == failed {
		e.output = e.printed
	}
}

// isGuarded reports whether lessons can refuse the call.
func (e *event) isGuarded() bool { return e.command != "" || len(e.mcpTool) > 0 || e.plan != "" }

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

func (e *event) calls() []shell.Call {
	dir := e.workdir
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(e.dir, dir)
	}
	return shell.Parse(e.command, e.dialect, dir)
}

// mayWrite reports whether the command could have changed a file.
func (e *event) mayWrite() bool {
	return strings.Contains(e.command, ">") || strings.Contains(e.command, " -i") || e.doesMoreThanPrint()
}

func (e *event) doesMoreThanPrint() bool {
	return slices.ContainsFunc(e.calls(), func(call shell.Call) bool { return !call.OnlyPrints() })
}
