package analysis

import (
	"slices"
	"sync"

	"memo/internal/cache"
	"memo/memory/stamp"
)

// A Fact is what a Judge needs to know about each document. It is collected when
// the file changes and cached, so that judging a store parses nothing. Rules may
// share a fact.
//
// T is plain data: booleans, numbers, strings and times (kept to the second, in
// UTC), and slices, arrays, maps, pointers and structs of those.
type Fact[T any] struct {
	// Collect has the contract of [Rule.Check], and reports nothing. It is called
	// for the kinds of document that the rules needing it look at, after every Check.
	Collect func(*Page) T
}

// AnyFact is a *[Fact] of any type.
type AnyFact interface{ record(*Page) []byte }

func (f *Fact[T]) record(page *Page) []byte {
	return cache.CodecFor[T]().Append(nil, new(f.Collect(page)))
}

// Of returns what was collected from a document, or the zero value if nothing was.
// Each call decodes it anew. It panics unless the fact is in a rule's Needs.
func (f *Fact[T]) Of(doc *Doc) (value T) {
	i := slices.Index(doc.suite.facts, AnyFact(f))
	if i < 0 {
		panic("analysis: a Judge reads a fact that is missing from its rule's Needs")
	}
	if i < len(doc.facts) && len(doc.facts[i]) > 0 {
		cache.CodecFor[T]().Unmarshal(doc.facts[i], &value)
	}
	return value
}

// A Shared is work on the whole store whose result several rules use. It is done
// once a run, in the pass of whichever asks first, so it must not depend on [Pass.Docs].
type Shared[T any] struct {
	Compute func(*Pass) T
	// LessonsOnly promises that the result follows from the paths and texts of the lessons,
	// so that the findings of a rule on lessons are kept for as long as those are the same.
	LessonsOnly bool
}

// Of returns the result, which callers must not change.
func (s *Shared[T]) Of(pass *Pass) T {
	if s.LessonsOnly { // what it asks for is not held against the rule
		pass = &Pass{Context: pass.Context, rule: pass.rule, snapshot: pass.snapshot, judgement: RuleResult{Read: map[string]stamp.Stamp{}}}
	}
	once, _ := pass.whole().shared.LoadOrStore(s, sync.OnceValue(func() T { return s.Compute(pass) }))
	return once.(func() T)()
}
