package cache

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"memo/memory/stamp"
)

// A Dir is a folder of cache files. The zero Dir keeps nothing.
type Dir struct {
	path    string
	version string // "" if only this build reads its files
}

// At returns the cache kept in the folder at path, which is made on first use.
func At(path string) Dir { return Dir{path: path} }

// For returns the user's cache for whatever key names, such as a repository.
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

// partMark stands between the names of a whole and its part. No [Name] has it.
const partMark = "-"

// Part returns the cache for one part of what d is for, such as a work tree of a repository.
func (d Dir) Part(key string) Dir {
	if d.path != "" {
		d.path += partMark + Name(key)
	}
	return d
}

// Whole returns the cache that d is a [Dir.Part] of, or else d.
func (d Dir) Whole() Dir {
	parent, name := filepath.Split(d.path)
	name, _, _ = strings.Cut(name, partMark)
	return At(parent + name)
}

// Nearest returns d if it has the named file, and otherwise the other part of its whole that saved
// one last. If none has, it returns d.
func (d Dir) Nearest(name string) Dir {
	if d.path == "" || d.Has(name) {
		return d
	}
	parent, whole := filepath.Split(d.Whole().path)
	nearest, latest := d, time.Time{}
	neighbours, _ := os.ReadDir(parent)
	for _, neighbour := range neighbours {
		if !strings.HasPrefix(neighbour.Name(), whole+partMark) {
			continue
		}
		if info, err := os.Lstat(filepath.Join(parent, neighbour.Name(), name)); err == nil && info.ModTime().After(latest) {
			nearest, latest = At(parent+neighbour.Name()), info.ModTime()
		}
	}
	return nearest
}

// Versioned returns d for files that every build of memo with the same version of them can use. The
// version must change whenever their types do, or what goes into them.
func (d Dir) Versioned(version string) Dir {
	d.version = version
	return d
}

// Name turns any text into a short file name.
func Name(key string) string {
	return strconv.FormatUint(uint64(stamp.Empty.WithText(key)), 36)
}

// Path returns the folder, or "" for a Dir that keeps nothing.
func (d Dir) Path() string { return d.path }

// build tells this executable from any other, so that most formats need no version.
// Its path counts because some package managers give every file the same time.
var build = sync.OnceValue(func() stamp.Stamp {
	path, _ := os.Executable()
	info, _ := stamp.Stat(path)
	return stamp.Empty.WithText(path).WithText(strconv.FormatInt(info.Size, 36) + " " + strconv.FormatInt(info.ModTime, 36))
})

func (d Dir) locate(name string) (path string, identity uint64) {
	path = d.path + string(filepath.Separator) + name
	if d.version != "" { // records have numbers as the processor does
		return path, uint64(stamp.Empty.WithText(d.version).WithText(runtime.GOARCH).WithText(path))
	}
	return path, uint64(build().WithText(path))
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
