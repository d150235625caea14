package tui

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"memo/prune"
)

// The styles use the terminal's own palette, which its theme keeps readable on a
// light or a dark background, and leave out yellow and white, which often are not.
// Whatever a style tells is also told by a word or a sign.

func bold() lipgloss.Style   { return lipgloss.NewStyle().Bold(true) }
func faint() lipgloss.Style  { return lipgloss.NewStyle().Faint(true) }
func danger() lipgloss.Style { return lipgloss.NewStyle().Foreground(lipgloss.Red).Bold(true) }
func good() lipgloss.Style   { return lipgloss.NewStyle().Foreground(lipgloss.Green) }
func accent() lipgloss.Style { return lipgloss.NewStyle().Foreground(lipgloss.Cyan) }

func styleOf(action prune.Action) lipgloss.Style {
	switch action {
	case prune.Delete:
		return lipgloss.NewStyle().Foreground(lipgloss.Red)
	case prune.Archive:
		return lipgloss.NewStyle().Foreground(lipgloss.Magenta)
	case prune.Confirm, prune.Fix:
		return good()
	case prune.Skip:
		return faint()
	}
	return accent()
}

// verb returns an action as its key names it.
func verb(action prune.Action) string {
	if action == prune.Confirm {
		return "keep"
	}
	return string(action)
}

// fit cuts or pads a styled line to exactly a width in cells.
func fit(line string, width int) string {
	line = ansi.Truncate(line, width, "…")
	return line + strings.Repeat(" ", max(width-lipgloss.Width(line), 0))
}

// spread puts two styled texts at the ends of a line. The left one gives way.
func spread(left, right string, width int) string {
	if right == "" {
		return fit(left, width)
	}
	return fit(fit(left, width-lipgloss.Width(right)-1)+" "+right, width)
}

// rule returns a horizontal line with a styled title at each end; either may be empty.
func rule(title, note string, width int) string {
	if note != "" {
		note = " " + note
	}
	room := width - lipgloss.Width(note)
	if title != "" {
		title = faint().Render("─") + " " + strings.TrimRight(fit(title, room-4), " ") + " "
	}
	return fit(title+faint().Render(strings.Repeat("─", max(room-lipgloss.Width(title), 0)))+note, width)
}

// wrap breaks a styled line at spaces, or failing that anywhere.
func wrap(line string, width int) []string {
	return strings.Split(lipgloss.Wrap(line, max(width, 2), ""), "\n")
}

// hang wraps a line after a prefix, and indents the rest to match.
func hang(prefix, line string, width int) []string {
	lines := wrap(line, width-lipgloss.Width(prefix))
	for i := range lines {
		lines[i], prefix = prefix+lines[i], strings.Repeat(" ", lipgloss.Width(prefix))
	}
	return lines
}

// beside joins two columns with a line between them.
func beside(left, right []string, leftWidth, height int) []string {
	lines := make([]string, height)
	for i := range lines {
		lines[i] = fit(lineAt(left, i), leftWidth) + faint().Render(" │ ") + lineAt(right, i)
	}
	return lines
}

// gutter is the width of what [beside] puts between the columns.
const gutter = 3

func lineAt(lines []string, i int) string {
	if i < len(lines) {
		return lines[i]
	}
	return ""
}

// hints lays out keys, each followed by what it does, leaving out those that do not fit.
func hints(width int, pairs ...string) string {
	line := ""
	for i := 0; i < len(pairs); i += 2 {
		if hint := bold().Render(pairs[i]) + " " + pairs[i+1] + "  "; lipgloss.Width(line+hint)-2 <= width {
			line += hint
		}
	}
	return strings.TrimRight(line, " ")
}
