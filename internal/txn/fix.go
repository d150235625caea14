package txn

import (
	"maps"
	"path/filepath"
	"slices"

	"memo/index"
	"memo/lint"
	"memo/memory"
)

// ApplyFixes mends those of the findings that are fixable, and returns them. It
// passes over a file that has changed since it was checked, in the draft too, so
// it goes before any other step.
func (tx *Tx) ApplyFixes(findings []lint.Finding) (mended []lint.Finding, err error) {
	byFile, byIndex := map[string][]lint.Finding{}, map[string][]lint.Finding{}
	for _, f := range findings {
		if f.ListIn != "" {
			byIndex[f.ListIn] = append(byIndex[f.ListIn], f)
		} else if _, inMemory := tx.Listing.File(f.Path); f.Fixable && (inMemory || filepath.IsLocal(f.Path)) {
			byFile[f.Path] = append(byFile[f.Path], f)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		made, err := tx.mendFile(path, byFile[path])
		if err != nil {
			return nil, err
		}
		mended = append(mended, made...)
	}
	for _, path := range slices.Sorted(maps.Keys(byIndex)) {
		made, err := tx.listLessons(byIndex[path])
		if err != nil {
			return nil, err
		}
		mended = append(mended, made...)
	}
	return mended, nil
}

func (tx *Tx) mendFile(path string, findings []lint.Finding) ([]lint.Finding, error) {
	doc, err := tx.Files.Read(path)
	if err != nil {
		return nil, err
	}
	doc, mended := lint.Mend(doc, findings)
	return mended, tx.Files.Write(doc)
}

// listLessons gives each finding's lesson an entry in the index that they share.
func (tx *Tx) listLessons(findings []lint.Finding) (mended []lint.Finding, err error) {
	var folder *memory.Folder
	var lessons []*memory.Lesson
	for _, f := range findings {
		file, listed := tx.Listing.File(f.Path)
		if doc, err := tx.Files.Read(f.Path); listed && err == nil {
			folder, lessons, mended = file.Folder, append(lessons, memory.NewLesson(doc)), append(mended, f)
		}
	}
	if folder == nil {
		return nil, nil
	}
	return mended, tx.EditIndex(folder, func(x *index.Index) []memory.Edit {
		additions := make([]index.Addition, len(lessons))
		for i, lesson := range lessons {
			additions[i] = x.AdditionFor(lesson.Path, lesson.Header)
		}
		return x.Insert(additions...)
	})
}
