package host

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memo/internal/shell"
)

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
