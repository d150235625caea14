package atomicfile

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func swap(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

// isOpenForWriting asks for a read lease, which the kernel denies just while some process has the
// file open for writing. Network file systems deny it for other reasons too.
func isOpenForWriting(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() // which ends the lease
	var disk unix.Statfs_t
	_ = unix.Fstatfs(int(file.Fd()), &disk)
	switch uint32(disk.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC:
		return isOpenAndEmpty(path)
	}
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN) || err != nil && isOpenAndEmpty(path)
}
