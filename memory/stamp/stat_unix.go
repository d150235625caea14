//go:build unix

package stamp

import (
	"errors"
	"io/fs"
	"time"

	"golang.org/x/sys/unix"
)

// Stat describes the file at path, following symbolic links.
func Stat(path string) (Info, error) {
	return statAt(unix.AT_FDCWD, path, 0, time.Now())
}

// A Dir is an open directory. Stats relative to it skip the walk down its path,
// which is most of their cost. It is safe for concurrent calls of Lstat.
type Dir struct {
	fd     int
	opened time.Time
}

// OpenDir opens the directory at path. The caller closes it.
func OpenDir(path string) (Dir, error) {
	dir := Dir{opened: time.Now()}
	err := retry(func() (err error) {
		dir.fd, err = unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		return err
	})
	if err != nil {
		return Dir{}, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return dir, nil
}

// Close releases the directory.
func (d Dir) Close() { _ = unix.Close(d.fd) }

// Names lists the directory in no particular order. It can be called once.
func (d Dir) Names() ([]string, error) {
	var names []string
	var buf [8 << 10]byte
	for {
		var n int
		err := retry(func() (err error) {
			n, err = unix.ReadDirent(d.fd, buf[:])
			return err
		})
		if err != nil || n <= 0 {
			return names, err
		}
		_, _, names = unix.ParseDirent(buf[:n], -1, names)
	}
}

// Lstat describes the named entry itself, not what it may link to.
func (d Dir) Lstat(name string) (Info, error) {
	return statAt(d.fd, name, unix.AT_SYMLINK_NOFOLLOW, d.opened)
}

func statAt(fd int, path string, flags int, now time.Time) (Info, error) {
	var st unix.Stat_t
	if err := retry(func() error { return unix.Fstatat(fd, path, &st, flags) }); err != nil {
		return Info{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	info := Info{Size: st.Size, ModTime: st.Mtim.Nano(), Type: fs.ModeIrregular}
	info.Stamp = digest(st.Size, info.ModTime, st.Ctim.Nano(), st.Ino, now)
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		info.Type = 0
	case unix.S_IFDIR:
		info.Type = fs.ModeDir
	case unix.S_IFLNK:
		info.Type = fs.ModeSymlink
	}
	return info, nil
}

// retry repeats a call that a signal interrupted, as network file systems allow.
func retry(call func() error) error {
	for {
		if err := call(); err == nil || !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
