package tui

import (
	tea "charm.land/bubbletea/v2"

	"memo/prune"
)

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	name := key.String()
	switch {
	case m.screen == applying:
	case name == "ctrl+c", name == "q" && m.tooSmall():
		return tea.Quit
	case name == "ctrl+z":
		return tea.Suspend
	case m.tooSmall(): // nothing is decided about a lesson that cannot be shown
	case m.typedInto() != nil:
		m.pressInList(key)
	case m.scrollBy(name):
	case m.screen == helping || m.screen == explaining:
		m.show(reviewing)
	case m.screen == summarising:
		return m.pressInSummary(name)
	default:
		return m.pressInReview(name)
	}
	return nil
}

func (m *model) pressInReview(name string) tea.Cmd {
	if action := actionOf(name); action != "" {
		return m.act(action)
	}
	switch name {
	case "enter":
		if step, _, ok := m.current(); ok {
			return m.act(step.Action)
		}
	case "M":
		m.pick()
	case "b", "backspace":
		m.back()
	case "up", "down", "home", "end":
		m.queue.move(distance(name, len(m.queue.shown)))
		m.show(reviewing)
	case "/":
		m.show(filtering)
	case "esc":
		m.queue.widen()
	case "tab":
		m.show(explaining)
	case "?":
		m.show(helping)
	case "q":
		if len(m.chosen()) == 0 {
			return tea.Quit
		}
		m.show(summarising)
	}
	return nil
}

func actionOf(key string) prune.Action {
	return map[string]prune.Action{
		"k": prune.Confirm, "d": prune.Delete, "a": prune.Archive, "m": prune.Merge,
		"p": prune.Promote, "f": prune.Fix, "e": prune.Edit, "s": prune.Skip, "x": prune.Dismiss,
	}[key]
}

// distance returns how far a key moves in a list of n rows.
func distance(key string, n int) int {
	return map[string]int{"up": -1, "down": 1, "home": -n, "end": n}[key]
}

// scrollBy scrolls the text on the screen, and reports whether key is one that does.
func (m *model) scrollBy(key string) bool {
	pane := m.pane()
	page, by := max(pane.height-2, 1), 0
	switch arrows := m.screen != reviewing; {
	case key == "space" || key == "pgdown" || key == "right":
		by = page
	case key == "pgup" || key == "left":
		by = -page
	case arrows && (key == "up" || key == "down"):
		by = distance(key, 0)
	default:
		return false
	}
	m.scroll = max(pane.top(m.scroll)+by, 0)
	m.scroll = pane.top(m.scroll)
	return true
}

// Only y applies, and only n discards: enter and q, which lead here and may be
// pressed once too often, do neither.
func (m *model) pressInSummary(name string) tea.Cmd {
	switch steps := m.chosen(); {
	case name == "n", len(steps) == 0 && (name == "q" || name == "y"):
		return tea.Quit
	case name == "y":
		m.screen = applying
		return func() tea.Msg { return applied{m.Apply(steps)} }
	case name == "b" || name == "backspace":
		m.back()
	case name == "esc":
		m.show(reviewing)
	}
	return nil
}

// typedInto returns the list whose filter is being typed, or nil.
func (m *model) typedInto() *list {
	switch m.screen {
	case filtering:
		return &m.queue
	case picking:
		return &m.picker
	}
	return nil
}

func (m *model) pressInList(key tea.KeyPressMsg) {
	l := m.typedInto()
	switch key.String() {
	case "esc":
		l.widen()
		m.show(reviewing)
	case "enter":
		partner, found := l.current()
		wasPicking := m.screen == picking
		m.show(reviewing)
		if step, _, _ := m.current(); wasPicking && found {
			step.Into = m.partners[partner]
			m.decide(step.As(prune.Merge))
		}
	default:
		l.press(key)
	}
}

// press takes a key that is typed into the list's filter.
func (l *list) press(key tea.KeyPressMsg) {
	switch name := key.String(); name {
	case "up", "down":
		l.move(distance(name, 0))
	case "backspace":
		typed := []rune(l.filter)
		l.narrow(string(typed[:max(len(typed)-1, 0)]))
	case "ctrl+u":
		l.narrow("")
	default:
		if key.Text != "" {
			l.narrow(l.filter + key.Text)
		}
	}
}
