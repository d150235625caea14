package memory

import (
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
