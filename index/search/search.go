// Package search ranks lessons, and the notes written inline in an index.
//
// [Find] answers a query with whatever matches best. [Recall] answers a piece of
// work with the few lessons that apply to it, which is often none.
//
// Both use an inverted index that is kept in the store's cache and checked against
// the listing on every call, so their answers are those that reading every file
// would give. The index is a set of immutable segments: a changed file gets a
// tombstone in its segment and is read into a new, small one.
package search

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"memo/internal/cache"
	"memo/memory"
	"memo/memory/stamp"
)

// ErrUnfinished means that the context ended before every lesson had been read.
// What was read is cached, and the next call goes on from there.
var ErrUnfinished = errors.New("the search index is still being built; any memo search finishes it")

// Match says how closely a hit fits the words that were asked for.
type Match string

// The kinds of match.
const (
	All   Match = "all"   // it has every word, or refers to the file or command
	Some  Match = "some"  // it lacks at least one word
	Fuzzy Match = "fuzzy" // a word was taken for a typo, an abbreviation or a synonym
)

// A Reason is what makes a lesson apply to a piece of work.
type Reason string

// The reasons. A lesson that has several is given the last of them.
const (
	CitesFile   Reason = "cites"   // its text names one of the files
	CoversFile  Reason = "paths"   // its paths key covers one
	RunsCommand Reason = "command" // its commands key covers the command
	FitsTask    Reason = "task"
	FitsFailure Reason = "failure"
)

func (r Reason) or(other Reason) Reason {
	order := [...]Reason{CitesFile, CoversFile, RunsCommand, FitsTask, FitsFailure}
	if slices.Index(order[:], other) > slices.Index(order[:], r) {
		return other
	}
	return r
}

// A Hit is a lesson, or a note in an index. Secrets in its Snippet are masked;
// its other text is as written.
type Hit struct {
	memory.Header
	File    memory.File
	Line    int     // where a note starts; 0 for a lesson
	Score   float64 // comparable only within one Result
	Match   Match
	Snippet string // the passage that fits best, on one line
	// Only Recall sets these.
	Reason Reason
	Cites  []string // those of the cue's files that its text names
}

// A Result is the best hits, best first.
type Result struct {
	Hits    []Hit
	Omitted int     // how many more there were
	Unread  []error // the files that could not be searched
	// OutOfScope counts the matches that a query's scope or type left out, if there are no others.
	OutOfScope map[Outside]int
}

// Outside is where a match is that a query left out.
type Outside struct {
	Folder    *memory.Folder
	OtherType bool
}

// A Scope weighs the lessons of a folder: 1 counts them in full, and 0 leaves
// them out. The nil Scope counts all but the archives.
type Scope func(*memory.Folder) float64

// A Query is something to look for.
type Query struct {
	Text  string
	Type  string // only lessons of this type, if set
	Scope Scope
	Limit int // the most hits to return; with 0, the matches are only counted
}

// Find returns the lessons and notes that have any word of the query. Typos are
// repaired and abbreviations expanded where no lesson has the word as typed.
func Find(ctx context.Context, store *memory.Store, listing *memory.Listing, query Query) (Result, error) {
	return answer(ctx, store, listing, func(c *corpus) Result {
		terms := c.searchTerms(query.Text)
		weights := c.weights(query.Scope)
		if query.Type != "" {
			weights = c.only(weights, key(typeKey, query.Type))
		}
		ranked, matched := c.rank(terms, weights, max(query.Limit, 0))
		if matched == 0 {
			return Result{OutOfScope: c.outside(terms, query.Type)}
		}
		return Result{Hits: c.hits(ranked), Omitted: matched - len(ranked)}
	})
}

func (c *corpus) outside(terms []term, lessonType string) map[Outside]int {
	counts, scores := map[Outside]int{}, c.scores(terms)
	ofType := scores
	if lessonType != "" {
		ofType = c.only(scores, key(typeKey, lessonType))
	}
	for _, s := range c.segments {
		for doc := range s.deleted {
			if scores[s.base+doc] == 0 {
				continue
			}
			if folder := c.listing.Folder(ref{s, doc}.folderPath()); folder != nil {
				counts[Outside{folder, ofType[s.base+doc] == 0}]++
			}
		}
	}
	return counts
}

// answer asks a question of the current corpus. Damage to a cache file shows only
// when the damaged page is read, so the question may have to be asked again.
func answer(ctx context.Context, store *memory.Store, listing *memory.Listing, ask func(*corpus) Result) (Result, error) {
	c := load(store, listing)
	defer c.close()
	for {
		if err := c.refresh(ctx); err != nil {
			return Result{}, err
		}
		if result := ask(c); !c.damaged() {
			result.Unread = c.unread
			return result, nil
		}
		c.inMemory = true
	}
}

// A manifest says which segments make up the index and which folders they describe. It is
// saved under the stamp of the listing that the index covers in full.
type manifest struct {
	folders  []folderEntry
	segments []segmentEntry
}

type folderEntry struct {
	path  string
	stamp stamp.Stamp
}

type segmentEntry struct {
	slot       int
	id         uint64
	tombstones []int
}

const manifestName = "search"

func manifestOf(dir cache.Dir) cache.Keyed[manifest] {
	return cache.Keyed[manifest]{Dir: dir, Name: manifestName}
}

// borrow copies the segments of another work tree, which has mostly the same lessons. The manifest
// that it returns covers no folder, so each document is held against its file.
func borrow(own cache.Dir) manifest {
	other := own.Nearest(manifestName)
	theirs, _ := manifestOf(other).Load()
	for _, entry := range theirs.segments {
		own.Save(slotName(entry.slot), other.Load(slotName(entry.slot)))
	}
	return manifest{segments: theirs.segments}
}

