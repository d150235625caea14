package workspace

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"memo/index"
	"memo/internal/git"
	"memo/lint"
	"memo/memory"
)

// Fixed is the outcome of mending findings.
type Fixed struct {
	Operation
	Mended  []lint.Finding
	Changes []memory.Change
	Left    *lint.Report // the findings that remain
}

// PreviewFix is Fix that writes nothing.
func (w *Workspace) PreviewFix(ctx context.Context, options LintOptions) (fixed Fixed, err error) {
	_, _, err = w.draft(ctx, "", func(tx *transaction) error { return tx.fix(options, &fixed) })
	return fixed, err
}

// Fix mends the findings that can be mended without changing what a file means,
// as one step in history. It edits the work tree, also for staged findings, and
// never stages anything. With nothing to mend, it takes no lock.
func (w *Workspace) Fix(ctx context.Context, options LintOptions) (fixed Fixed, err error) {
	if fixed.Left, err = w.Lint(ctx, options); err != nil || fixed.Left.Fixable() == 0 {
		return fixed, err
	}
	fixed.Operation, err = w.write(ctx, "lint --fix", func(tx *transaction) error { return tx.fix(options, &fixed) })
	return fixed, err
}

// Unstaged returns those files of a staged run whose text in the work tree git would
// not commit: the mended ones, and those that hold an error or could mend one.
func (w *Workspace) Unstaged(ctx context.Context, fixed Fixed) []string {
	files := slices.Clone(fixed.Changed)
	for _, f := range fixed.Left.Findings {
		if f.Severity == lint.Error {
			files = append(files, f.Path, f.ListIn)
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool { return !filepath.IsLocal(file) })
	if git.Of(w.Store) == nil || len(files) == 0 {
		return nil
	}
	// One git call for all of them: a pathspec for each could outgrow the command line.
	out, _ := git.Of(w.Store).Git(ctx, nil, "ls-files", "-z", "--modified", "--others", "--exclude-standard", "--", ":(icase)*.md") // only a hint is lost
	return slices.Compact(slices.DeleteFunc(git.Fields(out), func(file string) bool { return !slices.Contains(files, file) }))
}

// fixRounds bounds the mending of what an earlier fix overlapped or brought to
// light, such as a renamed path in a description that first needed quotes.
const fixRounds = 5

func (tx *transaction) fix(options LintOptions, fixed *Fixed) (err error) {
	var staged *lint.Report
	if options.Staged { // its offsets are into the staged text, so find the same faults on disk
		if staged, err = tx.Lint(tx.ctx, options); err != nil {
			return err
		}
		options.Staged, options.Paths = false, nil
	}
	for round := 0; ; round++ {
		fixed.Changes = tx.files.Changes()
		if fixed.Left, err = tx.lintWith(tx.ctx, options, fixed.Changes); err != nil {
			return err
		}
		findings := fixed.Left.Findings
		if staged != nil {
			findings, _ = lint.Among(findings, staged.Findings)
		}
		if round == fixRounds {
			break
		}
		mended, err := tx.applyFixes(findings)
		if err != nil {
			return err
		}
		if fixed.Mended = append(fixed.Mended, mended...); len(mended) == 0 {
			break
		}
	}
	if staged != nil {
		_, staged.Findings = lint.Among(staged.Findings, fixed.Mended)
		fixed.Left = staged
	}
	return nil
}

// applyFixes mends those of the findings that are fixable, and returns them. It
// passes over a file that has changed since it was checked, in the draft too, so
// it goes before any other step.
func (tx *transaction) applyFixes(findings []lint.Finding) (mended []lint.Finding, err error) {
	byFile, byIndex := map[string][]lint.Finding{}, map[string][]lint.Finding{}
	for _, f := range findings {
		if f.ListIn != "" {
			byIndex[f.ListIn] = append(byIndex[f.ListIn], f)
		} else if _, inMemory := tx.listing.File(f.Path); f.Fixable && (inMemory || filepath.IsLocal(f.Path)) {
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

func (tx *transaction) mendFile(path string, findings []lint.Finding) ([]lint.Finding, error) {
	doc, err := tx.files.Read(path)
	if err != nil {
		return nil, err
	}
	doc, mended := lint.Mend(doc, findings)
	return mended, tx.files.Write(doc)
}

// listLessons gives each finding's lesson an entry in the index that they share.
func (tx *transaction) listLessons(findings []lint.Finding) (mended []lint.Finding, err error) {
	var folder *memory.Folder
	var lessons []*memory.Lesson
	for _, f := range findings {
		file, listed := tx.listing.File(f.Path)
		if doc, err := tx.files.Read(f.Path); listed && err == nil {
			folder, lessons, mended = file.Folder, append(lessons, memory.NewLesson(doc)), append(mended, f)
		}
	}
	if folder == nil {
		return nil, nil
	}
	return mended, tx.editIndex(folder, func(x *index.Index) []memory.Edit {
		additions := make([]index.Addition, len(lessons))
		for i, lesson := range lessons {
			additions[i] = x.AdditionFor(lesson.Path, lesson.Header)
		}
		return x.Insert(additions...)
	})
}
