package history

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"golang.org/x/sync/errgroup"

	"memo/internal/atomicfile"
)

const (
	// headRefs holds each work tree's latest entry.
	headRefs = "refs/heads/"
	// pendingRefs holds an operation from just before it changes files until
	// just after.
	pendingRefs = "refs/pending/"
)

func (h *History) headRef() string    { return headRefs + h.workTree }
func (h *History) pendingRef() string { return pendingRefs + h.workTree }

// create makes whatever is missing of a bare repository.
func create(dir string) error {
	const head = "ref: " + headRefs + "main\n"
	const config = "[core]\n\trepositoryformatversion = 0\n\tbare = true\n"
	folders := []string{packDir(dir), filepath.Join(dir, headRefs), filepath.Join(dir, pendingRefs)}
	if atomicfile.Holds(filepath.Join(dir, "HEAD"), []byte(head)) && atomicfile.Holds(filepath.Join(dir, "config"), []byte(config)) &&
		!slices.ContainsFunc(folders, func(folder string) bool { return !exists(folder + "/.") }) {
		return nil
	}
	for _, folder := range folders {
		if err := os.MkdirAll(folder, 0o777); isAbsent(err) {
			return &damage{dir, err} // a file is in the way
		} else if err != nil {
			return err
		}
	}
	parent := filepath.Dir(dir)
	if err := syncFolders(filepath.Join(dir, "objects"), filepath.Join(dir, "refs"), parent, filepath.Dir(parent)); err != nil {
		return err
	}
	if err := atomicfile.Write(filepath.Join(dir, "config"), []byte(config), 0o666); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, "HEAD"), []byte(head), 0o666)
}

// createAnew creates a temporary file, in place of any that a killed writer left.
func createAnew(path string) (*os.File, error) {
	if err := removeIfThere(path); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
}

func syncFolders(paths ...string) error {
	var syncs errgroup.Group
	for _, path := range paths {
		syncs.Go(func() error { return atomicfile.SyncDir(path) })
	}
	return syncs.Wait()
}

// writeRef sets a ref, durably. It is written elsewhere first, since git would take a
// temporary file that was left beside it for a broken ref.
func writeRef(dir, name string, id plumbing.Hash) error {
	temporary, path := temporaryPath(dir, "file"), filepath.Join(dir, name)
	if err := atomicfile.Write(temporary, []byte(id.String()+"\n"), 0o666); err != nil {
		return err
	}
	if err := atomicfile.Rename(temporary, path); err != nil {
		return err
	}
	return atomicfile.SyncDir(filepath.Dir(path))
}

// references returns go-git's reader of a repository's refs. That also finds those
// which "git gc" has packed, should someone run it.
func references(dir string) *filesystem.Storage { return filesystem.NewStorage(osfs.New(dir), nil) }

// readRef returns zero for a ref that is not set.
func readRef(dir, name string) (plumbing.Hash, error) {
	if ref, err := references(dir).Reference(plumbing.ReferenceName(name)); err == nil && !ref.Hash().IsZero() {
		return ref.Hash(), nil
	}
	// go-git does not tell a ref that is missing from one that is unreadable or empty.
	switch _, err := os.ReadFile(filepath.Join(dir, name)); {
	case isAbsent(err):
		return plumbing.ZeroHash, nil
	case err != nil:
		return plumbing.ZeroHash, err
	}
	return plumbing.ZeroHash, &damage{dir, fmt.Errorf("%s names no commit", name)}
}

// resolve reads a ref from the newest repository that has it.
func (h *History) resolve(name string) (id plumbing.Hash, err error) {
	for _, dir := range h.dirs {
		if id, err = readRef(dir, name); err != nil || !id.IsZero() {
			break
		}
	}
	return id, err
}

// refs returns the sorted names of the refs that start with prefix.
func (h *History) refs(prefix string) []string {
	var names []string
	for _, dir := range h.dirs {
		entries, _ := os.ReadDir(filepath.Join(dir, prefix))
		for _, entry := range entries {
			names = append(names, prefix+entry.Name())
		}
		// This list has the packed refs too, but fails whole if any ref is damaged.
		if all, err := references(dir).IterReferences(); err == nil {
			_ = all.ForEach(func(ref *plumbing.Reference) error {
				names = append(names, ref.Name().String())
				return nil
			})
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) })
	slices.Sort(names)
	return slices.Compact(names)
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !isAbsent(err) {
		return err
	}
	return nil
}
