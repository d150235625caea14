package tui

import (
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"

	"memo/internal/words"
)

// A list is rows with a cursor, narrowed by a filter.
type list struct {
	labels []string // folded: each row's name, a line break and the rest
	filter string
	shown  []int // positions in labels
	cursor int   // position in shown
}

func newList(labels []string) list {
	var l list
	for _, label := range labels {
		l.labels = append(l.labels, words.Fold(label))
	}
	l.narrow("")
	return l
}

// narrow shows, in their own order, the rows that match every word of the filter.
// A word matches where it is written out; only one that is written nowhere is taken
// for an abbreviation, since a few letters in order can be found in almost any name.
func (l *list) narrow(filter string) {
	l.filter, l.cursor, l.shown = filter, 0, nil
	for row := range l.labels {
		l.shown = append(l.shown, row)
	}
	for word := range strings.FieldsSeq(words.Fold(filter)) {
		exact := slices.DeleteFunc(slices.Clone(l.shown), func(row int) bool { return !strings.Contains(l.labels[row], word) })
		if len(exact) == 0 {
			exact = l.abbreviatedBy(word)
		}
		l.shown = exact
	}
}

// abbreviatedBy returns the shown rows whose names hold the letters of word in order, best first.
func (l *list) abbreviatedBy(word string) []int {
	names := make([]string, len(l.shown))
	for i, row := range l.shown {
		names[i], _, _ = strings.Cut(l.labels[row], "\n")
	}
	var rows []int
	for _, match := range fuzzy.Find(word, names) {
		rows = append(rows, l.shown[match.Index])
	}
	return rows
}

// widen drops the filter and stays on the same row.
func (l *list) widen() {
	row, _ := l.current()
	l.narrow("")
	l.cursor = row
}

func (l *list) current() (row int, ok bool) {
	if l.cursor >= len(l.shown) {
		return 0, false
	}
	return l.shown[l.cursor], true
}

func (l *list) move(by int) { l.cursor = max(min(l.cursor+by, len(l.shown)-1), 0) }

// moveTo puts the cursor on a row, dropping a filter that hides it.
func (l *list) moveTo(row int) {
	if !slices.Contains(l.shown, row) {
		l.narrow("")
	}
	l.cursor = slices.Index(l.shown, row)
}

// window returns the rows to draw in a height, with the cursor a third of the way
// down so that more is seen of what comes next.
func (l *list) window(height int) []int {
	first := max(min(l.cursor-height/3, len(l.shown)-height), 0)
	return l.shown[first:min(first+height, len(l.shown))]
}
