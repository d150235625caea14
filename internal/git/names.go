package git

import (
	"context"
	"path/filepath"
	"slices"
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

// Matching lists the files in the index that match any of git's patterns, in which a star spans folders.
func (r *Repo) Matching(ctx context.Context, patterns ...string) ([]string, error) {
	out, err := r.Git(ctx, nil, append([]string{"ls-files", "-z", "--"}, patterns...)...)
	return Fields(out), err
}

// Unignored lists the files in a folder that git tracks or would offer to.
func (r *Repo) Unignored(ctx context.Context, folder string) ([]string, error) {
	out, err := r.Git(ctx, nil, append([]string{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}, literal([]string{folder})...)...)
	return Fields(out), err
}

// KeptPrivate returns the set of those paths that git ignores although it shares the file
// that lists them. They may be missing from this clone and still be in another. It is empty
// where git cannot tell, as beyond a symbolic link.
func (r *Repo) KeptPrivate(ctx context.Context, listedIn string, paths []string) map[string]bool {
	if len(paths) == 0 || !filepath.IsLocal(listedIn) {
		return nil
	}
	ignored, err := r.Ignored(ctx, append(slices.Clip(paths), listedIn))
	if err != nil || ignored[listedIn] {
		return nil
	}
	return ignored
}

// ExcludeFile returns the path of the clone's own list of ignored files.
func (r *Repo) ExcludeFile() string { return filepath.Join(r.CommonDir, "info", "exclude") }

// ExcludeLine returns the line for that list which matches just this path.
func ExcludeLine(path string) string {
	return "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(path) + "\n"
}
