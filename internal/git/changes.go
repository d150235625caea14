package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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

// renameLimit bounds git's quadratic search for files that were both moved and
// edited. Past it, only files moved unchanged are paired.
const renameLimit = 3000

// Renames maps the old path to the new for each file that moved between two
// commits, or between a commit and the index if to is "". Where blobs are
// missing, as in a partial clone, it finds only files that moved unchanged.
func (r *Repo) Renames(ctx context.Context, from, to string) (map[string]string, error) {
	command, revisions := []string{"diff-tree", "-r"}, []string{from, to, "--"}
	if to == "" {
		command, revisions = []string{"diff-index", "--cached"}, []string{from, "--"}
	}
	ask := func(similarity string) ([]byte, error) {
		return r.Git(ctx, nil, slices.Concat(command, []string{
			"-z", "--name-status", "--diff-filter=R", "--no-rename-empty", similarity, "-l" + strconv.Itoa(renameLimit),
		}, revisions)...)
	}
	out, err := ask("-M")
	if err != nil {
		if out, err = ask("-M100%"); err != nil {
			return nil, err
		}
	}
	renames := map[string]string{}
	for fields := Fields(out); len(fields) >= 3; fields = fields[3:] {
		renames[fields[1]] = fields[2]
	}
	return renames, nil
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
