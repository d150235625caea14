package analysis

import (
	"context"
	"sync"
	"time"

	"memo/memory"
	"memo/memory/cite"
	"memo/memory/settings"
	"memo/memory/stamp"
)

// A Pass is the whole store, as [Rule.Judge] sees it. It notes what the rule asks
// for, and the findings are kept until any of that changes; only what is learned
// through [Pass.Store] has to be declared. Its methods may be called concurrently.
type Pass struct {
	Context context.Context
	// Docs holds every readable document of the kinds that the rule looks at,
	// sorted by path.
	Docs []*Doc

	rule     *Rule
	snapshot *Snapshot

	mu        sync.Mutex
	judgement RuleResult
}

// A Doc is what is known of a document without reading it.
type Doc struct {
	Path string `cache:"-"`
	Kind Kind   `cache:"-"`
	// File says which memory folder the document is in, and whose that is. Outside
	// memory, the folder has no path, agent or root.
	File memory.File `cache:"-"`
	// Wanted is false when the run is about other files. Findings in such a
	// document are dropped, so a rule need not look for them.
	Wanted bool `cache:"-"`

	// Header is known of lessons only.
	memory.Header
	// Digest stamps the document's text.
	Digest stamp.Stamp
	// Fault says why the document could not be read, if it could not.
	Fault string

	facts [][]byte // in the order of the suite's
	suite *Suite   `cache:"-"`
}

// A Tree is a state of the repository's files. The zero value is the work tree.
type Tree struct {
	// Staged means git's index: what is about to be committed.
	Staged bool
	// Commit, if set, is the full name of a commit.
	Commit string
	// Brought says that the index is being compared with HEAD, and this is one of the two. A rule
	// may then leave out what it would find in both.
	Brought bool
}

// Report records a finding in the document at path.
func (p *Pass) Report(path string, f Finding) {
	f.Rule, f.Path = p.rule.Name, path
	p.note(func(j *RuleResult) { j.Findings = append(j.Findings, f) })
}

// NotChecked records that the rule could not do all of its work, for a reason
// that lasts until something that it depends on changes. For any other, such as
// git failing to run, Judge returns an error.
func (p *Pass) NotChecked(reason string) {
	p.note(func(j *RuleResult) { j.Unchecked = append(j.Unchecked, Unchecked{p.rule.Name, reason}) })
}

func (p *Pass) note(change func(*RuleResult)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.judgement)
}

// Read returns any text file as it is in the pass's tree. One that is not there
// gives an error matching [io/fs.ErrNotExist].
func (p *Pass) Read(path string) (*memory.Document, error) {
	doc, err := p.snapshot.Read(path)
	if listed := p.snapshot.Doc(path); listed == nil || listed.Kind&p.rule.On == 0 {
		p.note(func(j *RuleResult) { j.Read[path] = Digest(doc) })
	}
	return doc, err
}

// whole is the way to everything but the rule's own documents and the files that it reads.
func (p *Pass) whole() *Snapshot {
	p.note(func(j *RuleResult) { j.TextOnly = false })
	return p.snapshot
}

// Exists reports whether the pass's tree has a file or folder at path.
func (p *Pass) Exists(path string) bool {
	p.WatchExists(path)
	return p.whole().Exists(path)
}

// All returns the documents of every kind by path, the unreadable ones too.
func (p *Pass) All() []*Doc { return p.whole().Docs }

// Doc returns the one of [Pass.All] that is at path, or nil.
func (p *Pass) Doc(path string) *Doc { return p.whole().Doc(path) }

// Listing returns the memory folders as they are in the pass's tree.
func (p *Pass) Listing() *memory.Listing { return p.whole().Listing }

// Catalog resolves names and links among the lessons, archived ones included.
func (p *Pass) Catalog() *memory.Catalog { return catalog.Of(p) }

var catalog = &Shared[*memory.Catalog]{Compute: func(p *Pass) *memory.Catalog {
	entries := make([]memory.Entry, 0, len(p.All()))
	for _, doc := range p.All() {
		if doc.Kind == Lessons {
			entries = append(entries, memory.Entry{File: doc.File, Header: doc.Header})
		}
	}
	return memory.NewCatalog(append(entries, p.Store().Catalog(p.Listing().Archives()).Entries...))
}}

// Tree returns the state of the code that the documents are held against.
func (p *Pass) Tree() Tree { return p.whole().Tree }

// Now returns the time of the run. Findings are kept for the rest of that calendar day.
func (p *Pass) Now() time.Time { return p.whole().Now }

// Settings returns the store's settings.
func (p *Pass) Settings() *settings.Settings { return p.whole().Store.Settings }

// Cite returns the checker that knows what became of cited files.
func (p *Pass) Cite() *cite.Checker { return p.whole().Cite }

// Store is the way to the disk and to git, whatever the pass's tree. Findings are
// dropped when HEAD moves; a rule must name any other file whose state it learns
// this way to [Pass.Watch] or [Pass.WatchExists].
func (p *Pass) Store() *memory.Store { return p.whole().Store }

// Watching reports whether the findings will be kept. If not, a rule may spare
// itself the work of finding out what to watch.
func (p *Pass) Watching() bool { return p.whole().Watch != nil }

// Watch declares that the findings depend on the state of a file or directory,
// which need not exist. The path is absolute or relative to the top of the
// repository. It costs every later run one system call.
func (p *Pass) Watch(path string) {
	if p.Watching() {
		p.snapshot.Watch(path, false)
	}
}

// WatchExists is like [Pass.Watch], for findings that depend only on whether
// the file is there.
func (p *Pass) WatchExists(path string) {
	if p.Watching() {
		p.snapshot.Watch(path, true)
	}
}
