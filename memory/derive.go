package memory

import (
	"slices"
	"strconv"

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
	// Costly says that Derive takes far longer than reading the file. Results are then also
	// kept by content, so that one serves for a file that was only touched, or is in another work tree.
	Costly bool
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
	parallel.Each(len(folders), func(i int) { d.fill(s, files[i], byFolder[i]) })
	return results, byFolder
}

// The keys of a saved result: the file's name with its stamp, and with its content.
type resultKeys struct{ listed, content stamp.Stamp }

// A savedResult is still encoded.
type savedResult struct {
	resultKeys
	record []byte
}

// fill sets the results for the files of one folder.
func (d Derivation[T]) fill(s *Store, files []File, results []T) {
	if len(files) == 0 {
		return
	}
	name, dir := d.Name+"-"+cache.Name(files[0].Folder.Path), s.cache
	if d.Costly {
		dir = dir.Nearest(name)
	}
	data, saved := dir.Load(name), make([]savedResult, len(files))
	changed := d.load(data, files, results, saved)
	if len(changed) == 0 && dir == s.cache {
		return
	}
	codec, byContent := cache.CodecFor[T](), map[stamp.Stamp][]byte{}
	for in := cache.NewDecoder(data); d.Costly && in.More(); {
		old := nextResult(in)
		byContent[old.content] = old.record
	}
	delete(byContent, stamp.Unsettled)
	parallel.Each(len(changed), func(n int) {
		i := changed[n]
		file, listed := files[i], files[i].Stamp.WithText(files[i].Name)
		if len(byContent) > 0 {
			if content := s.contentStamp(file); byContent[content] != nil && codec.Unmarshal(byContent[content], &results[i]) {
				saved[i] = savedResult{resultKeys{listed, content}, byContent[content]}
				return
			}
		}
		keep := false
		if results[i], keep = d.Derive(file); !keep {
			return
		}
		saved[i] = savedResult{resultKeys{listed: listed}, codec.Append(nil, &results[i])}
		codec.Unmarshal(saved[i].record, &results[i]) // so that a string cut from the file does not keep all of it alive
		if d.Costly {
			saved[i].content = s.contentStamp(file) // only now, so that it is sure to be what Derive read
		}
	})
	var all cache.Encoder
	for _, result := range saved {
		all.Stamp(result.listed)
		all.Stamp(result.content)
		all.Bytes(result.record)
	}
	s.cache.Save(name, all.Data)
}

func nextResult(in *cache.Decoder) savedResult {
	return savedResult{resultKeys{in.Stamp(), in.Stamp()}, in.Bytes()}
}

// ContentStamp stands in for the file's stamp in any work tree where it has this content and is read alike.
func (f File) ContentStamp(content string) stamp.Stamp {
	return stamp.Empty.WithText(f.Path()).WithText(f.layout().Name).WithText(strconv.FormatBool(f.Guest())).WithText(content)
}

// contentStamp is unsettled unless the file is on disk as it was listed.
func (s *Store) contentStamp(file File) stamp.Stamp {
	if file.Folder.Root == nil {
		return stamp.Unsettled
	} else if file.IsSection() {
		return file.ContentStamp("").With(file.Stamp)
	}
	raw, err := s.Bytes(file)
	if err != nil || !stamp.Of(s.Abs(file.Path())).Same(file.Stamp) {
		return stamp.Unsettled
	}
	return file.ContentStamp(string(raw))
}

// load fills in the results that are still good, and returns the positions of the other files.
func (d Derivation[T]) load(data []byte, files []File, results []T, saved []savedResult) (changed []int) {
	in, one, codec := cache.NewDecoder(data), new(cache.Decoder), cache.CodecFor[T]()
	var displaced map[stamp.Stamp]savedResult // made once a result is not where it was
	for i, file := range files {
		want := file.Stamp.WithText(file.Name)
		var old savedResult
		if displaced == nil {
			if old = nextResult(in); !old.listed.Same(want) {
				displaced = map[stamp.Stamp]savedResult{old.listed: old}
				for in.More() {
					old = nextResult(in)
					displaced[old.listed] = old
				}
			}
		}
		if displaced != nil {
			old = displaced[want]
		}
		found := old.listed.Same(want)
		if found {
			*one = *cache.NewDecoder(old.record)
			codec.Decode(one, &results[i])
		}
		if found && !one.Failed() {
			saved[i] = old
		} else {
			changed = append(changed, i)
		}
	}
	return changed
}
