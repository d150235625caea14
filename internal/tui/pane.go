package tui

import (
	"fmt"
	"slices"
	"strings"

	"memo/internal/plain"
	"memo/memory"
	"memo/prune"
)

// A pane is the part of a screen that scrolls: one text or two, each under a title.
type pane struct {
	width, height int // with the line of titles
	titles        []string
	columns       []column
}

func (m *model) pane() pane {
	whole := func(title string, lines []string) pane {
		return pane{m.width, m.height - frameHeight, []string{title}, []column{{width: m.width, lines: lines}}}
	}
	switch m.screen {
	case helping:
		return whole("Keys", helpLines(m.width))
	case explaining:
		step, _, _ := m.current()
		return whole(plain.Line(step.Ref), bullets(step.Evidence, m.width))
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
				list = append(list, styleOf(action).Render(fit(verb(action), 8))+plain.Line(step.Ref+step.Object()))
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
			lines = append(lines, fit(plain.Line(budget.Agent), m.width/4)+" "+m.budgetBar(budget, m.width/4))
		}
	}
	return append(append(lines, ""), list...)
}

func bullets(evidence []string, width int) []string {
	var lines []string
	for _, line := range evidence {
		lines = append(lines, hang("• ", plain.Line(line), width)...)
	}
	return lines
}

func helpLines(width int) []string {
	var lines []string
	for _, key := range [...][2]string{
		{"enter", "do what is proposed"},
		{"k", "keep: confirm that it is true of today's code"},
		{"x", "dismiss its first finding as wrong, for lint too"},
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

// The marks that follow a citation, so that it shows without colour too.
const deadMark, movedMark = "✗", "↪"

// A column is a lesson, or other text, laid out for one width.
type column struct {
	source string // the edited text that it was made from, if any
	width  int
	lines  []string
	// firstMark is the number of the first line with a dead citation, from 1, or 0.
	firstMark int
}

// column returns the lesson at a path, or its edited form, ready to draw.
func (m *model) column(file, edited string, step prune.Step, width int) column {
	if t, ok := m.columns[file]; ok && t.width == width && t.source == edited {
		return t
	}
	t := column{source: edited, width: width}
	doc, err := memory.NewDocument(file, edited), error(nil)
	if edited == "" {
		doc, err = m.Read(file)
	}
	if err != nil {
		t.lines = wrap(danger().Render(plain.Line(err.Error())), width)
	} else {
		t.layOut(doc, step)
	}
	m.columns[file] = t
	return t
}

func (t *column) layOut(doc *memory.Document, step prune.Step) {
	if description := doc.Field("description").Value; description != "" {
		t.add(plain.Line(description), step, bold().Render)
	}
	if paths := doc.Field("paths").CommaList(); len(paths) > 0 {
		t.add("paths: "+plain.Line(strings.Join(paths, ", ")), step, faint().Render)
	}
	if len(t.lines) > 0 {
		t.lines = append(t.lines, "")
	}
	body := strings.Trim(plain.Text(strings.ReplaceAll(doc.Body(), "\r\n", "\n")), "\n")
	for line := range strings.SplitSeq(strings.ReplaceAll(unwrap(body), "\t", "    "), "\n") {
		t.add(line, step, func(parts ...string) string { return parts[0] })
	}
}

// unwrap puts each paragraph on one line, since text that was wrapped for an editor
// comes out ragged in a narrower pane.
func unwrap(body string) string {
	var edits []memory.Edit
	for _, block := range memory.ParseOutline(body, 0).Blocks {
		if (block.Kind == memory.Paragraph || block.Kind == memory.ListItem) && !block.Quoted {
			edits = append(edits, memory.Edit{Start: block.Start, End: block.End, New: strings.Join(strings.Fields(block.In(body)), " ")})
		}
	}
	return memory.Apply(body, edits...)
}

// add wraps one safe line, with the step's citations marked and the rest rendered as given.
func (t *column) add(line string, step prune.Step, render func(...string) string) {
	var styled strings.Builder
	for line != "" {
		at, citation := firstCitation(line, slices.Concat(step.Dead, step.Moved))
		styled.WriteString(render(line[:at]))
		if slices.Contains(step.Dead, citation) {
			styled.WriteString(danger().Render(citation + deadMark))
		} else if citation != "" {
			styled.WriteString(accent().Render(citation + movedMark))
		}
		line = line[at+len(citation):]
	}
	marked := func(line string) bool { return strings.Contains(line, deadMark) }
	lines := wrap(styled.String(), t.width)
	if at := slices.IndexFunc(lines, marked); at >= 0 && len(step.Dead) > 0 && t.firstMark == 0 {
		t.firstMark = 1 + len(t.lines) + at
	}
	t.lines = append(t.lines, lines...)
}

// firstCitation finds the earliest, and there the longest, of the citations that stands
// whole in a line. For none it returns the line's length.
func firstCitation(line string, citations []string) (at int, found string) {
	for at := range len(line) {
		if at > 0 && (inName(line[at-1]) || line[at-1] == '/') {
			continue
		}
		for _, citation := range citations {
			if rest, ok := strings.CutPrefix(line[at:], citation); ok && (rest == "" || !inName(rest[0])) && len(citation) > len(found) {
				found = citation
			}
		}
		if found != "" {
			return at, found
		}
	}
	return len(line), ""
}

func inName(c byte) bool { return c == '_' || c == '-' || c-'0' < 10 || (c|0x20)-'a' < 26 }
