package history

import (
	"bytes"
	"cmp"
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"

	"memo/memory/stamp"
)

// deltaCacheSize bounds the delta bases that one pack keeps in memory. It holds
// a full chain of versions of an index at its cap.
const deltaCacheSize = 4 * cache.MiByte

// A pack is one git pack with its index, opened when first read.
type pack struct {
	stem     string // path without ".pack" or ".idx"
	size     int64
	modified time.Time
	stamp    stamp.Stamp // changes if the pack or its index is written to

	file    billy.File
	objects *packfile.Packfile
}

// listPacks returns the complete packs of the repository at dir, newest first,
// which is the order in which the latest objects are found soonest.
func listPacks(dir string) ([]*pack, error) {
	entries, err := os.ReadDir(packDir(dir))
	if err != nil && !isAbsent(err) {
		return nil, err
	}
	var packs []*pack
	for _, entry := range entries {
		if name, isIndex := strings.CutSuffix(entry.Name(), ".idx"); isIndex {
			if p, err := statPack(filepath.Join(packDir(dir), name)); err == nil {
				packs = append(packs, p)
			}
		}
	}
	slices.SortFunc(packs, func(a, b *pack) int { return b.modified.Compare(a.modified) })
	return packs, nil
}

func packDir(dir string) string { return filepath.Join(dir, "objects", "pack") }

func statPack(stem string) (*pack, error) {
	info, packErr := os.Stat(stem + ".pack")
	index, indexErr := os.Stat(stem + ".idx")
	if err := cmp.Or(packErr, indexErr); err != nil {
		return nil, err
	}
	// A pack is never written twice, so even a fresh one's times can be trusted.
	summary := fmt.Sprint(stem, info.Size(), info.ModTime().UnixNano(), index.Size(), index.ModTime().UnixNano())
	return &pack{stem: stem, size: info.Size(), modified: info.ModTime(), stamp: stamp.Empty.WithText(summary)}, nil
}

// repository is the folder of the repository that holds the pack.
func (p *pack) repository() string { return filepath.Dir(filepath.Dir(filepath.Dir(p.stem))) }

func (p *pack) damaged(cause error) error {
	return &damage{p.repository(), fmt.Errorf("%s: %w", filepath.Base(p.stem), cause)}
}

// sizedReader lets go-git check an index's claims against its size before it
// allocates, without a system call for each field.
type sizedReader struct {
	*bytes.Reader
	path string
}

func (r sizedReader) Stat() (os.FileInfo, error) { return os.Stat(r.path) }

func (p *pack) open() error {
	if p.objects != nil {
		return nil
	}
	data, err := os.ReadFile(p.stem + ".idx")
	if err != nil {
		return err
	}
	index := idxfile.NewMemoryIndex()
	if err := idxfile.NewDecoder(sizedReader{bytes.NewReader(data), p.stem + ".idx"}).Decode(index); err != nil {
		return p.damaged(err)
	}
	if p.file, err = osfs.Default.Open(p.stem + ".pack"); err != nil {
		return err
	}
	p.objects = packfile.NewPackfileWithCache(index, nil, p.file, cache.NewObjectLRU(deltaCacheSize), 0)
	return nil
}

func (p *pack) close() {
	if p.file != nil {
		p.file.Close()
	}
	p.file, p.objects = nil, nil
}

// read returns an object that the open pack has, checked against its id.
func (p *pack) read(id plumbing.Hash) (plumbing.EncodedObject, error) {
	stored, err := p.objects.Get(id)
	if err == nil && stored.Hash() != id {
		err = fmt.Errorf("object %s has other content", id)
	}
	if err != nil {
		return nil, p.damaged(err)
	}
	return stored, nil
}

// verify reads the whole pack and compares it with the checksum at its end.
func (p *pack) verify() error {
	if err := p.open(); err != nil {
		return err
	}
	end := p.size - sha1.Size
	var recorded plumbing.Hash
	if _, err := p.file.ReadAt(recorded[:], end); err != nil {
		return p.damaged(err)
	}
	actual, err := checksum(p.file, end)
	if err == nil && actual != recorded {
		return p.damaged(errors.New("wrong checksum"))
	}
	return err
}

func checksum(file io.ReaderAt, size int64) (plumbing.Hash, error) {
	sum := sha1.New()
	_, err := io.Copy(sum, io.NewSectionReader(file, 0, size))
	return plumbing.Hash(sum.Sum(nil)), err
}

// remove deletes the index first, so that no reader finds one without its pack.
func (p *pack) remove() error {
	p.close()
	for _, extension := range []string{".idx", ".pack", ".rev", ".bitmap", ".mtimes"} {
		if err := removeIfThere(p.stem + extension); err != nil {
			return err
		}
	}
	return nil
}

// find returns a pack that has the object. A pack with a damaged index is
// reported only if no other has it.
func (h *History) find(id plumbing.Hash) (*pack, error) {
	var failure error
	for _, p := range h.packs {
		if err := p.open(); err != nil {
			failure = cmp.Or(failure, err)
		} else if found, _ := p.objects.Contains(id); found { // an index in memory does not fail
			return p, nil
		}
	}
	return nil, cmp.Or[error](failure, &damage{h.newest(), fmt.Errorf("object %s is missing", id)})
}

// read returns an object, or nil for the zero id. It opens packs one by one, newest first.
// go-git's filesystem storage would decode every index before the first lookup, which makes
// a write half as slow again, and would find nothing behind one damaged index.
func (h *History) read(id plumbing.Hash) (plumbing.EncodedObject, error) {
	if id.IsZero() {
		return nil, nil
	}
	p, err := h.find(id)
	if err != nil {
		return nil, err
	}
	return p.read(id)
}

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

// contentOf returns the bytes of an object, or nil for none. All of this package's objects
// are in memory, so reading one cannot fail.
func contentOf(o plumbing.EncodedObject) []byte {
	if o == nil {
		return nil
	}
	content := make([]byte, o.Size())
	reader, _ := o.Reader()
	_, _ = io.ReadFull(reader, content)
	return content
}
