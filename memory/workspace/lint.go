package workspace

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/txn"
	"memo/lint"
	"memo/memory"
)

// Lint checks memory, and the other Markdown that settings or options name.
func (w *Workspace) Lint(ctx context.Context, options lint.Options) (*lint.Report, error) {
	return lint.Run(ctx, w.Store, options)
}

// LintPath turns an argument into a path for lint.Options. Besides a file or a
// folder, it may name a lesson as other commands do.
func (w *Workspace) LintPath(typed string) string {
	path := w.Store.Path(typed)
	if !w.Store.Draft().Exists(path) {
		if entry, err := w.Store.Find(w.Store.Catalog(w.Store.Scan().Active()), typed); err == nil {
			return entry.Path()
		}
	}
	return path
}

// Repointing turns arguments of the form OLD=NEW into lint.Options.Repoint. NEW must exist.
func (w *Workspace) Repointing(typed []string) (map[string]string, error) {
	moves := map[string]string{}
	for _, pair := range typed {
		from, to, _ := strings.Cut(pair, "=")
		if from == "" || to == "" {
			return nil, fmt.Errorf("%q is not OLD=NEW", pair)
		}
		exists := func(file string) bool {
			_, err := os.Lstat(w.Store.Abs(file))
			return err == nil && filepath.IsLocal(file)
		}
		// Findings give paths from the top, and a shell completes them from where it is.
		if exists(w.Store.Path(to)) {
			moves[w.Store.Path(from)] = w.Store.Path(to)
		} else if to = path.Clean(filepath.ToSlash(to)); exists(to) {
			moves[path.Clean(filepath.ToSlash(from))] = to
		} else {
			return nil, fmt.Errorf("there is no %s in this repository; name the file or folder that took the place of %s", to, from)
		}
	}
	return moves, nil
}

// Fixed is the outcome of mending findings.
type Fixed struct {
	memory.Outcome
	Mended  []lint.Finding
	Changes []memory.Change
	Left    *lint.Report // the findings that remain
}

// PreviewFix is Fix that writes nothing.
func (w *Workspace) PreviewFix(ctx context.Context, options lint.Options) (fixed Fixed, err error) {
	_, _, err = txn.Draft(ctx, w.Store, "", func(tx *txn.Tx) error { return w.fix(tx, options, &fixed) })
	return fixed, err
}

// Fix mends the findings that can be mended without changing what a file means,
// as one step in history. It edits the work tree, also for staged findings, and
// never stages anything. With nothing to mend, it takes no lock.
func (w *Workspace) Fix(ctx context.Context, options lint.Options) (fixed Fixed, err error) {
	if fixed.Left, err = w.Lint(ctx, options); err != nil || fixed.Left.Fixable() == 0 {
		return fixed, err
	}
	fixed.Outcome, err = txn.Write(ctx, w.Store, "lint --fix", func(tx *txn.Tx) error { return w.fix(tx, options, &fixed) })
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
	unstaged, _ := git.Of(w.Store).Unstaged(ctx, ".") // only a hint is lost
	return slices.DeleteFunc(unstaged, func(file string) bool { return !slices.Contains(files, file) })
}

// fixRounds bounds the mending of what an earlier fix overlapped or brought to
// light, such as a renamed path in a description that first needed quotes.
const fixRounds = 5

func (w *Workspace) fix(tx *txn.Tx, options lint.Options, fixed *Fixed) (err error) {
	var staged *lint.Report
	if options.Staged {
		if staged, err = w.Lint(tx.Ctx, options); err != nil {
			return err
		}
		// Edits fit a file that is on disk as it is staged. In any other, and for an
		// index entry that may be there already, the same faults are found again on disk.
		edits := slices.DeleteFunc(slices.Clone(staged.Findings), func(f lint.Finding) bool { return f.ListIn != "" || !tx.Files.Exists(f.Path) })
		fixed.Mended = tx.ApplyFixes(edits)
		options.Staged, options.Paths = false, nil
	}
	for round := 0; ; round++ {
		fixed.Changes = tx.Files.Changes()
		options.Draft = fixed.Changes
		if fixed.Left, err = w.Lint(tx.Ctx, options); err != nil {
			return err
		}
		findings := fixed.Left.Findings
		if staged != nil {
			findings, _ = lint.Among(findings, staged.Findings)
		}
		if round == fixRounds {
			break
		}
		mended := tx.ApplyFixes(findings)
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
