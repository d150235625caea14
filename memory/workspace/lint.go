package workspace

import (
	"context"

	"memo/lint"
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
