package tui

import (
	"cmp"
	"slices"
	"strings"

	"memo/internal/plain"
	"memo/memory"
	"memo/prune"
)

// The marks that follow a citation, so that it shows without colour too.
const deadMark, movedMark = "✗", "↪"

// A text is a lesson laid out for one width.
type text struct {
	source string // the edited text that it was made from, if any
	width  int
	lines  []string
	// firstMark is the number of the first line with a dead citation, from 1, or 0.
	firstMark int
}

// text returns the lesson at a path, or its edited form, ready to draw.
func (m *model) text(file, edited string, step prune.Step, width int) text {
	if t, ok := m.texts[file]; ok && t.width == width && t.source == edited {
		return t
	}
	t := text{source: edited, width: width}
	doc, err := memory.NewDocument(file, edited), error(nil)
	if edited == "" {
		doc, err = m.Read(file)
	}
	if err != nil {
		t.lines = wrap(danger().Render(oneLine(err.Error())), width)
	} else {
		t.layOut(doc, step)
	}
	m.texts[file] = t
	return t
}

func (t *text) layOut(doc *memory.Document, step prune.Step) {
	if description := doc.Field("description").Value; description != "" {
		t.add(oneLine(description), step, bold().Render)
	}
	if paths := doc.Field("paths").CommaList(); len(paths) > 0 {
		t.add("paths: "+oneLine(strings.Join(paths, ", ")), step, faint().Render)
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
func (t *text) add(line string, step prune.Step, render func(...string) string) {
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

// firstCitation finds the earliest of the citations that stands whole in a line. For
// none it returns the line's length.
func firstCitation(line string, citations []string) (at int, found string) {
	at = len(line)
	for _, citation := range citations {
		for from := 0; citation != ""; {
			i := strings.Index(line[from:], citation)
			if i < 0 {
				break
			}
			start, end := from+i, from+i+len(citation)
			if (start == 0 || !inName(line[start-1]) && line[start-1] != '/') && (end == len(line) || !inName(line[end])) {
				if cmp.Or(cmp.Compare(start, at), cmp.Compare(len(found), len(citation))) < 0 {
					at, found = start, citation
				}
				break
			}
			from = start + 1
		}
	}
	return at, found
}

func inName(c byte) bool { return c == '_' || c == '-' || c-'0' < 10 || (c|0x20)-'a' < 26 }
