//go:build !linux && !darwin

package atomicfile

import "errors"

func swap(_, _ string) error { return errors.ErrUnsupported }

// Windows has no lsof, but itself refuses to replace a file that an editor has open.
func isOpenForWriting(path string) bool { return isOpenAndEmpty(path) }
