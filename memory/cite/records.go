package cite

import (
	"slices"

	"memo/memory"
)

// WithoutRecords drops the quotes and lines that stand under a dated heading in a lesson which is a
// log. They tell how the code was on that day, and nobody would bring them up to date. One or two
// dated headings make no log: they mostly say when a part of a lesson was learnt.
func WithoutRecords(lesson *memory.Document, citations []Citation) []Citation {
	const fewestDates = 3
	if len(citations) == 0 {
		return citations
	}
	var records []memory.Span
	open := 0 // the level of the dated heading whose section this is
	for _, block := range lesson.Outline().Blocks {
		level := lesson.HeadingLevel(block)
		if level > 0 && level <= open {
			open = 0
		}
		switch {
		case open > 0:
			records[len(records)-1].End = block.End
		case level > 0 && memory.HasDate(block.In(lesson.Text)):
			records, open = append(records, block.Span), level
		}
	}
	if len(records) < fewestDates {
		return citations
	}
	return filter(citations, func(c Citation) bool {
		return c.Kind != Line && !c.Kind.IsQuote() || !slices.ContainsFunc(records, func(s memory.Span) bool { return s.Contains(c.Start) })
	})
}
