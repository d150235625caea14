package memory

import (
	"cmp"
	"path"
	"strings"
	"time"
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

// A Header is what a lesson says about itself.
type Header struct {
	Name        string    // its name key, else the file's stem
	Description string    // its description key, else the first heading or line; one line
	Type        string    // in lower case; "" if it has none
	Date        time.Time // the latest sound date in the frontmatter; zero if there is none
	Paths       []string  // globs of the files that it applies to
	Commands    []string  // prefixes of the commands that it applies to
	Pinned      bool      // it is recalled first and never pruned
	Enforces    bool      // it has a deny or a pattern key
}

// A Lesson is a document read as one thing learned. Any text is a lesson: with
// or without frontmatter, and whether or not that is valid YAML.
type Lesson struct {
	*Document
	Header
}

// NewLesson reads a document as a lesson.
func NewLesson(d *Document) *Lesson {
	l := &Lesson{d, Header{
		Name:        cmp.Or(unfold(d.Field("name").Value), Stem(d.Path)),
		Description: unfold(d.Field("description").Value),
		Type:        strings.ToLower(d.Field("type").Value),
		Paths:       d.Field("paths").CommaList(),
		Commands:    d.Field("commands").List(),
		Pinned:      d.Field("pinned").Bool(),
		Enforces:    d.Field("deny").Key != "" || d.Field("pattern").Key != "",
	}}
	if l.Description == "" {
		l.Description = cmp.Or(unfold(d.Field("title").Value), d.openingLine())
	}
	for _, date := range d.Dates() {
		if date.Day.After(l.Date) {
			l.Date = date.Day
		}
	}
	return l
}

// maxOpening is the length in bytes up to which a first line can stand in for a
// description whole: more than any paragraph typed on one line.
const maxOpening = 2000

func (d *Document) openingLine() string {
	for _, block := range d.Outline().Blocks {
		if block.Kind != CodeBlock && block.End > block.Start {
			line, _, _ := strings.Cut(block.In(d.Text), "\n")
			if len(line) > maxOpening { // between words, since half a secret would not be masked
				line = line[:max(0, strings.LastIndexAny(line[:maxOpening], " \t。，"))] + "…"
			}
			return strings.TrimSpace(line)
		}
	}
	return ""
}

// Stem returns a file's name without its folder and extension.
func Stem(file string) string {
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

// Stale reports whether a lesson of this type, last dated then, is stale now.
func (l Lifetimes) Stale(lessonType string, then, now time.Time) bool {
	days := l.Days(lessonType)
	return days > 0 && !then.IsZero() && Age(then, now) > days
}

// Age returns the number of calendar days from then to now.
func Age(then, now time.Time) int {
	return int((Day(now).Unix() - Day(then).Unix()) / (24 * 60 * 60))
}
