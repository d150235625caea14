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

func parseMode(octal string) Mode {
	switch octal {
	case "000000":
		return Absent
	case "120000":
		return Symlink
	case "160000":
		return Submodule
	}
	return Regular
}

// Unhashed stands for the blob of a file that is only in the work tree.
const Unhashed = "unhashed"

// A Change is the difference at one path between two states of the repository.
type Change struct {
	Path          string
	Before, After string // blob names; "" where there is no file
	Mode          Mode   // after the change
}

// An Entry is one tracked file.
type Entry struct {
	Path string
	Blob string
	Mode Mode
}

// Staged returns how the index differs from the commit base, which is "" before
// the first commit. In a commit hook the index is the one about to be committed.
// Paths with unresolved conflicts are left out.
func (r *Repo) Staged(ctx context.Context, base string) ([]Change, error) {
	return r.diffIndex(ctx, base, "--cached", "--ita-invisible-in-index")
}

func (r *Repo) diffIndex(ctx context.Context, base string, options ...string) ([]Change, error) {
	base, err := r.orEmptyTree(ctx, base)
	if err != nil {
		return nil, err
	}
	out, err := r.Git(ctx, nil, slices.Concat(
		[]string{"diff-index", "-z", "--no-renames", "--ignore-submodules=dirty"}, options, []string{base, "--"})...)
	if err != nil {
		return nil, err
	}
	var changes []Change
	for fields := Fields(out); len(fields) >= 2; fields = fields[2:] {
		if !strings.HasSuffix(fields[0], " U") {
			changes = append(changes, parseChange(fields[0], fields[1]))
		}
	}
	return changes, nil
}

// parseChange reads a record of git's raw diff format, ":mode mode blob blob status".
func parseChange(record, path string) Change {
	modeBefore, rest, _ := strings.Cut(strings.TrimPrefix(record, ":"), " ")
	modeAfter, rest, _ := strings.Cut(rest, " ")
	before, rest, _ := strings.Cut(rest, " ")
	after, _, _ := strings.Cut(rest, " ")
	change := Change{Path: path, Before: before, After: after, Mode: parseMode(modeAfter)}
	if parseMode(modeBefore) == Absent {
		change.Before = ""
	}
	if change.Mode == Absent {
		change.After = ""
	} else if strings.Trim(after, "0") == "" {
		change.After = Unhashed
	}
	return change
}

// IndexFiles lists the files in the index that are at or under the given paths,
// or all of them. Of a path with an unresolved conflict it gives our side.
func (r *Repo) IndexFiles(ctx context.Context, under ...string) ([]Entry, error) {
	out, err := r.Git(ctx, nil, append([]string{"ls-files", "-z", "--stage", "--"}, literal(under)...)...)
	var entries []Entry
	for _, record := range Fields(out) {
		meta, path, _ := strings.Cut(record, "\t")
		if parts := strings.Fields(meta); len(parts) == 3 && (parts[2] == "0" || parts[2] == "2") {
			entries = append(entries, Entry{Path: path, Blob: parts[1], Mode: parseMode(parts[0])})
		}
	}
	return entries, err
}

// Conflicted returns the blobs that a merge could not reconcile at a path. Git still
// knows them once the path is staged, until the next checkout or merge.
func (r *Repo) Conflicted(ctx context.Context, path string) ([]string, error) {
	out, err := r.Git(ctx, nil, append([]string{"ls-files", "-z", "--unmerged", "--resolve-undo", "--"}, literal([]string{path})...)...)
	var blobs []string
	for _, record := range Fields(out) {
		meta, _, _ := strings.Cut(record, "\t")
		if parts := strings.Fields(meta); len(parts) == 3 && parts[2] != "0" {
			blobs = append(blobs, parts[1])
		}
	}
	return blobs, err
}

// TreeFiles lists the files of a commit that are at or under the given paths,
// or all of them.
func (r *Repo) TreeFiles(ctx context.Context, commit string, under ...string) ([]Entry, error) {
	out, err := r.Git(ctx, nil, append([]string{"ls-tree", "-r", "-z", commit, "--"}, literal(under)...)...)
	var entries []Entry
	for _, record := range Fields(out) {
		meta, path, _ := strings.Cut(record, "\t")
		if parts := strings.Fields(meta); len(parts) == 3 {
			entries = append(entries, Entry{Path: path, Blob: parts[2], Mode: parseMode(parts[0])})
		}
	}
	return entries, err
}

// literal keeps git from reading names such as app/[id] as patterns.
func literal(paths []string) []string {
	specs := make([]string, len(paths))
	for i, path := range paths {
		specs[i] = ":(literal)" + path
	}
	return specs
}

// Renames maps old paths to new for the files that the changes moved. For before, see
// [RenameMatcher]. Where blobs are missing, as in a partial clone, it finds only the files
// that moved unchanged.
func (r *Repo) Renames(ctx context.Context, changes []Change, before func() []Entry) (renames map[string]string, err error) {
	m := RenameMatcher{Before: before}
	for _, change := range changes {
		if change.After == "" {
			m.Removed = append(m.Removed, Entry{Path: change.Path, Blob: change.Before})
		}
	}
	var data []byte
	onDisk := map[string]bool{}
	for _, change := range changes {
		if change.Before != "" || len(m.Removed) == 0 {
			continue
		}
		if change.After == Unhashed {
			data, onDisk[change.Path] = r.ReadFile(change.Path, data), true
			change.After = blobName(data, m.Removed[0].Blob)
		}
		m.Added = append(m.Added, Entry{Path: change.Path, Blob: change.After})
	}
	m.Read = func(files []Entry, each func(i int, data []byte)) {
		var stored []int
		var blobs []string
		for i, file := range files {
			if !onDisk[file.Path] {
				stored, blobs = append(stored, i), append(blobs, file.Blob)
			}
		}
		err = r.Blobs(ctx, blobs, func(n int, data []byte) { each(stored[n], data) })
		for i, file := range files {
			if onDisk[file.Path] {
				data = r.ReadFile(file.Path, data)
				each(i, data)
			}
		}
	}
	renames = m.Match()
	return renames, err
}

// StagedRenames returns the [Repo.Renames] from the commit base to the index.
func (r *Repo) StagedRenames(ctx context.Context, base string) (map[string]string, error) {
	changes, err := r.Staged(ctx, base)
	if err != nil {
		return nil, err
	}
	return r.Renames(ctx, changes, func() []Entry {
		files, _ := r.TreeFiles(ctx, base) // Staged has just read that tree
		return files
	})
}

// SparseFile returns the path of the file that says what a sparse checkout includes.
func (r *Repo) SparseFile() string { return filepath.Join(r.GitDir, "info", "sparse-checkout") }

// LeftOut lists, sorted, the tracked files that a sparse checkout keeps off the disk.
func (r *Repo) LeftOut(ctx context.Context) ([]string, error) {
	if _, err := os.Stat(r.SparseFile()); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	out, err := r.Git(ctx, nil, "ls-files", "-z", "-t")
	var files []string
	for _, record := range Fields(out) {
		if file, skipped := strings.CutPrefix(record, "S "); skipped {
			files = append(files, file)
		}
	}
	return files, err
}
