// Package cli is memo's command line. A command parses its arguments, calls one
// operation of a workspace and prints the result. Each family of commands has a file.
package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"memo/internal/task"
	"memo/lint"
	"memo/memory"
	"memo/memory/settings"
	"memo/memory/workspace"
)

// Env is all that a run takes from its process, other than variables.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Now            func() time.Time
	Version        string
}

// The exit statuses other than 0.
const (
	exitFindings = 1 // lint errors, a refusal or WARN
	exitBlocked  = 2 // BLOCK
	exitTrouble  = 3 // could not run
)

// exitIf sets the status with which the command ends, unless it returns an error.
func (a *app) exitIf(condition bool, status int) {
	if condition {
		a.status = status
	}
}

// Run runs the command in args, which lack the program's name, and returns the
// exit status.
func Run(ctx context.Context, args []string, env Env) (status int) {
	a := &app{Env: env, colour: isTerminal(env.Stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
	a.out = bufio.NewWriterSize(&afterProgress{a, env.Stdout}, 64<<10)
	defer func() {
		if cause := recover(); cause != nil { // Go would exit with 2, which means BLOCK
			a.notef("memo: internal error: %s\n%s", fmt.Sprint(cause), lines(debug.Stack()))
			status = exitTrouble
		}
	}()
	root := a.rootCommand(args)
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if flushErr := a.flush(); err == nil && a.status == 0 { // a verdict counts even if nobody reads it
		err = flushErr
	}
	if err == nil {
		return a.status
	}
	a.notef("memo: %s\n", lines(a.advice(strings.TrimSpace(err.Error()))))
	if _, refused := errors.AsType[memory.Refusal](err); refused {
		return exitFindings
	}
	if _, misused := errors.AsType[usageError](err); misused || !a.started {
		a.notef("See %s --help.\n", cmd.CommandPath())
	}
	return exitTrouble
}

// An app is one run of the program: its streams and its global flags.
type app struct {
	Env
	out    *bufio.Writer // Stdout, buffered; for text that is already safe to print
	json   bool          // --json
	only   string        // --dir
	colour bool          // whether Stdout takes it

	global, autoMemory bool // the flags of those names

	started      bool   // the arguments were accepted
	status       int    // see exitIf
	stopProgress func() // nil unless progress is being shown, or is about to be
}

// options returns what a workspace is opened with.
func (a *app) options() memory.Options {
	home, _ := os.UserHomeDir() // without one, there are no global lessons
	return memory.Options{
		Only: a.only, Home: home, Now: a.Now, NoCache: os.Getenv("MEMO_NO_CACHE") != "",
		Warn: func(message string) { a.notef("memo: %s\n", message) },
	}
}

// inWorkspace turns the body of a command into its RunE. If the body takes long,
// a terminal shows that it is working.
func (a *app) inWorkspace(run func(cmd *cobra.Command, w *workspace.Workspace, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a.showProgress(cmd.CommandPath())
		w, err := a.openFor(cmd)
		if err != nil {
			return err
		}
		task.Protect(w.Store)
		return run(cmd, w, args)
	}
}

// openFor opens the workspace. With --staged it does not fail on faulty settings, since a
// git hook lets the commit pass if memo cannot run.
func (a *app) openFor(cmd *cobra.Command) (*workspace.Workspace, error) {
	options := a.options()
	isGate, _ := cmd.Flags().GetBool("staged")
	if isGate {
		options.BadSettings = func(err error) { a.notef("memo: %s\nmemo: this commit is checked with the default settings\n", err) }
	}
	w, err := a.open(cmd.Context(), options)
	if err != nil || !isGate {
		return w, err
	}
	if err := lint.CheckSettings(w.Store.Settings); err != nil {
		options.BadSettings(err)
		w.Store.Settings = &settings.Settings{Roots: w.Store.Settings.Roots, Disown: w.Store.Settings.Disown}
	}
	return w, nil
}

// untilSignal is the context for running a user's commands. They have a process group of their
// own, which the terminal's signals do not reach, so memo has to end them.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// defaultAgent returns the agent given by a flag, or else by MEMO_AGENT.
func defaultAgent(flag string) string { return cmp.Or(flag, os.Getenv("MEMO_AGENT")) }

// read reads the file that the user named, or for "-", standard input.
func (a *app) read(name string, read func(io.Reader) (string, error)) (string, error) {
	if name == "-" {
		a.hideProgress()
		return read(a.Stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return read(file)
}

// readText is read for what must be text, and no longer than a lesson may be.
func (a *app) readText(name string) (string, error) {
	return a.read(name, func(source io.Reader) (string, error) {
		raw, err := io.ReadAll(io.LimitReader(source, memory.MaxFileSize+1))
		if err != nil {
			return "", err
		}
		text, err := memory.DecodeText(raw)
		if len(raw) > memory.MaxFileSize {
			err = memory.ErrTooLarge
		}
		if name == "-" {
			name = "standard input"
		}
		if err != nil {
			return "", fmt.Errorf("%s %w", name, err)
		}
		return text, nil
	})
}

// confirm asks whether to go ahead with what has just been shown. Where nobody is
// there to answer, it says how to go ahead without being asked.
func (a *app) confirm() bool {
	if !a.interactive() {
		a.notef("Nothing was changed; pass --yes to go ahead.\n")
		return false
	}
	a.notef("Go ahead? [y/N] ")
	answer, _ := bufio.NewReader(a.Stdin).ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
