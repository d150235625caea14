package git

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"memo/internal/parallel"
)

// A WorkTree is how the files on disk differ from a commit.
type WorkTree struct {
	// Changes is sorted by path. Untracked files count unless they are ignored;
	// files outside a sparse checkout are unchanged. A file that was only touched
	// may be listed.
	Changes []Change
	// NewFolders lists, with closing slashes, the outermost folders that hold
	// nothing tracked, even if they are empty.
	NewFolders []string
}

// Uncommitted returns the changes of [Repo.WorkTree].
func (r *Repo) Uncommitted(ctx context.Context, base string) ([]Change, error) {
	work, err := r.WorkTree(ctx, base)
	return work.Changes, err
}

// WorkTree compares the work tree with the commit base, which is "" before the first commit.
func (r *Repo) WorkTree(ctx context.Context, base string) (WorkTree, error) {
	var changes []Change
	var files, folders []string
	var compared, listed error
	parallel.Both(
		func() { files, folders, listed = r.untracked(ctx) },
		func() { changes, compared = r.diffIndex(ctx, base) })
	if err := cmp.Or(listed, compared); err != nil {
		return WorkTree{}, err
	}
	byPath := func(a, b Change) int { return strings.Compare(a.Path, b.Path) }
	tracked := len(changes)
	for _, path := range files {
		added := Change{Path: path, After: Unhashed, Mode: Regular}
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
	return WorkTree{changes, folders}, nil
}

// mostNamedFolders keeps a command line within what Windows allows.
const mostNamedFolders = 50

// untracked lists what is neither tracked nor ignored. A repository within this
// one is among the files, with a closing slash. Git names either new folders or
// the files in them, so the second walk covers only what the first one found.
func (r *Repo) untracked(ctx context.Context) (files, folders []string, err error) {
	list := func(args ...string) ([]string, error) {
		out, err := r.Git(ctx, nil, append([]string{"ls-files", "-z", "--others", "--exclude-standard"}, args...)...)
		return Fields(out), err
	}
	entries, err := list("--directory", "--killed") // the latter for a folder that took a tracked file's name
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
		files, err = list()
		return files, folders, err
	}
	within, err := list(literal(folders)...)
	return append(files, within...), folders, err
}

// ReadFile returns a regular file of the work tree, in the buffer if it fits. It
// returns nothing for any other file, or one too large to be source code.
func (r *Repo) ReadFile(file string, buffer []byte) []byte {
	file = resolve(r.Top, file)
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > MaxBlob {
		return buffer[:0]
	}
	opened, err := os.OpenFile(file, os.O_RDONLY|syscall.O_NONBLOCK, 0) // or Go sets and unsets that flag, in four calls
	if err != nil {
		return buffer[:0]
	}
	defer opened.Close()
	buffer = slices.Grow(buffer[:0], int(info.Size()))[:info.Size()]
	n, _ := io.ReadFull(opened, buffer)
	return buffer[:n]
}
