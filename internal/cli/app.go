package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/task"
	"memo/lint"
	"memo/memory"
	"memo/memory/settings"
	"memo/memory/workspace"
)

// An app is one run of the program: its streams and its global flags.
type app struct {
	Env
	out  *bufio.Writer // Stdout, buffered; for text that is already safe to print
	json bool          // --json
	only string        // --dir

	started      bool   // the arguments were accepted
	stopProgress func() // nil unless progress is being shown, or is about to be
	colour       *bool
}

// options returns what a workspace is opened with.
func (a *app) options() memory.Options {
	return memory.Options{
		Only: a.only, Now: a.Now, NoCache: os.Getenv("MEMO_NO_CACHE") != "",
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
	w, err := workspace.Open(cmd.Context(), ".", options)
	if err != nil || !isGate {
		return w, err
	}
	if err := lint.CheckSettings(w.Store.Settings); err != nil {
		options.BadSettings(err)
		w.Store.Settings = &settings.Settings{Roots: w.Store.Settings.Roots}
	}
	return w, nil
}

// defaultAgent returns the agent given by a flag, or else by MEMO_AGENT.
func defaultAgent(flag string) string { return cmp.Or(flag, os.Getenv("MEMO_AGENT")) }

// open opens a file that the user named, or for "-", standard input.
func (a *app) open(name string) (io.ReadCloser, error) {
	if name == "-" {
		a.hideProgress()
		return io.NopCloser(a.Stdin), nil
	}
	return os.Open(name)
}

// readOutput is readText for what a command printed, which is never too long or too odd.
func (a *app) readOutput(name string) (string, error) {
	source, err := a.open(name)
	if err != nil {
		return "", err
	}
	defer source.Close()
	return task.ReadOutput(source)
}

// readText reads all of what open opens, which must be text and no longer than a lesson may be.
func (a *app) readText(name string) (string, error) {
	source, err := a.open(name)
	if err != nil {
		return "", err
	}
	defer source.Close()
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
