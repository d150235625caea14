package memory

import (
	"errors"
	"strings"
)

// ErrTooIntricate means that a body would take too long to parse as Markdown.
var ErrTooIntricate = errors.New("has too many brackets or nested markers in one paragraph to parse; put such text in a code block")

// tooIntricate estimates the parser's work, which is quadratic in two things: the
// openers in a paragraph times its length, and the nesting of a line. The budget
// is about a fifth of a second; a 200 KB lesson of prose uses a thousandth of it.
func tooIntricate(body string) bool {
	const (
		budget       = 200e6
		costPerLevel = 100 // of keeping one open list or quote alive over one line
	)
	var work, openers, length, deepest float64
	fenced := false
	for line := range strings.Lines(body) {
		content := strings.TrimLeft(line, " \t>-*+0123456789.)")
		prefix := line[:len(line)-len(content)]
		levels := float64(strings.Count(prefix, " ")/2 + 2*strings.Count(prefix, "\t") + strings.Count(prefix, ">"))
		if strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`") {
			fenced = !fenced
		}
		if !fenced && strings.TrimSpace(prefix) != "" {
			deepest = max(deepest, min(levels, float64(len(prefix)-strings.Count(prefix, " "))))
			work += levels * float64(len(line))
		}
		work += deepest * costPerLevel
		if blank := strings.TrimSpace(line) == ""; blank || fenced || strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") {
			work, openers, length = work+openers*length, 0, 0
		}
		if !fenced {
			openers += float64(strings.Count(line, "[") + strings.Count(line, "<") + strings.Count(line, "```"))
			length += float64(len(line))
		}
	}
	return work+openers*length > budget
}
