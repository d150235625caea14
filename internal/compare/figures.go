package compare

import (
	"slices"
	"strconv"
	"strings"
)

// isFigure reports whether a folded word is a number or a version, perhaps with its unit.
// A hash, 2d and 3rd are not.
func isFigure(text string) bool {
	if digits := strings.TrimPrefix(text, "v"); digits == "" || digits[0]-'0' >= 10 {
		return false
	}
	_, suffix := splitFigure(text)
	return suffix == "" || suffix == "x" || unitOf(suffix).name != ""
}

// inDigits returns a small number that is spelled out as digits, and any other word as it is.
// "One" is left alone, since it is more often a pronoun.
func inDigits(text string) string {
	for i, spelled := range [...]string{"two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"} {
		if text == spelled {
			return strconv.Itoa(i + 2)
		}
	}
	return text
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
	suffix = strings.TrimLeft(typed, "<>-0123456789.")
	return typed[:len(typed)-len(suffix)], suffix
}

// normalFigure spells a figure so that 60s and "1 minute" are the same.
func normalFigure(typed string) string {
	number, suffix := splitFigure(typed)
	value, err := strconv.ParseFloat(number, 64)
	if m := unitOf(suffix); err == nil && m.name != "" {
		return strings.TrimSpace(strconv.FormatFloat(value*m.scale, 'f', -1, 64) + m.name)
	}
	return number + strings.TrimPrefix(suffix, "x")
}

// differInOne reports whether two lists of figures disagree in exactly one place.
// Sentences that differ in several are usually about different things.
func differInOne(a, b string) bool {
	these, those := strings.Fields(a), strings.Fields(b)
	if len(these) != len(those) {
		return false
	}
	differing := 0
	for i := range these {
		if !figuresAgree(these[i], those[i]) {
			differing++
		}
	}
	return differing == 1
}

// figuresAgree ignores order, and takes version 1.22 to cover 1.22.3.
func figuresAgree(a, b string) bool {
	if a == b {
		return true
	}
	these, those := strings.Fields(a), strings.Fields(b)
	slices.Sort(these)
	slices.Sort(those)
	return slices.EqualFunc(these, those, func(x, y string) bool {
		return strings.HasPrefix(x+".", y+".") || strings.HasPrefix(y+".", x+".")
	})
}

// departs reports whether each of two lists has a figure that the other lacks.
func departs(a, b string) bool {
	lacks := func(list, others string) bool {
		return slices.ContainsFunc(strings.Fields(others), func(x string) bool {
			return !slices.ContainsFunc(strings.Fields(list), func(y string) bool { return figuresAgree(x, y) })
		})
	}
	return lacks(a, b) && lacks(b, a)
}

// isNumbered reports whether a number after this noun is a name, as the 3 of "step 3" is.
func isNumbered(noun string) bool {
	switch noun {
	case "step", "phase", "stage", "round", "part", "item", "case", "option", "line", "lines", "row", "page", "section",
		"rule", "level", "layer", "tier", "wave", "sprint", "iteration", "plan", "task", "issue", "ticket", "pr", "adr", "rfc",
		"lesson", "shard", "queue", "example", "scenario", "attempt", "tasks", "session", "code", "status", "http", "exit":
		return true
	}
	return false
}

// isTallied reports whether a number before this word is a count taken on some day, rather than a setting.
func isTallied(next string) bool {
	switch next {
	case "of", "new", "existing", "more", "tests", "files", "bugs", "specs", "issues", "findings", "commits", "failures", "errors", "warnings":
		return true
	}
	return false
}
