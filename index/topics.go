package index

import (
	"slices"
	"strings"

	"memo/internal/plain"
	"memo/memory"
)

// A Topic is what a file says under one heading, up to the next that is no part of a lesson.
// It is coarser than a section of [memory.Split], so that one line can stand for many.
type Topic struct {
	// Headings has its own heading last, after those that it stands under. The file's title is not
	// among them, so the topic under that has none.
	Headings []string
	Line     int
	// Runs are all its lines, with its heading and without those that stay.
	Runs []memory.Span
	// Notes are the sections of [memory.Split] among them.
	Notes []memory.Section
	// Mixed is set if some lines stay.
	Mixed bool

	opening memory.Span // its first block of text
}

// Heading returns the topic's own heading; "" for the one under the title.
func (t Topic) Heading() string {
	if len(t.Headings) == 0 {
		return ""
	}
	return t.Headings[len(t.Headings)-1]
}

// HasText reports whether the topic is more than a heading.
func (t Topic) HasText() bool { return t.opening.End > 0 }

// Topics returns the topics of a document. The lines of the spans that stay, which are in order,
// are in none of them.
func Topics(doc *memory.Document, stay []memory.Span) []Topic {
	sections := memory.Split(doc)
	topics, starts, levels := []Topic{{Line: 1}}, []int{doc.BodyStart}, []int(nil)
	for _, block := range doc.Outline().Blocks {
		lines, last := doc.WholeLines(block.Span), &topics[len(topics)-1]
		inSection := func(s memory.Section) bool { return s.Start < lines.Start && lines.Start < s.End }
		switch level := doc.HeadingLevel(block); {
		case overlaps(stay, lines):
		case level == 0 || slices.ContainsFunc(sections, inSection):
			if !last.HasText() {
				last.opening = block.Span
			}
		case level == 1 && len(topics) == 1 && !last.HasText() && starts[0] == doc.BodyStart: // the title
			starts[0] = lines.End
		default:
			levels = slices.DeleteFunc(levels, func(above int) bool { return above >= level })
			line, _ := doc.Position(lines.Start)
			topics = append(topics, Topic{Headings: append(slices.Clone(last.Headings[:len(levels)]), block.In(doc.Text)), Line: line})
			starts, levels = append(starts, lines.Start), append(levels, level)
		}
	}
	for i, end := range append(starts[1:len(starts):len(starts)], len(doc.Text)) {
		whole := memory.Span{Start: starts[i], End: end}
		topics[i].Runs, topics[i].Mixed = Gaps(doc, whole, stay), overlaps(stay, whole)
		for ; len(sections) > 0 && sections[0].Start < end; sections = sections[1:] {
			if !overlaps(stay, sections[0].Span) {
				topics[i].Notes = append(topics[i].Notes, sections[0])
			}
		}
	}
	return topics
}

// overlaps reports whether a span shares a byte with any of some that are in order.
func overlaps(spans []memory.Span, span memory.Span) bool {
	i, _ := slices.BinarySearchFunc(spans, span.Start+1, func(s memory.Span, offset int) int { return s.End - offset })
	return i < len(spans) && spans[i].Start < span.End
}

// Gaps returns the stretches of whole that lie between some spans in order, without the blank lines at their ends.
func Gaps(doc *memory.Document, whole memory.Span, spans []memory.Span) (gaps []memory.Span) {
	start := whole.Start
	for _, span := range append(slices.Clip(spans), memory.Span{Start: whole.End, End: whole.End}) {
		if gap := trimmed(doc.Text, memory.Span{Start: start, End: min(max(start, span.Start), whole.End)}, " \t\r\n"); gap.Start < gap.End {
			gaps = append(gaps, doc.WholeLines(gap))
		}
		if start = max(start, span.End); start >= whole.End {
			break
		}
	}
	return gaps
}

// Topics returns the topics of an index. Its entries stay, with what is indented under them.
func (x *Index) Topics() []Topic {
	entries := x.AllEntries()
	slices.SortFunc(entries, func(a, b ListEntry) int { return a.Lines.Start - b.Lines.Start })
	var stay []memory.Span
	for _, entry := range entries {
		span, end := entry.Lines, entry.Lines.End
		indent := len(span.In(x.Text)) - len(strings.TrimLeft(span.In(x.Text), " \t"))
		for line := range strings.Lines(x.Text[end:]) {
			if end += len(line); strings.TrimSpace(line) == "" {
				continue
			} else if len(line)-len(strings.TrimLeft(line, " \t")) <= indent {
				break
			}
			span.End = end
		}
		if n := len(stay); n == 0 || stay[n-1].End < span.End {
			stay = append(stay, span)
		}
	}
	return Topics(x.Document, stay)
}

// A Passage is lines of a file that are to be a lesson of their own.
type Passage struct {
	Spans       []memory.Span
	Line        int
	Name        string // a file's stem, which may be taken
	Description string
}

// Whole returns all of a topic as a passage. A heading of a few words says too little for a hook,
// so the opening of the text follows it.
func (t Topic) Whole(doc *memory.Document) Passage {
	const fewestWords = 4
	title := memory.TitleOf(t.Heading())
	isShort := func(text string) bool { return strings.Count(memory.Slug(text), "-") < fewestWords-1 }
	name := title
	if opening := memory.TitleOf(t.opening.In(doc.Text)); title == "" {
		name, title = opening, opening
	} else if leadsIn := strings.HasSuffix(opening, ":"); isShort(title) && opening != "" && (!leadsIn || !isShort(opening)) {
		if n := len(t.Headings); n > 1 && !strings.Contains(memory.Slug(title), "-") { // "Gotchas" of what?
			title = memory.TitleOf(t.Headings[n-2]) + ", " + title
		}
		name, title = title, strings.TrimSuffix(title, ":")+": "+strings.TrimSuffix(opening, ":")
	}
	return Passage{t.Runs, t.Line, memory.NameFor(name), title}
}

// PassageOf returns one or more sections under a heading, which may be "", as one passage.
func PassageOf(heading string, sections ...memory.Section) Passage {
	p, titles := Passage{Line: sections[0].Line, Name: sections[0].Name}, make([]string, len(sections))
	for i, section := range sections {
		p.Spans, titles[i] = append(p.Spans, section.Span), strings.TrimSuffix(section.Title, ".")
	}
	if p.Description = strings.Join(titles, "; "); heading != "" {
		p.Description = strings.TrimSuffix(memory.TitleOf(heading), ":") + ": " + p.Description
	}
	if heading != "" && len(sections) > 1 {
		p.Name = memory.NameFor(heading)
	}
	return p
}

// LongestDescription is the length of line that hosts advise for an index.
const LongestDescription = 150

// Lesson returns the passage as a lesson at a path: a description of at most so many characters, a
// date unless that is "", and then its lines as they are.
func (p Passage) Lesson(doc *memory.Document, file string, longest int, date string) *memory.Lesson {
	head := "---\ndescription: " + memory.Quote(plain.Cut(plain.Line(p.Description), longest)) + "\n"
	if date != "" {
		head += "date: " + date + "\n"
	}
	var text strings.Builder
	text.WriteString(doc.Native(head + "---\n"))
	for i, span := range p.Spans {
		if i == 0 || span.Start > p.Spans[i-1].End {
			text.WriteString(doc.Native("\n"))
		}
		if text.WriteString(span.In(doc.Text)); doc.Text[span.End-1] != '\n' {
			text.WriteString(doc.Native("\n"))
		}
	}
	return memory.NewLesson(memory.NewDocument(file, text.String()))
}
