package statement

import (
	"strconv"
	"strings"
)

// A role is what a word does in a statement.
type role uint8

const (
	plainWord role = iota
	figure
	unit
	counter   // a noun that numbers things: the 3 of "step 3" is a name
	negation  // turns the statement round
	opposite  // the negative of another word
	contrast  // introduces what is not meant
	emphasis  // changes nothing
	condition // opens a clause that qualifies the statement
	occasion  // ties the statement to its place
)

func roleOf(word string) role {
	if digits := strings.TrimPrefix(word[:min(len(word), 2)], "v"); digits != "" && digits[0]-'0' < 10 {
		if _, suffix := splitFigure(word); suffix == "" || suffix == "x" || unitOf(suffix).name != "" {
			return figure
		}
		return plainWord // a hash, 2d, 3rd
	}
	switch word {
	case "not", "no", "never", "dont", "doesnt", "cannot", "cant", "wont", "isnt", "arent", "shouldnt", "mustnt",
		"avoid", "forbid", "forbids", "prohibit", "prohibits",
		"不要", "不能", "禁止":
		return negation
	case "instead", "rather":
		return contrast
	case "always", "must", "ever", "now", "currently", "still", "longer", "anymore", "important", "note", "必须":
		return emphasis
	case "was", "were", "had", "did", "didnt", "wasnt", "werent", "passed", "failed", "took", "found", "ran",
		"added", "delivered", "shipped", "previously":
		return occasion
	case "if", "when", "whenever", "unless", "where", "which", "whose", "that", "with", "because", "since", "so":
		return condition
	case "step", "phase", "stage", "round", "part", "item", "case", "option", "line", "lines", "row", "page", "section",
		"rule", "level", "layer", "tier", "wave", "sprint", "iteration", "plan", "task", "issue", "ticket", "pr", "adr", "rfc",
		"lesson", "shard", "queue", "example", "scenario", "attempt", "tasks", "session", "code", "status", "http", "exit":
		return counter
	}
	switch {
	case oppositeOf(word) != "":
		return opposite
	case unitOf(word).name != "":
		return unit
	}
	return plainWord
}

func oppositeOf(word string) string {
	switch word {
	case "disable", "disabled", "disables":
		return "enable"
	case "forbidden", "disallowed", "banned", "prohibited":
		return "allowed"
	case "false":
		return "true"
	case "optional":
		return "required"
	case "unsafe":
		return "safe"
	case "unsupported":
		return "supported"
	}
	return ""
}

// leansOnContext reports whether a sentence that opens with this word takes its
// subject from the text before it.
func leansOnContext(word []byte) bool {
	switch string(word) {
	case "this", "that", "these", "those", "it", "they", "then", "and", "but", "or", "plus", "given", "otherwise", "else", "not", "here", "see", "all":
		return true
	}
	return false
}

// isClaimWord reports whether a word is typical of a rule or a setting.
func isClaimWord(word string) bool {
	switch word {
	case "should", "shall", "use", "uses", "need", "needs", "require", "requires", "keep", "keeps", "set", "pin", "has", "have",
		"is", "are", "run", "runs", "allow", "allows", "hold", "holds", "support", "supports", "target", "targets", "retry", "retries",
		"most", "least", "max", "maximum", "minimum", "limit", "limited", "cap", "capped", "default", "defaults",
		"port", "version", "timeout", "threshold", "size":
		return true
	}
	return false
}

// isTallied reports whether a number before this word is a count taken on some day, rather than a setting.
func isTallied(word []byte) bool {
	switch string(word) {
	case "of", "new", "existing", "more", "tests", "files", "bugs", "specs", "issues", "findings", "commits", "failures", "errors", "warnings":
		return true
	}
	return false
}

// A measure converts a unit into the smallest of its kind.
type measure struct {
	name  string
	scale float64
}

func unitOf(word string) measure {
	switch word {
	case "ms", "millisecond", "milliseconds":
		return measure{"ms", 1}
	case "s", "sec", "secs", "second", "seconds":
		return measure{"ms", 1e3}
	case "m", "min", "mins", "minute", "minutes":
		return measure{"ms", 60e3}
	case "h", "hour", "hours":
		return measure{"ms", 3600e3}
	case "day", "days":
		return measure{"ms", 86400e3}
	case "kb", "kib":
		return measure{"kb", 1}
	case "mb", "mib":
		return measure{"kb", 1 << 10}
	case "gb", "gib":
		return measure{"kb", 1 << 20}
	case "k":
		return measure{" ", 1e3}
	case "px":
		return measure{"px", 1}
	}
	return measure{}
}

func splitFigure(typed string) (number, suffix string) {
	typed = strings.TrimPrefix(typed, "v")
	suffix = strings.TrimLeft(typed, "0123456789.")
	return typed[:len(typed)-len(suffix)], suffix
}

// canonical spells a figure so that 60s and "1 minute" are the same.
func canonical(typed string) string {
	number, suffix := splitFigure(typed)
	value, err := strconv.ParseFloat(number, 64)
	if m := unitOf(suffix); err == nil && m.name != "" {
		return strings.TrimSpace(strconv.FormatFloat(value*m.scale, 'f', -1, 64) + m.name)
	}
	return number
}
