package lint

import (
	"context"
	"slices"
	"time"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/memory"
	"memo/memory/cite"
	"memo/memory/stamp"
)

// A Pass is the whole store, as [Rule.Judge] sees it. Its methods may be
// called concurrently.
type Pass struct {
	Context context.Context
	// Docs holds every readable document of the kinds that the rule looks at,
	// sorted by path. Archived lessons are left out.
	Docs []*Doc
	// Tree is the code that the documents are held against.
	Tree Tree

	Store *memory.Store
	// Repo is nil outside a git repository.
	Repo  *git.Repo
	Cache cache.Dir
	Cite  *cite.Checker
	Now   time.Time

	rule *Rule
	run  *run
}

// A Tree is a state of the repository's files. The zero value is the work tree.
type Tree struct {
	// Staged means git's index: what is about to be committed.
	Staged bool
	// Commit, if set, is the full name of a commit.
	Commit string
}

// A Doc is what is known of a document without reading it.
type Doc struct {
	Path string
	Kind Kind
	// Folder is the memory folder that the document belongs to, and Agent that
	// folder's owner. Both are empty for Markdown outside memory.
	Folder, Agent string
	// Wanted is false when the run is about other files. Findings in such a
	// document are dropped, so a rule need not look for them.
	Wanted bool

	// These are known of lessons only; see [memory.Header].
	Name, Description, Type string
	Date                    time.Time
	Pinned                  bool

	file      memory.File `cache:"-"`
	digest    stamp.Stamp // of its text
	fault     string      // why it could not be read
	volatile  bool        // the fault may pass without the file changing
	findings  []Finding   // from each rule's Check
	silencers []silencer
	facts     [][]byte
	collected []*Fact `cache:"-"` // what each of facts is
}

// Fact returns what was collected from the document. The rule must list the
// fact in its Needs.
func (d *Doc) Fact(fact *Fact) []byte {
	return d.facts[slices.Index(d.collected, fact)]
}

// Catalog resolves names and links among the lessons of this pass, archived
// ones included.
func (p *Pass) Catalog() *memory.Catalog { return p.run.catalog() }

// Folders returns the memory folders as they are in the pass's tree.
func (p *Pass) Folders() []*memory.Folder { return p.run.view.listing.Folders }

// Report records a finding in the document at path.
func (p *Pass) Report(path string, f Finding) {
	f.Rule, f.Path = p.rule.Name, path
	p.run.add(f)
}

// NotChecked records that the rule could not do all of its work, for a reason
// that lasts until something watched changes. For any other, such as git
// failing to run, Judge returns an error.
func (p *Pass) NotChecked(reason string) {
	p.run.skip(Unchecked{Rule: p.rule.Name, Reason: reason})
}

// Read returns a document as it is in the pass's tree, and watches it. A file
// that is not there gives an error matching [io/fs.ErrNotExist].
func (p *Pass) Read(path string) (*memory.Document, error) {
	if _, listed := p.run.view.listing.File(path); !listed {
		p.Watch(path)
	}
	return p.run.view.read(path)
}

// Watch declares that the findings depend on the state of a file or directory,
// which need not exist. The path is absolute or relative to the top of the
// repository. It costs every later run one system call.
func (p *Pass) Watch(path string) {
	p.run.watches.add(p.Store, probe{path: path})
}

// WatchExists is like [Pass.Watch], for findings that depend only on whether
// the file is there.
func (p *Pass) WatchExists(path string) {
	p.run.watches.add(p.Store, probe{path: path, presence: true})
}
