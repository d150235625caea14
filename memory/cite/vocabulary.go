package cite

import (
	"cmp"
	"encoding/binary"
	"runtime"
	"slices"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/internal/parallel"
)

// A vocabulary holds the words of blobs. A blob never changes, so each is read
// once, whichever commit, branch or index it turns up in.
type vocabulary struct {
	words   map[string]wordList
	saved   []byte
	unsaved []string
}

const vocabularyCacheName = "vocabulary"

func loadVocabulary(dir cache.Dir, expectedBlobs int) *vocabulary {
	v := &vocabulary{words: make(map[string]wordList, expectedBlobs), saved: dir.Load(vocabularyCacheName)}
	for d := cache.NewDecoder(v.saved); d.More(); {
		blob := d.Text()
		v.words[blob] = d.Bytes()
	}
	return v
}

func (v *vocabulary) save(dir cache.Dir) {
	if len(v.unsaved) == 0 {
		return
	}
	size := 0
	for _, blob := range v.unsaved {
		size += len(blob) + len(v.words[blob]) + binary.MaxVarintLen64
	}
	e := cache.Encoder{Data: slices.Grow(v.saved, size)}
	for _, blob := range v.unsaved {
		e.Text(blob)
		e.Bytes(v.words[blob])
	}
	dir.Save(vocabularyCacheName, e.Data)
}

// learnFromDisk reads the blobs that the vocabulary lacks from the work tree,
// where the file is still that blob. Hashing a file to make sure costs a fraction
// of having git unpack it.
func (s *survey) learnFromDisk(v *vocabulary, files, blobs []string) {
	const filesPerTask = 64
	lists := make([]map[string]wordList, (len(files)+filesPerTask-1)/filesPerTask)
	parallel.Each(len(lists), func(n int) {
		lists[n] = map[string]wordList{}
		var data []byte
		for i := n * filesPerTask; i < min(len(files), (n+1)*filesPerTask) && s.ctx.Err() == nil; i++ {
			if _, known := v.words[blobs[i]]; !known {
				if data = s.repo.ReadFile(files[i], data); git.IsBlob(data, blobs[i]) {
					lists[n][blobs[i]] = wordsIn(data)
				}
			}
		}
	})
	v.add(lists)
}

// One git process reads enough blobs to be worth starting, and few enough that a
// run cut short keeps most of its work.
const minBlobsPerProcess, maxBlobsPerProcess = 100, 1000

// learn asks git for the blobs that the vocabulary lacks, and returns how many are missing from the clone.
func (s *survey) learn(v *vocabulary, blobs []string) (missing int) {
	var unknown []string
	asked := map[string]bool{}
	for _, blob := range blobs {
		if _, known := v.words[blob]; !known && !asked[blob] {
			unknown, asked[blob] = append(unknown, blob), true
		}
	}
	share := min(max(len(unknown)/runtime.GOMAXPROCS(0)+1, minBlobsPerProcess), maxBlobsPerProcess)
	batches := slices.Collect(slices.Chunk(unknown, share))
	lists, errs := make([]map[string]wordList, len(batches)), make([]error, len(batches))
	parallel.Each(len(batches), func(n int) {
		lists[n] = map[string]wordList{}
		errs[n] = s.repo.Blobs(s.ctx, batches[n], func(i int, data []byte) { lists[n][batches[n][i]] = wordsIn(data) })
	})
	s.fail(cmp.Or(errs...))
	if missing = len(unknown) - v.add(lists); missing > 0 {
		s.lacksBlobs()
	}
	return missing
}

func (v *vocabulary) add(lists []map[string]wordList) (added int) {
	for _, learned := range lists {
		for blob, words := range learned {
			if _, known := v.words[blob]; !known {
				v.words[blob], v.unsaved = words, append(v.unsaved, blob)
				added++
			}
		}
	}
	return added
}
