package history

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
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
	w := &packWriter{dir: dir, offset: uint64(len(packHeader)), depth: map[plumbing.Hash]int{}}
	var err error
	if w.file, err = w.temporary("pack"); err != nil {
		return nil, err
	}
	w.out = bufio.NewWriterSize(w.file, 64<<10)
	_, _ = w.out.WriteString(packHeader)
	return w, nil
}

func (w *packWriter) temporary(name string) (*os.File, error) {
	file, err := createAnew(temporaryPath(w.dir, name))
	if err == nil {
		w.pending = append(w.pending, file)
	}
	return file, err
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

var compressors sync.Pool

// packObject encodes one pack entry; base is the id that a delta applies to.
func packObject(kind plumbing.ObjectType, base, data []byte) []byte {
	header := []byte{byte(kind)<<4 | byte(len(data)&0x0f)}
	if rest := len(data) >> 4; rest > 0 {
		header[0] |= 0x80
		header = binary.AppendUvarint(header, uint64(rest))
	}
	packed := bytes.NewBuffer(append(header, base...))
	compressor, reused := compressors.Get().(*zlib.Writer)
	if reused {
		compressor.Reset(packed)
	} else {
		compressor, _ = zlib.NewWriterLevel(packed, zlib.BestSpeed)
	}
	_, _ = compressor.Write(data)
	compressor.Close()
	compressors.Put(compressor)
	return packed.Bytes()
}

// finish makes the pack durable and visible. If ref is not empty it is then set
// to target; its file is synced along with the pack's, which costs one wait
// for the disk where separate writes would cost three.
func (w *packWriter) finish(ref string, target plumbing.Hash) (*pack, error) {
	sum, err := w.seal()
	if err != nil {
		return nil, err
	}
	stem := filepath.Join(packDir(w.dir), "pack-"+sum.String())
	places := []string{stem + ".pack", stem + ".idx"}
	folders := []string{packDir(w.dir)}
	if ref != "" {
		file, err := w.temporary("ref")
		if err != nil {
			return nil, err
		}
		if _, err := file.WriteString(target.String() + "\n"); err != nil {
			return nil, err
		}
		places = append(places, filepath.Join(w.dir, ref))
		folders = append(folders, filepath.Dir(places[2]))
	}
	var syncs errgroup.Group
	for _, file := range w.pending {
		syncs.Go(func() error {
			if err := file.Sync(); err != nil {
				return err
			}
			return file.Close()
		})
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

// seal completes the pack's header and checksum, and writes its index.
func (w *packWriter) seal() (sum plumbing.Hash, err error) {
	if err := w.out.Flush(); err != nil {
		return sum, err
	}
	count := binary.BigEndian.AppendUint32(nil, uint32(len(w.depth)))
	if _, err := w.file.WriteAt(count, int64(len(packHeader)-len(count))); err != nil {
		return sum, err
	}
	if sum, err = checksum(w.file, int64(w.offset)); err != nil {
		return sum, err
	}
	if _, err := w.file.WriteAt(sum[:], int64(w.offset)); err != nil {
		return sum, err
	}
	if err := w.index.OnFooter(sum); err != nil {
		return sum, err
	}
	index, err := w.index.Index()
	if err != nil {
		return sum, err
	}
	file, err := w.temporary("idx")
	if err != nil {
		return sum, err
	}
	w.out.Reset(file)
	if _, err := idxfile.NewEncoder(w.out).Encode(index); err != nil {
		return sum, err
	}
	return sum, w.out.Flush()
}
