package cite

import (
	"slices"
	"sync"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/memory"
	"memo/memory/stamp"
)

// objectCache is for what is derived from blobs and commits alone, which all work trees of a repository share.
func objectCache(store *memory.Store) cache.Dir { return cache.Of(store).Whole() }

// codeVersion stands for how history and code are read. TestCodeVersion says when it has to change.
const codeVersion = "ztvpnglk"

// codeCache is the part of that which builds of memo share too. It is most of the cost of a cold
// start, and rests on little code. What rests on the reading of lessons changes with every release.
func codeCache(store *memory.Store) cache.Dir { return objectCache(store).Versioned(codeVersion) }

// A growingCache is a saved map from the names of git's objects. Its entries hold for as long as its key does.
type growingCache[T any] struct {
	file cache.Keyed[map[string]T]
	key  stamp.Stamp

	sync.Mutex // for those who share it
	of         map[string]T
	saved      int // how many of the entries are on disk
}

func newGrowingCache[T any](dir cache.Dir, name string) *growingCache[T] {
	return &growingCache[T]{file: cache.Keyed[map[string]T]{Dir: dir, Name: name}, key: stamp.Empty}
}

func (c *growingCache[T]) load() map[string]T {
	if c.of == nil {
		var key stamp.Stamp
		if c.of, key = c.file.Load(); c.of == nil || !key.Same(c.key) {
			c.of = map[string]T{}
		}
		c.saved = len(c.of)
	}
	return c.of
}

func (c *growingCache[T]) save() {
	c.Lock()
	defer c.Unlock()
	if len(c.of) > c.saved {
		c.file.Save(c.key, &c.of)
		c.saved = len(c.of)
	}
}

// A blobCache holds something derived from each of many blobs. A blob never changes, so each
// is read once, whichever commit, branch or index it turns up in.
type blobCache[T any] struct {
	*survey
	*growingCache[T]
	derive func(text string) T // as a textReader
}

func loadBlobCache[T any](s *survey, dir cache.Dir, name string, derive func(string) T) *blobCache[T] {
	c := &blobCache[T]{s, newGrowingCache[T](dir, name), derive}
	c.load()
	return c
}

func (c *blobCache[T]) add(blob, text string) {
	value := c.derive(text)
	c.Lock()
	defer c.Unlock()
	c.of[blob] = value
}

func (c *blobCache[T]) lacks(blob string) bool {
	_, known := c.of[blob]
	return !known && blob != ""
}

// readFromDisk reads the blobs that the cache lacks from the work tree, where the file is still that blob.
func (c *blobCache[T]) readFromDisk(files []git.TrackedFile) {
	files = filter(files, func(f git.TrackedFile) bool { return c.lacks(f.Blob) })
	c.survey.readFromDisk(files, func(i int, text string) { c.add(files[i].Blob, text) })
}

// read asks git for the blobs that the cache lacks, and returns how many are missing from the clone.
func (c *blobCache[T]) read(blobs []string) (missing int) {
	var unknown []string
	asked := map[string]bool{}
	for _, blob := range blobs {
		if c.lacks(blob) && !asked[blob] {
			unknown, asked[blob] = append(unknown, blob), true
		}
	}
	return c.readFromGit(unknown, func(i int, text string) { c.add(unknown[i], text) })
}

// ofCode returns the value of each of the files that is code, and the percentage of those that the clone lacks.
func (c *blobCache[T]) ofCode(files []git.TrackedFile) (values []T, missing float64) {
	values = make([]T, len(files))
	var unread []git.TrackedFile
	var blobs []string
	var positions []int
	code := 0
	for i, f := range files {
		if f.Mode != git.Regular || !isCode(f.Path) {
			continue
		}
		code++
		if value, known := c.of[f.Blob]; known {
			values[i] = value
		} else if f.Blob == git.Unhashed {
			values[i] = c.derive(string(c.repo.ReadFile(f.Path, nil)))
		} else {
			unread, blobs, positions = append(unread, f), append(blobs, f.Blob), append(positions, i)
		}
	}
	c.readFromDisk(unread)
	missing = 100 * float64(c.read(blobs)) / float64(max(code, 1))
	for _, i := range positions {
		values[i] = c.of[files[i].Blob]
	}
	return values, missing
}

// A watchedCache holds records that are good while HEAD and the files watched for them stay the same.
type watchedCache[T any] struct {
	dir     cache.Dir
	base    stamp.Stamp                   // of HEAD, and of any other input that is no file
	stampOf func(file string) stamp.Stamp // each file is stamped once, and before it is read

	mu      sync.Mutex // for watch, which alone may be called concurrently
	watched []string   // sorted
}

type watchedRecord[T any] struct {
	files []string
	value T
}

func newWatchedCache[T any](c *Checker, inputs stamp.Stamp) *watchedCache[T] {
	stampOf := memoize(func(file string) stamp.Stamp { return stamp.Of(c.store.Abs(file)) })
	return &watchedCache[T]{dir: cache.Of(c.store), base: inputs.WithText(c.head()), stampOf: stampOf}
}

func (c *watchedCache[T]) watch(file string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i, found := slices.BinarySearch(c.watched, file); !found {
		c.stampOf(file)
		c.watched = slices.Insert(c.watched, i, file)
	}
}

func (c *watchedCache[T]) key(files []string) stamp.Stamp {
	key := c.base
	for _, file := range files {
		key = key.With(c.stampOf(file))
	}
	return key
}

// load returns a record if it is still good, and watches its files, so that it can be added to and saved again.
func (c *watchedCache[T]) load(name string) (value T, current bool) {
	record, key := cache.Keyed[watchedRecord[T]]{Dir: c.dir, Name: name}.Load()
	if !key.Same(c.key(record.files)) {
		return value, false
	}
	for _, file := range record.files {
		c.watch(file)
	}
	return record.value, true
}

func (c *watchedCache[T]) save(name string, value T) {
	cache.Keyed[watchedRecord[T]]{Dir: c.dir, Name: name}.Save(c.key(c.watched), &watchedRecord[T]{c.watched, value})
}
