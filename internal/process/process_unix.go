//go:build unix

package process

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// Shell prepares a line for the system's shell.
func Shell(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "sh", "-c", line)
}

// watch reads the id of a process group, and ends that group when its input ends. Its input is
// a pipe from memo, which the kernel closes however memo dies.
const watch = `read group || exit; read never; kill -TERM -$group && sleep 1 && kill -KILL -$group`

// start gives the command a process group of its own, and a watcher in another.
func start(cmd *exec.Cmd) (end func(), err error) {
	watcher := exec.Command("/bin/sh", "-c", watch)
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := watcher.StdinPipe()
	if err == nil {
		err = watcher.Start()
	}
	if err != nil {
		return nil, err
	}
	dismiss := func() {
		_ = watcher.Process.Kill()
		_ = watcher.Wait() // it reports the kill
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	if err := cmd.Start(); err != nil {
		dismiss()
		return nil, err
	}
	_, _ = lifeline.Write([]byte(strconv.Itoa(cmd.Process.Pid) + "\n"))
	return func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // there is usually nothing left to end
		dismiss()
	}, nil
}
