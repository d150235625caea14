package analysis

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"memo/memory"
	"memo/memory/cite"
	"memo/memory/stamp"
)

// A Suite is rules that examine each document together, so that it is parsed once.
// Like [Snapshot], it is for a driver such as package lint, and rules have no use for it.
type Suite struct {
	rules []*Rule
	facts []AnyFact
	kinds []Kind // the documents that each of facts is collected from
}

// NewSuite returns the suite of these rules.
func NewSuite(rules ...*Rule) *Suite {
	s := &Suite{rules: rules}
	for _, rule := range rules {
		for _, fact := range rule.Needs {
			if !slices.Contains(s.facts, fact) {
				s.facts, s.kinds = append(s.facts, fact), append(s.kinds, 0)
			}
			s.kinds[slices.Index(s.facts, fact)] |= rule.On
		}
	}
	return s
}

// Examine runs every Check on a document and collects its facts. The Doc is
// plain data that can be cached, and is complete once it has been through Place.
func (s *Suite) Examine(text *memory.Document, kind Kind) (Doc, []Finding) {
	doc := Doc{Digest: Digest(text), facts: make([][]byte, len(s.facts))}
	page := &Page{Doc: text, Kind: kind}
	if kind == Lessons {
		page.Lesson = memory.NewLesson(text)
		doc.Header = page.Lesson.Header
	}
	for _, page.rule = range s.rules {
		if page.rule.Check != nil && page.rule.looksAt(text.Path, kind) {
			page.reported = 0
			page.rule.Check(page)
		}
	}
	for i, fact := range s.facts {
		if s.kinds[i]&kind != 0 {
			doc.facts[i] = fact.record(page)
		}
	}
	return doc, page.findings
}

// looksAt reports whether a rule is for a document. One that sees the whole file of a section is not
// shown the section again.
func (r *Rule) looksAt(path string, kind Kind) bool {
	whole := Others
	if memory.IsIndex(memory.FileOf(path)) {
		whole = Indexes
	}
	return r.On&kind != 0 && (r.On&whole == 0 || !memory.IsSection(path))
}

// Place fills in what is not cached of a document that this suite examined.
func (s *Suite) Place(doc *Doc, path string, kind Kind, file memory.File) {
	doc.Path, doc.Kind, doc.File, doc.suite = path, kind, file, s
}

// Digest stamps a document's text, or for nil, that there is none.
func Digest(doc *memory.Document) stamp.Stamp {
	if doc == nil {
		return stamp.Missing
	}
	return stamp.Empty.WithText(doc.Text)
}

// A Snapshot is one state of a store, examined. It is what each [Pass] is a view of.
type Snapshot struct {
	Store   *memory.Store
	Tree    Tree
	Listing *memory.Listing
	Docs    []*Doc // by path
	Now     time.Time
	Cite    *cite.Checker

	// Read and Exists look at the files of the tree.
	Read   func(path string) (*memory.Document, error)
	Exists func(path string) bool
	// Watch is told of each file that findings depend on. It is nil if they will not be kept.
	Watch func(path string, onlyExistence bool)

	shared sync.Map // the function that gives each Shared's result
}

// Doc returns the document at path, or nil.
func (s *Snapshot) Doc(path string) *Doc {
	i, found := slices.BinarySearchFunc(s.Docs, path, func(d *Doc, path string) int { return strings.Compare(d.Path, path) })
	if !found {
		return nil
	}
	return s.Docs[i]
}

// DocsOf returns the readable documents of some kinds.
func (s *Snapshot) DocsOf(kinds Kind) []*Doc {
	return slices.DeleteFunc(slices.Clone(s.Docs), func(doc *Doc) bool { return doc.Fault != "" || doc.Kind&kinds == 0 })
}

// A RuleResult is what a rule's Judge said, and what it went by.
type RuleResult struct {
	Findings  []Finding
	Unchecked []Unchecked
	// TextOnly says that it went by nothing but its own documents and the files in Read.
	TextOnly bool
	// Read has the digest of each other file that it read.
	Read map[string]stamp.Stamp
}

// Judge runs a rule's Judge. What was found before an error is returned with it.
func (s *Snapshot) Judge(ctx context.Context, rule *Rule) (RuleResult, error) {
	pass := &Pass{Context: ctx, Docs: s.DocsOf(rule.On), rule: rule, snapshot: s}
	pass.Docs = slices.DeleteFunc(pass.Docs, func(doc *Doc) bool { return doc.File.IsSection() && !rule.looksAt(doc.Path, doc.Kind) })
	pass.judgement = RuleResult{TextOnly: true, Read: map[string]stamp.Stamp{}}
	err := rule.Judge(pass)
	return pass.judgement, err
}
