package search

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"memo/internal/cache"
	"memo/memory"
	"memo/memory/stamp"
)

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

func manifestOf(store *memory.Store) cache.Keyed[manifest] {
	return cache.Keyed[manifest]{Dir: cache.Of(store), Name: "search"}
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
	saved, key := manifestOf(store).Load()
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
		manifestOf(c.store).Save(c.covered, &m)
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
