package search

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"memo/internal/cache"
	"memo/internal/words"
)

// A document is a lesson or a note, ready to be indexed.
type document struct {
	record
	folder string
	// The head is what a document is about: its description, and those words of
	// its other titles that are not in the description already.
	head   string
	titles []string
	body   []string
	// Keys are terms that stand for something other than a word.
	headKeys, keys []string
}

// A builder makes a segment of documents added in order. It lists every use of a
// term and counts as it goes, so that each can then be copied straight to its place.
type builder struct {
	terms   words.StemTable
	tallies []tally // by the terms' numbers
	uses    [][]use // by document
	current []use

	folders        []string
	stats, offsets []byte
	records        []byte
}

type use struct {
	term     int32
	position uint16 // wrapping is harmless: only distances count
	field    uint8  // inHead or inBody
}

type tally struct {
	docs, positions int32
	last, inLast    int32 // the last document that has the term, counting from 1, and how often
}

// addUse records a use of a term by the current document.
func (b *builder) addUse(term int32, field uint8, position int) {
	if int(term) == len(b.tallies) {
		b.tallies = append(b.tallies, tally{})
	}
	t := &b.tallies[term]
	if !b.has(term) {
		t.docs, t.last, t.inLast = t.docs+1, int32(len(b.uses)+1), 0
	}
	if t.inLast++; t.inLast <= maxPositions {
		t.positions++
	}
	if t.inLast <= math.MaxUint8 {
		b.current = append(b.current, use{term, uint16(position), field})
	}
}

func (b *builder) has(term int32) bool {
	return int(term) < len(b.tallies) && int(b.tallies[term].last) == len(b.uses)+1
}

func (b *builder) add(d *document) {
	position := 0
	var spelt []byte
	index := func(text string, field uint8, onlyNew bool) (length int) {
		words.Scan(text, func(word []byte, _, _ int, kind words.TokenKind) {
			if term := b.terms.Number(word); term != words.Stop && (!onlyNew || !b.has(term)) {
				if kind != words.Joined {
					length++
				}
				b.addUse(term, field, position+length)
			}
			if field == inHead && kind != words.Joined && len(word) >= shortestExpanded && word[0] < utf8.RuneSelf {
				spelt = append(append(spelt[:0], spelling...), word...)
				b.addUse(b.terms.Number(spelt), inHead, 0)
			}
		})
		position += length
		return length
	}
	head, body := index(d.head, inHead, false), 0
	for _, title := range d.titles {
		head += index(title, inHead, true)
	}
	for _, text := range d.body {
		body += index(text, inBody, false)
	}
	for _, key := range d.headKeys {
		b.addUse(b.terms.Number([]byte(key)), inHead, 0)
	}
	for _, key := range d.keys {
		b.addUse(b.terms.Number([]byte(key)), inBody, 0)
	}
	b.uses, b.current = append(b.uses, slices.Clone(b.current)), b.current[:0]

	if len(b.folders) == 0 || b.folders[len(b.folders)-1] != d.folder {
		b.folders = append(b.folders, d.folder)
	}
	for _, n := range [...]int{len(b.folders) - 1, head, body, d.line} {
		b.stats = le.AppendUint16(b.stats, uint16(min(n, math.MaxUint16)))
	}
	b.offsets = le.AppendUint32(b.offsets, uint32(len(b.records)))
	b.records = cache.CodecFor[record]().Append(b.records, &d.record)
}

// A cursor is where a term's next posting and next position go.
type cursor struct{ posting, position, last int32 }

func (b *builder) segment() *segment {
	blocks, dictionary, cursors, postingsSize := b.dictionary()
	b.terms, b.tallies = words.StemTable{}, nil // make room for the postings
	sections := [...][]byte{b.stats, le.AppendUint32(b.offsets, uint32(len(b.records))), b.records, dictionary, nil}
	head, size := segmentHeader{id: rand.Uint64(), folders: b.folders, blocks: blocks}, 0
	for i, section := range sections {
		head.sections[i] = size
		size += len(section)
	}
	header := cache.CodecFor[segmentHeader]().Append(nil, &head)
	data := make([]byte, 0, offsetSize+len(header)+size+postingsSize)
	data = append(le.AppendUint32(data, uint32(len(header))), header...)
	for _, section := range sections {
		data = append(data, section...)
	}
	b.fill(data[len(data):cap(data)], cursors)
	s := &segment{data: data[:cap(data)]}
	s.readHeader()
	return s
}

// dictionary sorts the terms and allots each its room among the postings.
func (b *builder) dictionary() (blocks, dictionary []byte, cursors []cursor, size int) {
	stems := b.terms.Stems
	order := make([]int32, len(stems))
	for term := range order {
		order[term] = int32(term)
	}
	slices.SortFunc(order, func(x, y int32) int { return strings.Compare(stems[x], stems[y]) })
	addRow := func(first string) {
		blocks = le.AppendUint32(le.AppendUint32(le.AppendUint64(blocks, sortKey(first)), uint32(len(dictionary))), uint32(size))
	}
	cursors = make([]cursor, len(stems))
	for i, term := range order {
		if i%termsPerBlock == 0 {
			addRow(stems[term])
		}
		t := b.tallies[term]
		dictionary = append(append(dictionary, byte(len(stems[term]))), stems[term]...)
		dictionary = le.AppendUint32(le.AppendUint32(dictionary, uint32(t.docs)), uint32(t.positions))
		cursors[term] = cursor{posting: int32(size), position: int32(size) + t.docs*postingSize}
		size += entry{count: int(t.docs), positions: int(t.positions)}.size()
	}
	addRow("")
	return blocks, dictionary, cursors, size
}

func (b *builder) fill(postings []byte, cursors []cursor) {
	for doc, uses := range b.uses {
		for _, u := range uses {
			c := &cursors[u.term]
			if int(c.last) != doc+1 {
				le.PutUint32(postings[c.posting:], uint32(doc))
				c.posting, c.last = c.posting+postingSize, int32(doc+1)
			}
			posting := postings[c.posting-postingSize:]
			if posting[inHead]+posting[inBody] < maxPositions {
				le.PutUint16(postings[c.position:], u.position)
				c.position += positionSize
			}
			posting[u.field]++
		}
	}
}
