package search

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A passage is a part of a cue that is short enough to be about one thing. A
// pasted page as a whole shares many words with every lesson.
type passage struct {
	text   string
	weight float64
	doubt  float64 // the confidence that its best lesson must exceed
}

const (
	// longestPassage is about 70 words, in bytes.
	longestPassage = 420
	// maxErrorLines bounds the queries for one failure or pasted log.
	maxErrorLines = 3
	// Each further passage is a further chance of a false match, and pasted text
	// is less likely to be what the work is about than typed text.
	typedDoubt  = 1.0
	pastedDoubt = 2.5
	pastedShare = 0.7
)

// taskPassages returns a short task whole. Of a long one it returns the opening and
// the close, where people say what they want, and any errors pasted between.
func taskPassages(task string) []passage {
	task = strings.TrimSpace(task)
	if task == "" {
		return nil
	}
	if len(task) <= longestPassage {
		return []passage{{task, 1, 0}}
	}
	var parts []string
	for line := range strings.Lines(task) {
		for line = strings.TrimSpace(line); line != ""; {
			part := clip(line)
			parts, line = append(parts, part), strings.TrimSpace(line[len(part):])
		}
	}
	passages := []passage{{parts[0], 1, typedDoubt}, {parts[len(parts)-1], 1, typedDoubt}}
	for _, line := range errorLines(parts[1:max(1, len(parts)-1)]) {
		passages = append(passages, passage{line, pastedShare, pastedDoubt})
	}
	return passages
}

// failurePassages returns the lines of a command's output that say what went wrong,
// or if none does, its end.
func failurePassages(output string) []passage {
	var lines []string
	for line := range strings.Lines(output) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, clip(line))
		}
	}
	chosen := errorLines(lines)
	if len(chosen) == 0 && len(lines) > 0 {
		chosen = []string{clip(strings.Join(lines[max(0, len(lines)-3):], "\n"))}
	}
	var passages []passage
	for _, line := range chosen {
		passages = append(passages, passage{line, 1, typedDoubt})
	}
	return passages
}

// errorLines returns the first lines that tell of an error and the last: compilers
// put the cause first, and interpreters last.
func errorLines(lines []string) []string {
	var chosen []string
	for _, line := range lines {
		if !tellsOfError(line) || slices.Contains(chosen, line) {
			continue
		}
		chosen = append(chosen[:min(len(chosen), maxErrorLines-1)], line)
	}
	return chosen
}

func tellsOfError(line string) bool {
	line = strings.ToLower(line)
	if strings.HasPrefix(line, "at ") || strings.Count(line, " ") < 2 { // a stack frame, or a bare "FAIL"
		return false
	}
	return slices.ContainsFunc([]string{
		"error", "err!", "fail", "fatal", "panic", "exception", "cannot", "can't", "could not", "unable to", "not found",
		"no such", "denied", "refused", "invalid", "undefined", "expected", "timed out", "错误", "失败",
	}, func(sign string) bool { return strings.Contains(line, sign) })
}

// clip returns the start of text that fits in a passage, up to the end of a
// sentence or of a word if there is one.
func clip(text string) string {
	if len(text) <= longestPassage {
		return text
	}
	end := longestPassage
	for end > longestPassage-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	for _, stop := range [...]string{". ", "。", " "} {
		if at := strings.LastIndex(text[:end], stop); at > end/2 {
			return text[:at+len(stop)]
		}
	}
	return text[:end]
}
