package memory

import (
	"memo/internal/cache"
	"memo/internal/parallel"
	"memo/internal/stamp"
)

// A Derivation is something worked out from a file's path and content alone,
// which can therefore be kept until the file changes.
type Derivation[T any] struct {
	Name    string // tells its cache files from others
	Indexes bool   // derive from each folder's index too, after its lessons
	// Derive is called concurrently. It reports whether the result may be kept,
	// which one that stands for a failed read may not.
	Derive func(File) (result T, keep bool)
	Encode func(*cache.Encoder, *T)
	Decode func(*cache.Decoder, *T)
}

// Of returns the result for each file of each folder, deriving it only for the
// files that have changed. There is one cache file a folder, so that one edit
// costs one small write.
func (d Derivation[T]) Of(s *Store, folders []*Folder) [][]T {
	results := make([][]T, len(folders))
	parallel.Each(len(folders), func(i int) { results[i] = d.ofFolder(s.cache, folders[i]) })
	return results
}

func (d Derivation[T]) ofFolder(dir cache.Dir, folder *Folder) []T {
	files := folder.Files
	if d.Indexes && folder.Index != nil {
		files = append(files[:len(files):len(files)], *folder.Index)
	}
	if len(files) == 0 {
		return nil
	}
	name := d.Name + "-" + cache.Name(folder.Path)
	results, stamps := make([]T, len(files)), make([]stamp.Stamp, len(files))
	changed := d.load(dir.Load(name), files, results, stamps)
	if len(changed) == 0 {
		return results
	}
	parallel.Each(len(changed), func(n int) {
		i, keep := changed[n], false
		if results[i], keep = d.Derive(files[i]); keep {
			stamps[i] = files[i].Stamp
		}
	})
	var all, one cache.Encoder
	for i, file := range files {
		one.Data = one.Data[:0]
		d.Encode(&one, &results[i])
		all.Stamp(stamps[i].WithText(file.Name))
		all.Bytes(one.Data)
	}
	dir.Save(name, all.Data)
	return results
}

// load fills in the results and stamps that are still good, and returns the
// positions of the other files.
func (d Derivation[T]) load(data []byte, files []File, results []T, stamps []stamp.Stamp) (changed []int) {
	saved, one := cache.NewDecoder(data), new(cache.Decoder)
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
			d.Decode(one, &results[i])
		}
		if found && !one.Failed() {
			stamps[i] = file.Stamp
		} else {
			changed = append(changed, i)
		}
	}
	return changed
}
