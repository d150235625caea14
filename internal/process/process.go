// Package process runs a user's commands so that nothing they start outlives them, or memo.
package process

import (
	"errors"
	"os/exec"
	"time"
)

// patience is how long a command has to end once it is asked to, and how long its children
// may hold its output open after it has ended.
const patience = 2 * time.Second

// Run runs a command that was made with a context. When the context ends, the command ends, or
// this process is killed, whatever the command started is ended too.
func Run(cmd *exec.Cmd) error {
	cmd.WaitDelay = patience
	end, err := start(cmd)
	if err != nil {
		return err
	}
	defer end()
	if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}

// NeverRan reports whether an error of Run means that the program could not be started, by
// memo or by a shell.
func NeverRan(err error) bool {
	exit, ran := errors.AsType[*exec.ExitError](err)
	if !ran {
		return err != nil
	}
	const notExecutable, notFound, notFoundByCmd = 126, 127, 9009
	return exit.ExitCode() == notExecutable || exit.ExitCode() == notFound || exit.ExitCode() == notFoundByCmd
}
