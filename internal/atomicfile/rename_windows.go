package atomicfile

import (
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// Windows renames no file that a program has open, and none onto it. Virus scanners, indexers and
// other readers mostly let go at once.
const (
	briefHold = 300 * time.Millisecond
	longHold  = 5 * time.Second
)

func isHeld(err error) bool {
	return errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}

// whileHeld tries again until the file is free, and tells try how long that has taken so far.
func whileHeld(try func(waited time.Duration) error) error {
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		waited := time.Since(start)
		if err := try(waited); !isHeld(err) {
			return err
		} else if waited > longHold {
			return fmt.Errorf("%w (the file is read-only, or another program has it open; close it there and try again)", err)
		}
	}
}

// Rename is [os.Rename], which on Windows waits for other programs to close the files.
func Rename(from, to string) error {
	return whileHeld(func(time.Duration) error { return os.Rename(from, to) })
}

// replace gives to the content of from. Unless old is nil, to must hold that until then.
func replace(from, to string, old []byte) error {
	return whileHeld(func(waited time.Duration) error {
		if now, err := os.ReadFile(to); old != nil && err == nil && string(now) != string(old) {
			return ErrChanged
		}
		err := os.Rename(from, to)
		if isHeld(err) && waited > briefHold {
			return overwrite(from, to)
		}
		return err
	})
}

// overwrite writes in place, which readers allow. It keeps other writers out, and fails if there is one.
func overwrite(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	name, err := windows.UTF16PtrFromString(to)
	if err != nil {
		return err
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_WRITE, windows.FILE_SHARE_READ, nil, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if err != nil {
		return named(to, err)
	}
	file := os.NewFile(uintptr(handle), to)
	if _, err = file.Write(data); err == nil {
		err = file.Truncate(int64(len(data)))
	}
	return errors.Join(err, file.Sync(), file.Close())
}
