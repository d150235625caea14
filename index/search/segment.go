package search

import (
	"encoding/binary"
	"time"

	"memo/internal/cache"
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
	slot int    // names its cache file
	id   uint64 // tells it from whatever another process has saved in that slot
	dead []bool // the documents whose files have changed since
	base int    // the number of its first document in the corpus

	folders  []string
	blocks   []byte // the table of the dictionary's blocks
	sections [sectionCount]int
	stats    []byte

	data    []byte      // all of it, if there is no cache to keep it
	file    *cache.File // otherwise
	pages   map[int][]byte
	damaged bool
}

// A record is what is known of a document without reading its file.
type record struct {
	file  string      // its name in its folder
	stamp stamp.Stamp // covers the file and the lesson's hook
	line  int         // 0 for a lesson
	// start and end bound the body in the file's text.
	start, end              int
	name, description, kind string
	date                    time.Time
	pinned                  bool
	paths, commands         []string
}

func (r *record) encode(e *cache.Encoder) {
	e.Text(r.file)
	e.Stamp(r.stamp)
	e.Int(r.line)
	e.Int(r.start)
	e.Int(r.end)
	e.Text(r.name)
	e.Text(r.description)
	e.Text(r.kind)
	e.Time(r.date)
	e.Bool(r.pinned)
	e.Texts(r.paths)
	e.Texts(r.commands)
}

func (s *segment) record(doc int) record {
	offsets := s.read(s.sections[offsetsSection]+doc*offsetSize, 2*offsetSize)
	if offsets == nil {
		return record{}
	}
	start, end := int(le.Uint32(offsets)), int(le.Uint32(offsets[offsetSize:]))
	d := cache.NewDecoder(s.read(s.sections[recordsSection]+start, end-start))
	return record{d.Text(), d.Stamp(), d.Int(), d.Int(), d.Int(), d.Text(), d.Text(), d.Text(), d.Time(), d.Bool(), d.Texts(), d.Texts()}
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
	for _, dead := range s.dead {
		if !dead {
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
	d := cache.NewDecoder(s.read(offsetSize, length))
	s.id, s.folders, s.blocks = d.Uint64(), d.Texts(), d.Bytes()
	for i := range s.sections {
		s.sections[i] = offsetSize + length + d.Int()
	}
	s.stats = s.read(s.sections[statsSection], s.sections[offsetsSection]-s.sections[statsSection])
	s.dead = make([]bool, len(s.stats)/statsSize)
	return !d.Failed() && !s.damaged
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
