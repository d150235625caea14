package search

import (
	"math"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"memo/internal/parallel"
	"memo/internal/plain"
	"memo/internal/secret"
	"memo/internal/words"
	"memo/memory"
)

const (
	// snippetLength is two lines of a terminal, in characters.
	snippetLength = 160
	// snippetLead is how far before its first word a snippet may start, in bytes.
	snippetLead = 50
)

// hit describes a document without reading it.
func (c *corpus) hit(r ref) Hit {
	record := r.record(r.doc)
	file, _ := c.listing.File(path.Join(r.folderPath(), record.file))
	if file.Folder == nil { // the record is damaged, so this answer will be thrown away
		file.Folder = c.listing.Folders[0]
	}
	return Hit{File: file, Line: record.line, Header: record.Header}
}

// hits reads the candidates' files for their snippets.
func (c *corpus) hits(ranked []candidate) []Hit {
	hits, records := make([]Hit, len(ranked)), make([]record, len(ranked))
	for i, one := range ranked {
		hits[i], records[i] = c.hit(one.ref), one.record(one.doc)
		hits[i].Score, hits[i].Match = math.Round(one.score*1000)/1000, one.match
		hits[i].Reason, hits[i].Cites = one.reason, one.cites
	}
	if len(hits) == 0 || c.damaged() {
		return nil
	}
	parallel.Each(len(hits), func(i int) {
		// A file that has changed in the last instant is still a hit, with no snippet.
		raw, _ := c.store.Bytes(hits[i].File)
		if text, err := memory.DecodeText(raw); err == nil && records[i].end <= len(text) {
			settled := memory.WithoutMarkers(text)
			if hits[i].HasMarkers = settled != text; hits[i].Line > 0 {
				text = settled // both sides of a conflict in an index are notes
			}
			hits[i].Snippet = snippet(secret.Mask(text[records[i].start:records[i].end]), ranked[i].highlights)
		}
	})
	return hits
}

// snippet returns the passage with the most of the highlights, or else the opening.
func snippet(text string, highlights []string) string {
	type place struct{ offset, highlight int }
	var places []place
	words.Scan(text, func(word []byte, start, _ int, _ words.TokenKind) {
		for i, highlight := range highlights {
			if mayStem(word, highlight) && (string(word) == highlight || words.Stem(string(word)) == highlight) {
				places = append(places, place{start, i})
			}
		}
	})
	for i, highlight := range highlights {
		if at := strings.Index(text, highlight); at >= 0 && strings.Contains(highlight, ".") { // a file's name
			places = append(places, place{at, i})
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return a.offset - b.offset })

	start, most := 0, 0
	seen := make([]bool, len(highlights))
	for i, first := range places {
		clear(seen)
		distinct := 0
		for _, next := range places[i:] {
			if next.offset-first.offset > snippetLength-snippetLead {
				break
			}
			if !seen[next.highlight] {
				seen[next.highlight] = true
				distinct++
			}
		}
		if distinct > most {
			start, most = first.offset, distinct
		}
	}
	start, whole := opening(text, start)
	enough := strings.ToValidUTF8(text[start:min(len(text), start+2*utf8.UTFMax*snippetLength)], "")
	passage := plain.Cut(strings.Join(strings.Fields(enough), " "), snippetLength)
	if !whole {
		return "…" + passage
	}
	return passage
}

// mayStem spares most words the stemmer, which in English changes only the last two letters that it leaves.
func mayStem(word []byte, stem string) bool {
	if stem != "" && stem[0] >= utf8.RuneSelf {
		return word[0] >= utf8.RuneSelf
	}
	n := max(min(len(stem), 2), len(stem)-2)
	return n > 0 && len(word) >= n && word[0] == stem[0] && string(word[:n]) == stem[:n]
}

// opening returns where to start so as to show the word at offset, and whether
// that is the start of a sentence.
func opening(text string, offset int) (start int, whole bool) {
	from := max(0, offset-snippetLead)
	paragraph := strings.LastIndex(text[:from], "\n\n") + 1 // no sentence reaches back past a blank line
	if at := paragraph + lastSentence(text[paragraph:min(offset+1, len(text))]); at >= from {
		return at, true
	}
	return from + strings.IndexAny(text[from:offset], " \n") + 1, false
}
