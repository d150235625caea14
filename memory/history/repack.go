package history

import (
	"cmp"
	"crypto/sha1"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
)

const (
	// maxPacks is how many packs may gather before the small ones are merged.
	// Every write lists them all, and a merge costs about as much as a write.
	maxPacks = 24
	// maxDeltaDepth is git's own default: it bounds the work to read one object.
	maxDeltaDepth = 50
)

// repack merges the smallest packs once there are too many. A pack joins only
// if it is no larger than those before it together, twice over, so an object
// is copied a logarithmic number of times however long the history gets.
func (h *History) repack() error {
	own := h.packsIn(h.target)
	if len(own) <= maxPacks {
		return nil
	}
	bySize := slices.SortedFunc(slices.Values(own), func(a, b *pack) int { return cmp.Compare(a.size, b.size) })
	var total int64
	for i, p := range bySize {
		if i >= maxPacks/2 && p.size > 2*total {
			own = slices.DeleteFunc(own, func(other *pack) bool { return other.size >= p.size })
			break
		}
		total += p.size
	}
	merged, err := h.mergePacks(own)
	if err != nil {
		return err
	}
	for _, p := range own {
		if p.stem != merged.stem {
			err = errors.Join(err, p.remove())
		}
	}
	return errors.Join(err, removeStrays(h.target), h.reloadPacks())
}

func (h *History) packsIn(dir string) []*pack {
	return slices.DeleteFunc(slices.Clone(h.packs), func(p *pack) bool { return p.repository() != dir })
}

// mergePacks copies packs, given newest first, into a new one in the target repository.
func (h *History) mergePacks(packs []*pack) (*pack, error) {
	w, err := newPackWriter(h.target)
	if err != nil {
		return nil, err
	}
	defer w.discard()
	for _, p := range slices.Backward(packs) {
		if err := w.copyPack(p); err != nil {
			return nil, err
		}
		p.close()
	}
	return w.finish("", plumbing.ZeroHash)
}

// copyPack copies objects still compressed, unless one is a delta whose base is
// yet to come or lies too deep.
func (w *packWriter) copyPack(p *pack) error {
	entries, err := p.entries()
	if err != nil {
		return err
	}
	var packed []byte
	for i, entry := range entries {
		if w.has(entry.Hash) {
			continue
		}
		start, end := int64(entry.Offset), p.size-sha1.Size
		if i+1 < len(entries) {
			end = int64(entries[i+1].Offset)
		}
		if end <= start || end > p.size {
			return p.damaged(io.ErrUnexpectedEOF)
		}
		packed = slices.Grow(packed[:0], int(end-start))[:end-start]
		if _, err := p.file.ReadAt(packed, start); err != nil || crc32.ChecksumIEEE(packed) != entry.CRC32 {
			return p.damaged(fmt.Errorf("object %s is corrupt", entry.Hash))
		}
		if depth, usable := w.depthOf(packed); usable {
			w.addPacked(entry.Hash, packed, depth)
			continue
		}
		whole, err := p.read(entry.Hash)
		if err != nil {
			return err
		}
		w.add(whole)
	}
	return nil
}

// depthOf says whether an entry of another pack can be copied as it is, and how
// many deltas it would then take to read.
func (w *packWriter) depthOf(packed []byte) (depth int, usable bool) {
	kind := plumbing.ObjectType(packed[0] >> 4 & 7)
	if kind != plumbing.REFDeltaObject {
		return 0, !kind.IsDelta()
	}
	var base plumbing.Hash
	copy(base[:], packed[1+slices.IndexFunc(packed, func(b byte) bool { return b < 0x80 }):])
	depth, found := w.depth[base]
	return depth + 1, found && depth < maxDeltaDepth
}

// entries lists the pack's objects in the order in which it holds them.
func (p *pack) entries() ([]*idxfile.Entry, error) {
	if err := p.open(); err != nil {
		return nil, err
	}
	iterator, err := p.objects.EntriesByOffset()
	var entries []*idxfile.Entry
	for err == nil {
		var entry *idxfile.Entry
		if entry, err = iterator.Next(); err == nil {
			entries = append(entries, entry)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, p.damaged(err)
	}
	return entries, nil
}

// removeStrays deletes what killed writers left among the packs: temporary
// files, and packs that never got their index.
func removeStrays(dir string) error {
	entries, err := os.ReadDir(packDir(dir))
	for _, entry := range entries {
		path := filepath.Join(packDir(dir), entry.Name())
		stem := path[:len(path)-len(filepath.Ext(path))]
		if _, missing := os.Stat(stem + ".idx"); isAbsent(missing) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}
