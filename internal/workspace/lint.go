package workspace

import (
	"context"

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
	// Listing is the store as just scanned, if the caller has it.
	Listing *memory.Listing
}

// Lint checks memory, and the other Markdown that settings or options name.
func (w *Workspace) Lint(ctx context.Context, options LintOptions) (*lint.Report, error) {
	return w.lintWith(ctx, options, nil)
}

func (w *Workspace) lintWith(ctx context.Context, options LintOptions, draft []memory.Change) (*lint.Report, error) {
	return lint.Run(ctx, w.Store, lint.Options{
		Now: w.Store.Now(), Paths: options.Paths, Rules: options.Rules, Staged: options.Staged, Since: options.Since,
		Draft: draft, Listing: options.Listing, Cite: w.Checker(),
	})
}

// LintPath turns an argument into a path for LintOptions. Besides a file or a
// folder, it may name a lesson as other commands do.
func (w *Workspace) LintPath(typed string) string {
	path := w.Store.Path(typed)
	if !w.Store.Draft().Exists(path) {
		if entry, err := w.find(w.Store.Catalog(w.Store.Scan().Active()), typed); err == nil {
			return entry.Path()
		}
	}
	return path
}
