// Package tui is the full-screen review of a prune plan, or of candidates for a lesson: one at
// a time, with its evidence, and one key for each decision.
//
// It collects decisions and writes nothing itself. All text from the store passes
// through package plain on its way to the screen.
package tui

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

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
	return show(ctx, in, out, newModel(review))
}

func show(ctx context.Context, in io.Reader, out io.Writer, screen tea.Model) error {
	_, err := tea.NewProgram(screen, tea.WithContext(ctx), tea.WithInput(in), tea.WithOutput(out)).Run()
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

type screen int

const (
	reviewing screen = iota
	filtering        // the queue narrows as a filter is typed
	picking          // a lesson to merge into is being chosen
	helping
	explaining // all of the evidence
	summarising
	applying
)

type model struct {
	Review
	console // its queue is over Plan.Steps
	screen  screen

	picker    list // over partners
	partners  []string
	scroll    int                // of the lesson, the summary or the help; see atFirstMark
	decisions map[int]prune.Step // by position in Plan.Steps
	undoStack []change           // for going back
	columns   map[string]column  // by path, so that a lesson is not read for every frame
}

// atFirstMark is the scroll position that shows a lesson's first dead citation.
const atFirstMark = -1

// A change is what a decision replaced.
type change struct {
	at      int
	earlier prune.Step // zero if there was none
}

type edited struct {
	text string
	err  error
}

type applied struct{ err error }

func newModel(review Review) *model {
	m := &model{Review: review, scroll: atFirstMark, decisions: map[int]prune.Step{}, columns: map[string]column{}}
	var labels []string
	for _, step := range review.Plan.Steps {
		labels = append(labels, step.Ref+"\n"+verb(step.Action)+" "+reasons(step)+" "+step.Description)
	}
	m.queue = newList(labels)
	return m
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case edited:
		m.finishEdit(msg)
	case applied:
		return m, m.finishApply(msg.err)
	}
	return m, m.dispatch(msg, m.typedInto(), m.press)
}

// current returns the step under the cursor, if the filter leaves any.
func (m *model) current() (step prune.Step, at int, ok bool) {
	if at, ok = m.queue.current(); ok {
		step = m.Plan.Steps[at]
	}
	return step, at, ok
}

// chosen returns the decisions that change something, in the plan's order.
func (m *model) chosen() []prune.Step {
	var steps []prune.Step
	for at := range m.Plan.Steps {
		if step, ok := m.decisions[at]; ok && step.Action != prune.Skip {
			steps = append(steps, step)
		}
	}
	return steps
}

// decide records a decision on the current step and moves on, unless it cannot be
// carried out beside the others.
func (m *model) decide(step prune.Step) {
	_, at, _ := m.current()
	undo := change{at, m.decisions[at]}
	step.Reviewed = true
	m.decisions[at] = step
	if err := m.Plan.Check(m.chosen()); err != nil {
		m.revert(undo)
		m.notice = err.Error()
		return
	}
	m.undoStack = append(m.undoStack, undo)
	m.scroll = atFirstMark
	switch {
	case m.queue.cursor+1 < len(m.queue.shown):
		m.queue.move(1)
	case m.queue.filter != "":
		m.notice = "That was the last match; esc shows the whole queue"
	default:
		m.show(summarising)
	}
}

func (m *model) revert(c change) {
	if m.decisions[c.at] = c.earlier; c.earlier.Action == "" {
		delete(m.decisions, c.at)
	}
}

// back takes back the last decision and returns to its lesson.
func (m *model) back() {
	if len(m.undoStack) == 0 {
		m.notice = "Nothing to take back"
		return
	}
	last := m.undoStack[len(m.undoStack)-1]
	m.undoStack = m.undoStack[:len(m.undoStack)-1]
	m.revert(last)
	m.queue.moveTo(last.at)
	m.show(reviewing)
}

func (m *model) show(s screen) {
	if m.screen, m.scroll = s, 0; s == reviewing || s == filtering {
		m.scroll = atFirstMark
	}
}

// act does what an action takes, which for some is more than one key.
func (m *model) act(action prune.Action) tea.Cmd {
	step, _, ok := m.current()
	switch {
	case !ok:
	case memory.IsIndex(step.Path) && action != prune.Fix && action != prune.Skip && action != step.Action:
		m.notice = "This is an index: f fixes it and s skips it"
	case action == prune.Fix && !step.Repairable():
		m.notice = "Nothing here can be fixed unattended; e edits the lesson"
	case action == prune.Dismiss && step.Dismisses() == "":
		m.notice = "This is no finding of lint's; k confirms the lesson"
	case action == prune.Edit:
		return m.startEdit()
	case action == prune.Merge && step.Into == "":
		m.pick()
	case action == prune.Promote && step.Agent() == memory.Shared:
		m.notice = "This lesson is shared already"
	default:
		m.decide(step.As(action))
	}
	return nil
}

// pick starts the choice of a lesson to merge the current one into.
func (m *model) pick() {
	step, _, ok := m.current()
	if !ok || memory.IsIndex(step.Path) {
		return
	}
	var labels []string
	m.partners = nil
	for _, entry := range m.Plan.Partners(step) {
		m.partners, labels = append(m.partners, entry.Path()), append(labels, entry.File.Ref()+"\n"+entry.Description)
	}
	m.picker = newList(labels)
	m.show(picking)
}

// startEdit hands a copy of the lesson to the editor, as last edited here.
func (m *model) startEdit() tea.Cmd {
	step, at, _ := m.current()
	before := m.decisions[at].Text
	if before == "" {
		doc, err := m.Read(step.Path)
		if err != nil {
			m.notice = err.Error()
			return nil
		}
		before = doc.Text
	}
	var after string
	return tea.Exec(execFunc(func() (err error) {
		if after, err = m.Edit(step.Path, before); err == nil && after == before {
			err = errors.New("the text is unchanged, so nothing is decided")
		}
		return err
	}), func(err error) tea.Msg { return edited{after, err} })
}

func (m *model) finishEdit(result edited) {
	step, _, _ := m.current()
	switch step = step.As(prune.Edit); {
	case result.err != nil:
		m.notice = result.err.Error()
	case result.text == "":
		m.notice = "The text is empty; d deletes the lesson"
	default:
		step.Text = result.text
		m.decide(step)
	}
}

func (m *model) finishApply(err error) tea.Cmd {
	if err == nil {
		return tea.Quit
	}
	m.notice = err.Error()
	if changed, ok := errors.AsType[*prune.ChangedError](err); ok {
		for at, step := range m.decisions {
			if slices.ContainsFunc(step.Files(), func(file string) bool { return slices.Contains(changed.Paths, file) }) {
				delete(m.decisions, at)
			}
		}
		var refs []string
		for _, file := range changed.Paths {
			refs = append(refs, m.Plan.Ref(file))
		}
		m.notice = "Nothing was written. Left out, because it changed meanwhile: " + strings.Join(refs, ", ")
	}
	m.show(summarising)
	return nil
}
