package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Mode is the kind of thing that git tracks at a path.
type Mode uint8

// The modes. Whether a file is executable is of no interest here.
const (
	Absent Mode = iota
	Regular
	Symlink
	Submodule
)

// The modes in git's index.
const (
	plainMode      = "100644"
	executableMode = "100755"
	linkMode       = "120000"
	submoduleMode  = "160000"
)

func parseMode(octal string) Mode {
	switch octal {
	case "000000":
		return Absent
	case linkMode:
		return Symlink
	case submoduleMode:
		return Submodule
	}
	return Regular
}

// A TrackedFile is one tracked file.
type TrackedFile struct {
	Path string
	Blob string
	Mode Mode
}

// eachRecord runs git for records of the form "three words TAB path".
func (r *Repo) eachRecord(ctx context.Context, args []string, each func(words []string, path string)) error {
	records, err := r.list(ctx, "", args...)
	for _, record := range records {
		meta, path, _ := strings.Cut(record, "\t")
		if words := strings.Fields(meta); len(words) >= 3 {
			each(words, path)
		}
	}
	return err
}

// IndexFiles lists the files in the index that are at or under the given paths,
// or all of them. Of a path with an unresolved conflict it gives our side.
func (r *Repo) IndexFiles(ctx context.Context, paths ...string) (entries []TrackedFile, err error) {
	err = r.eachRecord(ctx, under(paths, "ls-files", "-z", "--stage"), func(words []string, path string) {
		if stage := words[2]; stage == "0" || stage == "2" {
			entries = append(entries, TrackedFile{Path: path, Blob: words[1], Mode: parseMode(words[0])})
		}
	})
	return entries, err
}

// Conflicted returns the blobs that a merge could not reconcile at a path. Git still
// knows them once the path is staged, until the next checkout or merge.
func (r *Repo) Conflicted(ctx context.Context, path string) (blobs []string, err error) {
	err = r.eachRecord(ctx, under([]string{path}, "ls-files", "-z", "--unmerged", "--resolve-undo"), func(words []string, _ string) {
		if stage := words[2]; stage != "0" {
			blobs = append(blobs, words[1])
		}
	})
	return blobs, err
}

// TreeFiles lists the files of a commit that are at or under the given paths,
// or all of them.
func (r *Repo) TreeFiles(ctx context.Context, commit string, paths ...string) (entries []TrackedFile, err error) {
	err = r.eachRecord(ctx, under(paths, "ls-tree", "-r", "-z", commit), func(words []string, path string) {
		entries = append(entries, TrackedFile{Path: path, Blob: words[2], Mode: parseMode(words[0])})
	})
	return entries, err
}

// Tracks reports whether the index has a file at or under path.
func (r *Repo) Tracks(ctx context.Context, path string) (bool, error) {
	out, err := r.run(ctx, "", under([]string{path}, "ls-files")...)
	return out != "", err
}

// Knows reports whether git may have put a file where it is: whether it is tracked, in any
// case of letters or in a submodule, and whether its content is stored in the repository, as it
// still is after the file is untracked. Where git fails, it knows nothing.
func (r *Repo) Knows(ctx context.Context, path string) (tracked, stored bool) {
	first, _, _ := strings.Cut(path, "/")
	files, _ := r.Matching(ctx, ":(icase,literal)"+first)
	if slices.ContainsFunc(files, func(file string) bool { return strings.EqualFold(file, path) || strings.EqualFold(file, first) }) {
		return true, true
	}
	return false, slices.ContainsFunc([]string{"--filters", "--no-filters"}, func(option string) bool {
		blob, _ := r.line(ctx, "hash-object", option, "--", path)
		_, err := r.line(ctx, "cat-file", "-e", blob)
		return err == nil
	})
}

// Matching lists the files in the index that match any of git's patterns, in which a star spans folders.
func (r *Repo) Matching(ctx context.Context, patterns ...string) ([]string, error) {
	return r.list(ctx, "", append([]string{"ls-files", "-z", "--"}, patterns...)...)
}

// Unignored lists the files in a folder that git tracks or would offer to.
func (r *Repo) Unignored(ctx context.Context, folder string) ([]string, error) {
	return r.others(ctx, under([]string{folder}, "--cached")...)
}

// Untracked lists the files that git neither tracks nor ignores. A repository within
// this one is among them, with a closing slash.
func (r *Repo) Untracked(ctx context.Context) ([]string, error) { return r.others(ctx) }

// Unstaged is [Repo.Untracked] with the files that differ from the index, narrowed to
// any patterns as in [Repo.Matching].
func (r *Repo) Unstaged(ctx context.Context, patterns ...string) ([]string, error) {
	files, err := r.others(ctx, append([]string{"--modified", "--"}, patterns...)...)
	return slices.Compact(files), err // a conflicted file is listed for each side
}

func (r *Repo) others(ctx context.Context, args ...string) ([]string, error) {
	return r.list(ctx, "", append([]string{"ls-files", "-z", "--others", "--exclude-standard"}, args...)...)
}

// Status lists the files at or under the paths that git status would.
func (r *Repo) Status(ctx context.Context, paths []string) ([]string, error) {
	files, err := r.list(ctx, "", under(paths, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")...)
	for i, record := range files {
		files[i] = record[len("XY "):]
	}
	return files, err
}

// SparseFile returns the path of the file that says what a sparse checkout includes.
func (r *Repo) SparseFile() string { return filepath.Join(r.GitDir, "info", "sparse-checkout") }

// LeftOut lists, sorted, the tracked files that a sparse checkout keeps off the disk.
func (r *Repo) LeftOut(ctx context.Context) (files []string, err error) {
	if _, err := os.Stat(r.SparseFile()); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	records, err := r.list(ctx, "", "ls-files", "-z", "-t")
	for _, record := range records {
		if file, skipped := strings.CutPrefix(record, "S "); skipped {
			files = append(files, file)
		}
	}
	return files, err
}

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
