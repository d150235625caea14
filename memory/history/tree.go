package history

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/utils/merkletrie"
	"github.com/go-git/go-git/v5/utils/merkletrie/noder"
)

// maxCachedTrees bounds memory on a long walk, which needs only the trees of
// the commit before.
const maxCachedTrees = 4096

// A tree is one folder at one time. The zero tree has no entries.
type tree struct {
	object.Tree
	encoded plumbing.EncodedObject
}

// readTree returns a tree, which the caller must not change.
func (h *History) readTree(id plumbing.Hash) (tree, error) {
	if t, found := h.built[id]; found || id.IsZero() {
		return t, nil
	}
	t, found := h.trees[id]
	if found {
		return t, nil
	}
	var err error
	if t.encoded, err = h.read(id); err != nil {
		return tree{}, err
	}
	if err := t.Decode(t.encoded); err != nil {
		return tree{}, &damage{h.newest(), fmt.Errorf("tree %s: %w", id, err)}
	}
	if len(h.trees) >= maxCachedTrees {
		clear(h.trees)
	}
	h.trees[id] = t
	return t, nil
}

// sortKey is an entry's name, with a slash after a folder's. Git orders a tree by it.
func sortKey(entry object.TreeEntry) string {
	if entry.Mode == filemode.Dir {
		return entry.Name + "/"
	}
	return entry.Name
}

// child returns the id of the entry with this sort key, or zero.
func (t tree) child(key string) plumbing.Hash {
	if i, found := slices.BinarySearchFunc(t.Entries, key, func(entry object.TreeEntry, key string) int { return strings.Compare(sortKey(entry), key) }); found {
		return t.Entries[i].Hash
	}
	return plumbing.ZeroHash
}

func (b *batch) tree(id plumbing.Hash) tree {
	t, err := b.h.readTree(id)
	b.check(err)
	return t
}

// lookup returns the id that the head has at a tree path, or zero. A folder's path ends in a slash.
func (b *batch) lookup(path string) plumbing.Hash {
	id := b.head.tree
	for key := range strings.SplitAfterSeq(path, "/") {
		if key != "" {
			id = b.tree(id).child(key)
		}
	}
	return id
}

// treeEdits has, by tree path, the blob to put there, or zero to remove the file.
type treeEdits map[string]plumbing.Hash

// editTree returns the tree with edits made, and adds the trees that changed to the pack.
// A folder that is left empty goes, unless it is the top one.
func (b *batch) editTree(id plumbing.Hash, edits treeEdits, top bool) plumbing.Hash {
	before := b.tree(id)
	changed, nested := map[string]object.TreeEntry{}, map[string]treeEdits{} // by sort key, and by name
	for path, blob := range edits {
		if name, rest, inFolder := strings.Cut(path, "/"); !inFolder {
			changed[name] = object.TreeEntry{Name: name, Mode: filemode.Regular, Hash: blob}
		} else if nested[name] == nil {
			nested[name] = treeEdits{rest: blob}
		} else {
			nested[name][rest] = blob
		}
	}
	for name, edits := range nested {
		changed[name+"/"] = object.TreeEntry{Name: name, Mode: filemode.Dir, Hash: b.editTree(before.child(name+"/"), edits, false)}
	}
	after := tree{encoded: &plumbing.MemoryObject{}}
	after.Entries = slices.DeleteFunc(slices.Clone(before.Entries), func(entry object.TreeEntry) bool {
		_, edited := changed[sortKey(entry)]
		// A file and a folder cannot share a name, so a new one of either kind displaces the other.
		return edited || !changed[entry.Name].Hash.IsZero() || nested[entry.Name] != nil && !changed[entry.Name+"/"].Hash.IsZero()
	})
	for _, entry := range changed {
		if !entry.Hash.IsZero() {
			after.Entries = append(after.Entries, entry)
		}
	}
	sort.Sort(object.TreeEntrySorter(after.Entries))
	switch {
	case len(after.Entries) == 0 && !top:
		return b.pack.addRevision(before.encoded, nil)
	case slices.Equal(before.Entries, after.Entries) && !id.IsZero():
		return id
	}
	b.check(after.Encode(after.encoded))
	id = b.pack.addRevision(before.encoded, after.encoded)
	b.h.built[id] = after
	return id
}

// A node shows go-git's tree diff an entry of a tree. The nodes behind object.DiffTree would
// decode every unchanged folder beside a changed one, and take a damaged one for the end of the list.
type node struct {
	history *History
	entry   *object.TreeEntry
}

func (n node) Hash() []byte   { return n.entry.Hash[:] }
func (n node) Name() string   { return n.entry.Name }
func (n node) String() string { return n.entry.Name }
func (n node) IsDir() bool    { return n.entry.Mode == filemode.Dir }
func (n node) Skip() bool     { return false }

func (n node) Children() ([]noder.Noder, error) {
	t, err := n.history.readTree(n.entry.Hash)
	children := make([]noder.Noder, len(t.Entries))
	for i := range children {
		children[i] = node{n.history, &t.Entries[i]}
	}
	return children, err
}

// NumChildren is asked of every entry, and only compared with zero. It need not read a
// folder, as history holds no empty one.
func (n node) NumChildren() (int, error) {
	if n.IsDir() {
		return 1, nil
	}
	return 0, nil
}

// diff lists the files that differ between two trees, in order of path.
func (h *History) diff(a, b plumbing.Hash) ([]Change, error) {
	for _, id := range []plumbing.Hash{a, b} { // go-git would pass on only the text of this error
		if _, err := h.readTree(id); err != nil {
			return nil, err
		}
	}
	top := func(id plumbing.Hash) node { return node{h, &object.TreeEntry{Mode: filemode.Dir, Hash: id}} }
	found, err := merkletrie.DiffTree(top(a), top(b), func(a, b noder.Hasher) bool { return bytes.Equal(a.Hash(), b.Hash()) })
	changes := make([]Change, len(found))
	for i, change := range found {
		if change.From != nil {
			changes[i].Path, changes[i].Before = filePath(change.From.String()), hex.EncodeToString(change.From.Hash())
		}
		if change.To != nil {
			changes[i].Path, changes[i].After = filePath(change.To.String()), hex.EncodeToString(change.To.Hash())
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, err
}

// treePath spells a file's path so that git accepts it in a tree. Files outside
// the repository bring names such as ".." and ".git", which git refuses.
func treePath(path string) string {
	names := strings.Split(path, "/")
	for i, name := range names {
		if needsEscape(name) {
			names[i] = "%" + url.PathEscape(name)
		}
	}
	return strings.Join(names, "/")
}

func needsEscape(name string) bool {
	if name == "" || name[0] == '%' || strings.Contains(name, `\`) {
		return true
	}
	// File systems read many spellings as ".git": any case, a short name,
	// invisible characters inside, and dots, spaces or a stream name after.
	name, _, _ = strings.Cut(name, ":")
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
	switch strings.TrimRight(visible, ". ") {
	case "", ".git", "git~1", ".gitmodules", ".gitattributes":
		return true
	}
	return false
}

// filePath reverses treePath.
func filePath(path string) string {
	if !strings.Contains(path, "%") {
		return path
	}
	names := strings.Split(path, "/")
	for i, name := range names {
		if escaped, found := strings.CutPrefix(name, "%"); found {
			names[i], _ = url.PathUnescape(escaped)
		}
	}
	return strings.Join(names, "/")
}
