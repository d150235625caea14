package search

import (
	"encoding/binary"
	"slices"
	"sort"

	"memo/internal/cache"
	"memo/memory"
	"memo/memory/stamp"
)

// A segment's bytes are the length of its header, the header, and these sections.
const (
	statsSection      = iota // a docStats for each document
	offsetsSection           // where each record starts, and where the last ends
	recordsSection           // a record for each document
	dictionarySection        // blocks of sorted terms, with the sizes of their postings
	postingsSection          // for each term its postings, then their positions
	sectionCount
)

const (
	statsSize  = 8
	offsetSize = 4
	// readAhead is the unit in which the cache verifies a file.
	readAhead = 4096
)

var le = binary.LittleEndian

// A segment is an immutable inverted index of some documents, in the order of
// their folders and names. It reads from its cache file only what is asked for.
type segment struct {
	segmentHeader
	slot    int    // names its cache file
	deleted []bool // a tombstone for each document whose file has changed since
	base    int    // the number of its first document in the corpus
	stats   []byte

	data    []byte        // all of it, if there is no cache to keep it
	file    *cache.Reader // otherwise
	pages   map[int][]byte
	damaged bool
}

type segmentHeader struct {
	id       uint64 // tells the segment from whatever another process has saved in its slot
	folders  []string
	blocks   []byte            // the table of the dictionary's blocks
	sections [sectionCount]int // where each starts; as saved, from the end of the header
}

// A record is what is known of a document without reading its file.
type record struct {
	file  string      // its name in its folder
	stamp stamp.Stamp // covers the file and the lesson's hook
	// content covers a lesson's text and hook, which may be the same under another stamp.
	content stamp.Stamp
	line    int // 0 for a lesson
	// start and end bound the body in the file's text.
	start, end int
	memory.Header
}

func (s *segment) record(doc int) (r record) {
	offsets := s.read(s.sections[offsetsSection]+doc*offsetSize, 2*offsetSize)
	if offsets == nil {
		return r
	}
	start, end := int(le.Uint32(offsets)), int(le.Uint32(offsets[offsetSize:]))
	cache.CodecFor[record]().Unmarshal(s.read(s.sections[recordsSection]+start, end-start), &r)
	return r
}

// docStats is what ranking needs of every document.
type docStats struct {
	folder     int // in the segment's folders
	head, body int // lengths in terms
	note       bool
}

func (s *segment) docStats(doc int) docStats {
	b := s.stats[doc*statsSize:][:statsSize]
	return docStats{int(le.Uint16(b)), int(le.Uint16(b[2:])), int(le.Uint16(b[4:])), le.Uint16(b[6:]) != 0}
}

func (s *segment) live() int {
	count := 0
	for _, deleted := range s.deleted {
		if !deleted {
			count++
		}
	}
	return count
}

// readHeader reports whether the segment can be used.
func (s *segment) readHeader() bool {
	size := s.read(0, offsetSize)
	if size == nil {
		return false
	}
	length := int(le.Uint32(size))
	if !cache.CodecFor[segmentHeader]().Unmarshal(s.read(offsetSize, length), &s.segmentHeader) {
		return false
	}
	for i := range s.sections {
		s.sections[i] += offsetSize + length
	}
	s.stats = s.read(s.sections[statsSection], s.sections[offsetsSection]-s.sections[statsSection])
	s.deleted = make([]bool, len(s.stats)/statsSize)
	return !s.damaged
}

// read returns n bytes of the segment, or nil if they are damaged.
func (s *segment) read(offset, n int) []byte {
	if s.file == nil {
		return s.data[offset:][:n]
	}
	page := offset / readAhead
	start := page * readAhead
	if len(s.pages[page]) < offset+n-start {
		end := min((offset+n+readAhead-1)/readAhead*readAhead, s.file.Len())
		data, ok := s.file.Slice(start, end-start)
		if !ok || offset+n > end {
			s.damaged = true
			return nil
		}
		for at := 0; at < len(data); at += readAhead {
			s.pages[page+at/readAhead] = data[at:]
		}
	}
	return s.pages[page][offset-start:][:n]
}

