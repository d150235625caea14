package git

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"memo/internal/parallel"
)

// Unhashed stands for the blob of a file that is only in the work tree.
const Unhashed = "unhashed"

// A Delta is the difference at one path between two states of the repository.
type Delta struct {
	Path          string
	Before, After string // blob names; "" where there is no file
	Mode          Mode   // after the change
}

// Staged returns how the index differs from the commit base, which is "" before
// the first commit. In a commit hook the index is the one about to be committed.
// Paths with unresolved conflicts are left out.
func (r *Repo) Staged(ctx context.Context, base string) ([]Delta, error) {
	return r.diffIndex(ctx, base, []string{"--cached", "--ita-invisible-in-index"}, nil)
}

func (r *Repo) diffIndex(ctx context.Context, base string, options, pathspecs []string) ([]Delta, error) {
	base, err := r.orEmptyTree(ctx, base)
	if err != nil {
		return nil, err
	}
	out, err := r.run(ctx, "", slices.Concat(
		[]string{"diff-index", "-z", "--no-renames", "--ignore-submodules=dirty"}, options, []string{base, "--"}, pathspecs)...)
	changes, _ := cutDeltas(out)
	return changes, err
}

// orEmptyTree returns the commit, or for "", the tree that stands before the first one.
func (r *Repo) orEmptyTree(ctx context.Context, commit string) (string, error) {
	if commit != "" {
		return commit, nil
	}
	return r.line(ctx, "hash-object", "-t", "tree", "--stdin")
}

// cutDeltas reads the records of git's raw diff format that some output starts with, each
// ":mode mode blob blob status" and a path, ended by NULs. It passes over unresolved conflicts.
func cutDeltas(out string) (deltas []Delta, rest string) {
	for strings.HasPrefix(out, ":") {
		var words [5]string
		var record, path string
		record, out, _ = strings.Cut(out[1:], "\x00")
		path, out, _ = strings.Cut(out, "\x00")
		for i := range words {
			words[i], record, _ = strings.Cut(record, " ")
		}
		delta := Delta{Path: path, Before: words[2], After: words[3], Mode: parseMode(words[1])}
		if parseMode(words[0]) == Absent {
			delta.Before = ""
		}
		if delta.Mode == Absent {
			delta.After = ""
		} else if strings.Trim(delta.After, "0") == "" {
			delta.After = Unhashed
		}
		if words[4] != "U" {
			if len(deltas) == cap(deltas) { // a first commit may have very many, and append grows slowly
				deltas = slices.Grow(deltas, len(deltas))
			}
			deltas = append(deltas, delta)
		}
	}
	return deltas, out
}

// A WorkTree is how the files on disk differ from a commit.
type WorkTree struct {
	// Changes is sorted by path. Untracked files count unless they are ignored;
	// files outside a sparse checkout are unchanged. A file that was only touched
	// may be listed.
	Changes []Delta
	// NewFolders lists, with closing slashes, the outermost folders that hold
	// nothing tracked, even if they are empty.
	NewFolders []string
}

// Uncommitted returns the changes of [Repo.WorkTree].
func (r *Repo) Uncommitted(ctx context.Context, base string) ([]Delta, error) {
	work, err := r.WorkTree(ctx, base)
	return work.Changes, err
}

// WorkTree compares the work tree with the commit base, which is "" before the first commit.
func (r *Repo) WorkTree(ctx context.Context, base string) (WorkTree, error) {
	var changes []Delta
	var files, folders []string
	var compared, listed error
	parallel.Both(
		func() { files, folders, listed = r.untracked(ctx) },
		func() { changes, compared = r.diffIndex(ctx, base, nil, nil) })
	if err := cmp.Or(listed, compared); err != nil {
		return WorkTree{}, err
	}
	return WorkTree{withUntracked(changes, files), folders}, nil
}

// UncommittedMarkdown is [Repo.Uncommitted] for tracked Markdown and for all that is in some folders.
// Git then looks at no other file on disk.
func (r *Repo) UncommittedMarkdown(ctx context.Context, base string, folders []string) ([]Delta, error) {
	var changes []Delta
	var files []string
	var compared, listed error
	parallel.Both(func() {
		changes, compared = r.diffIndex(ctx, base, nil, append(under(folders)[1:], ":(icase)*.md"))
	}, func() {
		if len(folders) > 0 {
			files, listed = r.others(ctx, under(folders)...)
		}
	})
	return withUntracked(changes, files), cmp.Or(listed, compared)
}

func withUntracked(changes []Delta, files []string) []Delta {
	byPath := func(a, b Delta) int { return strings.Compare(a.Path, b.Path) }
	tracked := len(changes)
	for _, path := range files {
		added := Delta{Path: path, After: Unhashed, Mode: Regular}
		if nested, ok := strings.CutSuffix(path, "/"); ok {
			added.Path, added.Mode = nested, Submodule
		}
		// A file taken out of the index but left on disk is in both lists.
		if i, found := slices.BinarySearchFunc(changes[:tracked], added, byPath); found {
			changes[i].After, changes[i].Mode = added.After, added.Mode
		} else {
			changes = append(changes, added)
		}
	}
	slices.SortFunc(changes, byPath)
	return changes
}

// mostNamedFolders keeps a command line within what Windows allows.
const mostNamedFolders = 50

// untracked lists what is neither tracked nor ignored. A repository within this
// one is among the files, with a closing slash. Git names either new folders or
// the files in them, so the second walk covers only what the first one found.
func (r *Repo) untracked(ctx context.Context) (files, folders []string, err error) {
	entries, err := r.others(ctx, "--directory", "--killed") // the latter for a folder that took a tracked file's name
	slices.Sort(entries)
	for _, entry := range slices.Compact(entries) {
		if strings.HasSuffix(entry, "/") {
			folders = append(folders, entry)
		} else {
			files = append(files, entry)
		}
	}
	if err != nil || len(folders) == 0 {
		return files, nil, err
	}
	if len(folders) > mostNamedFolders {
		files, err = r.Untracked(ctx)
		return files, folders, err
	}
	within, err := r.others(ctx, under(folders)...)
	return append(files, within...), folders, err
}

// Renames maps old paths to new for the files that the changes moved. For before, see
// [RenameMatcher]. Where blobs are missing, as in a partial clone, it finds only the files
// that moved unchanged.
func (r *Repo) Renames(ctx context.Context, changes []Delta, before func() []TrackedFile) (renames map[string]string, err error) {
	m := RenameMatcher{Before: before}
	for _, change := range changes {
		if change.After == "" {
			m.Removed = append(m.Removed, TrackedFile{Path: change.Path, Blob: change.Before})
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
		m.Added = append(m.Added, TrackedFile{Path: change.Path, Blob: change.After})
	}
	m.Read = func(files []TrackedFile, each func(i int, data []byte)) {
		blobs := make([]string, len(files))
		for i, file := range files {
			if !onDisk[file.Path] {
				blobs[i] = file.Blob
			}
		}
		err = r.Blobs(ctx, blobs, each)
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
	return r.Renames(ctx, changes, func() []TrackedFile {
		files, _ := r.TreeFiles(ctx, base) // Staged has just read that tree
		return files
	})
}
