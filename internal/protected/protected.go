// Package protected provides folders inside a work tree that git cannot write to, for state
// that has to be this user's own while the git directory is read-only, as in a sandbox.
//
// Git overwrites an ignored file without asking, so a pull can put anything in memo's state
// folder. But git refuses to add or check out a path that has a part named .git. Whatever
// lies under such a name was therefore written here, and never leaves in a commit.
package protected

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"memo/internal/atomicfile"
)

// A Place is a protected folder, which need not exist. Its user keeps other writers out
// while calling Make or Remove.
type Place struct{ state, name string }

// In returns the protected folder of the given name in a work tree's state folder.
func In(stateDir, name string) Place { return Place{stateDir, name} }

// Path returns where the folder is. Trust what is there only after Exists or Make.
func (f Place) Path() string { return filepath.Join(f.state, ".git", f.name) }

// Exists reports whether the folder is there. One behind a symbolic link does not count,
// since a pull can replace the state folder with a link.
func (f Place) Exists() bool { return isFolder(f.state) && isFolder(f.Path()) }

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// Make creates the folder if need be. It puts an empty repository inside, because git clean
// spares a nested repository unless it is forced twice. No other git command looks there.
func (f Place) Make() error {
	if err := os.Mkdir(f.state, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if !isFolder(f.state) {
		return fmt.Errorf("%s is a symbolic link or a file; remove it", f.state)
	}
	marker := filepath.Join(f.Path(), ".git")
	head := filepath.Join(marker, "HEAD")
	if _, err := os.Lstat(head); err == nil {
		return nil
	}
	for _, name := range []string{"objects", "refs"} {
		if err := atomicfile.MkdirAll(filepath.Join(marker, name)); err != nil {
			return err
		}
	}
	return atomicfile.Write(head, []byte("ref: refs/heads/none\n"), 0o666)
}

// Remove deletes the folder in one step, so that a crash cannot leave part of it.
func (f Place) Remove() error {
	if !f.Exists() {
		return nil
	}
	aside := f.Path() + ".removed"
	err := errors.Join(os.RemoveAll(aside), os.Rename(f.Path(), aside), os.RemoveAll(aside))
	_ = os.Remove(filepath.Dir(aside)) // fails while it holds other folders
	return err
}
