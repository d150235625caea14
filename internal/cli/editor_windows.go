package cli

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// editorCommand prepares the user's editor for a file. The setting is a line for cmd.exe, which
// does not read the escapes that Go would put on its quotes, so the line is passed as it is.
func editorCommand(ctx context.Context, file string) *exec.Cmd {
	editor := strings.TrimSpace(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "notepad"))
	if program, rest, found := strings.Cut(strings.TrimPrefix(editor, "'"), "'"); found && editor[0] == '\'' { // as written for git
		editor = `"` + program + `"` + rest
	} else if info, err := os.Stat(editor); err == nil && !info.IsDir() { // a path, perhaps with spaces
		editor = `"` + editor + `"`
	}
	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	// The file goes by a variable, so that a % in its name is not expanded.
	cmd.Env = append(os.Environ(), "MEMO_FILE="+file)
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /s /c "` + editor + ` "%MEMO_FILE%""`}
	return cmd
}
