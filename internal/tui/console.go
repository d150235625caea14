package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memo/internal/plain"
)

const (
	// From this width the queue stands beside the lesson instead of above it.
	wideFrom = 120
	// Under these the screen cannot hold one line of each part.
	leastWidth, leastHeight = 40, 14
	// The lines of the header and the footer.
	frameHeight = 3
)

// A console is what the screens of prune and learn have in common: a queue between a header and a footer.
type console struct {
	width, height int
	queue         list
	notice        string // shown until the next key
}

func (*console) Init() tea.Cmd { return nil }

// dispatch takes an event of the terminal's, given the list whose filter is being typed, if any.
func (c *console) dispatch(msg tea.Msg, typedInto *list, press func(tea.KeyPressMsg) tea.Cmd) tea.Cmd {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		c.width, c.height = msg.Width, msg.Height
	case tea.KeyPressMsg:
		c.notice = ""
		return press(msg)
	case tea.PasteMsg:
		if typedInto != nil {
			typedInto.narrow(typedInto.filter + msg.Content)
		}
	}
	return nil
}

func fullScreen(lines []string) tea.View {
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	return view
}

func (c *console) tooSmall() bool { return c.width < leastWidth || c.height < leastHeight }

func (c *console) needsRoom(command string) []string {
	return wrap(fmt.Sprintf("%s needs %d columns and %d rows", command, leastWidth, leastHeight), c.width)
}

// frame fills the screen with a header, a body and two lines of hints, or a notice in their place.
func (c *console) frame(header string, body []string, first, second string) []string {
	lines := []string{header}
	for i := range c.height - frameHeight {
		lines = append(lines, fit(lineAt(body, i), c.width))
	}
	if c.notice != "" {
		notice := wrap(danger().Render(plain.Line(c.notice)), c.width)
		if first = notice[0]; len(notice) > 1 {
			second = strings.Join(notice[1:], " ")
		}
	}
	return append(lines, fit(first, c.width), fit(second, c.width))
}

// queueRows draws the queue, given the state, the name and any note of each row.
func (c *console) queueRows(width, height int, row func(at int) (state, name, note string)) []string {
	lines := make([]string, height)
	current, ok := c.queue.current()
	if !ok {
		lines[0] = "  Nothing matches; esc shows the whole queue"
	}
	for i, at := range c.queue.window(height) {
		state, name, note := row(at)
		cursor := " "
		if at == current {
			cursor, name = accent().Render("›"), bold().Render(name)
		}
		lines[i] = spread(cursor+state+name, note, width)
	}
	return lines
}
