package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// maxCachedTrees bounds memory on a long walk, which needs only the trees of
// the commit before.
const maxCachedTrees = 4096

// readTree returns a tree's children, which the caller must not change. The
// zero id is a tree with none.
func (h *History) readTree(id plumbing.Hash) ([]child, error) {
	if children, found := h.built[id]; found || id.IsZero() {
		return children, nil
	}
	if children, found := h.trees[id]; found {
		return children, nil
	}
	o, err := h.read(id)
	if err != nil {
		return nil, err
	}
	children, ok := decodeTree(o.data)
	if !ok || o.kind != plumbing.TreeObject {
		return nil, &damage{h.newest(), fmt.Errorf("%s is not a tree", id)}
	}
	if len(h.trees) >= maxCachedTrees {
		clear(h.trees)
	}
	h.trees[id] = children
	return children, nil
}

func childID(children []child, name string) plumbing.Hash {
	if i, found := slices.BinarySearchFunc(children, name, func(c child, name string) int { return strings.Compare(c.name, name) }); found {
		return children[i].id
	}
	return plumbing.ZeroHash
}

// firstName splits a tree path after its first name, as a child would spell it.
func firstName(path string) (name, rest string) {
	if slash := strings.IndexByte(path, '/'); slash >= 0 {
		return path[:slash+1], path[slash+1:]
	}
	return path, ""
}

// lookup returns the id at a tree path, or zero. A folder's path ends in a slash.
func (h *History) lookup(tree plumbing.Hash, path string) (plumbing.Hash, error) {
	for path != "" {
		children, err := h.readTree(tree)
		if err != nil {
			return plumbing.ZeroHash, err
		}
		var name string
		name, path = firstName(path)
		tree = childID(children, name)
	}
	return tree, nil
}

// An edit puts a blob at a tree path, or with the zero id removes the file.
type edit struct {
	path string
	blob plumbing.Hash
}

// editTree returns the tree with edits made, and adds the trees that changed to
// w. Of two edits to one path the later holds.
func (h *History) editTree(w *packWriter, tree plumbing.Hash, edits []edit) (plumbing.Hash, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b edit) int { return strings.Compare(a.path, b.path) })
	id, err := h.editFolder(w, tree, edits)
	if err == nil && id.IsZero() {
		empty := encodeTree(nil)
		h.built[empty.id] = nil
		w.add(empty)
		id = empty.id
	}
	return id, err
}

// editFolder returns zero for a folder left empty. It consumes the sorted edits.
func (h *History) editFolder(w *packWriter, tree plumbing.Hash, edits []edit) (plumbing.Hash, error) {
	before, err := h.readTree(tree)
	if err != nil {
		return tree, err
	}
	changed := map[string]plumbing.Hash{}
	for len(edits) > 0 {
		name, _ := firstName(edits[0].path)
		id, rival, count := edits[0].blob, name+"/", 1
		if strings.HasSuffix(name, "/") {
			for count = 0; count < len(edits) && strings.HasPrefix(edits[count].path, name); count++ {
				edits[count].path = edits[count].path[len(name):]
			}
			if id, err = h.editFolder(w, childID(before, name), edits[:count]); err != nil {
				return tree, err
			}
			rival = strings.TrimSuffix(name, "/")
		}
		changed[name], edits = id, edits[count:]
		if !id.IsZero() {
			changed[rival] = plumbing.ZeroHash // a file and a folder cannot share a name
		}
	}
	after := make([]child, 0, len(before)+1)
	for _, c := range before {
		if _, found := changed[c.name]; !found {
			after = append(after, c)
		}
	}
	for name, id := range changed {
		if !id.IsZero() {
			after = append(after, child{name, id})
		}
	}
	slices.SortFunc(after, func(a, b child) int { return strings.Compare(a.name, b.name) })
	if len(after) == 0 {
		if len(before) > 0 {
			w.add(encodeTree(before))
		}
		return plumbing.ZeroHash, nil
	}
	if slices.Equal(before, after) {
		return tree, nil
	}
	encoded := encodeTree(after)
	h.built[encoded.id] = after
	if tree.IsZero() {
		w.add(encoded)
	} else {
		w.addRevision(encodeTree(before), encoded)
	}
	return encoded.id, nil
}

// diff calls visit for each file that differs between two trees, in order of
// tree path. An id is zero on the side that lacks the file.
func (h *History) diff(a, b plumbing.Hash, prefix string, visit func(path string, before, after plumbing.Hash)) error {
	if a == b {
		return nil
	}
	left, err := h.readTree(a)
	if err != nil {
		return err
	}
	right, err := h.readTree(b)
	if err != nil {
		return err
	}
	for len(left)+len(right) > 0 {
		var next child
		if len(right) == 0 || len(left) > 0 && left[0].name < right[0].name {
			next = left[0]
		} else {
			next = right[0]
		}
		var before, after plumbing.Hash
		if len(left) > 0 && left[0].name == next.name {
			before, left = left[0].id, left[1:]
		}
		if len(right) > 0 && right[0].name == next.name {
			after, right = right[0].id, right[1:]
		}
		switch {
		case before == after:
		case next.isFolder():
			if err := h.diff(before, after, prefix+next.name, visit); err != nil {
				return err
			}
		default:
			visit(prefix+next.name, before, after)
		}
	}
	return nil
}
