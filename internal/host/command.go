package host

import (
	"os"
	"slices"
	"strings"

	"memo/internal/shell"
)

// maxNamedFiles keeps a command with a long list of arguments cheap.
const maxNamedFiles = 16

// namedFiles returns the arguments of the event's command that are files. Some
// agents have no tool for reading but the shell.
func (e *event) namedFiles() (files []string) {
	here, tried := *e, 0
	for _, call := range shell.Calls(e.command) {
		if call[0] == "cd" && len(call) == 2 {
			here.dir = here.abs(call[1])
			continue
		}
		for _, arg := range call[1:] {
			if arg == "" || arg[0] == '-' || strings.Contains(arg, "\n") || tried == maxNamedFiles {
				continue
			}
			tried++
			if info, err := os.Stat(here.abs(arg)); err == nil && info.Mode().IsRegular() {
				files = append(files, here.abs(arg))
			}
		}
	}
	return files
}

// mayWrite reports whether a command could have changed a file.
func mayWrite(command string) bool {
	return strings.Contains(command, ">") || strings.Contains(command, " -i") || doesMoreThanPrint(command)
}

func doesMoreThanPrint(command string) bool {
	return slices.ContainsFunc(shell.Calls(command), func(call []string) bool { return !onlyPrints(call) })
}

// onlyPrints reports whether a call shows text that may quote anybody's errors.
func onlyPrints(call []string) bool {
	switch call[0] {
	case "cat", "head", "tail", "sed", "awk", "nl", "less", "grep", "rg", "jq", "ls", "find", "echo", "printf",
		"sort", "uniq", "cut", "wc", "diff", "cd", "pwd", "memo":
		return true
	case "sh", "bash", "zsh": // what they run with -c is a call of its own
		return len(call) > 1 && strings.HasPrefix(call[1], "-") && strings.HasSuffix(call[1], "c")
	case "git":
		return slices.ContainsFunc(call, func(arg string) bool {
			return arg == "diff" || arg == "show" || arg == "log" || arg == "grep" || arg == "blame"
		})
	}
	return false
}
