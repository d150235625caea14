package history

import (
	"encoding/binary"
	"path"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"memo/internal/cache"
	"memo/memory"
	"memo/memory/stamp"
)

const cacheName = "history"

// knowledge is what one writer tells the next through the cache, to spare it
// work. Without it the next writer reads every file and checks every pack.
type knowledge struct {
	packs []stamp.Stamp // the packs that were found sound
	// A file that has its stamp in folders has its content in tree.
	tree    plumbing.Hash
	folders map[string]knownFolder // nil if no file is known
}

type knownFolder struct {
	stamp stamp.Stamp
	files []byte // eight bytes a file, decoded only if the folder has changed
}

func fileStamp(file memory.File) stamp.Stamp { return file.Stamp.WithText(file.Name) }

func (f *knownFolder) add(file memory.File) {
	f.files = binary.LittleEndian.AppendUint64(f.files, uint64(fileStamp(file)))
}

func (f knownFolder) settled() map[stamp.Stamp]bool {
	stamps := make(map[stamp.Stamp]bool, len(f.files)/8)
	for d := cache.NewDecoder(f.files); d.More(); {
		stamps[d.Stamp()] = true
	}
	delete(stamps, stamp.Unsettled)
	return stamps
}

// distrust makes the next snapshot look into a file's folder even if the folder
// is as it was, which it is once a file that memo added has been deleted by hand.
func (k *knowledge) distrust(file string) {
	dir := path.Dir(file)
	k.folders[dir] = knownFolder{stamp.Unsettled, k.folders[dir].files}
}

func loadKnowledge(dir cache.Dir) (k knowledge) {
	d := cache.NewDecoder(dir.Load(cacheName))
	for range d.Count() {
		k.packs = append(k.packs, d.Stamp())
	}
	copy(k.tree[:], d.Bytes())
	if count := d.Count(); count > 0 {
		k.folders = make(map[string]knownFolder, count)
		for range count {
			name := d.Text()
			k.folders[name] = knownFolder{d.Stamp(), d.Bytes()}
		}
	}
	if d.Failed() {
		return knowledge{}
	}
	return k
}

func (k knowledge) save(dir cache.Dir) {
	var e cache.Encoder
	e.Int(len(k.packs))
	for _, p := range k.packs {
		e.Stamp(p)
	}
	e.Bytes(k.tree[:])
	e.Int(len(k.folders))
	for name, folder := range k.folders {
		e.Text(name)
		e.Stamp(folder.stamp)
		e.Bytes(folder.files)
	}
	dir.Save(cacheName, e.Data)
}

func (k knowledge) trusts(p *pack) bool { return slices.Contains(k.packs, p.stamp) }
