package lint

import (
	"strings"

	"memo/index"
	"memo/memory"
)

var conflictMarker = Rule{
	Name:     "conflict-marker",
	Severity: Error,
	On:       Everything,
	Summary:  "A merge conflict was left in the file",
	Explanation: "An agent reads both sides of a conflict as if both were true. In a lesson, keep the side that is " +
		"right and delete the markers. In an index, `memo index` settles it: every lesson stays listed, no deleted " +
		"one comes back, and the notes of both sides are kept.\n\n" +
		"Markers inside a code block are taken for an example.",
	Check: checkConflictMarkers,
}

// checkConflictMarkers reports each conflict once, and also the last marker of
// one that was half cleared away.
func checkConflictMarkers(page *Page) {
	const opening, closing = "<<<<<<<", ">>>>>>>"
	text := page.Doc.Text
	if !strings.Contains(text, opening) && !strings.Contains(text, closing) {
		return
	}
	help := "keep the side that is right and delete the markers"
	if page.Kind == Indexes && len(index.Conflicts(text)) > 0 {
		help = "run `memo index`"
	}
	var code []memory.Span
	for _, block := range page.Doc.Outline().Blocks {
		if block.Kind == memory.CodeBlock {
			code = append(code, block.Span)
		}
	}
	offset, reported := 0, false
	for line := range strings.Lines(text) {
		start := offset
		offset += len(line)
		line = strings.TrimRight(line, " \r\n")
		marker, _, _ := strings.Cut(line, " ")
		if marker != opening && marker != closing {
			continue
		}
		example := covers(code, start)
		if !example && (marker == opening || !reported) {
			page.Report(Finding{Start: start, End: start + len(line), Message: "a merge conflict was left here", Help: help})
		}
		reported = marker == opening && !example
	}
}
