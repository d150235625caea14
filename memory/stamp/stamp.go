// Package stamp tells from a file's metadata alone whether it has changed.
package stamp

import (
	"io/fs"
	"math/bits"
	"os"
	"time"
)

// A Stamp digests a file's size, times and inode. Compare stamps with Same.
type Stamp uint64

const (
	// Unsettled stamps a file written so recently that another write could
	// leave its times as they are. It is the same as nothing, itself included.
	Unsettled Stamp = iota
	// Missing stamps a path where there is no file.
	Missing
	// Empty is where a chain of With and WithText starts.
	Empty
)

// Same reports whether both stamps are certain to describe the same content.
func (s Stamp) Same(other Stamp) bool { return s == other && s != Unsettled }

// With returns a stamp for s and other together, unsettled if either is.
func (s Stamp) With(other Stamp) Stamp {
	if s == Unsettled || other == Unsettled {
		return Unsettled
	}
	return s.mix(uint64(other))
}

// WithText returns a stamp for s together with a name or any other text.
func (s Stamp) WithText(text string) Stamp {
	if s == Unsettled {
		return Unsettled
	}
	const fnvOffset, fnvPrime = 14695981039346656037, 1099511628211
	sum := uint64(fnvOffset)
	for i := range len(text) {
		sum = (sum ^ uint64(text[i])) * fnvPrime
	}
	return s.mix(sum)
}

func (s Stamp) mix(n uint64) Stamp {
	const goldenRatio, odd = 0x9e3779b97f4a7c15, 0xd6e8feb86659fd93
	high, low := bits.Mul64(uint64(s)*goldenRatio+n, odd)
	return Stamp(high^low) | 4 // clear of the named stamps
}

// Info is what one stat call says of a file.
type Info struct {
	Stamp   Stamp
	Type    fs.FileMode // 0 for a regular file, else ModeDir, ModeSymlink or ModeIrregular
	Size    int64
	ModTime int64 // nanoseconds since 1970
}

// A DirHandle is an open directory. It is safe for concurrent calls of Lstat.
type DirHandle struct {
	file   *os.File
	opened time.Time
}

// OpenDir opens the directory at path. The caller closes it.
func OpenDir(path string) (DirHandle, error) {
	file, err := os.OpenFile(path, dirFlags, 0)
	return DirHandle{file, time.Now()}, err
}

// Close releases the directory.
func (d DirHandle) Close() { _ = d.file.Close() }

// Names lists the directory in no particular order. It can be called once.
func (d DirHandle) Names() ([]string, error) { return d.file.Readdirnames(-1) }

// Of stamps the file at path, following symbolic links.
func Of(path string) Stamp {
	info, err := Stat(path)
	if err != nil {
		return Missing
	}
	return info.Stamp
}

// File systems with sub-second times advance them every 1 to 16 ms; the others
// every one or two seconds.
const (
	fineTick   = 30 * time.Millisecond
	coarseTick = 2 * time.Second
)

// digest stamps a file that last changed at changed, as seen at now.
func digest(size, modified, changed int64, inode uint64, now time.Time) Stamp {
	tick := fineTick
	if changed%int64(time.Second) == 0 {
		tick = coarseTick
	}
	if now.UnixNano()-changed < int64(tick) {
		return Unsettled
	}
	return Empty.mix(uint64(size)).mix(uint64(modified)).mix(uint64(changed)).mix(inode)
}
