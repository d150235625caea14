package history

import (
	"iter"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// Kind says what an entry records.
type Kind string

// The kinds of entry.
const (
	KindOperation Kind = "operation" // memo changed files; this can be undone
	KindSnapshot  Kind = "snapshot"  // files were found changed by something else
	KindAudit     Kind = "audit"     // a decision that changed no file
)

// idLength gives ids that are short to type and, at one chance in 4 billion a
// pair, do not collide among the entries anyone would name.
const idLength = 8

// An Entry is one step of history.
type Entry struct {
	// ID stays the same when [History.Forget] rewrites the commit that holds it.
	ID      string    `json:"id"`
	Kind    Kind      `json:"kind"`
	Time    time.Time `json:"time"`
	Summary string    `json:"summary"`
	// Branch and Head say what the project had checked out.
	Branch string `json:"branch,omitempty"`
	Head   string `json:"head,omitempty"`
	// Undoes is the ID of the operation that this one reverses.
	Undoes string `json:"undoes,omitempty"`
	Audit  *Audit `json:"audit,omitempty"`
	// Links has, by path, the target of each removed file that was a symbolic link.
	// Its version is the content that the link led to.
	Links map[string]string `json:"links,omitempty"`

	tree, parent plumbing.Hash
}

// An Audit is a decision on a proposal, or a person's override of one.
type Audit struct {
	Decision string   `json:"decision"`
	Risk     float64  `json:"risk"`
	Proposal string   `json:"proposal"`
	Reasons  []string `json:"reasons"`
	Override bool     `json:"override"`
	// Reason is why the decision was overridden.
	Reason string `json:"reason,omitempty"`
}

// A Change is what an entry did to one file. Before and After name versions of
// its content for [History.Content], and are empty where there was no file.
type Change struct {
	Path          string
	Before, After string
	// From is the file's earlier path, if [PairRenames] found that it moved.
	From string
}

// WorkTrees names every work tree that has entries, this one first.
func (h *History) WorkTrees() []string {
	names := []string{h.options.WorkTree}
	for _, ref := range h.refs(headRefs) {
		if ref != h.headRef() {
			names = append(names, strings.TrimPrefix(ref, headRefs))
		}
	}
	return names
}

// Entries yields this work tree's entries, newest first. An error ends it.
func (h *History) Entries() iter.Seq2[Entry, error] { return h.EntriesOf(h.options.WorkTree) }

// EntriesOf is [History.Entries] for any of [History.WorkTrees].
func (h *History) EntriesOf(workTree string) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for c, err := range h.ancestry(headRefs + workTree) {
			c.entry.tree, c.entry.parent = c.tree, c.parent
			if !yield(c.entry, err) {
				return
			}
		}
	}
}

// Changes lists the files that an entry changed.
func (h *History) Changes(entry Entry) ([]Change, error) {
	parent, err := h.readCommit(entry.parent)
	if err != nil {
		return nil, err
	}
	return h.diff(parent.tree, entry.tree)
}

// Version names a file's content as an entry left it, or is empty if there was
// no such file.
func (h *History) Version(entry Entry, path string) (string, error) {
	id, err := h.lookup(entry.tree, treePath(path))
	return version(id), err
}

// VersionBefore is [History.Version] for the moment before the entry.
func (h *History) VersionBefore(entry Entry, path string) (string, error) {
	parent, err := h.readCommit(entry.parent)
	if err != nil {
		return "", err
	}
	return h.Version(Entry{tree: parent.tree}, path)
}

// Content returns a version of a file, byte for byte, or nil for the empty name.
func (h *History) Content(version string) ([]byte, error) {
	if version == "" {
		return nil, nil
	}
	blob, err := h.read(plumbing.NewHash(version))
	if err != nil {
		return nil, err
	}
	return contentOf(blob), nil
}

func version(id plumbing.Hash) string {
	if id.IsZero() {
		return ""
	}
	return id.String()
}
