package git

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Contents is what a work tree holds: a mode and a hash for each file that git does not
// ignore. Staging and committing leave it as it is.
type Contents map[string]string

// Contents hashes the files that differ from git's index, and writes nothing anywhere.
func (r *Repo) Contents(ctx context.Context) (Contents, error) {
	doubtful, err := r.Unstaged(ctx)
	if err != nil {
		return nil, err
	}
	contents, isUnwatched := Contents{}, r.unwatched(ctx)
	err = r.eachRecord(ctx, []string{"ls-files", "-z", "--stage", "-v"}, func(words []string, path string) {
		tag, mode, hash := words[0], words[1], words[2]
		contents[path] = mode + " " + hash
		if isUnwatched(tag) || mode == linkMode || mode == submoduleMode {
			doubtful = append(doubtful, path)
		}
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(doubtful)
	return contents, contents.refresh(ctx, r, slices.Compact(doubtful))
}

func (c Contents) refresh(ctx context.Context, r *Repo, paths []string) error {
	var files []string
	var list strings.Builder
	trustsModes := sync.OnceValue(func() bool {
		trusted, _ := r.line(ctx, "config", "--type=bool", "--default=true", "core.fileMode")
		return trusted != "false"
	})
	for _, path := range paths {
		path = strings.TrimSuffix(path, "/")
		abs := filepath.Join(r.Top, path)
		switch info, err := os.Lstat(abs); {
		case err != nil:
			delete(c, path)
		case info.Mode()&os.ModeSymlink != 0:
			c[path], _ = os.Readlink(abs)
		case info.IsDir():
			if err := c.descend(ctx, path, abs); err != nil {
				return err
			}
		case info.Mode().IsRegular():
			// Where git ignores the executable bit, a file keeps the mode that the index has.
			mode, executable := plainMode, strings.HasPrefix(c[path], executableMode)
			if executable != (info.Mode()&0o100 != 0) && trustsModes() {
				executable = !executable
			}
			if executable {
				mode = executableMode
			}
			c[path], files = mode, append(files, path)
			fmt.Fprintf(&list, "\"%s\"\n", strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(path))
		}
	}
	if len(files) == 0 {
		return nil
	}
	hashes, err := r.run(ctx, list.String(), "hash-object", "--stdin-paths")
	for i, hash := range strings.Fields(hashes) {
		c[files[i]] += " " + hash
	}
	return err
}

// descend stands a submodule's own content in for its commit, if it is checked out.
func (c Contents) descend(ctx context.Context, path, abs string) error {
	inner, _ := Find(abs)
	if inner == nil || inner.Top != abs {
		if !strings.HasPrefix(c[path], submoduleMode) {
			delete(c, path) // a folder has taken a file's place
		}
		return nil
	}
	content, err := inner.Contents(ctx)
	c[path] = content.Digest()
	return err
}

// Digest names the contents.
func (c Contents) Digest() string {
	sum := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(c)) {
		fmt.Fprintf(sum, "%s\x00%s\x00", path, c[path])
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

// Differences lists the paths at which two work trees differ.
func (c Contents) Differences(other Contents) []string {
	both := maps.Clone(c)
	maps.Copy(both, other)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(path string) bool { return c[path] == other[path] })
}
