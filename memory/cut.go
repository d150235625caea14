package memory

import "strings"

// Cut returns the edit that takes a section's lines out of their file. If a gap stands before
// them, the one after them goes too, so that no gap or rule is left doubled.
func Cut(doc *Document, section Span) Edit {
	before := ""
	for start := section.Start; start > doc.BodyStart; {
		line := doc.WholeLines(Span{start - 1, start})
		if !isSeparator(line.In(doc.Text)) {
			break
		}
		start, before = line.Start, doc.Text[line.Start:section.Start]
	}
	end := section.End
	for line := range strings.Lines(doc.Text[end:]) {
		if !isSeparator(line) || before == "" && section.Start > 0 || strings.TrimSpace(line) != "" && strings.TrimSpace(before) == "" {
			break
		}
		end += len(line)
	}
	return Edit{Start: section.Start, End: end}
}

// isSeparator reports whether a line is blank or a rule.
func isSeparator(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || len(line) > 2 && (strings.Trim(line, "-") == "" || strings.Trim(line, "*") == "" || strings.Trim(line, "_") == "")
}
