package cite

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"memo/internal/git"
	"memo/internal/git/timeline"
	"memo/internal/parallel"
)

// A textReader takes the text of one of several files, by its position. It is called concurrently,
// and the text is valid only during the call: what is kept must be cloned.
type textReader func(i int, text string)

func (each textReader) lend(i int, data []byte) {
	each(i, unsafe.String(unsafe.SliceData(data), len(data)))
}

// readFromDisk reads the files that the work tree has as they are asked for, and returns which those
// were. Hashing a file to make sure costs a fraction of having git unpack it.
func (s *survey) readFromDisk(files []git.TrackedFile, each textReader) (read []bool) {
	const filesPerTask = 16
	read = make([]bool, len(files))
	parallel.Each((len(files)+filesPerTask-1)/filesPerTask, func(task int) {
		buffer := buffers.Get().(*[]byte)
		defer buffers.Put(buffer)
		for i := task * filesPerTask; i < min(len(files), (task+1)*filesPerTask) && s.ctx.Err() == nil; i++ {
			*buffer = s.repo.ReadFile(files[i].Path, *buffer)
			if read[i] = files[i].Blob == git.Unhashed || git.IsBlob(*buffer, files[i].Blob); read[i] {
				each.lend(i, *buffer)
			}
		}
	})
	return read
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// One git process reads enough blobs to be worth starting, and few enough that a
// run cut short keeps most of its work.
const minBlobsPerProcess, maxBlobsPerProcess = 100, 1000

// readFromGit returns how many of the blobs are missing from the clone.
func (s *survey) readFromGit(blobs []string, each textReader) (missing int) {
	share := parallel.Share(len(blobs), minBlobsPerProcess, maxBlobsPerProcess)
	batches := slices.Collect(slices.Chunk(blobs, share))
	errs := make([]error, len(batches))
	var read atomic.Int64
	parallel.Each(len(batches), func(n int) {
		errs[n] = s.repo.Blobs(s.ctx, batches[n], func(i int, data []byte) {
			read.Add(1)
			each.lend(n*share+i, data)
		})
	})
	s.fail(cmp.Or(errs...))
	if missing = len(blobs) - int(read.Load()); missing > 0 {
		s.lacksBlobs()
	}
	return missing
}

// readFiles reads files of this or any other commit. One that the clone lacks is left out.
func (s *survey) readFiles(files []git.TrackedFile, each textReader) {
	var current []git.TrackedFile
	var blobs []string
	var ofCurrent, ofBlobs []int // positions in files
	for i, f := range files {
		if f.Blob == git.Unhashed || f.Blob != "" && s.blobNow(f.Path) == f.Blob {
			current, ofCurrent = append(current, f), append(ofCurrent, i)
		} else if f.Blob != "" {
			blobs, ofBlobs = append(blobs, f.Blob), append(ofBlobs, i)
		}
	}
	for n, read := range s.readFromDisk(current, func(n int, text string) { each(ofCurrent[n], text) }) {
		if !read && current[n].Blob != git.Unhashed {
			blobs, ofBlobs = append(blobs, current[n].Blob), append(ofBlobs, ofCurrent[n])
		}
	}
	s.readFromGit(blobs, func(n int, text string) { each(ofBlobs[n], text) })
	s.fail(s.ctx.Err())
}

// readInto adds to a map what parse makes of each of the files that it lacks. One that the clone lacks is left out.
func readInto[T any](s *survey, known map[git.TrackedFile]T, files []git.TrackedFile, parse func(path, text string) T) {
	wanted := map[git.TrackedFile]bool{}
	for _, f := range files {
		if _, found := known[f]; !found {
			wanted[f] = true
		}
	}
	// The versions of one file are packed as changes to each other, so git reads them best together.
	files = slices.SortedFunc(maps.Keys(wanted), byPath)
	var mu sync.Mutex
	s.readFiles(files, func(i int, text string) {
		parsed := parse(files[i].Path, strings.Clone(text))
		mu.Lock()
		defer mu.Unlock()
		known[files[i]] = parsed
	})
}

func byPath(a, b git.TrackedFile) int { return strings.Compare(a.Path, b.Path) }

// texts returns what some files hold.
func (s *survey) texts(files []git.TrackedFile) map[git.TrackedFile]string {
	texts := map[git.TrackedFile]string{}
	readInto(s, texts, files, func(_, text string) string { return text })
	return texts
}

// blobNow returns the blob that is at a path now, or "".
func (s *survey) blobNow(file string) string {
	if change, isPending := s.pendingAt(file); isPending {
		return change.After
	}
	return s.past.At(s.past.File(file), s.tip).Blob
}

// heir returns a file as it is now, under any new name, and watches it. It has no Path if it is gone.
func (s *survey) heir(f timeline.PathHistory) git.TrackedFile {
	file := f.Path
	if !s.hasFile(f) {
		if file = s.follow(f); file == "" {
			return git.TrackedFile{}
		}
	}
	if s.inWorkTree() {
		s.watch(file)
	}
	return git.TrackedFile{Path: file, Blob: s.blobNow(file)}
}
