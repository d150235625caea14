package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"memo/internal/english"
	"memo/internal/shell"
)

// A passage is a part of a cue that is short enough to be about one thing. A
// pasted page as a whole shares many words with every lesson.
type passage struct {
	text      string
	weight    float64
	threshold float64 // the confidence that its best lesson must exceed
}

const (
	// longestPassage is about 70 words, in bytes.
	longestPassage = 420
	// These bound the queries for one long prompt, failure or pasted log.
	maxMiddleParts = 3
	maxErrorLines  = 3
)

// Each further passage is a further chance of a false match, and the middle of a
// long prompt is more often pasted than typed.
const (
	edgeThreshold    = 1.2
	middleThreshold  = 5.0
	failureThreshold = 3.5
	middleWeight     = 0.7
)

// taskPassages returns a short task whole. Of a long one it returns the opening and
// the close, where people say what they want; and from between them any errors, or
// else the first paragraphs.
func taskPassages(task string) []passage {
	task = strings.TrimSpace(task)
	if task == "" {
		return nil
	}
	if len(task) <= longestPassage {
		return []passage{{task, 1, 0}}
	}
	parts := paragraphs(task)
	last := len(parts) - 1
	if last < 1 {
		return []passage{{clip(task), 1, edgeThreshold}}
	}
	passages := []passage{{parts[0], 1, edgeThreshold}, {parts[last], 1, edgeThreshold}}
	middle := errorLines(strings.Join(parts[1:last], "\n"))
	if len(middle) == 0 {
		middle = parts[1:min(last, 1+maxMiddleParts)]
	}
	for _, text := range middle {
		passages = append(passages, passage{text, middleWeight, middleThreshold})
	}
	return passages
}

// paragraphs cuts a prompt at blank lines and fences, and wherever a passage is full.
// Its first and last lines stand alone, since pasted text often touches them.
func paragraphs(prompt string) []string {
	var parts []string
	open := false
	for line := range strings.Lines(prompt) {
		isLast := !strings.HasSuffix(line, "\n")
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "```") {
			open = false
			continue
		}
		if open && !isLast && len(parts) > 1 && len(parts[len(parts)-1])+len(line) < longestPassage {
			parts[len(parts)-1] += "\n" + line
			continue
		}
		for open = true; line != ""; {
			part := clip(line)
			parts, line = append(parts, part), strings.TrimSpace(line[len(part):])
		}
	}
	return parts
}

// failurePassages returns the lines of a command's output that say what went wrong,
// or if none does, its end.
func failurePassages(output string) []passage {
	chosen := errorLines(output)
	if len(chosen) == 0 && strings.TrimSpace(output) != "" {
		lines := slices.Collect(shell.OutputLines(output))
		chosen = []string{clip(strings.Join(lines[max(0, len(lines)-maxErrorLines):], "\n"))}
	}
	var passages []passage
	for _, line := range chosen {
		passages = append(passages, passage{line, 1, failureThreshold})
	}
	return passages
}

// errorLines returns the first lines that tell of an error and the last: compilers
// put the cause first, and interpreters last.
func errorLines(text string) []string {
	var chosen []string
	for line := range shell.OutputLines(text) {
		if strings.HasPrefix(line, "at ") || len(line) < len("error: x y") { // a stack frame, or a bare "FAIL"
			continue
		}
		if line = clip(line); shell.MentionsError(line) && !slices.Contains(chosen, line) {
			chosen = append(chosen[:min(len(chosen), maxErrorLines-1)], line)
		}
	}
	return chosen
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
	for _, at := range [...]int{lastSentence(text[:end]), strings.LastIndexByte(text[:end], ' ') + 1} {
		if at > end/2 {
			return text[:at]
		}
	}
	return text[:end]
}

// lastSentence returns where the last sentence of a text starts, after any list marker
// and before any emphasis.
func lastSentence(text string) (start int) {
	for at := range english.Sentences(text) {
		start = len(strings.TrimRight(text[:at], `*"`))
	}
	if start > 0 && strings.HasPrefix(text[start:], "- ") {
		return start + len("- ")
	}
	return start
}
