package history

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// newBlob returns a file's content as an object, or nil for no file.
func newBlob(content []byte) plumbing.EncodedObject {
	if content == nil {
		return nil
	}
	blob := &plumbing.MemoryObject{}
	blob.SetType(plumbing.BlobObject)
	_, _ = blob.Write(content) // memory does not fail
	return blob
}

// blobID is the id of a file's content, or zero for no file.
func blobID(content []byte) plumbing.Hash {
	if content == nil {
		return plumbing.ZeroHash
	}
	return plumbing.ComputeHash(plumbing.BlobObject, content)
}

// contentOf returns the bytes of an object. All of this package's objects are in memory,
// so reading one cannot fail.
func contentOf(o plumbing.EncodedObject) []byte {
	content := make([]byte, o.Size())
	reader, _ := o.Reader()
	_, _ = io.ReadFull(reader, content)
	return content
}

// A commit stores one entry. Its subject is the summary, for those who read the
// repository with git; its last line is the entry as JSON, which is what memo reads.
type commit struct {
	id, tree, parent plumbing.Hash
	entry            Entry
}

// addCommit stores a commit, and returns it with its id.
func (w *packWriter) addCommit(c commit) (commit, error) {
	body, err := json.Marshal(c.entry)
	if err != nil {
		return c, err
	}
	subject := strings.Join(strings.FieldsFunc(c.entry.Summary, unicode.IsControl), " ")
	signature := object.Signature{Name: "memo", Email: "memo@localhost", When: c.entry.Time}
	stored := object.Commit{Author: signature, Committer: signature, TreeHash: c.tree, Message: fmt.Sprintf("%s\n\n%s\n", subject, body)}
	if !c.parent.IsZero() {
		stored.ParentHashes = []plumbing.Hash{c.parent}
	}
	encoded := &plumbing.MemoryObject{}
	if err := stored.Encode(encoded); err != nil {
		return c, err
	}
	w.add(encoded)
	c.id = encoded.Hash()
	return c, nil
}

// readCommit returns a commit with no tree for the zero id, the state before
// the first entry.
func (h *History) readCommit(id plumbing.Hash) (commit, error) {
	if id.IsZero() {
		return commit{}, nil
	}
	encoded, err := h.read(id)
	if err != nil {
		return commit{}, err
	}
	var stored object.Commit
	c := commit{id: id}
	if stored.Decode(encoded) != nil || json.Unmarshal([]byte(lastLine(stored.Message)), &c.entry) != nil {
		return commit{}, &damage{h.newest(), fmt.Errorf("%s is not one of memo's commits", id)}
	}
	if c.tree = stored.TreeHash; len(stored.ParentHashes) > 0 {
		c.parent = stored.ParentHashes[0]
	}
	return c, nil
}

func lastLine(text string) string {
	text = strings.TrimSuffix(text, "\n")
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// ancestry yields the commit that a ref names and all before it, newest first. An error ends it.
func (h *History) ancestry(ref string) iter.Seq2[commit, error] {
	return func(yield func(commit, error) bool) {
		id, err := h.resolve(ref)
		for err == nil && !id.IsZero() {
			var c commit
			if c, err = h.readCommit(id); err == nil && !yield(c, nil) {
				return
			}
			id = c.parent
		}
		if err != nil {
			yield(commit{}, err)
		}
	}
}
