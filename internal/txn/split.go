package txn

import (
	"fmt"
	"slices"
	"time"

	"memo/index"
	"memo/lint"
	"memo/memory"
	"memo/memory/cite"
)

// Split turns the notes in a folder's index into lessons. It returns their paths, and a remark on
// each note that stays because it would be an error as a lesson, and so stop the commit.
func (tx *Tx) Split(folder *memory.Folder) (lessons, left []string, err error) {
	if folder.Root.Guest {
		return nil, nil, memory.Refuse("%s is another tool's, so memo adds no lesson there; list it under roots in %s first", folder.Root.Path, memory.SettingsName)
	}
	x, holders := tx.Index(folder), tx.NameHolders(folder)
	options := index.SplitOptions{
		Cap: index.Cap(tx.Store.Settings), Stays: map[int]bool{},
		Taken: func(stem string) bool {
			return holders[stem] != nil || tx.Files.Exists(folder.Path+"/"+stem+".md")
		},
	}
	if written := cite.NewChecker(tx.Store).Ages(tx.Ctx).Of(x.Path, time.Time{}); !written.IsZero() { // moving a note makes it no younger
		options.Date = written.Format(time.DateOnly)
	}
	split := x.Split(options)
	for len(split.Lessons) > 0 {
		faults, err := tx.faultsOf(split)
		if err != nil {
			return nil, nil, err
		} else if len(faults) == 0 {
			break
		}
		for i, line := range split.Lines {
			if fault, found := faults[split.Lessons[i].Path]; found {
				options.Stays[line], left = true, append(left, fmt.Sprintf("%s:%d stays a note: %s", x.Path, line, fault))
			}
		}
		split = x.Split(options)
	}
	lines := make([]IndexLine, len(split.Lessons))
	for i, lesson := range split.Lessons {
		tx.Put(lesson.Document)
		lessons, lines[i] = append(lessons, lesson.Path), IndexLine{Lesson: lesson.Path, Header: lesson.Header}
	}
	if len(lessons) == 0 {
		return nil, left, nil
	}
	private := tx.Store.PrivateFiles(tx.Ctx, append(slices.Clip(lessons), x.Path)...)
	if i := slices.IndexFunc(lessons, func(lesson string) bool { return private[lesson] != private[x.Path] }); i >= 0 {
		return nil, nil, memory.Refuse("git would share only one of %s and %s, so the notes stay; have it ignore both or neither", x.Path, lessons[i])
	}
	tx.Put(split.Index.Document)
	tx.List(folder, lines...) // in case an entry stands where Markdown does not read it as one
	// A note may have been all that named a lesson.
	tx.Reconcile(slices.DeleteFunc(tx.Listing.Active(), func(f *memory.Folder) bool { return f.Owner() != folder }), tx.Catalog(), index.Options{AddOnly: true})
	return lessons, left, tx.err
}

// faultsOf returns, by path, an error that lint would find in each of the new lessons.
func (tx *Tx) faultsOf(split index.Split) (map[string]string, error) {
	isNew := map[string]bool{}
	draft := slices.DeleteFunc(tx.Files.Changes(), func(change memory.Change) bool { return change.Path == split.Index.Path })
	draft = append(draft, memory.Change{Path: split.Index.Path, After: []byte(split.Index.Text)})
	for _, lesson := range split.Lessons {
		isNew[lesson.Path], draft = true, append(draft, memory.Change{Path: lesson.Path, After: []byte(lesson.Text)})
	}
	report, err := lint.Run(tx.Ctx, tx.Store, lint.Options{Listing: tx.Listing, Draft: draft, Rules: []string{"secret", "hidden-text", "duplicate"}})
	if err != nil {
		return nil, err
	}
	faults := map[string]string{}
	for _, f := range report.Findings {
		if !isNew[f.Path] && len(f.Related) > 0 { // the other of a pair
			f.Path, f.Message = f.Related[0].Path, f.Path+" has the same text"
		}
		if f.Severity == lint.Error && isNew[f.Path] {
			faults[f.Path] = f.Message
		}
	}
	return faults, nil
}
