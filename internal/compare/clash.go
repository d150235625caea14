package compare

import (
	"slices"
	"strconv"
	"strings"
)

// A Clash is the way in which two statements on one subject disagree.
type Clash uint8

// The kinds of clash. The zero Clash is none.
const (
	Negation Clash = iota + 1 // one denies what the other affirms
	Swap                      // two things have changed places
	Figure                    // another number or version
	Name                      // another tool, language or place
)

// Phrase completes "the other statement …".
func (c Clash) Phrase() string {
	return [...]string{Negation: "says the opposite", Swap: "says the reverse", Figure: "gives another figure", Name: "names another"}[c]
}

// A difference is how the terms of two statements relate.
type difference struct {
	shared int
	own    [2]int // the terms that each has alone
	common word   // the marks that all of those have
	// overruled and overtaken say of each statement that the other denies a term which it
	// affirms, and puts later a term which it puts earlier.
	overruled, overtaken [2]bool
	// sharedDenial says that both deny some term, and direct that one which is overruled is no qualifier.
	sharedDenial, direct bool
}

func differenceOf(a, b *Statement) difference {
	d := difference{common: marks}
	for side, pair := range [...][2]*Statement{{a, b}, {b, a}} {
		for w := range pair[0].terms() {
			other := pair[1].find(w)
			if other == 0 {
				d.own[side], d.common = d.own[side]+1, d.common&w
				continue
			}
			d.shared += side
			if w&(affirmed|denied) == affirmed && other&(affirmed|denied) == denied {
				d.overruled[side], d.direct = true, d.direct || (w|other)&qualifier == 0
			}
			d.overtaken[side] = d.overtaken[side] || w&(earlier|later) == earlier && other&(earlier|later) == later
			d.sharedDenial = d.sharedDenial || w&other&denied != 0
		}
	}
	return d
}

// negates reports whether one statement denies what the other affirms. Where both deny one
// thing, a qualifier may be within reach of just one of the negations: "in CI, never retry"
// agrees with "never retry in CI".
func (d difference) negates() bool {
	return d.overruled[0] && d.overruled[1] || (d.overruled[0] || d.overruled[1]) && (d.direct || !d.sharedDenial)
}

// substitutes reports whether the statements differ in one term each, and both have the mark.
func (d difference) substitutes(mark word) bool {
	return d.own == [2]int{1, 1} && d.common&mark != 0
}

// clash returns how two statements disagree, if they are about one thing. Descriptions, and
// statements with the same context, are taken more at their word.
func clash(a, b *Statement, sameContext bool) Clash {
	d := differenceOf(a, b)
	sameContext = sameContext || a.Headline && b.Headline
	d.direct = d.direct && sameContext
	extra, sameFigures, negates := d.own[0]+d.own[1], figuresAgree(a.figures, b.figures), d.negates()
	if extra == 0 && sameFigures && a.oddNegations != b.oddNegations && slices.Equal(a.wording(), b.wording()) {
		return Negation // wherever it stands, and whatever it reaches
	}
	// Two denials can both hold, and "use 20" agrees with "do not use 18".
	affirms := !negates && !a.denies() && !b.denies() && !a.occasional && !b.occasional
	if affirms && sameFigures && d.substitutes(value) && (d.shared >= 3 || d.shared > 0 && (sameContext || a.Headline || b.Headline)) {
		return Name
	}
	// An added word often narrows the subject ("the staging timeout"), or is the very reason
	// for a denial. It is overlooked beside a figure and among enough others, and where a
	// description affirms some case of what another denies outright.
	allowed := 0
	if a.Headline && b.Headline && negates && (d.shared > 1 || a.denies() == b.denies()) && d.common&(qualifier|affirmed) == qualifier|affirmed {
		allowed = min(d.shared, 2)
	} else if d.shared >= 4 && a.figures != "" {
		allowed = 1
	}
	// One denial that each words in its own way is none: "build without X", "do not build with X".
	mutual, oneWay := d.overruled[0] && d.overruled[1], negates && a.oddNegations != b.oddNegations
	switch reordered := d.overtaken[0] && d.overtaken[1]; {
	case extra > allowed || d.own[0] > 0 && d.own[1] > 0 || negates && reordered:
		return 0
	case sameFigures && (mutual || reordered || swapped(a.words, b.words)):
		return Swap
	case sameFigures && oneWay:
		return Negation
	case affirms && !sameFigures && differInOne(a.figures, b.figures):
		return Figure
	}
	return 0
}

// wording returns the terms of s as they are written, repeats included.
func (s *Statement) wording() (terms []word) {
	for _, w := range s.words {
		if w&(affirmed|denied) != 0 {
			terms = append(terms, w.term())
		}
	}
	return terms
}

// denies reports whether the first term of s is denied, as in "never X" but not in "X, not Y".
func (s *Statement) denies() bool {
	for w := range s.terms() {
		return w&affirmed == 0
	}
	return false
}

func sameTerm(a, b word) bool { return a.term() == b.term() }

// trimCommon returns what is left of two wordings without the start and the end that they share.
func trimCommon(a, b []word) ([]word, []word) {
	before, after := commonEnds(a, b, sameTerm)
	return a[before : len(a)-after], b[before : len(b)-after]
}

// commonEnds counts the items that two lists share at their start, and then at their end.
func commonEnds[T any](a, b []T, equal func(T, T) bool) (before, after int) {
	for before < min(len(a), len(b)) && equal(a[before], b[before]) {
		before++
	}
	for before+after < min(len(a), len(b)) && equal(a[len(a)-1-after], b[len(b)-1-after]) {
		after++
	}
	return before, after
}

// swapped reports whether b is a with two phrases exchanged around words that tell their
// parts apart: "merge main into the branch" and "merge the branch into main".
func swapped(a, b []word) bool {
	if a, b = trimCommon(a, b); len(a) != len(b) {
		return false
	}
	const longestPhrase = 8
	for i, n := 1, len(a); i <= longestPhrase; i++ {
		for j := 1; j <= longestPhrase && i+j < n; j++ {
			first, between, second := a[:i], a[i:n-j], a[n-j:]
			listed := sameTerm(between[0], symmetric) && sameTerm(between[len(between)-1], symmetric)
			if !listed && slices.EqualFunc(slices.Concat(second, between, first), b, sameTerm) {
				return true
			}
		}
	}
	return false
}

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
