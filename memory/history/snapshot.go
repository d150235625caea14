package history

import (
	"maps"
	"os"
	"path"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"memo/internal/cache"
	"memo/internal/parallel"
	"memo/memory"
	"memo/memory/stamp"
)

const (
	// fewFiles is the most that are stored as deltas of their last version.
	// More come from a checkout or a first snapshot, where speed matters more.
	fewFiles = 32
	// filesAtOnce bounds the content held in memory.
	filesAtOnce = 512
)

// snapshot adds an entry for what differs between the head and the files, if
// anything does. For the files in changes it goes by their Before.
func (b *batch) snapshot(listing *memory.Listing, changes []memory.Change) {
	known := b.known.folders
	if b.known.tree != b.head.tree {
		known = nil
	}
	b.known.tree, b.known.folders = b.head.tree, make(map[string]folderStamps, len(listing.Folders))
	var unread []memory.File
	var changed []string // folders that may have lost files
	for _, folder := range listing.Folders {
		before := known[folder.Path]
		if before.folder.Same(folder.Stamp) {
			b.known.folders[folder.Path] = before
			continue
		}
		now, settled := folderStamps{folder: folder.Stamp}, make(map[stamp.Stamp]bool, len(before.files))
		for _, file := range before.files {
			settled[file] = file != stamp.Unsettled
		}
		for _, file := range folder.OnDisk() {
			now.files = append(now.files, fileStamp(file))
			if !settled[fileStamp(file)] {
				unread = append(unread, file)
			}
		}
		b.known.folders[folder.Path], changed = now, append(changed, folder.Path)
	}
	for dir := range known {
		if listing.Folder(dir) == nil {
			changed = append(changed, dir)
		}
	}

	found := treeEdits{}
	b.findRemoved(listing, changed, known == nil, found)
	for files := range slices.Chunk(unread, filesAtOnce) {
		b.addFiles(files, found)
	}
	for _, change := range changes {
		found[treePath(change.Path)] = blobID(change.Before)
	}
	maps.DeleteFunc(found, func(file string, blob plumbing.Hash) bool { return b.lookup(file) == blob })
	entry := LogEntry{Kind: KindSnapshot, Summary: "changed outside memo"}
	if len(found) == 0 {
		return
	} else if len(b.tree(b.head.tree).Entries) == 0 {
		entry.Summary = "first snapshot"
	}
	b.commit(entry, found)
}

// findRemoved notes the head's files that are gone from the given folders, or
// from anywhere. Being unlisted is not enough: history also holds files outside
// the store that an operation changed.
func (b *batch) findRemoved(listing *memory.Listing, dirs []string, anywhere bool, found treeEdits) {
	check := func(file string) {
		if _, listed := listing.File(file); listed {
			return
		}
		if info, err := os.Stat(b.h.store.Abs(file)); isAbsent(err) || err == nil && info.IsDir() {
			found[treePath(file)] = plumbing.ZeroHash
		}
	}
	if anywhere {
		files, err := b.h.diff(plumbing.ZeroHash, b.head.tree)
		b.check(err)
		for _, file := range files {
			check(file.Path)
		}
		return
	}
	for _, dir := range dirs {
		prefix, _ := path.Split(treePath(path.Join(dir, "any")))
		for _, entry := range b.tree(b.lookup(prefix)).Entries {
			if entry.Mode.IsFile() {
				check(filePath(prefix + entry.Name))
			}
		}
	}
}

// addFiles reads files and stores those that differ from the head. One that
// cannot be read keeps its last version, and is tried again next time.
func (b *batch) addFiles(files []memory.File, found treeEdits) {
	blobs := make([]plumbing.EncodedObject, len(files))
	parallel.Each(len(files), func(i int) {
		if content, err := b.h.store.Bytes(files[i]); err == nil {
			blobs[i] = newBlob(content)
			blobs[i].Hash() // is kept
		}
	})
	var fresh []plumbing.EncodedObject
	var replaced []plumbing.Hash
	for i, blob := range blobs {
		if blob == nil {
			b.known.folders[files[i].Folder.Path] = folderStamps{folder: stamp.Unsettled}
			continue
		}
		file := treePath(files[i].Path())
		if old := b.lookup(file); old != blob.Hash() {
			found[file] = blob.Hash()
			fresh, replaced = append(fresh, blob), append(replaced, old)
		}
	}
	if len(fresh) > fewFiles {
		b.addBlobs(fresh)
		return
	}
	for i, blob := range fresh {
		before, err := b.h.read(replaced[i])
		b.check(err)
		b.pack.addRevision(before, blob)
	}
}

// addBlobs compresses in parallel, leaving out what another branch or work tree
// has stored already.
func (b *batch) addBlobs(blobs []plumbing.EncodedObject) {
	blobs = slices.DeleteFunc(blobs, func(blob plumbing.EncodedObject) bool {
		p, _ := b.h.find(blob.Hash())
		return p != nil
	})
	packed := make([][]byte, len(blobs))
	parallel.Each(len(blobs), func(i int) { packed[i] = packObject(plumbing.BlobObject, nil, contentOf(blobs[i])) })
	for i, blob := range blobs {
		b.pack.addPacked(blob.Hash(), packed[i], 0)
	}
}

// A statCache is what one writer tells the next, as git's index does, to spare it work.
// Without it the next writer reads every file and checks every pack.
type statCache struct {
	packs []stamp.Stamp // the packs that were found sound
	// A file that has its stamp in folders has its content in tree.
	tree    plumbing.Hash
	folders map[string]folderStamps // nil if no file is known
}

type folderStamps struct {
	folder stamp.Stamp
	files  []stamp.Stamp
}

// statCacheOf needs no key, as every part of the record carries its own stamp.
func statCacheOf(store *memory.Store) cache.Keyed[statCache] {
	return cache.Keyed[statCache]{Dir: cache.Of(store), Name: "history"}
}

func fileStamp(file memory.File) stamp.Stamp { return file.Stamp.WithText(file.Name) }

// distrust makes the next snapshot look into a file's folder even if the folder
// is as it was, which it is once a file that memo added has been deleted by hand.
func (c *statCache) distrust(file string) {
	dir := path.Dir(file)
	c.folders[dir] = folderStamps{stamp.Unsettled, c.folders[dir].files}
}
