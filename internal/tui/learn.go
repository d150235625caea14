package tui

import (
	"context"
	"fmt"
	"io"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memo/internal/learn"
	"memo/internal/plain"
)

// A Triage is the candidates for a lesson, and the means to write one.
type Triage struct {
	Candidates []learn.Candidate
	// Write lets the person write a lesson, with the terminal to itself, and saves it.
	Write func(learn.Candidate) error
}

// RunTriage shows the candidates on a terminal until the person leaves, and returns those to dismiss.
func RunTriage(ctx context.Context, in io.Reader, out io.Writer, t Triage) ([]learn.Candidate, error) {
	m := newTriage(t)
	if err := show(ctx, in, out, m); err != nil || !m.finished {
		return nil, err
	}
	return m.toDismiss(), nil
}

// A fate is what was decided for a candidate.
type fate string

const (
	saved     fate = "saved"
	dismissed fate = "dismiss"
)

type triage struct {
	Triage
	console
	filtering bool
	fates     map[int]fate // by position in Candidates
	finished  bool         // the person left by the key that keeps the dismissals
}

type written struct{ err error }

func newTriage(t Triage) *triage {
	var labels []string
	for _, c := range t.Candidates {
		labels = append(labels, c.Summary+"\n"+string(c.Kind)+" "+c.ID)
	}
	return &triage{Triage: t, console: console{queue: newList(labels)}, fates: map[int]fate{}}
}

func (m *triage) toDismiss() (candidates []learn.Candidate) {
	for at, c := range m.Candidates {
		if m.fates[at] == dismissed {
			candidates = append(candidates, c)
		}
	}
	return candidates
}

func (m *triage) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if result, ok := msg.(written); ok && result.err != nil {
		m.notice = result.err.Error()
	} else if ok {
		m.decide(saved)
	}
	var typedInto *list
	if m.filtering {
		typedInto = &m.queue
	}
	return m, m.dispatch(msg, typedInto, m.press)
}

func (m *triage) decide(f fate) {
	at, _ := m.queue.current()
	m.fates[at] = f
	m.queue.move(1)
}

func (m *triage) press(key tea.KeyPressMsg) tea.Cmd {
	at, shown := m.queue.current()
	switch name := key.String(); {
	case name == "ctrl+c":
		return tea.Quit
	case name == "ctrl+z":
		return tea.Suspend
	case name == "esc":
		m.filtering = false
		m.queue.widen()
	case m.filtering:
		m.filtering = name != "enter"
		m.queue.press(key)
	case name == "q":
		m.finished = true
		return tea.Quit
	case m.tooSmall():
	case name == "/":
		m.filtering = true
	case name == "s":
		m.queue.move(1)
	case distance(name, 1) != 0:
		m.queue.move(distance(name, len(m.queue.shown)))
	case !shown || name != "d" && name != "enter":
	case m.fates[at] == saved:
		m.notice = "Its lesson is saved; memo undo takes that back"
	case name == "enter":
		return tea.Exec(execFunc(func() error { return m.Write(m.Candidates[at]) }), func(err error) tea.Msg { return written{err} })
	case m.fates[at] == dismissed:
		delete(m.fates, at)
	default:
		m.decide(dismissed)
	}
	return nil
}

func (m *triage) View() tea.View { return fullScreen(m.lines()) }

func (m *triage) lines() []string {
	if m.tooSmall() {
		return m.needsRoom("memo learn")
	}
	height := m.height - frameHeight
	body := append(m.queueLines(m.width, height/3), m.detailLines(m.width)...)
	if left := m.width * 2 / 5; m.width >= wideFrom {
		body = beside(m.queueLines(left, height), m.detailLines(m.width-left-gutter), left, height)
	}
	header := fit(bold().Render("memo learn")+fmt.Sprintf("  %d of %d decided", len(m.fates), len(m.Candidates)), m.width)
	first, second := hints(m.width, "enter", "write a lesson", "d", "dismiss", "s", "skip"), hints(m.width, "q", "finish", "/", "filter", "↑↓", "move", "ctrl+c", "leave, dismissing nothing")
	if m.filtering {
		first, second = m.queue.filterLines(m.width)
	}
	return m.frame(header, body, first, second)
}

func (m *triage) queueLines(width, height int) []string {
	return m.queueRows(width, height, func(at int) (state, name, note string) {
		const column = 12
		state = faint().Render(fit(" "+string(m.Candidates[at].Kind), column))
		if f := m.fates[at]; f != "" {
			state = good().Render(fit("✓ "+string(f), column))
		}
		return state, plain.Line(m.Candidates[at].Summary), ""
	})
}

func (m *triage) detailLines(width int) []string {
	at, ok := m.queue.current()
	if !ok {
		return nil
	}
	c := m.Candidates[at]
	lines := append([]string{rule(accent().Render(string(c.Kind))+" "+c.ID, faint().Render(fit(c.Tally(), min(len(c.Tally()), width/2))), width)}, wrap(plain.Line(c.Summary), width)...)
	evidence := c.Evidence()
	if copied := append(append([]string{}, c.Commands...), c.Symptoms...); len(copied) > 0 {
		evidence = append(evidence, "a lesson would be given: "+strings.Join(copied, "; "))
	}
	return append(lines, bullets(evidence, width)...)
}
