package cite

import (
	"maps"
	"slices"
	"strings"

	"memo/internal/cache"
	"memo/memory"
	"memo/memory/stamp"
)

// A watcher stamps what answers about HEAD depend on, each file once and before it is read.
type watcher struct {
	store   *memory.Store
	base    stamp.Stamp
	stamps  map[string]stamp.Stamp
	watched map[string]bool
}

// watcher starts from HEAD and from a stamp of any other input that is no file.
func (c *Checker) watcher(inputs stamp.Stamp) *watcher {
	return &watcher{c.store, inputs.WithText(c.head()), map[string]stamp.Stamp{}, map[string]bool{}}
}

func (w *watcher) watch(file string) {
	w.key([]string{file})
	w.watched[file] = true
}

func (w *watcher) key(files []string) stamp.Stamp {
	key := w.base
	for _, file := range files {
		if _, known := w.stamps[file]; !known {
			w.stamps[file] = stamp.Of(w.store.Abs(file))
		}
		key = key.With(w.stamps[file])
	}
	return key
}

// A watchedCache is a record that holds while HEAD and the files watched for it stay the same.
type watchedCache[T any] struct {
	*watcher
	name string
}

type watchedRecord[T any] struct {
	files []string
	value T
}

func (c watchedCache[T]) keyed() cache.Keyed[watchedRecord[T]] {
	return cache.Keyed[watchedRecord[T]]{Dir: cache.Of(c.store), Name: c.name}
}

func (c watchedCache[T]) load() (value T, current bool) {
	if record, key := c.keyed().Load(); key.Same(c.key(record.files)) {
		return record.value, true
	}
	return value, false
}

func (c watchedCache[T]) save(value T) {
	files := slices.Collect(maps.Keys(c.watched))
	c.keyed().Save(c.key(files), &watchedRecord[T]{files, value})
}

func (s *survey) watch(file string) {
	if s.Watch != nil {
		s.Watch(file)
	}
}

// watchFolders makes the answer depend on every folder of the work tree, for
// when a new file anywhere could change it.
func (s *survey) watchFolders() {
	if s.watchingAll || s.Watch == nil || !s.inWorkTree() {
		return
	}
	s.watchingAll = true
	seen := map[string]bool{}
	s.watch(".")
	watchAbove := func(file string) {
		for end := strings.LastIndexByte(file, '/'); end > 0 && !seen[file[:end]]; end = strings.LastIndexByte(file[:end], '/') {
			seen[file[:end]] = true
			s.watch(file[:end])
		}
	}
	for _, f := range s.past.Files {
		if s.heldAt(f, s.tip) {
			watchAbove(f.Path)
		}
	}
	for _, change := range s.pending() {
		watchAbove(change.Path)
	}
	// A folder that is still empty is no change.
	for _, folder := range s.workTree().NewFolders {
		watchAbove(folder)
	}
	s.watch(".gitignore")
	s.watchIgnoreFiles(nil)
}

// watchIgnoreFiles makes the answer depend on whether git ignores the paths.
func (s *survey) watchIgnoreFiles(paths []string) {
	if s.Watch == nil {
		return
	}
	users := s.checker.userIgnoreFiles.get(s, func() ([]string, error) { return s.repo.UserIgnoreFiles(s.ctx), nil })
	for _, file := range append(s.repo.IgnoreFiles(paths), users...) {
		s.Watch(file)
	}
}

// watchAllCode is the price of saying that a name is nowhere: any edit could bring it back.
func (s *symbolSearch) watchAllCode() {
	if !s.inWorkTree() || s.Watch == nil {
		return
	}
	s.watchFolders()
	for _, f := range s.past.Files {
		if isCode(f.Path) && s.heldAt(f, s.tip) {
			s.watch(f.Path)
		}
	}
	for _, change := range s.pending() {
		if isCode(change.Path) {
			s.watch(change.Path)
		}
	}
}
