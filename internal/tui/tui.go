// Package tui is the full-screen review of a prune plan: one lesson at a time, with
// its evidence, and one key for each decision.
//
// It collects decisions and writes nothing itself. All text from the store passes
// through package plain on its way to the screen.
package tui

import (
	"context"
	"errors"
	"io"

	tea "charm.land/bubbletea/v2"

	"memo/memory"
	"memo/prune"
)

// A Review is a plan and the means to look into it and carry it out.
type Review struct {
	Plan *prune.Plan
	// Read returns the file at a path in the store.
	Read func(path string) (*memory.Document, error)
	// Edit lets the person change the text of a lesson, with the terminal to itself.
	Edit func(path, text string) (string, error)
	// Apply is called with the decisions once their summary is confirmed. After an
	// error the review goes on, without the decisions that a [prune.ChangedError] names.
	Apply func([]prune.Step) error
}

// Run shows the review on a terminal until the person applies it or leaves.
func Run(ctx context.Context, in io.Reader, out io.Writer, review Review) error {
	_, err := tea.NewProgram(newModel(review), tea.WithContext(ctx), tea.WithInput(in), tea.WithOutput(out)).Run()
	if errors.Is(err, tea.ErrInterrupted) {
		return nil
	}
	return err
}

// execFunc runs a function while the screen is put away.
type execFunc func() error

func (h execFunc) Run() error        { return h() }
func (execFunc) SetStdin(io.Reader)  {}
func (execFunc) SetStdout(io.Writer) {}
func (execFunc) SetStderr(io.Writer) {}
