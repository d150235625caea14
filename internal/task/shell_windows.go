package task

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// shellCommand prepares a command for cmd.exe, which does its own unquoting.
func shellCommand(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + command + `"`}
	cmd.Cancel = func() error {
		if ctx.Err() == nil {
			return nil // it has ended, and its id may be another's by now
		}
		return exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return cmd
}
