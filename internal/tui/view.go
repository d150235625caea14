package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"memo/internal/plain"
	"memo/prune"
)

func (m *model) View() tea.View { return fullScreen(m.lines()) }

func (m *model) lines() []string {
	if m.tooSmall() {
		return m.needsRoom("memo prune")
	}
	height := m.height - frameHeight
	var body []string
	switch {
	case m.screen == picking:
		body = m.pickerLines(height)
	case m.screen != reviewing && m.screen != filtering:
		body = m.pane().draw(m.scroll)
	case m.width >= wideFrom:
		body = beside(m.queueLines(m.queueWidth(), height), m.detailLines(), m.queueWidth(), height)
	default:
		body = append(m.queueLines(m.width, m.queueHeight()), m.detailLines()...)
	}
	first, second := m.footer()
	return m.frame(m.header(), body, first, second)
}

func (m *model) queueWidth() int  { return min(m.width*2/7, 60) }
func (m *model) queueHeight() int { return m.height / 6 }

func (m *model) header() string {
	title := bold().Render("memo prune") + fmt.Sprintf("  %d of %d decided", len(m.decisions), len(m.Plan.Steps))
	step, _, ok := m.current()
	budgets := m.Plan.Budgets(m.chosen())
	at := slices.IndexFunc(budgets, func(b prune.Budget) bool { return ok && b.Path == m.Plan.IndexOf(step) })
	if at < 0 || m.screen == summarising || m.screen == applying {
		return fit(title, m.width)
	}
	budget := m.budgetBar(budgets[at], min(m.width/6, 24))
	if room := m.width - 66; room > 0 {
		budget = strings.TrimRight(fit(plain.Line(budgets[at].Agent), room), " ") + " " + budget
	}
	return spread(title, budget, m.width)
}

// budgetBar draws how full an index would be, and what has been freed.
func (m *model) budgetBar(budget prune.Budget, width int) string {
	before, after := budget.Before.Share(m.Plan.Cap()), budget.After.Share(m.Plan.Cap())
	used, freed := prune.Cells(after, width), prune.Cells(before, width)
	style := good()
	if after > 1 {
		style = danger()
	}
	return style.Render(strings.Repeat("█", used)) + good().Render(strings.Repeat("▒", max(freed-used, 0))) +
		faint().Render(strings.Repeat("·", width-max(used, freed))) + " " + style.Render(prune.Fullness(budget.After.Size, m.Plan.Cap()))
}

func (m *model) queueLines(width, height int) []string {
	return m.queueRows(width, height, func(at int) (action, name, why string) {
		step, name := m.Plan.Steps[at], plain.Line(m.Plan.Steps[at].Ref)
		action = faint().Render(fit("  "+verb(step.Action)+"?", 11))
		if decision, ok := m.decisions[at]; ok {
			action = styleOf(decision.Action).Render(fit("✓ "+verb(decision.Action), 11))
		}
		if width >= 72 && len(step.Reasons) > 0 {
			why = faint().Render(string(step.Reasons[0]))
		} else {
			name = strings.TrimPrefix(name, plain.Line(step.Agent())+"/") // the lesson's title gives the agent
		}
		return action, name, why
	})
}

func (m *model) detailSize() (width, height int) {
	if m.width >= wideFrom {
		return m.width - m.queueWidth() - gutter, m.height - frameHeight
	}
	return m.width, m.height - frameHeight - m.queueHeight()
}

func (m *model) detailLines() []string {
	if _, _, ok := m.current(); !ok {
		return nil
	}
	return append(m.evidenceLines(), m.pane().draw(m.scroll)...)
}

// evidenceLines shows the case for the current step, in at most two fifths of the
// room. The last line, with the lesson's age and links, always shows.
func (m *model) evidenceLines() []string {
	step, _, _ := m.current()
	width, height := m.detailSize()
	title := styleOf(step.Action).Bold(true).Render(verb(step.Action)) + plain.Line(step.Object()) + "?"
	lines := []string{rule(title, faint().Render(fit(reasons(step), min(len(reasons(step)), max(width-lipgloss.Width(title)-6, 8)))), width)}

	room := max(height*2/5-1, 2)
	wrapped, cut := bullets(step.Evidence, width), []string(nil)
	for _, evidence := range step.Evidence {
		cut = append(cut, "• "+plain.Line(evidence))
	}
	switch {
	case len(wrapped) <= room:
		return append(lines, wrapped...)
	case len(cut) <= room:
		return append(lines, cut...)
	}
	more := faint().Render(fmt.Sprintf("• and %d more; tab shows it all", len(cut)-room+1))
	return slices.Concat(lines, cut[:room-2], []string{more, cut[len(cut)-1]})
}