func slotName(slot int) string { return "search-" + strconv.Itoa(slot) }

// A corpus is the live documents of all segments, numbered across them.
type corpus struct {
	store    *memory.Store
	listing  *memory.Listing
	segments []*segment
	// covered is the listing, and folders are the folders, that the live
	// documents are known to describe in full.
	covered  stamp.Stamp
	folders  map[string]stamp.Stamp
	unread   []error
	inMemory bool // the cache has given back damage, so new segments stay in memory

	saved    manifest // as last loaded or saved
	savedKey stamp.Stamp

	size               int // of the numbering, deleted documents included
	live               int
	meanHead, meanBody float64
}

func load(store *memory.Store, listing *memory.Listing) *corpus {
	saved, key := manifestOf(cache.Of(store)).Load()
	if key == stamp.Unsettled && saved.segments == nil {
		saved = borrow(cache.Of(store))
	}
	c := &corpus{store: store, listing: listing, covered: key, folders: map[string]stamp.Stamp{}, saved: saved, savedKey: key}
	for _, folder := range saved.folders {
		c.folders[folder.path] = folder.stamp
	}
	for _, entry := range saved.segments {
		s := c.open(entry.slot, entry.id)
		if !s.damaged {
			for _, doc := range entry.tombstones {
				s.deleted[doc] = true
			}
		}
		c.segments = append(c.segments, s)
	}
	return c
}

// saveManifest writes nothing if nothing has changed, as when a file stays unreadable.
func (c *corpus) saveManifest() {
	var m manifest
	for _, folder := range c.listing.Folders {
		m.folders = append(m.folders, folderEntry{folder.Path, c.folders[folder.Path]})
	}
	for _, s := range c.segments {
		entry := segmentEntry{slot: s.slot, id: s.id}
		for doc, deleted := range s.deleted {
			if deleted {
				entry.tombstones = append(entry.tombstones, doc)
			}
		}
		m.segments = append(m.segments, entry)
	}
	if c.covered != c.savedKey || !reflect.DeepEqual(m, c.saved) {
		c.saved, c.savedKey = m, c.covered
		manifestOf(cache.Of(c.store)).Save(c.covered, &m)
	}
}

// keep adds a new segment, and saves it in the first free slot.
func (c *corpus) keep(s *segment) {
	slot := 0
	for slices.ContainsFunc(c.segments, func(s *segment) bool { return s.slot == slot }) {
		slot++
	}
	s.slot = slot
	c.segments = append(c.segments, s)
	cache.Of(c.store).Save(slotName(slot), s.data)
	if saved := c.open(slot, s.id); saved.damaged || c.inMemory {
		saved.close()
	} else {
		*s = *saved // so that memory does not grow with the store
	}
}

// open returns the segment in a slot, which is damaged unless it has this id.
func (c *corpus) open(slot int, id uint64) *segment {
	s := &segment{slot: slot, pages: map[int][]byte{}, file: cache.Of(c.store).Open(slotName(slot))}
	s.damaged = s.file == nil || !s.readHeader() || s.id != id
	return s
}

// drop forgets the chosen segments, and that their folders were covered.
func (c *corpus) drop(chosen func(*segment) bool) {
	c.segments = slices.DeleteFunc(c.segments, func(s *segment) bool {
		if !chosen(s) {
			return false
		}
		c.covered = stamp.Unsettled
		if s.damaged { // it may not know its folders
			clear(c.folders)
		}
		for doc, deleted := range s.deleted {
			if !deleted {
				delete(c.folders, s.folders[s.docStats(doc).folder])
			}
		}
		s.close()
		cache.Of(c.store).Remove(slotName(s.slot))
		return true
	})
}

func (c *corpus) damaged() bool {
	return slices.ContainsFunc(c.segments, func(s *segment) bool { return s.damaged })
}

func (c *corpus) close() {
	for _, s := range c.segments {
		s.close()
	}
}

func (s *segment) close() {
	if s.file != nil {
		s.file.Close()
	}
}

// measure numbers the documents and takes their mean lengths.
func (c *corpus) measure() {
	c.size, c.live = 0, 0
	lessons, head, body := 0, 0, 0
	for _, s := range c.segments {
		s.base = c.size
		c.size += len(s.deleted)
		for doc, deleted := range s.deleted {
			if deleted {
				continue
			}
			c.live++
			if stats := s.docStats(doc); !stats.note {
				lessons, head, body = lessons+1, head+stats.head, body+stats.body
			}
		}
	}
	// One imagined lesson of the usual size smooths the means of a small store.
	const usualHead, usualBody = 16, 200
	c.meanHead = float64(head+usualHead) / float64(lessons+1)
	c.meanBody = float64(body+usualBody) / float64(lessons+1)
}

// A ref is one document of the corpus.
type ref struct {
	*segment
	doc int
}

func (r ref) folderPath() string { return r.folders[r.docStats(r.doc).folder] }

// compare orders documents by place, whichever segments they happen to be in.
func (r ref) compare(other ref) int {
	if r.segment == other.segment {
		return r.doc - other.doc
	}
	if order := strings.Compare(r.folderPath(), other.folderPath()); order != 0 {
		return order
	}
	a, b := r.record(r.doc), other.record(other.doc)
	return cmp.Or(strings.Compare(a.file, b.file), a.line-b.line)
}
