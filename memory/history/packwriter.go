package history

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"golang.org/x/sync/errgroup"
)

// packHeader is version 2's, with room for the number of objects.
const packHeader = "PACK\x00\x00\x00\x02\x00\x00\x00\x00"

// A packWriter streams objects into a new pack. go-git's encoder would hold
// them all in memory and cannot copy them from another pack as they are.
//
// Its temporary files have fixed names: writers hold the lock, so each one
// replaces whatever a killed writer left.
type packWriter struct {
	dir     string
	file    *os.File
	out     *bufio.Writer // keeps the first error for finish
	offset  uint64
	index   idxfile.Writer
	depth   map[plumbing.Hash]int // for each object so far, the deltas needed to read it
	pending []*os.File            // temporary files, to sync together
}

func newPackWriter(dir string) (*packWriter, error) {
	file, err := createAnew(temporaryPath(dir, "pack"))
	if err != nil {
		return nil, err
	}
	out := bufio.NewWriterSize(file, 64<<10)
	_, _ = out.WriteString(packHeader)
	return &packWriter{dir: dir, file: file, out: out, offset: uint64(len(packHeader)), depth: map[plumbing.Hash]int{}, pending: []*os.File{file}}, nil
}

// addFile writes another temporary file, which finish syncs along with the pack.
func (w *packWriter) addFile(name string, content []byte) error {
	file, err := createAnew(temporaryPath(w.dir, name))
	if err == nil {
		w.pending = append(w.pending, file)
		_, err = file.Write(content)
	}
	return err
}

func temporaryPath(dir, name string) string { return filepath.Join(packDir(dir), "tmp_"+name) }

// discard removes the temporary files, if finish has not put them in place.
func (w *packWriter) discard() {
	for _, file := range w.pending {
		file.Close()
		os.Remove(file.Name())
	}
}

func (w *packWriter) has(id plumbing.Hash) bool {
	_, found := w.depth[id]
	return found
}

// addPacked appends an object in the form that packs hold.
func (w *packWriter) addPacked(id plumbing.Hash, packed []byte, depth int) {
	if w.has(id) {
		return
	}
	w.depth[id] = depth
	w.index.Add(id, w.offset, crc32.ChecksumIEEE(packed))
	w.offset += uint64(len(packed))
	_, _ = w.out.Write(packed)
}

// add appends an object whole, unless it is nil.
func (w *packWriter) add(o plumbing.EncodedObject) {
	if o != nil && !w.has(o.Hash()) {
		w.addPacked(o.Hash(), packObject(o.Type(), nil, contentOf(o)), 0)
	}
}

// addRevision adds two versions of a file or folder, either of which may be nil, and
// returns the id of the second, which it stores as a delta. The pack can so undo its own
// change whatever happens to older ones, and merging packs drops the repeated first
// version and leaves a chain of deltas.
func (w *packWriter) addRevision(before, after plumbing.EncodedObject) plumbing.Hash {
	if w.add(before); after == nil {
		return plumbing.ZeroHash
	}
	if before != nil && before.Size() > 0 && after.Size() > 0 && !w.has(after.Hash()) && w.depth[before.Hash()] < maxDeltaDepth {
		if base, delta := before.Hash(), packfile.DiffDelta(contentOf(before), contentOf(after)); int64(len(delta)) < after.Size()/2 {
			w.addPacked(after.Hash(), packObject(plumbing.REFDeltaObject, base[:], delta), w.depth[base]+1)
		}
	}
	w.add(after)
	return after.Hash()
}

var compressors = sync.Pool{New: func() any {
	compressor, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed)
	return compressor
}}

// packObject encodes one pack entry; base is the id that a delta applies to.
func packObject(kind plumbing.ObjectType, base, data []byte) []byte {
	header := []byte{byte(kind)<<4 | byte(len(data)&0x0f)}
	if rest := len(data) >> 4; rest > 0 {
		header[0] |= 0x80
		header = binary.AppendUvarint(header, uint64(rest))
	}
	packed := bytes.NewBuffer(append(header, base...))
	compressor := compressors.Get().(*zlib.Writer)
	compressor.Reset(packed)
	_, _ = compressor.Write(data)
	compressor.Close()
	compressors.Put(compressor)
	return packed.Bytes()
}

// finish makes the pack durable and visible. If ref is not empty it is then set
// to target; its file is synced along with the pack's, which costs one wait
// for the disk where separate writes would cost three.
func (w *packWriter) finish(ref string, target plumbing.Hash) (*pack, error) {
	sum, index, err := w.seal()
	if err == nil {
		err = w.addFile("idx", index)
	}
	stem := filepath.Join(packDir(w.dir), "pack-"+sum.String())
	places, folders := []string{stem + ".pack", stem + ".idx"}, []string{packDir(w.dir)}
	if err == nil && ref != "" {
		err = w.addFile("ref", []byte(target.String()+"\n"))
		places, folders = append(places, filepath.Join(w.dir, ref)), append(folders, filepath.Join(w.dir, filepath.Dir(ref)))
	}
	if err != nil {
		return nil, err
	}
	var syncs errgroup.Group
	for _, file := range w.pending {
		syncs.Go(func() error { return cmp.Or(file.Sync(), file.Close()) })
	}
	if err := syncs.Wait(); err != nil {
		return nil, err
	}
	for i, file := range w.pending {
		if err := os.Rename(file.Name(), places[i]); err != nil {
			return nil, err
		}
	}
	w.pending = nil
	if err := syncFolders(folders...); err != nil {
		return nil, err
	}
	return statPack(stem)
}

// seal completes the pack's header and checksum, and returns that and the pack's index.
// After a failure the later steps only spoil a file that is then discarded.
func (w *packWriter) seal() (plumbing.Hash, []byte, error) {
	flushing := w.out.Flush()
	count := binary.BigEndian.AppendUint32(nil, uint32(len(w.depth)))
	_, counting := w.file.WriteAt(count, int64(len(packHeader)-len(count)))
	sum, summing := checksum(w.file, int64(w.offset))
	_, ending := w.file.WriteAt(sum[:], int64(w.offset))
	if err := cmp.Or(flushing, counting, summing, ending, w.index.OnFooter(sum)); err != nil {
		return sum, nil, err
	}
	var encoded bytes.Buffer
	index, err := w.index.Index()
	if err == nil {
		_, err = idxfile.NewEncoder(&encoded).Encode(index)
	}
	return sum, encoded.Bytes(), err
}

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
		packed := make([]byte, end-start)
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
