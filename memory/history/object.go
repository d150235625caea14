package history

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing"
)

// Trees and commits are encoded here because go-git's object package links
// OpenPGP, whose start-up every command would pay for.

type object struct {
	id   plumbing.Hash
	kind plumbing.ObjectType
	data []byte
}

func newObject(kind plumbing.ObjectType, data []byte) object {
	return object{plumbing.ComputeHash(kind, data), kind, data}
}

// blobID is the id of a file's content, or zero for no file.
func blobID(content []byte) plumbing.Hash {
	if content == nil {
		return plumbing.ZeroHash
	}
	return plumbing.ComputeHash(plumbing.BlobObject, content)
}

// A child is one entry of a tree. A folder's name ends in a slash, which makes
// the order of names the order that git requires.
type child struct {
	name string
	id   plumbing.Hash
}

func (c child) isFolder() bool { return strings.HasSuffix(c.name, "/") }

func encodeTree(children []child) object {
	data := make([]byte, 0, 64*len(children))
	for _, c := range children {
		mode := "100644 "
		if c.isFolder() {
			mode = "40000 "
		}
		data = append(append(data, mode...), strings.TrimSuffix(c.name, "/")...)
		data = append(append(data, 0), c.id[:]...)
	}
	return newObject(plumbing.TreeObject, data)
}

func decodeTree(data []byte) (children []child, ok bool) {
	for len(data) > 0 {
		label, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, _ := bytes.Cut(label, []byte{' '})
		c := child{name: string(name)}
		if len(name) == 0 || copy(c.id[:], rest) < len(c.id) {
			return nil, false
		}
		if string(mode) == "40000" {
			c.name += "/"
		}
		children, data = append(children, c), rest[len(c.id):]
	}
	return children, true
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

// A commit stores one entry. Its subject is the summary, for those who read the
// repository with git; its body is the entry as JSON, which is what memo reads.
type commit struct {
	id, tree, parent plumbing.Hash
	entry            Entry
}

func (c commit) encode() (object, error) {
	body, err := json.Marshal(c.entry)
	if err != nil {
		return object{}, err
	}
	data := fmt.Appendf(nil, "tree %s\n", c.tree)
	if !c.parent.IsZero() {
		data = fmt.Appendf(data, "parent %s\n", c.parent)
	}
	signature := fmt.Sprintf("memo <memo@localhost> %d %s", max(c.entry.Time.Unix(), 0), c.entry.Time.Format("-0700"))
	subject := strings.Join(strings.FieldsFunc(c.entry.Summary, unicode.IsControl), " ")
	data = fmt.Appendf(data, "author %s\ncommitter %[1]s\n\n%s\n\n%s\n", signature, subject, body)
	return newObject(plumbing.CommitObject, data), nil
}

func decodeCommit(o object) (c commit, ok bool) {
	lines := strings.Split(strings.TrimSuffix(string(o.data), "\n"), "\n")
	tree, hasTree := strings.CutPrefix(lines[0], "tree ")
	if o.kind != plumbing.CommitObject || !hasTree || len(lines) < 2 {
		return c, false
	}
	c.id, c.tree = o.id, plumbing.NewHash(tree)
	if parent, found := strings.CutPrefix(lines[1], "parent "); found {
		c.parent = plumbing.NewHash(parent)
	}
	return c, json.Unmarshal([]byte(lines[len(lines)-1]), &c.entry) == nil
}

// readCommit returns a commit with no tree for the zero id, the state before
// the first entry.
func (h *History) readCommit(id plumbing.Hash) (commit, error) {
	if id.IsZero() {
		return commit{}, nil
	}
	o, err := h.read(id)
	if err != nil {
		return commit{}, err
	}
	c, ok := decodeCommit(o)
	if !ok {
		return commit{}, &damage{h.newest(), fmt.Errorf("%s is not one of memo's commits", id)}
	}
	return c, nil
}
