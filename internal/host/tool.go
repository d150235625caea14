package host

import (
	"cmp"
	"encoding/json"
	"runtime"
	"slices"
	"strings"

	"memo/internal/shell"
	"memo/internal/transcript"
)

// A toolInput has the arguments that hooks read, of any host's tools. Names match
// without regard to case.
type toolInput struct {
	Command string
	Plan    string

	// The file, under each of its names.
	FilePath     string `json:"file_path"`
	CamelPath    string `json:"filePath"`
	NotebookPath string `json:"notebook_path"`
	Path         string
	// Several files.
	Files            []string
	Replacements     []struct{ FilePath string }
	Input, PatchText string

	// What is written to a file.
	Content     string
	NewString   string `json:"new_string"`
	CamelString string `json:"newString"`
	NewStr      string `json:"new_str"`
	FileText    string `json:"file_text"`
	// The part of a file that is read.
	Offset, Limit, StartLine json.RawMessage
	ViewRange                json.RawMessage `json:"view_range"`

	// The folder of a command.
	DirPath          string `json:"dir_path"`
	WorkingDirectory string `json:"working_directory"`
	Workdir, Cwd     string

	Background      bool
	RunInBackground bool `json:"run_in_background"`
	IsBackground    bool `json:"is_background"`
	CamelBackground bool `json:"isBackground"`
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

func (t toolInput) files() []string {
	files, _ := transcript.ReadPatch(t.Command + t.Input + t.PatchText)
	files = append(files, t.Files...)
	for _, replacement := range t.Replacements {
		files = append(files, replacement.FilePath)
	}
	files = append(files, cmp.Or(t.FilePath, t.CamelPath, t.NotebookPath, t.Path))
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return file == "" })
}

// readTool fills in what a call does. The tool has the host's name and Claude Code's.
func (e *event) readTool(own, tool string, input toolInput) {
	switch tool {
	case "Bash", "PowerShell", "Monitor":
		e.command = input.Command
		// On Windows the shell is PowerShell under any name but those of Claude Code's Git Bash.
		if tool == "PowerShell" || runtime.GOOS == "windows" && own != tool {
			e.dialect = shell.PowerShell
		}
		e.workdir = cmp.Or(input.DirPath, input.WorkingDirectory, input.Workdir, input.Cwd)
		inBackground := tool == "Monitor" || input.Background || input.RunInBackground || input.IsBackground || input.CamelBackground
		if e.moment == afterTool && e.command != "" && !inBackground {
			e.outcome = passed // until the host's refine finds otherwise
		}
	case "Write", "Edit", "MultiEdit", "NotebookEdit", "apply_patch":
		e.files, e.wrote = input.files(), true
		e.written = cmp.Or(input.Content, input.NewString, input.CamelString, input.NewStr, input.FileText, input.Command+input.Input+input.PatchText)
	case "Read":
		e.files = input.files()
		e.readPart = len(input.Offset)+len(input.Limit)+len(input.StartLine)+len(input.ViewRange) > 0
	case "ExitPlanMode":
		e.plan = input.Plan
	default:
		if strings.HasPrefix(tool, mcpPrefix) {
			e.mcpTool = []string{tool}
		}
	}
}

const (
	mcpPrefix = "mcp__"
	// unknownServer stands for the name of a server that the host does not give.
	unknownServer = "*"
)

// mcpName spells a tool of an MCP server as Claude Code does.
func mcpName(server, tool string) string { return mcpPrefix + server + "__" + tool }

// mcpNames is for a host that joins the server's name to the tool's with a character that
// either may contain. It returns every reading.
func mcpNames(joined string, separator byte) (names []string) {
	for i := 1; i < len(joined)-1; i++ {
		if joined[i] == separator {
			names = append(names, mcpName(joined[:i], joined[i+1:]))
		}
	}
	return names
}
