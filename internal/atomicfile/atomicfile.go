// Package atomicfile writes files so that a crash leaves the old content or the
// new, and so that what was reported as written is on disk. The one exception is a
// file that another program keeps open on Windows, which has to be written in place.
package atomicfile

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// ErrChanged means that a file no longer holds what the caller read from it.
var ErrChanged = errors.New("changed by another program just now")

const tempPrefix = ".memo-partial-"

// IsLeftover reports whether name is that of a temporary file from this package,
// which only an interrupted write leaves behind.
func IsLeftover(name string) bool { return strings.HasPrefix(name, tempPrefix) }

// Write replaces or creates the file at path, and its folders, durably. An
// existing file keeps its permissions; a new one gets perm, less the umask.
func Write(path string, data []byte, perm fs.FileMode) error {
	staged, err := Stage(path, data, perm)
	if err != nil {
		return err
	}
	defer staged.Discard()
	if err := replace(staged.temp, path, nil); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

// Update is Write for a file that must still hold old; see [Staged.Replace].
func Update(path string, old, data []byte, perm fs.FileMode) error {
	staged, err := Stage(path, data, perm)
	if err != nil {
		return err
	}
	defer staged.Discard()
	if err := staged.Replace(old); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

// A Staged file is complete and synced, beside the path that it is meant for.
type Staged struct{ temp, path string }

// Stage prepares what Write would put at path. The caller calls Discard in the
// end, whether or not it called Replace.
func Stage(path string, data []byte, perm fs.FileMode) (Staged, error) {
	if err := MkdirAll(filepath.Dir(path)); err != nil {
		return Staged{}, err
	}
	staged := beside(path)
	file, err := os.OpenFile(staged.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return Staged{}, named(path, err)
	}
	if old, err := os.Stat(path); err == nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	_, err = file.Write(data)
	if err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		staged.Discard()
		return Staged{}, named(path, err)
	}
	return staged, nil
}

func beside(path string) Staged {
	return Staged{filepath.Join(filepath.Dir(path), tempPrefix+rand.Text()[:10]), path}
}

// named restates an error about a temporary file in terms of the real one.
func named(path string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("write %s: %w", path, err)
}

// Discard removes the temporary file, if it is still there.
func (s Staged) Discard() {
	if s.temp != "" {
		_ = os.Remove(s.temp)
	}
}

// Replace puts the staged file in place, provided that the path still holds old
// (nothing, if old is nil) and no program is writing to it; otherwise it returns
// ErrChanged and leaves the path alone. Where the system can swap two files, that holds even against an editor
// saving at the same instant. The caller syncs the folder.
func (s Staged) Replace(old []byte) error {
	if err := check(s.path, old); err != nil {
		return err
	}
	if old == nil {
		return s.create()
	}
	if swap(s.temp, s.path) != nil {
		return replace(s.temp, s.path, old)
	}
	if !isOpenForWriting(s.temp) && Holds(s.temp, old) {
		return nil
	}
	return errors.Join(ErrChanged, swap(s.temp, s.path))
}

// create gives the temporary file its real name, unless that is taken.
func (s Staged) create() error {
	switch err := os.Link(s.temp, s.path); {
	case errors.Is(err, fs.ErrExist):
		return ErrChanged
	case err != nil: // a file system without hard links
		return os.Rename(s.temp, s.path)
	}
	return nil
}

// Remove deletes the file at path, provided that it still holds old; otherwise
// it returns ErrChanged. The caller syncs the folder.
func Remove(path string, old []byte) error {
	if err := check(path, old); err != nil {
		return err
	}
	aside := beside(path)
	if err := Rename(path, aside.temp); err != nil {
		return err
	}
	defer aside.Discard()
	if !isOpenForWriting(aside.temp) && Holds(aside.temp, old) {
		return nil
	}
	return errors.Join(ErrChanged, aside.create())
}

// Relink replaces the file at path with a symbolic link, provided that the link
// leads to the same content; otherwise it returns ErrChanged.
func Relink(path, target string) error {
	link := beside(path)
	if err := os.Symlink(target, link.temp); err != nil {
		return err
	}
	defer link.Discard()
	content, err := os.ReadFile(link.temp)
	if err == nil {
		err = link.Replace(content)
	}
	if err != nil {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

// Read returns nil, and no error, for a file that does not exist.
func Read(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

// Holds reports whether the file at path has this content, or for nil, is absent.
func Holds(path string, content []byte) bool {
	now, err := Read(path)
	return err == nil && (now == nil) == (content == nil) && bytes.Equal(now, content)
}

// MkdirAll makes a folder and its parents, durably.
func MkdirAll(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := MkdirAll(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return SyncDir(filepath.Dir(dir))
}

// RemoveEmptyDirs removes dir if it is empty, and so on upwards, short of top. It leaves a folder
// that is not within top, and stops at a link.
func RemoveEmptyDirs(dir, top string) {
	for rel, _ := filepath.Rel(top, dir); rel != "." && filepath.IsLocal(rel); rel = filepath.Dir(rel) {
		dir = filepath.Join(top, rel)
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
			return
		}
	}
}

// SyncDir makes the creations, renames and removals in a folder durable.
func SyncDir(dir string) error {
	if runtime.GOOS == "windows" { // NTFS journals them, and cannot sync a folder
		return nil
	}
	file, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// Append adds whole lines to a file of the user's own, in one write that those of other processes
// do not cut into. It is for logs that may lose a line, so it does not sync.
// It returns the file's size.
func Append(path, lines string) (size int64, err error) {
	const flags = os.O_WRONLY | os.O_APPEND | os.O_CREATE
	file, err := os.OpenFile(path, flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		file, err = os.OpenFile(path, flags, 0o600)
	}
	if err != nil {
		return 0, err
	}
	defer file.Close()
	if _, err := file.WriteString(lines); err != nil {
		return 0, err
	}
	return file.Seek(0, io.SeekCurrent)
}
