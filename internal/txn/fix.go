package txn

import (
	"maps"
	"path/filepath"
	"slices"

	"memo/lint"
	"memo/memory"
)

// ApplyFixes mends those of the findings that are fixable, and returns them. It
// passes over a file that has changed since it was checked, in the draft too, so
// it goes before any other step.
func (tx *Tx) ApplyFixes(findings []lint.Finding) (mended []lint.Finding) {
	byFile, byIndex := map[string][]lint.Finding{}, map[string][]lint.Finding{}
	for _, f := range findings {
		if f.ListIn != "" {
			byIndex[f.ListIn] = append(byIndex[f.ListIn], f)
		} else if _, inMemory := tx.Listing.File(f.Path); f.Fixable && (inMemory || filepath.IsLocal(f.Path)) {
			byFile[f.Path] = append(byFile[f.Path], f)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		doc, err := tx.Files.Read(path)
		if tx.fail(err); err == nil {
			doc, made := lint.Mend(doc, byFile[path])
			tx.Put(doc)
			mended = append(mended, made...)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byIndex)) {
		var folder *memory.Folder
		var lines []IndexLine
		for _, f := range byIndex[path] {
			file, listed := tx.Listing.File(f.Path)
			if doc, err := tx.Files.Read(f.Path); listed && err == nil {
				lines = append(lines, IndexLine{Lesson: f.Path, Header: memory.NewLesson(doc).Header})
				folder, mended = file.Folder, append(mended, f)
			}
		}
		if folder != nil {
			tx.List(folder, lines...)
		}
	}
	return mended
}
