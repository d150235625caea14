package repo

import (
	"context"
	"path/filepath"
	"strings"
)

// ResolveCommit returns the name of the commit that a revision stands for.
func (r *Repo) ResolveCommit(ctx context.Context, revision string) (string, error) {
	out, err := r.Git(ctx, nil, "rev-parse", "-q", "--verify", "--end-of-options", revision+"^{commit}")
	return strings.TrimSpace(string(out)), err
}

// Reaches reports whether a commit is known to be in the history of tip.
func (r *Repo) Reaches(ctx context.Context, tip, commit string) bool {
	_, err := r.Git(ctx, nil, "merge-base", "--is-ancestor", "--end-of-options", commit, tip)
	return err == nil
}

// orEmptyTree returns the commit, or for "", the tree that stands before the first one.
func (r *Repo) orEmptyTree(ctx context.Context, commit string) (string, error) {
	if commit != "" {
		return commit, nil
	}
	out, err := r.Git(ctx, nil, "hash-object", "-t", "tree", "--stdin")
	return strings.TrimSpace(string(out)), err
}

// Tracks reports whether the index has a file at or under path.
func (r *Repo) Tracks(ctx context.Context, path string) (bool, error) {
	out, err := r.Git(ctx, nil, append([]string{"ls-files", "--"}, literal([]string{path})...)...)
	return len(out) > 0, err
}

// ExcludeFile returns the path of the clone's own list of ignored files.
func (r *Repo) ExcludeFile() string { return filepath.Join(r.CommonDir, "info", "exclude") }

// ExcludeLine returns the line for that list which matches just this path.
func ExcludeLine(path string) string {
	return "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(path) + "\n"
}
