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
	"context"
	"errors"

	"memo/memory"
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

// A Hit is a lesson, or a note in an index. Secrets in its Snippet are masked;
// its other text is as written.
type Hit struct {
	memory.Header
	File    memory.File
	Line    int     // where a note starts; 0 for a lesson
	Score   float64 // comparable only within one Result
	Match   Match
	Snippet string // the passage that fits best, on one line
}

// A Result is the best hits, best first.
type Result struct {
	Hits    []Hit
	Omitted int     // how many more there were
	Unread  []error // the files that could not be searched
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
		return Result{Hits: c.hits(ranked), Omitted: matched - len(ranked)}
	})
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
