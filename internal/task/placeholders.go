package task

import (
	"regexp"
	"strings"
	"sync"

	"memo/internal/git"
)

// placeholder matches a marker in a comment or message, but not context.TODO() or Status.TODO.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`(^\s*[-*;%]*\s*|(//|#|/\*|<!--|--|\{#)\s*(.*\s)?|\b(panic|Error|Exception|fail)\(["'])@?(TODO|FIXME|XXX|TBD)($|[:(."']|\s+[^=])`,
		`(//|#|/\*)\s*(?i:todo|fixme)\s*[:(]`,
		`\b(todo|unimplemented)!\(|\b(raise|throw new) NotImplemented(Error|Exception)\b|= TODO\(`,
		`(?i)\b(panic|throw|raise|errors?\.(new|errorf)|fatalerror)\b.*["'](not (yet )?implemented|unimplemented)\b`,
		`(?i)(//|#|/\*)\s*(\.\.\.\s*)?(rest of (the )?(code|implementation)|your code here|implement (me|this|later)|placeholder\s*$)`,
	}, "|"))
})

func isPlaceholder(line string) bool { return placeholder().MatchString(strings.TrimSpace(line)) }

// findPlaceholders checks the added lines for work put off. A line that only moved is not new.
func findPlaceholders(changes []git.FileDiff) (CheckStatus, string) {
	moved := map[string]int{}
	for _, change := range changes {
		for _, line := range change.Removed {
			moved[strings.TrimSpace(line)]++
		}
	}
	var found []string
	for _, change := range changes {
		found = append(found, change.Flag(func(line string) bool {
			line = strings.TrimSpace(line)
			if moved[line] > 0 {
				moved[line]--
				return false
			}
			return isPlaceholder(line)
		})...)
	}
	return failFor(found)
}
