//go:build unix

package stamp

import (
	"errors"
	"io/fs"
	"time"

	"golang.org/x/sys/unix"
)

// dirFlags has O_NONBLOCK only to spare package os the calls that would set it.
const dirFlags = unix.O_RDONLY | unix.O_DIRECTORY | unix.O_NONBLOCK

// Stat describes the file at path, following symbolic links.
func Stat(path string) (Info, error) {
	return statAt(unix.AT_FDCWD, path, 0, time.Now())
}

// Lstat describes the named entry itself, not what it may link to. A stat relative to the
// directory skips the walk down its path, which is most of the cost.
func (d DirHandle) Lstat(name string) (Info, error) {
	return statAt(int(d.file.Fd()), name, unix.AT_SYMLINK_NOFOLLOW, d.opened)
}

func statAt(fd int, path string, flags int, now time.Time) (Info, error) {
	var st unix.Stat_t
	err := unix.Fstatat(fd, path, &st, flags)
	for err != nil && errors.Is(err, unix.EINTR) { // as network file systems allow
		err = unix.Fstatat(fd, path, &st, flags)
	}
	if err != nil {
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
