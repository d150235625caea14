package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// PlainLinks returns the targets of those paths that are symbolic links checked out
// as plain files, as they are where core.symlinks is off. Such a file holds the
// target, and git takes whatever is written to it for the link's new target.
// Git is asked only about a file that could be one.
func (r *Repo) PlainLinks(ctx context.Context, paths ...string) (map[string]string, error) {
	targets := map[string]string{}
	for _, path := range paths {
		if target := r.possibleTarget(path); target != "" {
			targets[path] = target
		}
	}
	if len(targets) == 0 {
		return nil, nil
	}
	enabled, err := r.line(ctx, "config", "--type=bool", "--default=true", "core.symlinks")
	if err != nil || enabled == "true" {
		return nil, err
	}
	entries, err := r.IndexFiles(ctx)
	links := map[string]string{}
	for _, entry := range entries {
		if target := targets[entry.Path]; target != "" && entry.Mode == Symlink {
			links[entry.Path] = target
		}
	}
	return links, err
}

// possibleTarget returns the first line of a regular file, if that is all of it or names a file.
func (r *Repo) possibleTarget(path string) string {
	path = resolve(r.Top, path)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, _ := os.ReadFile(path) // what cannot be read is not edited either
	line, _, more := strings.Cut(string(content), "\n")
	if _, err := os.Lstat(resolve(filepath.Dir(path), line)); more && err != nil {
		return ""
	}
	return line
}
