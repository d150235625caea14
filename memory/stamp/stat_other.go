//go:build !unix

package stamp

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Stat describes the file at path, following symbolic links.
func Stat(path string) (Info, error) { return describe(os.Stat, path, time.Now()) }

// A Dir is an open directory. It is safe for concurrent calls of Lstat.
type Dir struct {
	file   *os.File
	opened time.Time
}

// OpenDir opens the directory at path. The caller closes it.
func OpenDir(path string) (Dir, error) {
	file, err := os.Open(path)
	return Dir{file, time.Now()}, err
}

// Close releases the directory.
func (d Dir) Close() { _ = d.file.Close() }

// Names lists the directory in no particular order. It can be called once.
func (d Dir) Names() ([]string, error) { return d.file.Readdirnames(-1) }

// Lstat describes the named entry itself, not what it may link to.
func (d Dir) Lstat(name string) (Info, error) {
	return describe(os.Lstat, filepath.Join(d.file.Name(), name), d.opened)
}

func describe(stat func(string) (fs.FileInfo, error), path string, now time.Time) (Info, error) {
	st, err := stat(path)
	if err != nil {
		return Info{}, err
	}
	modified := st.ModTime().UnixNano()
	return Info{digest(st.Size(), modified, modified, 0, now), st.Mode().Type(), st.Size(), modified}, nil
}
