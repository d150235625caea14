// Package cache keeps derived data between runs, on a best-effort basis.
//
// Nothing here fails: a file that is missing, damaged, misplaced or written by
// another build of memo (but see [Dir.Versioned]) reads as a miss, and one that
// cannot be written is dropped. Whether the data still describes its source is
// for the caller to check, with stamps.
package cache

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"slices"
)

// A file is its data, a checksum for each page of the data, and a trailer: the
// data's length and the file's identity. Checksums by page let a reader of a
// large file verify only what it reads.
const (
	pageSize    = 4096
	sumSize     = 4
	trailerSize = 16
)

// Save replaces the named file with data, atomically.
func (d Dir) Save(name string, data []byte) {
	if d.path == "" {
		return
	}
	temp, err := os.CreateTemp(d.path, "partial-")
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(d.path, 0o700) == nil {
		d.evictNeighbours()
		temp, err = os.CreateTemp(d.path, "partial-")
	}
	if err != nil {
		return
	}
	path, identity := d.locate(name)
	var tail []byte
	for page := range slices.Chunk(data, pageSize) {
		tail = binary.LittleEndian.AppendUint32(tail, crc32.ChecksumIEEE(page))
	}
	tail = binary.LittleEndian.AppendUint64(tail, uint64(len(data)))
	tail = binary.LittleEndian.AppendUint64(tail, identity)
	_, dataErr := temp.Write(data)
	_, tailErr := temp.Write(tail)
	if errors.Join(dataErr, tailErr, temp.Close()) != nil || os.Rename(temp.Name(), path) != nil {
		_ = os.Remove(temp.Name())
	}
}

// Load returns what was saved under name, or nil on a miss.
func (d Dir) Load(name string) []byte {
	file := d.Open(name)
	if file == nil {
		return nil
	}
	defer file.Close()
	data, _ := file.Slice(0, file.Len())
	return data
}

// A Reader is an open cache file, unaffected by later saves under its name.
// It is safe for concurrent use.
type Reader struct {
	file *os.File
	size int
	sums []byte
}

// Open opens the named file for partial reads, or returns nil on a miss.
func (d Dir) Open(name string) *Reader {
	if d.path == "" {
		return nil
	}
	path, identity := d.locate(name)
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	f := &Reader{file: file}
	if !f.readTail(identity) {
		f.Close()
		return nil
	}
	return f
}

func (f *Reader) readTail(identity uint64) bool {
	info, err := f.file.Stat()
	if err != nil || info.Size() < trailerSize {
		return false
	}
	rest := int(info.Size()) - trailerSize
	pages := (rest + pageSize + sumSize - 1) / (pageSize + sumSize)
	f.size = rest - pages*sumSize
	tail := make([]byte, pages*sumSize+trailerSize)
	if _, err := f.file.ReadAt(tail, int64(f.size)); err != nil {
		return false
	}
	f.sums = tail[:pages*sumSize]
	trailer := tail[len(f.sums):]
	return binary.LittleEndian.Uint64(trailer) == uint64(f.size) && binary.LittleEndian.Uint64(trailer[8:]) == identity
}

// Len returns the length of the saved data.
func (f *Reader) Len() int { return f.size }

// Slice reads n bytes of the data from offset. It reports false if they are
// out of range or damaged.
func (f *Reader) Slice(offset, n int) ([]byte, bool) {
	if offset < 0 || n < 0 || n > f.size-offset {
		return nil, false
	}
	first := offset / pageSize
	start, end := first*pageSize, min((offset+n+pageSize-1)/pageSize*pageSize, f.size)
	pages := make([]byte, end-start)
	if _, err := f.file.ReadAt(pages, int64(start)); err != nil {
		return nil, false
	}
	sums := f.sums[first*sumSize:]
	for page := range slices.Chunk(pages, pageSize) {
		if crc32.ChecksumIEEE(page) != binary.LittleEndian.Uint32(sums) {
			return nil, false
		}
		sums = sums[sumSize:]
	}
	return pages[offset-start:][:n:n], true
}

// Close releases the file.
func (f *Reader) Close() { _ = f.file.Close() }
