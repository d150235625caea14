package tui

import (
	"fmt"
	"strings"

	"memo/prune"
)

// A pane is the part of a screen that scrolls: one text or two, each under a title.
type pane struct {
	width, height int // with the line of titles
	titles        []string
	columns       []text
}

func (m *model) pane() pane {
	whole := func(title string, lines []string) pane {
		return pane{m.width, m.height - frameHeight, []string{title}, []text{{width: m.width, lines: lines}}}
	}
	switch m.screen {
	case helping:
		return whole("Keys", helpLines(m.width))
	case explaining:
		step, _, _ := m.current()
		return whole(oneLine(step.Ref), bullets(step.Evidence, m.width))
	case summarising, applying:
		return whole("Nothing has been written yet", m.summaryLines())
	}
	return m.lessonPane()
}

func (p pane) length() int {
	length := 0
	for _, column := range p.columns {
		length = max(length, len(column.lines))
	}
	return length
}

// top returns the first line to show for a scroll position.
func (p pane) top(scroll int) int {
	rows := p.height - 1
	if scroll == atFirstMark {
		// The opening says what a lesson is about, so it gives way only to a mark out of sight.
		if scroll = 0; len(p.columns) == 1 && p.columns[0].firstMark > rows {
			scroll = p.columns[0].firstMark - rows/2
		}
	}
	return max(min(scroll, p.length()-rows), 0)
}

func (p pane) draw(scroll int) []string {
	top, rows := p.top(scroll), p.height-1
	var drawn [][]string
	for i, column := range p.columns {
		note := ""
		if n := len(column.lines); n > rows {
			note = faint().Render(fmt.Sprintf("%d–%d/%d", min(top+1, n), min(top+rows, n), n))
		}
		lines := column.lines[min(top, len(column.lines)):min(top+rows, len(column.lines))]
		drawn = append(drawn, append([]string{rule(bold().Render(p.titles[i]), note, column.width)}, lines...))
	}
	if len(drawn) == 1 {
		return drawn[0]
	}
	return beside(drawn[0], drawn[1], p.columns[0].width, p.height)
}

func (m *model) summaryLines() []string {
	steps := m.chosen()
	if len(steps) == 0 {
		return []string{"No decision changes anything."}
	}
	var counts, list []string
	for _, action := range prune.Actions() {
		before := len(list)
		for _, step := range steps {
			if step.Action == action {
				list = append(list, styleOf(action).Render(fit(verb(action), 8))+oneLine(step.Ref+step.Object()))
			}
		}
		if n := len(list) - before; n > 0 {
			counts = append(counts, styleOf(action).Render(fmt.Sprintf("%s %d", verb(action), n)))
		}
	}
	budgets := m.Plan.Budgets(steps)
	lines := wrap(strings.Join(counts, ", ")+". One memo undo reverses it all.", m.width)
	if saved := prune.Saved(budgets); saved.Tokens > 0 {
		lines = append(lines, "Saves "+saved.String()+".")
	}
	lines = append(lines, "")
	for _, budget := range budgets {
		if budget.After != budget.Before {
			lines = append(lines, fit(oneLine(budget.Agent), m.width/4)+" "+m.budgetBar(budget, m.width/4))
		}
	}
	return append(append(lines, ""), list...)
}

func bullets(evidence []string, width int) []string {
	var lines []string
	for _, line := range evidence {
		lines = append(lines, hang("• ", oneLine(line), width)...)
	}
	return lines
}

func helpLines(width int) []string {
	var lines []string
	for _, key := range [...][2]string{
		{"enter", "do what is proposed"},
		{"k", "keep: stamp the lesson as verified today"},
		{"d", "delete it; it stays in history"},
		{"a", "archive it: out of the index, found by search --archived"},
		{"m", "merge it into the lesson beside it, keeping both texts"},
		{"M", "merge it into a lesson that you pick"},
		{"p", "promote it to shared, for every agent"},
		{"f", "fix renamed paths and dangling index entries"},
		{"e", "edit a copy in $EDITOR"},
		{"s", "skip it this time"},
		{"b", "back: take back the last decision"},
		{"↑ ↓", "move in the queue; home and end go to its ends"},
		{"← →", "scroll the lesson; so do space, page up and page down"},
		{"tab", "show all of the evidence"},
		{"/", "filter by name, agent, action, reason or description"},
		{"q", "finish: see the summary, then apply it or not"},
		{"ctrl+c", "leave at once"},
	} {
		lines = append(lines, hang(bold().Render(fit(key[0], 8)), key[1], width)...)
	}
	return append(append(lines, ""), wrap(danger().Render(deadMark)+" marks a dead citation and "+accent().Render(movedMark)+" a renamed path, which keep also fixes. Nothing is written until you confirm the summary.", width)...)
}
