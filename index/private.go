package index

import (
	"slices"
	"strings"
	"sync"

	"memo/memory"
)

// A Leak is an entry that would publish words of a private lesson.
type Leak struct {
	Entry
	Lesson string
	// Mend takes the entry out, or puts back the line that is already committed.
	Mend memory.Edit
}

// Linked returns the paths of the lessons that the index has entries for.
func (x *Index) Linked(catalog *memory.Catalog) (lessons []string) {
	for _, entry := range x.AllEntries() {
		if lesson := x.Lesson(entry, catalog); lesson != "" {
			lessons = append(lessons, lesson)
		}
	}
	return lessons
}

// Leaks returns the entries for private lessons, unless the index is private too. A line
// that the committed index has is no leak: someone chose to share it. That text is asked
// for only if it matters.
func (x *Index) Leaks(catalog *memory.Catalog, private map[string]bool, committed func() string) (leaks []Leak) {
	shared := sync.OnceValue(func() *Index { return Parse(memory.NewDocument(x.Path, committed())) })
	for _, entry := range x.AllEntries() {
		lesson := x.Lesson(entry, catalog)
		if private[x.Path] || !private[lesson] {
			continue
		}
		line, lines := strings.TrimSpace(x.Native(entry.Lines.In(x.Text))), []string(nil)
		for _, old := range shared().AllEntries() {
			if shared().Lesson(old, catalog) == lesson {
				lines = append(lines, x.Native(old.Lines.In(shared().Text)))
			}
		}
		if slices.ContainsFunc(lines, func(old string) bool { return strings.TrimSpace(old) == line }) {
			continue
		}
		mend := memory.Edit{Start: entry.Lines.Start, End: entry.Lines.End}
		if len(lines) > 0 {
			mend.New = strings.TrimRight(lines[0], "\r\n") + x.Native("\n")
		}
		leaks = append(leaks, Leak{entry, lesson, mend})
	}
	return leaks
}
