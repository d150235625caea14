package git

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// IgnoreFiles lists the files of this clone that decide whether git ignores the paths.
// They need not exist.
func (r *Repo) IgnoreFiles(paths []string) []string {
	var files []string
	for _, dir := range paths {
		for dir = strings.TrimSuffix(dir, "/"); filepath.IsLocal(dir) && dir != "."; {
			dir = path.Dir(dir)
			files = append(files, path.Join(dir, ".gitignore"))
		}
	}
	slices.Sort(files)
	return append(slices.Compact(files), r.ExcludeFile())
}

// UserIgnoreFiles lists the user's own ignore file, and the settings of git that
// could name another. They need not exist. It runs git once.
func (r *Repo) UserIgnoreFiles(ctx context.Context) []string {
	home := os.Getenv("HOME")
	if home == "" {
		home, _ = os.UserHomeDir()
	}
	dir := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	files := []string{
		filepath.Join(r.CommonDir, "config"), filepath.Join(dir, "config"),
		cmp.Or(os.Getenv("GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig")),
	}
	out, _ := r.Git(ctx, nil, "config", "-z", "--path", "--show-origin", "--get", "core.excludesFile") // it fails if that is not set
	if set := Fields(out); len(set) == 2 {
		return append(files, strings.TrimPrefix(set[0], "file:"), set[1])
	}
	return append(files, filepath.Join(dir, "ignore"))
}
