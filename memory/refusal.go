package memory

import (
	"fmt"
	"strings"

	"memo/internal/secret"
)

// A Refusal is an operation that was understood and declined. Nothing changed.
type Refusal struct{ Err error }

func (r Refusal) Error() string { return r.Err.Error() }

func (r Refusal) Unwrap() error { return r.Err }

// Refuse returns a Refusal. Its message says what to do instead.
func Refuse(format string, args ...any) error { return Refusal{fmt.Errorf(format, args...)} }

// CheckContent refuses a lesson that could not be read back, or that holds a
// secret which was not in its earlier text.
func CheckContent(doc *Document, earlier string) error {
	switch {
	case len(doc.Encode(doc.Text)) > MaxFileSize:
		return Refuse("the lesson %w", ErrTooLarge)
	case strings.Contains(doc.Text, "\x00"):
		return Refuse("the lesson %w", ErrNotText)
	}
	for _, match := range secret.Find(doc.Text) {
		if !strings.Contains(earlier, doc.Text[match.Start:match.End]) {
			line, _ := doc.Position(match.Start)
			return Refuse("line %d of the lesson holds a secret (%s); say where it is kept instead of what it is", line, match.Kind)
		}
	}
	return nil
}

// RefuseSecret refuses a text that would be kept as it is typed, such as a file's name.
func RefuseSecret(text, what, remedy string) error {
	if found := secret.Find(text); len(found) > 0 {
		return Refuse("%s holds a secret (%s); %s", what, found[0].Kind, remedy)
	}
	return nil
}
