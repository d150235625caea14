package statement

import (
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"sync"

	"memo/internal/words"
)

// A reader turns sentences into statements. It remembers the term of each word,
// since stemming costs more than everything else here.
type reader struct{ terms map[string]uint32 }

var readers = sync.Pool{New: func() any { return &reader{terms: map[string]uint32{}} }}

// term returns the hash of a folded word's stem, or 0 for a stop word.
func (r *reader) term(word []byte) uint32 {
	term, known := r.terms[string(word)]
	if !known {
		if !words.IsStop(string(word)) {
			term = crc32.ChecksumIEEE([]byte(words.Stem(string(word)))) | 1
		}
		r.terms[string(word)] = term
	}
	return term
}

func (r *reader) read(sentence string) Statement {
	var s Statement
	var figures []string
	var previous role
	contrasting := false
	s.terms = make([]uint32, 0, 16)
	words.Scan(sentence, func(word []byte, start, _ int, kind words.Kind) {
		if kind == words.Joined {
			return
		}
		before, current := sentence[:start], plainWord
		if kind == words.Word { // the parts of an identifier only name it
			current = roleOf(word)
		}
		switch {
		case current == figure && (previous == counter || isGlued(before)):
			current = plainWord
		case current == negation && string(word) == "not" && strings.HasSuffix(strings.TrimRight(before, " *\r\n"), ","):
			current = contrast
		case current == unit && previous != figure:
			current = plainWord
		}
		switch current {
		case figure:
			if last := len(figures) - 1; previous == figure && len(word) == 3 && strings.HasSuffix(before, ",") {
				figures[last] += string(word) // 10,000
			} else {
				figures = append(figures, string(word))
			}
		case unit:
			figures[len(figures)-1] += string(word)
		case negation:
			s.negated = !s.negated
		case contrast:
			contrasting = true
		case past:
			s.episodic = true
		case emphasis:
		default:
			if current == opposite {
				s.negated, word = !s.negated, []byte(oppositeOf(string(word)))
			}
			if term := r.term(word); term != 0 {
				s.terms = append(s.terms, term)
				if contrasting {
					s.contrast, contrasting = term, false
				}
			}
		}
		previous = current
	})
	slices.Sort(s.terms)
	s.terms = slices.Compact(s.terms)
	for i, typed := range figures {
		figures[i] = canonical(typed)
	}
	s.figures = strings.Join(figures, " ")
	return s
}

// isGlued reports whether a number that follows this text is part of a
// reference, as in #12, file.go:40 or L3/4, and so names a thing instead of measuring it.
func isGlued(before string) bool {
	return strings.HasSuffix(before, "#") || strings.HasSuffix(before, "§") || strings.HasSuffix(before, ":") || strings.HasSuffix(before, "/")
}

// A role is what a word does in a statement.
type role uint8

const (
	plainWord role = iota
	figure
	unit
	counter  // a noun that numbers things: the 3 of "step 3" is a name
	negation // turns the statement round
	opposite // the negative of another word
	contrast // introduces what is not meant
	emphasis // changes nothing
	past
)

func roleOf(word []byte) role {
	if digits := strings.TrimPrefix(string(word[:min(len(word), 2)]), "v"); digits != "" && digits[0]-'0' < 10 {
		if _, suffix := splitFigure(string(word)); suffix == "" || suffix == "x" || unitOf(suffix).name != "" {
			return figure
		}
		return plainWord // a hash, 2d, 3rd
	}
	switch string(word) {
	case "not", "no", "never", "dont", "doesnt", "cannot", "cant", "wont", "isnt", "arent", "shouldnt", "mustnt", "avoid",
		"不要", "不能", "禁止":
		return negation
	case "instead", "rather":
		return contrast
	case "always", "must", "ever", "now", "currently", "still", "longer", "anymore", "important", "note", "必须":
		return emphasis
	case "was", "were", "had", "did", "didnt", "wasnt", "werent", "passed", "failed", "took", "found", "ran", "added", "previously":
		return past
	case "step", "phase", "stage", "round", "part", "item", "case", "option", "line", "lines", "row", "page", "section",
		"rule", "level", "layer", "tier", "wave", "sprint", "iteration", "plan", "task", "issue", "ticket", "pr",
		"lesson", "shard", "queue", "example", "scenario", "attempt":
		return counter
	}
	switch {
	case oppositeOf(string(word)) != "":
		return opposite
	case unitOf(string(word)).name != "":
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
