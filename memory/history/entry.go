package history

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"strings"
	"time"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// EntryKind says what an entry records.
type EntryKind string

// The kinds of entry.
const (
	KindOperation EntryKind = "operation" // memo changed files; this can be undone
	KindSnapshot  EntryKind = "snapshot"  // files were found changed by something else
	KindAudit     EntryKind = "audit"     // a decision or an attempt that changed no file
	KindCommit    EntryKind = "commit"    // a commit of the project, whose name is the ID
)

// idLength gives ids that are short to type and, at one chance in 4 billion a
// pair, do not collide among the entries anyone would name.
const idLength = 8

// A LogEntry is one step of history.
type LogEntry struct {
	// ID stays the same when [History.Forget] rewrites the commit that holds it.
	ID      string    `json:"id"`
	Kind    EntryKind `json:"kind"`
	Time    time.Time `json:"time"`
	Summary string    `json:"summary"`
	// Branch and Head say what the project had checked out.
	Branch string `json:"branch,omitempty"`
	Head   string `json:"head,omitempty"`
	// Origin is, for an operation on global lessons, the top of the project that it was made from.
	Origin string `json:"origin,omitempty"`
	// Undoes is the ID of the operation that this one reverses.
	Undoes string `json:"undoes,omitempty"`
	// Passes is the ID of an operation that undo had nothing to do for, and now goes past.
	Passes string `json:"passes,omitempty"`
	Audit  *Audit `json:"audit,omitempty"`
	// Links has, by path, the target of each removed file that was a symbolic link.
	// Its version is the content that the link led to.
	Links map[string]string `json:"links,omitempty"`

	commit, tree, parent plumbing.Hash // of the commit that stores it
}

// HasID reports whether typed is the entry's ID, or enough of its start.
func (e LogEntry) HasID(typed string) bool { return len(typed) >= 4 && strings.HasPrefix(e.ID, typed) }

// An Audit is a decision on a proposal, or a person's override of one.
type Audit struct {
	Decision string   `json:"decision"`
	Risk     float64  `json:"risk"`
	Proposal string   `json:"proposal"`
	Reasons  []string `json:"reasons"`
	// Lessons has the paths of the lessons that the reasons quote, by which Forget finds them.
	Lessons  []string `json:"lessons,omitempty"`
	Override bool     `json:"override"`
	// Reason is why the decision was overridden.
	Reason string `json:"reason,omitempty"`
}

// A Change is what an entry did to one file. Before and After name versions of
// its content for [History.Content], and are empty where there was no file.
type Change struct {
	Path          string
	Before, After string
	// From is the file's earlier path, if [Revision.Renamed] found that it moved.
	From string

	shared bool // all work trees share the file
}

// last returns the last version that a change shows.
func (c Change) last() string { return cmp.Or(c.After, c.Before) }

// Entries yields this work tree's entries, newest first. An error ends it.
func (h *History) Entries() iter.Seq2[LogEntry, error] { return h.entries(h.headRef()) }

// entries yields the entry that a ref names and all before it.
func (h *History) entries(ref string) iter.Seq2[LogEntry, error] {
	return func(yield func(LogEntry, error) bool) {
		next, err := h.resolve(ref)
		for err == nil && !next.IsZero() {
			var entry LogEntry
			if entry, err = h.readEntry(next); err == nil && !yield(entry, nil) {
				return
			}
			next = entry.parent
		}
		if err != nil {
			yield(LogEntry{}, err)
		}
	}
}

// Changes lists the files that an entry changed.
func (h *History) Changes(entry LogEntry) ([]Change, error) {
	parent, err := h.readEntry(entry.parent)
	if err != nil {
		return nil, err
	}
	return h.diff(parent.tree, entry.tree)
}

// Content returns a version of a file, byte for byte, or nil for the empty name.
func (h *History) Content(version string) ([]byte, error) {
	blob, err := h.read(plumbing.NewHash(version))
	return contentOf(blob), err
}

// encode returns the entry's commit. Its subject is the summary, for those who read the
// repository with git; its last line is the entry as JSON, which is what memo reads.
func (e LogEntry) encode() (plumbing.EncodedObject, error) {
	body, err := json.Marshal(e)
	subject := strings.Join(strings.FieldsFunc(e.Summary, unicode.IsControl), " ")
	signature := object.Signature{Name: "memo", Email: "memo@localhost", When: e.Time}
	commit := object.Commit{Author: signature, Committer: signature, TreeHash: e.tree, Message: fmt.Sprintf("%s\n\n%s\n", subject, body)}
	if !e.parent.IsZero() {
		commit.ParentHashes = []plumbing.Hash{e.parent}
	}
	encoded := &plumbing.MemoryObject{}
	return encoded, cmp.Or(err, commit.Encode(encoded))
}

// readEntry returns the entry in a commit. For the zero id that is the zero entry, which
// stands for the state before the first.
func (h *History) readEntry(id plumbing.Hash) (LogEntry, error) {
	encoded, err := h.read(id)
	if encoded == nil {
		return LogEntry{}, err
	}
	var commit object.Commit
	err = commit.Decode(encoded)
	entry, message := LogEntry{commit: id, tree: commit.TreeHash}, strings.TrimSuffix(commit.Message, "\n")
	if err != nil || json.Unmarshal([]byte(message[strings.LastIndexByte(message, '\n')+1:]), &entry) != nil {
		return LogEntry{}, &damage{h.newest(), fmt.Errorf("%s is not one of memo's commits", id)}
	}
	if len(commit.ParentHashes) > 0 {
		entry.parent = commit.ParentHashes[0]
	}
	return entry, nil
}
