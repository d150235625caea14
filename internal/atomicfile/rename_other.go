//go:build !windows

package atomicfile

import "os"

// Rename is [os.Rename], which on Windows waits for other programs to close the files.
func Rename(from, to string) error { return os.Rename(from, to) }

func replace(from, to string, _ []byte) error { return os.Rename(from, to) }
