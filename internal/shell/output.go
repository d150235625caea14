package shell

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// OutputLines yields the lines of a command's output that are not blank, trimmed and without
// the terminal's colour codes, which would run into the words after them.
func OutputLines(output string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(output) {
			if line = strings.TrimSpace(withoutColour(line)); line != "" && !yield(line) {
				return
			}
		}
	}
}

func withoutColour(line string) string {
	pieces := strings.Split(line, "\x1b[")
	for i := 1; i < len(pieces); i++ {
		code := strings.TrimLeft(pieces[i], "0123456789;?")
		pieces[i] = code[min(1, len(code)):] // a letter ends it
	}
	return strings.Join(pieces, "")
}

// MentionsError reports whether a line may say what went wrong. It picks the telling lines from
// the output of a command that is known to have failed, so it leans towards yes.
func MentionsError(line string) bool {
	return containsAny(strings.ToLower(line),
		"error", "err!", "fail", "fatal", "panic", "exception", "assert", "cannot", "can't", "could not", "unable to", "not found",
		"no such", "denied", "refused", "invalid", "undefined", "expected", "timed out", "✗", "✕", "错误", "失败",
	) || positionParts(line) > 0
}

// positionParts counts the numbers in the "file.ext:line:column:" that a line starts with.
func positionParts(line string) (count int) {
	parts := strings.SplitN(line, ":", 4)
	for strings.Contains(parts[0], ".") && !strings.Contains(parts[0], " ") && count+2 < len(parts) && isNumber(parts[count+1]) {
		count++
	}
	return count
}

func isNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

func containsAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// incidental matches what differs between two runs of the same failure.
var incidental = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)` + strings.Join([]string{
		`\d{4}[-/]\d\d[-/]\d\d(t|\b)`, // dates
		`\b((mon|tue|wed|thu|fri|sat|sun),? +)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec) +\d+\b`, // as syslog writes them
		`\d\d?:\d\d(:\d\d)?([.,]\d+)?(z|[+-]\d\d:?\d\d| ?[ap]m)?\b`,                                      // times
		`:\d+\b|\(\d+(, ?\d+)?\)|\[\d+\]|^>? *\d+ *\|`,                                                   // positions and process ids
		`\b(lines?|ln|col|column|row|offset|position|pid|goroutine|thread|seed|attempt)[ :=#]*\d+`,
		`\b(\d+(\.\d+)? ?(ns|µs|μs|us|ms|s|m|h|secs?|seconds?|minutes?))+\b`,                     // durations
		`\b0x[0-9a-f]+|\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[0-9a-f]{12,}\b|\b\d{9,}\b`, // addresses, ids, epochs
		`(/tmp|/var/folders|\\temp)[/\\][^\s/\\]*`,                                               // scratch folders
	}, "|"))
})

// StableWords returns, sorted, the distinct words of a failure that do not vary from run to run.
func StableWords(failure string) []string {
	words := strings.FieldsFunc(incidental().ReplaceAllString(strings.ToLower(failure), " "), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
	slices.Sort(words)
	return slices.Compact(words)
}
