package memory

import (
	"errors"
	"path"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// The types of lesson that memo knows. Any other is kept as written, in lower case.
const (
	Gotcha     = "gotcha"
	Decision   = "decision"
	Baseline   = "baseline"
	Feedback   = "feedback"
	Reference  = "reference"
	Rejected   = "rejected"
	Assumption = "assumption"
	Project    = "project"
	User       = "user"
)

// Types lists the known types.
func Types() []string {
	return []string{Gotcha, Decision, Baseline, Feedback, Reference, Rejected, Assumption, Project, User}
}

// A Lesson is a document read as one thing learned. Any text is a lesson: with
// or without frontmatter, and whether or not that is valid YAML.
type Lesson struct {
	*Document
	Header
}

// NewLesson reads a document as a lesson.
func NewLesson(d *Document) *Lesson { return &Lesson{d, readHeader(d)} }

// maxOpening is the length in bytes up to which a first line can stand in for a
// description whole: more than any paragraph typed on one line.
const maxOpening = 2000

func (d *Document) openingLine() string {
	for _, block := range d.Outline().Blocks {
		if block.Kind != CodeBlock && block.End > block.Start {
			line, _, _ := strings.Cut(block.In(d.Text), "\n")
			return cutOpening(line)
		}
	}
	return ""
}

func cutOpening(line string) string {
	if len(line) > maxOpening { // between words, since half a secret would not be masked
		line = line[:max(0, strings.LastIndexAny(line[:maxOpening], " \t。，"))] + "…"
	}
	return strings.TrimSpace(line)
}

// Stem returns a file's name without its folder and extension, or a section's name.
func Stem(file string) string {
	if _, name := cutSection(file); name != "" {
		return name
	}
	return strings.TrimSuffix(path.Base(file), path.Ext(file))
}

// Lifetimes overrides, by type, the days after which a lesson is stale.
// The key "default" stands for the types that have no figure of their own, and
// 0 means never.
type Lifetimes map[string]int

// Days returns how long a lesson of this type stays fresh; 0 for ever.
func (l Lifetimes) Days(lessonType string) int {
	if days, set := l[lessonType]; set {
		return days
	}
	switch lessonType {
	case Assumption:
		return 30
	case Baseline, Project:
		return 90
	case Gotcha, Reference:
		return 180
	}
	if days, set := l["default"]; set {
		return days
	}
	return 365
}

// AgeMatters reports whether time alone wears out a lesson of this type: an assumption, a
// baseline, or one that the settings give a lifetime. Old lessons of other types are as often
// true as new ones.
func (l Lifetimes) AgeMatters(lessonType string) bool {
	return lessonType == Assumption || lessonType == Baseline || l[lessonType] > 0
}

// Stale reports whether a lesson of this type, last dated then, is stale now.
func (l Lifetimes) Stale(lessonType string, then, now time.Time) bool {
	days := l.Days(lessonType)
	return days > 0 && !then.IsZero() && Age(then, now) > days
}

// Age returns the number of calendar days from then to now.
func Age(then, now time.Time) int {
	return int((Day(now).Unix() - Day(then).Unix()) / (24 * 60 * 60))
}

// The ways in which a date can be wrong.
var (
	ErrAmbiguousDate  = errors.New("is ambiguous: day, month and year can be read in more than one order")
	ErrImpossibleDate = errors.New("is not a day in the calendar")
	ErrNotADate       = errors.New("is not a date")
)

// A Date is a frontmatter field that says when a lesson was written or checked.
type Date struct {
	Field Field
	Day   time.Time // midnight UTC; zero if Err is set
	Err   error
}

// Dates returns the dates in the frontmatter, the faulty ones too.
func (f *Frontmatter) Dates() []Date {
	var dates []Date
	for _, field := range f.Fields {
		key := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(field.Key, "last"), "-"), "-at")
		if field.Value != "" && formOf(key) == FormDate {
			day, err := ParseDate(field.Value)
			dates = append(dates, Date{field, day, err})
		}
	}
	return dates
}

// Day returns the calendar day of t in its own zone, as midnight UTC, the form
// in which this package holds dates.
func Day(t time.Time) time.Time {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// ParseDate reads the usual spellings of a day: 2026-11-03, 2026/11/3, 20261103,
// 3.11.2026, Nov 3rd, 2026, 3 November 2026, 2026年11月3日, or 25/11/2026 where only one
// order is possible. A weekday before it and a time or remark after it are
// ignored; a month alone means its first day.
func ParseDate(text string) (time.Time, error) {
	numbers, month := dateParts(text)
	var year, day int
	switch n := len(numbers); {
	case n == 0:
		return time.Time{}, ErrNotADate
	case month == 0 && len(numbers[0]) == 8:
		year, month, day = atoi(numbers[0][:4]), atoi(numbers[0][4:6]), atoi(numbers[0][6:])
	case month > 0 && len(numbers[0]) == 4:
		year, day = atoi(numbers[0]), atoi(append(numbers, "1")[1])
	case n == 1:
		return time.Time{}, ErrNotADate
	case month > 0 && len(numbers[1]) == 4:
		year, day = atoi(numbers[1]), atoi(numbers[0])
	case len(numbers[0]) == 4:
		year, month, day = atoi(numbers[0]), atoi(numbers[1]), atoi(append(numbers, "1")[2])
	case n == 2 || len(numbers[2]) != 4:
		return time.Time{}, ErrAmbiguousDate
	default:
		year, month, day = atoi(numbers[2]), atoi(numbers[1]), atoi(numbers[0])
		dotted := strings.Contains(text, numbers[0]+".") // always day first
		if month > 12 && !dotted {
			month, day = day, month
		} else if day <= 12 && day != month && !dotted {
			return time.Time{}, ErrAmbiguousDate
		}
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if date.Day() != day || int(date.Month()) != month {
		return time.Time{}, ErrImpossibleDate
	}
	return date, nil
}

// dateParts returns the numbers that make up a date, and its month if that is a word.
func dateParts(text string) (numbers []string, month int) {
	for rest := strings.ToLower(text); rest != "" && len(numbers)+min(month, 1) < 3; {
		digits := strings.IndexFunc(rest+"x", func(c rune) bool { return c < '0' || c > '9' })
		letters := strings.IndexFunc(rest+" ", func(c rune) bool { return c > unicode.MaxASCII || !unicode.IsLower(c) })
		if digits > 0 {
			numbers = append(numbers, rest[:digits])
		}
		for m := time.January; letters >= 3 && m <= time.December; m++ {
			if strings.HasPrefix(strings.ToLower(m.String()), rest[:letters]) {
				month = int(m)
			}
		}
		rest = rest[max(1, digits, letters):]
	}
	return numbers, month
}

// atoi reads digits; a number too large for an int comes out as one that is no date.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return min(n, 99999)
}

// Renamed returns the lesson as it is to be saved at another path. Its name key follows a new
// stem, unless that key is a title.
func (l *Lesson) Renamed(file string) *Document {
	doc := l.Document
	if stem := Stem(file); stem != Stem(l.Path) && l.Field("name").Key != "" && !strings.Contains(l.Name, " ") {
		doc = doc.With(doc.Set("name", Quote(stem)))
	}
	moved := NewDocument(file, doc.Text)
	moved.encoding = doc.encoding
	return moved
}
