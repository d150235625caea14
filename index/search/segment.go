package search

import (
	"encoding/binary"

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

	data    []byte      // all of it, if there is no cache to keep it
	file    *cache.File // otherwise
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
	line  int         // 0 for a lesson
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
