package memory

import (
	"slices"

	"memo/internal/cache"
	"memo/internal/parallel"
	"memo/memory/stamp"
)

// A Derivation is something worked out from a file's path and content alone,
// which can therefore be kept until the file changes. T is a record: plain data, in which
// a field tagged `cache:"-"` is not kept.
type Derivation[T any] struct {
	Name    string // tells its cache files from others
	Indexes bool   // derive from each folder's logs and index too, after its lessons
	// Derive is called concurrently. It reports whether the result may be kept,
	// which one that stands for a failed read may not.
	Derive func(File) (result T, keep bool)
}

// Of returns the result for each file of each folder, deriving it only for the
// files that have changed. There is one cache file a folder, so that one edit
// costs one small write.
func (d Derivation[T]) Of(s *Store, folders []*Folder) [][]T {
	_, byFolder := d.all(s, folders)
	return byFolder
}

// Files returns the files of a folder that there are results for, in their order.
func (d Derivation[T]) Files(folder *Folder) []File {
	if d.Indexes {
		return append(slices.Clip(folder.Files), folder.containers()...)
	}
	return folder.Files
}

// all returns the results in one list, and that same memory cut up by folder.
func (d Derivation[T]) all(s *Store, folders []*Folder) (results []T, byFolder [][]T) {
	files, count := make([][]File, len(folders)), 0
	for i, folder := range folders {
		files[i] = d.Files(folder)
		count += len(files[i])
	}
	results, byFolder = make([]T, count), make([][]T, len(folders))
	for i, rest := 0, results; i < len(folders); i++ {
		byFolder[i], rest = slices.Clip(rest[:len(files[i])]), rest[len(files[i]):]
	}
	parallel.Each(len(folders), func(i int) { d.fill(s.cache, files[i], byFolder[i]) })
	return results, byFolder
}

// fill sets the results for the files of one folder.
func (d Derivation[T]) fill(dir cache.Dir, files []File, results []T) {
	if len(files) == 0 {
		return
	}
	name, stamps := d.Name+"-"+cache.Name(files[0].Folder.Path), make([]stamp.Stamp, len(files))
	codec := cache.CodecFor[T]()
	changed := d.load(dir.Load(name), files, results, stamps)
	if len(changed) == 0 {
		return
	}
	parallel.Each(len(changed), func(n int) {
		i, keep := changed[n], false
		if results[i], keep = d.Derive(files[i]); keep {
			// Through a copy, so that a string cut from the file does not keep all of it alive.
			codec.Unmarshal(codec.Append(nil, &results[i]), &results[i])
			stamps[i] = files[i].Stamp
		}
	})
	var all cache.Encoder
	var one []byte
	for i, file := range files {
		one = codec.Append(one[:0], &results[i])
		all.Stamp(stamps[i].WithText(file.Name))
		all.Bytes(one)
	}
	dir.Save(name, all.Data)
}

// load fills in the results and stamps that are still good, and returns the
// positions of the other files.
func (d Derivation[T]) load(data []byte, files []File, results []T, stamps []stamp.Stamp) (changed []int) {
	saved, one, codec := cache.NewDecoder(data), new(cache.Decoder), cache.CodecFor[T]()
	var displaced map[stamp.Stamp][]byte // made once a record is not where it was
	for i, file := range files {
		want := file.Stamp.WithText(file.Name)
		var record []byte
		if displaced == nil {
			key := saved.Stamp()
			if record = saved.Bytes(); !key.Same(want) {
				displaced = map[stamp.Stamp][]byte{key: record}
				for saved.More() {
					key := saved.Stamp()
					displaced[key] = saved.Bytes()
				}
			}
		}
		found := want != stamp.Unsettled
		if displaced != nil && found {
			record, found = displaced[want]
		}
		if found {
			*one = *cache.NewDecoder(record)
			codec.Decode(one, &results[i])
		}
		if found && !one.Failed() {
			stamps[i] = file.Stamp
		} else {
			changed = append(changed, i)
		}
	}
	return changed
}
