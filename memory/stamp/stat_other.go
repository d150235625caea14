//go:build !unix

package stamp

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const dirFlags = os.O_RDONLY

// Stat describes the file at path, following symbolic links.
func Stat(path string) (Info, error) { return describe(os.Stat, path, time.Now()) }

// Lstat describes the named entry itself, not what it may link to.
func (d DirHandle) Lstat(name string) (Info, error) {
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
