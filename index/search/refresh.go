package search

import (
	"context"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"time"

	"memo/index"
	"memo/internal/parallel"
	"memo/memory"
	"memo/memory/stamp"
)

const (
	// Each segment costs a query a few reads, and its builder about 6 KB a lesson,
	// which keeps a cold run under 60 MB.
	largestSegment = 2048
	// mergeFactor is how many small segments of about one size are read again as one.
	mergeFactor = 4
	// A batch is parsed on all processors, and is all in memory at once.
	batchSize = 64
	// savingTime is kept back from a deadline to save what has been read.
	savingTime = 200 * time.Millisecond
)

// A source is a file to index.
type source struct {
	file  memory.File
	hook  string      // its title and hook in the index, for a lesson
	stamp stamp.Stamp // covers both
}

func (s source) content(doc *memory.Document) stamp.Stamp {
	return s.file.ContentStamp(doc.Text).WithText(s.hook)
}

// refresh makes the live documents those of the listing.
func (c *corpus) refresh(ctx context.Context) error {
	defer c.measure()
	c.drop(func(s *segment) bool { return s.damaged })
	if c.covered.Same(c.listing.Stamp) {
		return nil
	}
	deadline, hasDeadline := ctx.Deadline()
	if hasDeadline {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-min(savingTime, time.Until(deadline)/2)))
		defer cancel()
	}
	c.covered, c.unread = stamp.Unsettled, nil
	reader := newReader(c.store, c.listing)
	missing := c.tombstone(reader)
	if merged := c.toMerge(hasDeadline); len(merged) > 0 {
		c.drop(func(s *segment) bool { return slices.Contains(merged, s) })
		missing = c.tombstone(reader)
	}
	// Each segment is saved as it is finished, so that even a run that is killed
	// leaves less for the next.
	for {
		missing = missing[c.extend(ctx, reader, missing):]
		c.cover(reader, missing)
		c.saveManifest()
		if len(missing) == 0 {
			c.unread = reader.failures()
			return nil
		}
		if ctx.Err() != nil {
			return ErrUnfinished
		}
	}
}

// extend indexes the first of the sources as a new segment, and says how many that was.
func (c *corpus) extend(ctx context.Context, reader *reader, sources []source) int {
	segments := max(1, (len(sources)+largestSegment-1)/largestSegment)
	b, read := reader.read(ctx, sources[:len(sources)/segments])
	if len(b.uses) > 0 {
		c.keep(b.segment())
	}
	return read
}

// cover records the folders that come before the first missing source, unless a
// file in them could not be read.
func (c *corpus) cover(reader *reader, missing []source) {
	whole := true
	for _, folder := range c.listing.Folders {
		switch {
		case len(missing) > 0 && missing[0].file.Folder == folder:
			return
		case reader.failedIn(folder):
			whole = false
		default:
			c.folders[folder.Path] = folderStamp(folder)
		}
	}
	if whole {
		c.covered = c.listing.Stamp
	}
}

// folderStamp covers a folder's files and the index that holds their hooks.
func folderStamp(folder *memory.Folder) stamp.Stamp {
	if index := folder.Owner().Index; index != nil {
		return folder.Stamp.With(index.Stamp)
	}
	return folder.Stamp
}

// tombstone marks the documents of changed files as deleted, and returns the files that
// have no live document, in order.
func (c *corpus) tombstone(reader *reader) []source {
	changed := map[string][]ref{}
	var folders []*memory.Folder
	for _, folder := range c.listing.Folders {
		if !c.folders[folder.Path].Same(folderStamp(folder)) {
			delete(c.folders, folder.Path)
			folders = append(folders, folder)
		}
	}
	for _, s := range c.segments {
		stale := make([]bool, len(s.folders))
		for i, folder := range s.folders {
			_, same := c.folders[folder]
			stale[i] = !same || c.listing.Folder(folder) == nil
		}
		for doc, deleted := range s.deleted {
			if folder := s.docStats(doc).folder; !deleted && stale[folder] {
				s.deleted[doc] = true // until its file is found unchanged
				changed[s.folders[folder]] = append(changed[s.folders[folder]], ref{s, doc})
			}
		}
	}
	sources := make([][]source, len(folders))
	parallel.Each(len(folders), func(i int) { sources[i] = reader.sources(folders[i]) })
	for i, folder := range folders {
		sources[i] = reader.undelete(changed[folder.Path], sources[i])
	}
	return slices.Concat(sources...)
}

// undelete lifts the tombstones of the documents whose sources are unchanged, and returns the
// other sources.
func (r *reader) undelete(docs []ref, sources []source) []source {
	indexed := make([]bool, len(sources))
	var compare []func()
	for _, old := range docs {
		record := old.record(old.doc)
		i, found := slices.BinarySearchFunc(sources, record.file, func(s source, name string) int { return strings.Compare(s.file.Name, name) })
		if found && sources[i].stamp.Same(record.stamp) {
			old.deleted[old.doc], indexed[i] = false, true
		} else if found && record.content != stamp.Unsettled {
			compare = append(compare, func() {
				if doc, err := r.store.Document(sources[i].file); err == nil && sources[i].content(doc).Same(record.content) {
					old.deleted[old.doc], indexed[i] = false, true
				}
			})
		}
	}
	parallel.Each(len(compare), func(i int) { compare[i]() })
	missing := sources[:0]
	for i, source := range sources {
		if !indexed[i] {
			missing = append(missing, source)
		}
	}
	return missing
}

// toMerge returns the segments that are mostly deleted, and those of a tier that has
// mergeFactor or more. Tiers grow eightfold, so a file is read again only a few times.
// Under a deadline only the smallest count, or merging could outlast every call.
func (c *corpus) toMerge(hasDeadline bool) []*segment {
	var merged []*segment
	var tiers [3][]*segment // under 8, 64 and 512 documents
	for _, s := range c.segments {
		live := s.live()
		if hasDeadline && live >= batchSize {
			continue
		}
		if tier := (bits.Len(uint(live)) - 1) / 3; live*2 < len(s.deleted) {
			merged = append(merged, s)
		} else if tier < len(tiers) {
			tiers[tier] = append(tiers[tier], s)
		}
	}
	for _, tier := range tiers {
		if len(tier) >= mergeFactor {
			merged = append(merged, tier...)
		}
	}
	return merged
}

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
	parsed := parsedIndex{hooks: map[string]string{}, notes: x.LooseNotes()}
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
		if file.IsSection() {
			hook = file.Topic()
		} else if !linked && len(hooks) > 0 {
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
	headKeys, keys := referenceKeys(lesson)
	return []document{{
		record:   record{file: s.file.Name, stamp: s.stamp, content: s.content(lesson.Document), start: lesson.BodyStart, end: len(lesson.Text), Header: lesson.Header},
		folder:   s.file.Folder.Path,
		head:     lesson.Description,
		titles:   slices.Concat([]string{lesson.Name, memory.Stem(s.file.Name), s.hook}, lesson.Keywords()),
		body:     slices.Concat([]string{lesson.Body()}, lesson.Paths, lesson.Commands),
		headKeys: headKeys, keys: append(keys, key(typeKey, lesson.Type)),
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
