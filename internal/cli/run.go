// Package cli is memo's command line. A command parses its arguments, calls one
// operation of a workspace and prints the result; there is one file for each.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"time"

	"memo/memory"
)

// Env is all that a run takes from its process, other than variables.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Now            func() time.Time
	Version        string
}

// An exit ends a command with this status, after it has said all there is to say.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

const (
	exitFindings exit = 1 // lint errors, a refusal or WARN
	exitBlocked  exit = 2 // BLOCK
	exitTrouble  exit = 3 // could not run
)

// Run runs the command in args, which lack the program's name, and returns the
// exit status.
func Run(ctx context.Context, args []string, env Env) (status int) {
	a := &app{Env: env}
	a.out = bufio.NewWriterSize(&afterProgress{a, env.Stdout}, 64<<10)
	defer func() {
		if cause := recover(); cause != nil { // Go would exit with 2, which means BLOCK
			a.notef("memo: internal error: %s\n%s", fmt.Sprint(cause), lines(debug.Stack()))
			status = int(exitTrouble)
		}
	}()
	root := a.rootCommand(args)
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if flushErr := a.flush(); err == nil {
		err = flushErr
	}
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exit](err); ok {
		return int(status)
	}
	a.notef("memo: %s\n", lines(a.advice(strings.TrimSpace(err.Error()))))
	if _, refused := errors.AsType[memory.Refusal](err); refused {
		return int(exitFindings)
	}
	if _, misused := errors.AsType[usageError](err); misused || !a.started {
		a.notef("See %s --help.\n", cmd.CommandPath())
	}
	return int(exitTrouble)
}

// A usageError is a mistake in the arguments.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
