package tui

import (
	"cmp"
	"slices"
	"strings"

	"memo/internal/plain"
	"memo/memory"
)

// deadMark follows a dead citation, so that it shows without colour too.
const deadMark = "✗"

// A text is a lesson laid out for one width.
type text struct {
	source string // the edited text that it was made from, if any
	width  int
	lines  []string
	// firstMark is the first line with a dead citation, or 0.
	firstMark int
}

// text returns the lesson at a path, or its edited form, ready to draw.
func (m *model) text(file, edited string, dead []string, width int) text {
	if t, ok := m.texts[file]; ok && t.width == width && t.source == edited {
		return t
	}
	t := text{source: edited, width: width}
	doc, err := memory.NewDocument(file, edited), error(nil)
	if edited == "" {
		doc, err = m.Read(file)
	}
	if err != nil {
		t.lines = wrap(alarm().Render(safe(err.Error())), width)
	} else {
		t.layOut(doc, dead)
	}
	m.texts[file] = t
	return t
}

func (t *text) layOut(doc *memory.Document, dead []string) {
	if description := doc.Field("description").Value; description != "" {
		t.add(safe(description), dead, strong().Render)
	}
	if paths := doc.Field("paths").CommaList(); len(paths) > 0 {
		t.add("paths: "+safe(strings.Join(paths, ", ")), dead, faint().Render)
	}
	if len(t.lines) > 0 {
		t.lines = append(t.lines, "")
	}
	body := strings.Trim(plain.Text(strings.ReplaceAll(doc.Body(), "\r\n", "\n")), "\n")
	for line := range strings.SplitSeq(strings.ReplaceAll(body, "\t", "    "), "\n") {
		t.add(line, dead, func(parts ...string) string { return parts[0] })
	}
}

// add wraps one safe line, with the dead citations marked and the rest rendered as given.
func (t *text) add(line string, dead []string, render func(...string) string) {
	var styled strings.Builder
	for line != "" {
		at, citation := firstCitation(line, dead)
		styled.WriteString(render(line[:at]))
		if citation != "" {
			styled.WriteString(alarm().Render(citation + deadMark))
		}
		line = line[at+len(citation):]
	}
	marked := func(line string) bool { return strings.Contains(line, deadMark) }
	lines := wrap(styled.String(), t.width)
	if at := slices.IndexFunc(lines, marked); at >= 0 && len(dead) > 0 && !slices.ContainsFunc(t.lines, marked) {
		t.firstMark = len(t.lines) + at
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
