package search

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"memo/internal/cache"
	"memo/internal/words"
)

// termsPerBlock keeps a dictionary block near 600 bytes, and the list of blocks
// that every query loads near a page.
const termsPerBlock = 48

// A document is a lesson or a note, ready to be indexed.
type document struct {
	record
	folder string
	// The head is what a document is about: its description, and those words of
	// its other titles that are not in the description already.
	head   string
	titles []string
	body   []string
	keys   []string // terms that stand for something other than a word
}

// A builder makes a segment of documents added in order.
type builder struct {
	vocabulary words.Vocabulary
	lists      []growingList // by the vocabulary's numbers
	keyed      map[string]*growingList

	folders        []string
	stats, offsets []byte
	records        cache.Encoder
}

type growingList struct{ entries, positions []byte }

// The offsets of a posting's two counts.
const (
	inHead = 4
	inBody = 5
)

func (l *growingList) has(doc int) bool {
	return len(l.entries) > 0 && int(le.Uint32(l.entries[len(l.entries)-postingSize:])) == doc
}

func (l *growingList) add(doc, field, position int) {
	if !l.has(doc) {
		l.entries = append(le.AppendUint32(l.entries, uint32(doc)), 0, 0)
	}
	entry := l.entries[len(l.entries)-postingSize:]
	if int(entry[inHead])+int(entry[inBody]) < maxPositions {
		l.positions = le.AppendUint16(l.positions, uint16(position)) // wrapping is harmless: only distances count
	}
	if entry[field] < math.MaxUint8 {
		entry[field]++
	}
}

func (b *builder) count() int { return len(b.stats) / statsSize }

func (b *builder) add(d *document) {
	doc, position := b.count(), 0
	index := func(text string, field int, onlyNew bool) (length int) {
		words.Scan(text, func(word []byte, _, _ int, kind words.Kind) {
			number := b.vocabulary.Number(word)
			if number == words.Stop {
				return
			}
			if int(number) == len(b.lists) {
				b.lists = append(b.lists, growingList{})
			}
			list := &b.lists[number]
			if onlyNew && list.has(doc) {
				return
			}
			if kind != words.Joined {
				length++
			}
			list.add(doc, field, position+length)
		})
		position += length + nearby
		return length
	}
	head, body := index(d.head, inHead, false), 0
	for _, title := range d.titles {
		head += index(title, inHead, true)
	}
	for _, text := range d.body {
		body += index(text, inBody, false)
	}
	for _, key := range d.keys {
		if b.keyed[key] == nil {
			b.keyed[key] = &growingList{}
		}
		b.keyed[key].add(doc, inBody, 0)
	}

	if len(b.folders) == 0 || b.folders[len(b.folders)-1] != d.folder {
		b.folders = append(b.folders, d.folder)
	}
	for _, n := range [...]int{len(b.folders) - 1, head, body, d.line} {
		b.stats = le.AppendUint16(b.stats, uint16(min(n, math.MaxUint16)))
	}
	b.offsets = le.AppendUint32(b.offsets, uint32(len(b.records.Data)))
	d.encode(&b.records)
}

func (b *builder) segment() *segment {
	type named struct {
		term string
		*growingList
	}
	lists := make([]named, 0, len(b.lists)+len(b.keyed))
	for number, stem := range b.vocabulary.Stems {
		lists = append(lists, named{stem, &b.lists[number]})
	}
	for key, list := range b.keyed {
		lists = append(lists, named{key, list})
	}
	slices.SortFunc(lists, func(a, b named) int { return strings.Compare(a.term, b.term) })

	var header, dictionary cache.Encoder
	header.Uint64(rand.Uint64())
	header.Texts(b.folders)
	header.Int((len(lists) + termsPerBlock - 1) / termsPerBlock)
	postingsSize := 0
	for block := range slices.Chunk(lists, termsPerBlock) {
		start, postingsOffset := len(dictionary.Data), postingsSize
		for _, list := range block {
			size := len(list.entries) + len(list.positions)
			dictionary.Text(list.term)
			dictionary.Int(len(list.entries) / postingSize)
			dictionary.Int(size)
			postingsSize += size
		}
		header.Text(block[0].term)
		header.Int(start)
		header.Int(len(dictionary.Data))
		header.Int(postingsOffset)
	}
	sections := [...][]byte{b.stats, le.AppendUint32(b.offsets, uint32(len(b.records.Data))), b.records.Data, dictionary.Data, nil}
	size := 0
	for _, section := range sections {
		header.Int(size)
		size += len(section)
	}

	data := make([]byte, 0, offsetSize+len(header.Data)+size+postingsSize)
	data = append(le.AppendUint32(data, uint32(len(header.Data))), header.Data...)
	for _, section := range sections {
		data = append(data, section...)
	}
	for _, list := range lists {
		data = append(append(data, list.entries...), list.positions...)
	}
	s := &segment{slot: unsaved, data: data}
	s.readHeader()
	return s
}
