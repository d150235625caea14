package search

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"memo/internal/cache"
	"memo/memory"
	"memo/memory/stamp"
)

// manifestName is the small cache file that says which segments make up the
// index, which of their documents are dead, and which listing they describe.
const manifestName = "search"

func slotName(slot int) string { return manifestName + "-" + strconv.Itoa(slot) }

// A corpus is the live documents of all segments, numbered across them.
type corpus struct {
	store    *memory.Store
	listing  *memory.Listing
	segments []*segment
	// covered is the listing, and folders are the folders, that the live
	// documents are known to describe in full.
	covered  stamp.Stamp
	folders  map[string]stamp.Stamp
	manifest []byte // as last loaded or saved
	unread   []error
	wary     bool // the cache has given back damage, so new segments stay in memory

	size               int // of the numbering, dead documents included
	live               int
	meanHead, meanBody float64
}

func load(store *memory.Store, listing *memory.Listing) *corpus {
	c := &corpus{store: store, listing: listing, folders: map[string]stamp.Stamp{}}
	c.manifest = cache.Of(store).Load(manifestName)
	d := cache.NewDecoder(c.manifest)
	c.covered = d.Stamp()
	for range d.Count() {
		folder := d.Text()
		c.folders[folder] = d.Stamp()
	}
	for range d.Count() {
		s := c.open(d.Int(), d.Uint64())
		for range d.Count() {
			if doc := d.Int(); !s.damaged {
				s.dead[doc] = true
			}
		}
		c.segments = append(c.segments, s)
	}
	return c
}

func (c *corpus) saveManifest() {
	var e cache.Encoder
	e.Stamp(c.covered)
	e.Int(len(c.listing.Folders))
	for _, folder := range c.listing.Folders {
		e.Text(folder.Path)
		e.Stamp(c.folders[folder.Path])
	}
	e.Int(len(c.segments))
	for _, s := range c.segments {
		e.Int(s.slot)
		e.Uint64(s.id)
		e.Int(len(s.dead) - s.live())
		for doc, dead := range s.dead {
			if dead {
				e.Int(doc)
			}
		}
	}
	if !bytes.Equal(e.Data, c.manifest) {
		c.manifest = e.Data
		cache.Of(c.store).Save(manifestName, e.Data)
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
	if saved := c.open(slot, s.id); saved.damaged || c.wary {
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
		for doc, dead := range s.dead {
			if !dead {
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
		c.size += len(s.dead)
		for doc, dead := range s.dead {
			if dead {
				continue
			}
			c.live++
			if stats := s.docStats(doc); !stats.note {
				lessons, head, body = lessons+1, head+stats.head, body+stats.body
			}
		}
	}
	// One imagined lesson of the usual size steadies the means of a small store.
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
