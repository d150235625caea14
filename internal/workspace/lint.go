package workspace

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"memo/index"
	"memo/lint"
	"memo/memory"
)

// LintOptions say what to check. The zero value checks everything in the work tree.
type LintOptions struct {
	// Paths limits the findings to these files and folders, spelled as in the store.
	Paths  []string
	Rules  []string // run only these
	Staged bool     // report what the staged changes bring
	Since  string   // report what has been brought since this revision
}

// Lint checks memory, and the other Markdown that settings or options name.
func (w *Workspace) Lint(ctx context.Context, options LintOptions) (*lint.Report, error) {
	return lint.Run(ctx, w.Store, lint.Options{
		Now: w.Now(), Paths: options.Paths, Rules: options.Rules, Staged: options.Staged, Since: options.Since,
		Settings: w.Settings, Cite: w.Checker(),
	})
}

// LintPath turns an argument into a path for LintOptions. Besides a file or a
// folder, it may name a lesson as other commands do.
func (w *Workspace) LintPath(typed string) string {
	path := w.Path(typed)
	if !w.Store.Draft().Exists(path) {
		if entry, err := w.find(w.Store.Catalog(w.Store.Scan().Active()), typed); err == nil {
			return entry.Path()
		}
	}
	return path
}

// Fixed is the outcome of mending findings.
type Fixed struct {
	Operation
	Mended  []lint.Finding
	Changes []memory.Change
	Left    *lint.Report // the findings that remain
}

// PreviewFix is Fix that writes nothing.
func (w *Workspace) PreviewFix(ctx context.Context, options LintOptions) (fixed Fixed, err error) {
	_, fixed.Changes, err = w.draft(ctx, "", func(tx *transaction) error { return tx.fix(options, &fixed) })
	return fixed, err
}

// Fix mends the findings that can be mended without changing what a file means,
// as one step in history. It edits the work tree, also for staged findings, and
// never stages anything.
func (w *Workspace) Fix(ctx context.Context, options LintOptions) (Fixed, error) {
	fixed, err := w.PreviewFix(ctx, options)
	if err != nil || len(fixed.Changes) == 0 { // no need of the lock
		return fixed, err
	}
	fixed.Operation, err = w.write(ctx, "lint --fix", func(tx *transaction) error {
		err := tx.fix(options, &fixed)
		fixed.Changes = tx.files.Changes()
		return err
	})
	if err == nil && !options.Staged {
		fixed.Left, err = w.Lint(ctx, options)
	}
	return fixed, err
}

func (tx *transaction) fix(options LintOptions, fixed *Fixed) (err error) {
	if fixed.Left, err = tx.Lint(tx.ctx, options); err != nil {
		return err
	}
	findings := fixed.Left.Findings
	if options.Staged && fixed.Left.Fixable() > 0 { // their offsets are into the staged text
		onDisk, err := tx.Lint(tx.ctx, LintOptions{Rules: options.Rules, Paths: slices.DeleteFunc(slices.Clone(options.Paths), func(path string) bool {
			return !tx.files.Exists(path)
		})})
		if err != nil {
			return err
		}
		findings, _ = lint.Among(onDisk.Findings, findings)
	}
	fixed.Mended, err = tx.applyFixes(findings)
	_, fixed.Left.Findings = lint.Among(fixed.Left.Findings, fixed.Mended)
	return err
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
