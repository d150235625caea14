package history

import (
	"strings"

	"memo/memory"

	"github.com/aymanbagabas/go-udiff"
)

// Revert takes the change from before to after back out of current, keeping
// every line that was edited since. Nil stands for no file. It reports false if
// a later edit overlaps the change, or was made to a file that the change created.
func Revert(before, after, current []byte) (reverted []byte, ok bool) {
	if memory.SameContent(current, after) || memory.SameContent(current, before) {
		return before, true
	}
	if before == nil || after == nil || current == nil {
		return nil, false
	}
	back, since := lineEdits(string(after), string(before)), lineEdits(string(after), string(current))
	for _, a := range back {
		for _, b := range since {
			if a != b && (a.Start < b.End && b.Start < a.End || joinsLines(a, b) || joinsLines(b, a)) {
				return nil, false
			}
		}
	}
	edits, ok := udiff.Merge(back, since)
	if !ok {
		return nil, false
	}
	reverted, err := udiff.ApplyBytes(after, edits)
	return append([]byte{}, reverted...), err == nil
}

// lineEdits deletes one line at a time, so that the other side may insert or
// delete between two deleted lines without conflict, as happens in an index.
func lineEdits(from, to string) (edits []udiff.Edit) {
	for _, edit := range udiff.Lines(from, to) {
		if edit.New != "" {
			edits = append(edits, edit)
			continue
		}
		for line := range strings.Lines(from[edit.Start:edit.End]) {
			edits = append(edits, udiff.Edit{Start: edit.Start, End: edit.Start + len(line)})
			edit.Start += len(line)
		}
	}
	return edits
}

// joinsLines is true if first leaves its last line open and second would go on it.
func joinsLines(first, second udiff.Edit) bool {
	return first.End == second.Start && first.New != "" && first.New[len(first.New)-1] != '\n' && second.New != ""
}
