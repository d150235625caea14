package workspace

import (
	"github.com/aymanbagabas/go-udiff"

	"memo/internal/plain"
	"memo/memory"
)

// Diff returns a change as a unified diff that is safe to print.
func Diff(change memory.Change) string { return diffFrom(change.Path, change) }

// unavailable stands for the diff of a file that cannot be read as text.
const unavailable = "(the content is not available)\n"

// diffFrom is Diff for a file that was at another path before.
func diffFrom(from string, change memory.Change) string {
	oldLabel, before, oldErr := diffSide("a/"+from, change.Before)
	newLabel, after, newErr := diffSide("b/"+change.Path, change.After)
	if oldErr != nil || newErr != nil {
		return unavailable
	}
	return udiff.Unified(oldLabel, newLabel, before, after)
}

// diffSide masks a version whole, since a hunk may hold too little of a secret to tell it by.
func diffSide(path string, raw []byte) (label, text string, err error) {
	if raw == nil {
		return "/dev/null", "", nil
	}
	text, err = memory.DecodeText(raw)
	return plain.Line(path), plain.Text(text), err
}
