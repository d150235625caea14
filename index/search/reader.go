package search

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"memo/index"
	"memo/internal/parallel"
	"memo/memory"
)

// A reader turns files into documents. It is safe for concurrent use.
type reader struct {
	store   *memory.Store
	indexes map[*memory.Folder]func() parsedIndex

	mu         sync.Mutex
	failed     map[string]error        // by path
	incomplete map[*memory.Folder]bool // those with a file that failed
}

type parsedIndex struct {
	hooks map[string]string // by the lesson's path, or the slug of a wikilink
	notes []index.Note
}

func newReader(store *memory.Store, listing *memory.Listing) *reader {
	r := &reader{store: store, indexes: map[*memory.Folder]func() parsedIndex{}, failed: map[string]error{}, incomplete: map[*memory.Folder]bool{}}
	for _, folder := range listing.Folders {
		r.indexes[folder] = sync.OnceValue(func() parsedIndex { return r.parseIndex(folder) })
	}
	return r
}

func (r *reader) fail(file memory.File, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failed[file.Path()], r.incomplete[file.Folder] = err, true
}

func (r *reader) failedIn(folder *memory.Folder) bool {
	return r.incomplete[folder] || r.incomplete[folder.Owner()]
}

func (r *reader) failures() []error {
	var errs []error
	for _, path := range slices.Sorted(maps.Keys(r.failed)) {
		errs = append(errs, r.failed[path])
	}
	return errs
}

func (r *reader) parseIndex(folder *memory.Folder) parsedIndex {
	if folder.Index == nil {
		return parsedIndex{}
	}
	doc, err := r.store.Document(*folder.Index)
	if err != nil {
		r.fail(*folder.Index, err)
		return parsedIndex{}
	}
	x := index.Parse(doc)
	parsed := parsedIndex{hooks: map[string]string{}, notes: x.Notes()}
	for _, entry := range x.Entries {
		target := x.Target(entry)
		if entry.Link.Wiki {
			target = memory.Slug(entry.Link.Dest)
		}
		parsed.hooks[target] += entry.Title + "\n" + entry.Hook.In(x.Text) + "\n"
	}
	return parsed
}

// sources returns the files of a folder that have documents, by name.
func (r *reader) sources(folder *memory.Folder) []source {
	hooks := r.indexes[folder.Owner()]().hooks
	sources := make([]source, 0, len(folder.Files)+1)
	for _, file := range folder.Files {
		hook, linked := hooks[file.Path()]
		if !linked && len(hooks) > 0 {
			hook = hooks[memory.Slug(memory.Stem(file.Name))]
		}
		sources = append(sources, source{file, hook, file.Stamp.WithText(hook)})
	}
	if len(r.indexes[folder]().notes) > 0 {
		sources = append(sources, source{file: *folder.Index, stamp: folder.Index.Stamp})
		slices.SortFunc(sources, func(a, b source) int { return strings.Compare(a.file.Name, b.file.Name) })
	}
	return sources
}

// read indexes one batch of sources, then more until the context ends, and says how
// many it read. While one processor indexes a batch, the others parse the next.
func (r *reader) read(ctx context.Context, sources []source) (b *builder, read int) {
	b = new(builder)
	var parsed [][]document
	for {
		batch := sources[read:min(read+batchSize, len(sources))]
		if read > 0 && ctx.Err() != nil {
			batch = nil
		}
		next := make([][]document, len(batch))
		parallel.Each(1+len(batch), func(i int) {
			if i > 0 {
				next[i-1] = r.documents(batch[i-1])
				return
			}
			for _, doc := range slices.Concat(parsed...) {
				b.add(&doc)
			}
		})
		if len(batch) == 0 {
			return b, read
		}
		parsed, read = next, read+len(batch)
	}
}

func (r *reader) documents(s source) []document {
	if memory.IsIndex(s.file.Name) {
		return r.notes(s)
	}
	lesson, err := r.store.Lesson(s.file)
	if err != nil {
		r.fail(s.file, err)
		return nil
	}
	return []document{{
		record: record{file: s.file.Name, stamp: s.stamp, start: lesson.BodyStart, end: len(lesson.Text), Header: lesson.Header},
		folder: s.file.Folder.Path,
		head:   lesson.Description,
		titles: slices.Concat([]string{lesson.Name, memory.Stem(s.file.Name), s.hook}, lesson.Keywords()),
		body:   slices.Concat([]string{lesson.Body()}, lesson.Paths, lesson.Commands),
		keys:   append(referenceKeys(lesson), key(typeKey, lesson.Type)),
	}}
}

func (r *reader) notes(s source) []document {
	var docs []document
	for _, note := range r.indexes[s.file.Folder]().notes {
		docs = append(docs, document{
			record: record{
				file: s.file.Name, stamp: s.stamp, line: note.Line, start: note.Start, end: note.End,
				Header: memory.Header{Name: memory.Stem(s.file.Name), Description: note.Summary()},
			},
			folder: s.file.Folder.Path,
			head:   note.Heading,
			body:   []string{note.Text},
		})
	}
	return docs
}
