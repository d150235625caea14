package cite

import (
	"cmp"
	"runtime"
	"slices"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/internal/parallel"
	"memo/memory/stamp"
)

// A blobCache holds something derived from each of many blobs. A blob never changes, so each
// is read once, whichever commit, branch or index it turns up in.
type blobCache[T any] struct {
	*survey
	derive func(content []byte) T // called concurrently
	of     map[string]T

	saved   cache.Keyed[[]derived[T]]
	records []derived[T]
	loaded  int // how many of the records were saved before
}

type derived[T any] struct {
	blob  string
	value T
}

func loadBlobCache[T any](s *survey, name string, derive func([]byte) T) *blobCache[T] {
	c := &blobCache[T]{survey: s, derive: derive, saved: cache.Keyed[[]derived[T]]{Dir: cache.Of(s.checker.store), Name: name}}
	c.records, _ = c.saved.Load()
	c.loaded, c.of = len(c.records), make(map[string]T, len(c.records))
	for _, record := range c.records {
		c.of[record.blob] = record.value
	}
	return c
}

func (c *blobCache[T]) save() {
	if len(c.records) > c.loaded {
		c.saved.Save(stamp.Empty, &c.records)
	}
}

// readFromDisk reads the blobs that the cache lacks from the work tree, where the file is
// still that blob. Hashing a file to make sure costs a fraction of having git unpack it.
func (c *blobCache[T]) readFromDisk(files, blobs []string) {
	const filesPerTask = 64
	found := make([][]derived[T], (len(files)+filesPerTask-1)/filesPerTask)
	parallel.Each(len(found), func(n int) {
		var data []byte
		for i := n * filesPerTask; i < min(len(files), (n+1)*filesPerTask) && c.ctx.Err() == nil; i++ {
			if _, known := c.of[blobs[i]]; !known {
				if data = c.repo.ReadFile(files[i], data); git.IsBlob(data, blobs[i]) {
					found[n] = append(found[n], derived[T]{blobs[i], c.derive(data)})
				}
			}
		}
	})
	c.add(found)
}

// One git process reads enough blobs to be worth starting, and few enough that a
// run cut short keeps most of its work.
const minBlobsPerProcess, maxBlobsPerProcess = 100, 1000

// read asks git for the blobs that the cache lacks, and returns how many are missing from the clone.
func (c *blobCache[T]) read(blobs []string) (missing int) {
	var unknown []string
	asked := map[string]bool{"": true}
	for _, blob := range blobs {
		if _, known := c.of[blob]; !known && !asked[blob] {
			unknown, asked[blob] = append(unknown, blob), true
		}
	}
	share := min(max(len(unknown)/runtime.GOMAXPROCS(0)+1, minBlobsPerProcess), maxBlobsPerProcess)
	batches := slices.Collect(slices.Chunk(unknown, share))
	found, errs := make([][]derived[T], len(batches)), make([]error, len(batches))
	parallel.Each(len(batches), func(n int) {
		errs[n] = c.repo.Blobs(c.ctx, batches[n], func(i int, data []byte) {
			found[n] = append(found[n], derived[T]{batches[n][i], c.derive(data)})
		})
	})
	c.fail(cmp.Or(errs...))
	if missing = len(unknown) - c.add(found); missing > 0 {
		c.lacksBlobs()
	}
	return missing
}

func (c *blobCache[T]) add(found [][]derived[T]) (added int) {
	for _, record := range slices.Concat(found...) {
		if _, known := c.of[record.blob]; !known {
			c.of[record.blob], c.records = record.value, append(c.records, record)
			added++
		}
	}
	return added
}
