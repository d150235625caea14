package task

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"memo/internal/git"
)

// Tree is the content of a work tree: a mode and a hash for each file that git does not
// ignore. Staging and committing leave it as it is.
type Tree map[string]string

// The modes in git's index.
const (
	plainMode      = "100644"
	executableMode = "100755"
	linkMode       = "120000"
	submoduleMode  = "160000"
)

// ReadTree hashes the files that differ from git's index, and writes nothing anywhere.
func ReadTree(ctx context.Context, r *git.Repo) (Tree, error) {
	indexed, err := r.Git(ctx, nil, "ls-files", "-z", "--stage", "-v")
	if err != nil {
		return nil, err
	}
	changed, err := r.Git(ctx, nil, "ls-files", "-z", "--modified", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	tree, doubtful := Tree{}, git.Fields(changed)
	for _, record := range git.Fields(indexed) {
		meta, path, _ := strings.Cut(record, "\t")
		parts := strings.Fields(meta) // tag, mode, hash, stage
		tree[path] = parts[1] + " " + parts[2]
		// Git does not look at a file tagged "h", which it was told to assume unchanged.
		if parts[0] == "h" || parts[1] == linkMode || parts[1] == submoduleMode {
			doubtful = append(doubtful, path)
		}
	}
	slices.Sort(doubtful)
	return tree, tree.refresh(ctx, r, slices.Compact(doubtful))
}

func (t Tree) refresh(ctx context.Context, r *git.Repo, paths []string) error {
	var files []string
	var list strings.Builder
	for _, path := range paths {
		path = strings.TrimSuffix(path, "/")
		abs := filepath.Join(r.Top, path)
		switch info, err := os.Lstat(abs); {
		case err != nil:
			delete(t, path)
		case info.Mode()&os.ModeSymlink != 0:
			t[path], _ = os.Readlink(abs)
		case info.IsDir():
			if err := t.descend(ctx, path, abs); err != nil {
				return err
			}
		case info.Mode().IsRegular():
			mode := plainMode
			if info.Mode()&0o100 != 0 || runtime.GOOS == "windows" && strings.HasPrefix(t[path], executableMode) {
				mode = executableMode
			}
			t[path], files = mode, append(files, path)
			fmt.Fprintf(&list, "\"%s\"\n", strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(path))
		}
	}
	if len(files) == 0 {
		return nil
	}
	hashes, err := r.Git(ctx, []byte(list.String()), "hash-object", "--stdin-paths")
	for i, hash := range strings.Fields(string(hashes)) {
		t[files[i]] += " " + hash
	}
	return err
}

// descend stands a submodule's own content in for its commit, if it is checked out.
func (t Tree) descend(ctx context.Context, path, abs string) error {
	inner, _ := git.Find(abs)
	if inner == nil || inner.Top != abs {
		if !strings.HasPrefix(t[path], submoduleMode) {
			delete(t, path) // a folder has taken a file's place
		}
		return nil
	}
	content, err := ReadTree(ctx, inner)
	t[path] = content.Digest()
	return err
}

// Digest names the tree.
func (t Tree) Digest() string {
	sum := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(t)) {
		fmt.Fprintf(sum, "%s\x00%s\x00", path, t[path])
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

// Differences lists the paths at which two trees differ.
func (t Tree) Differences(other Tree) []string {
	both := maps.Clone(t)
	maps.Copy(both, other)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(path string) bool { return t[path] == other[path] })
}
