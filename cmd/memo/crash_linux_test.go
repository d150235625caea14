package main

import (
	"bytes"
	"syscall"
	"testing"
)

func TestCrashIsNoVerdict(t *testing.T) {
	v := newVictim(t, t.TempDir())
	cmd := v.command("sh", "-c", "ulimit -c 0; exec memo check -")
	input, err := cmd.StdinPipe()
	v.check(err)
	v.check(cmd.Start())
	// This is more than a pipe holds, so it returns only once memo is reading.
	_, err = input.Write(bytes.Repeat([]byte("plan "), 40_000))
	v.check(err)
	v.check(cmd.Process.Signal(syscall.SIGQUIT)) // which the runtime treats as fatal
	_ = cmd.Wait()
	if status := cmd.ProcessState.ExitCode(); status >= 0 && status <= 2 {
		t.Errorf("a crash exits with %d, which is a verdict", status)
	}
}
