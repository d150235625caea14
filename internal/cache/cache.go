// Package cache keeps derived data between runs, on a best-effort basis.
//
// Nothing here fails: a file that is missing, damaged, misplaced or written by
// another build of memo reads as a miss, and one that cannot be written is
// dropped. Whether the data still describes its source is for the caller to
// check, with stamps.
package cache

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"memo/memory/stamp"
)

// A file is its data, a checksum for each page of the data, and a trailer: the
// data's length and the file's identity. Checksums by page let a reader of a
// large file verify only what it reads.
const (
	pageSize    = 4096
	sumSize     = 4
	trailerSize = 16
)

// A Dir is a folder of cache files. The zero Dir keeps nothing.
type Dir struct{ path string }

// At returns the cache kept in the folder at path, which is made on first use.
func At(path string) Dir { return Dir{path: path} }

// For returns the user's cache for whatever key names, such as a work tree.
func For(key string) Dir {
	base, err := os.UserCacheDir()
	if err != nil {
		return Dir{}
	}
	return At(filepath.Join(base, "memo", parentName, Name(key)))
}

// parentName names the folder that holds the user's caches and nothing else.
const parentName = "derived"

// Of returns the cache of an owner, such as a store.
func Of(owner interface{ CacheDir() string }) Dir { return At(owner.CacheDir()) }

// Shared returns the cache for a key that several owners have in common, such as the git
// directory of their work trees. It keeps nothing if d keeps nothing.
func (d Dir) Shared(key string) Dir {
	if d.path == "" {
		return d
	}
	return For(key)
}

// Name turns any text into a short file name.
func Name(key string) string {
	return strconv.FormatUint(uint64(stamp.Empty.WithText(key)), 36)
}

// Path returns the folder, or "" for a Dir that keeps nothing.
func (d Dir) Path() string { return d.path }

// build tells this executable from any other, so that no format needs a version.
// Its path counts because some package managers give every file the same time.
var build = sync.OnceValue(func() stamp.Stamp {
	path, _ := os.Executable()
	info, _ := stamp.Stat(path)
	return stamp.Empty.WithText(path).WithText(strconv.FormatInt(info.Size, 36) + " " + strconv.FormatInt(info.ModTime, 36))
})

func (d Dir) locate(name string) (path string, identity uint64) {
	path = d.path + string(filepath.Separator) + name
	return path, uint64(build().WithText(path))
}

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

// evictNeighbours drops the caches that nothing has been saved in for a month.
// Agents make and delete work trees all day, and each has a cache.
func (d Dir) evictNeighbours() {
	parent := filepath.Dir(d.path)
	if filepath.Base(parent) != parentName {
		return
	}
	neighbours, _ := os.ReadDir(parent)
	for _, neighbour := range neighbours {
		if info, err := neighbour.Info(); err == nil && info.IsDir() && time.Since(info.ModTime()) > 30*24*time.Hour {
			_ = os.RemoveAll(filepath.Join(parent, neighbour.Name()))
		}
	}
}

// Has reports whether there is a file of that name, good or not.
func (d Dir) Has(name string) bool {
	_, err := os.Lstat(filepath.Join(d.path, name))
	return d.path != "" && err == nil
}

// Remove drops the named file.
func (d Dir) Remove(name string) {
	if d.path != "" {
		_ = os.Remove(filepath.Join(d.path, name))
	}
}

// Clear drops every file.
func (d Dir) Clear() error { return os.RemoveAll(d.path) }

// ClearAll drops all of the user's caches, for when text must not outlive its source.
func ClearAll() error {
	if path := For("").path; path != "" {
		return At(filepath.Dir(path)).Clear()
	}
	return nil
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