// The dictionary is read in place, so its parts have fixed widths. A row of the
// table of blocks is the first eight bytes of the block's first term, where the
// block starts, and where its postings start; a last row closes the last block.
// An entry of a block is the length of a term, the term, and its numbers of
// postings and of positions. A posting is a document, and how often the term is
// in its head and in its body.
const (
	rowSize      = 16
	entryNumbers = 8
	postingSize  = 6
	positionSize = 2

	// termsPerBlock keeps the table, which every query loads, to two or three pages.
	termsPerBlock = 48
	// maxPositions bounds the places kept for one term in one document.
	maxPositions = 12
)

// sortKey orders terms by their first eight bytes.
func sortKey(term string) uint64 {
	var key [8]byte
	copy(key[:], term)
	return binary.BigEndian.Uint64(key[:])
}

// An entry locates the postings of one term in one segment.
type entry struct {
	term                     []byte
	offset, count, positions int
}

func (e entry) size() int { return e.count*postingSize + e.positions*positionSize }

// scan visits the terms that start with prefix, in order, until visit returns false.
func (s *segment) scan(prefix string, visit func(entry) bool) {
	blocks, key := len(s.blocks)/rowSize-1, sortKey(prefix)
	after := sort.Search(blocks, func(i int) bool { return le.Uint64(s.blocks[i*rowSize:]) >= key })
	for i := max(0, after-1); i < blocks; i++ {
		row := s.blocks[i*rowSize:]
		start, end := int(le.Uint32(row[8:])), int(le.Uint32(row[rowSize+8:]))
		offset := int(le.Uint32(row[12:]))
		for block := s.read(s.sections[dictionarySection]+start, end-start); len(block) > 0; {
			term, numbers := block[1:1+int(block[0])], block[1+int(block[0]):]
			e := entry{term, offset, int(le.Uint32(numbers)), int(le.Uint32(numbers[4:]))}
			if string(term) >= prefix && (len(term) < len(prefix) || string(term[:len(prefix)]) != prefix || !visit(e)) {
				return
			}
			block, offset = numbers[entryNumbers:], offset+e.size()
		}
	}
}

// postings are the documents of one segment that have a term, in order.
type postings struct {
	*segment
	entries   []byte
	positions []byte // for each entry in turn, up to maxPositions
}

func (s *segment) postings(term string) postings {
	list := postings{segment: s}
	s.scan(term, func(e entry) bool {
		if len(e.term) == len(term) {
			if data := s.read(s.sections[postingsSection]+e.offset, e.size()); data != nil {
				list.entries, list.positions = data[:e.count*postingSize], data[e.count*postingSize:]
			}
		}
		return false
	})
	return list
}

func (p *postings) len() int { return len(p.entries) / postingSize }

// at returns the i-th document, and how often the term is in its head and body.
func (p *postings) at(i int) (doc, head, body int) {
	b := p.entries[i*postingSize:][:postingSize]
	return int(le.Uint32(b)), int(b[inHead]), int(b[inBody])
}

// The offsets of a posting's two counts.
const (
	inHead = 4
	inBody = 5
)

// A postingList is the live documents that have one term.
type postingList struct {
	term     string
	segments []postings
	count    int
	inHeads  int // how many of them have it in their head
}

func (c *corpus) list(term string) postingList {
	list := postingList{term: term}
	for _, s := range c.segments {
		p := s.postings(term)
		for i := range p.len() {
			if doc, head, _ := p.at(i); !s.deleted[doc] {
				list.count++
				list.inHeads += min(head, 1)
			}
		}
		if p.len() > 0 {
			list.segments = append(list.segments, p)
		}
	}
	return list
}

// each visits the live documents of the list, with how often each has the term in its
// head and in its body.
func (l postingList) each(visit func(r ref, head, body int)) {
	for _, p := range l.segments {
		for i := range p.len() {
			if doc, head, body := p.at(i); !p.deleted[doc] {
				visit(ref{p.segment, doc}, head, body)
			}
		}
	}
}

// termsFrom returns the terms that start with prefix and are wanted, sorted.
// Some may be in deleted documents only.
func (c *corpus) termsFrom(prefix string, wanted func(term []byte) bool) []string {
	var terms []string
	for _, s := range c.segments {
		s.scan(prefix, func(e entry) bool {
			if wanted(e.term) {
				terms = append(terms, string(e.term))
			}
			return true
		})
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// hasPrefix reports whether any term, even of a deleted document, starts with prefix.
func (c *corpus) hasPrefix(prefix string) (found bool) {
	for i := 0; i < len(c.segments) && !found; i++ {
		c.segments[i].scan(prefix, func(entry) bool {
			found = true
			return false
		})
	}
	return found
}