func reasons(step prune.Step) string {
	var names []string
	for _, reason := range step.Reasons {
		names = append(names, string(reason))
	}
	return strings.Join(names, ", ")
}

// lessonPane holds the current lesson, and beside it the one that it resembles.
func (m *model) lessonPane() pane {
	step, at, ok := m.current()
	if !ok {
		return pane{}
	}
	width, height := m.detailSize()
	decision := m.decisions[at]
	p := pane{width: width, height: height - len(m.evidenceLines()), titles: []string{plain.Line(step.Ref)}}
	other := cmp.Or(decision.Into, step.Into, lineAt(step.With, 0))
	if other == "" {
		p.columns = []column{m.column(step.Path, decision.Text, step, width)}
		return p
	}
	half := (width - gutter) / 2
	p.titles = append(p.titles, plain.Line(m.Plan.Ref(other)))
	p.columns = []column{m.column(step.Path, decision.Text, step, half), m.column(other, "", m.stepOn(other), half)}
	return p
}

// stepOn returns the plan's step for a lesson, or the zero Step.
func (m *model) stepOn(file string) prune.Step {
	if at := slices.IndexFunc(m.Plan.Steps, func(s prune.Step) bool { return s.Path == file }); at >= 0 {
		return m.Plan.Steps[at]
	}
	return prune.Step{}
}

func (m *model) pickerLines(height int) []string {
	step, _, _ := m.current()
	rows := height / 3
	lines := []string{rule("Merge "+bold().Render(plain.Line(step.Ref))+" into", "", m.width)}
	current, ok := m.picker.current()
	for _, at := range m.picker.window(rows) {
		line := "  " + plain.Line(m.Plan.Ref(m.partners[at]))
		if at == current {
			line = accent().Render("› ") + bold().Render(line[2:])
		}
		lines = append(lines, line)
	}
	if !ok {
		return append(lines, "  Nothing matches")
	}
	lines = append(lines, make([]string, rows+1-len(lines))...)
	partner := m.partners[current]
	preview := pane{m.width, height - len(lines), []string{plain.Line(m.Plan.Ref(partner))}, []column{m.column(partner, "", m.stepOn(partner), m.width)}}
	return append(lines, preview.draw(0)...)
}

func (m *model) footer() (first, second string) {
	switch step, _, _ := m.current(); m.screen {
	case filtering, picking:
		first, second = m.typedInto().filterLines(m.width)
	case helping, explaining:
		second = hints(m.width, "esc", "return")
	case summarising:
		second = hints(m.width, "y", "apply", "esc", "return", "n", "leave, writing nothing", "b", "back", "↑↓", "scroll")
	case applying:
		second = "Applying…"
	default:
		first = hints(m.width, "enter", cmp.Or(verb(step.Action), "accept"), "k", "keep", "d", "delete", "a", "archive", "m", "merge", "e", "edit", "s", "skip", "b", "back")
		second = hints(m.width, "?", "help", "q", "finish", "/", "filter", "↑↓", "move", "←→", "scroll", "tab", "evidence", "x", "dismiss", "f", "fix", "p", "promote")
		if m.queue.filter != "" {
			second = hints(m.width, "?", "help", "q", "finish", "esc", fmt.Sprintf("drop the filter /%s (%d)", plain.Line(m.queue.filter), len(m.queue.shown)))
		}
	}
	return first, second
}

// filterLines returns the footer while the list's filter is typed.
func (l *list) filterLines(width int) (first, second string) {
	return "/" + plain.Line(l.filter) + "█" + faint().Render(fmt.Sprintf("  %d of %d", len(l.shown), len(l.labels))),
		hints(width, "enter", "choose", "esc", "cancel", "↑↓", "move")
}
