package history

import (
	"path"

	"github.com/go-git/go-git/v5/plumbing"

	"memo/internal/cache"
	"memo/memory"
	"memo/memory/stamp"
)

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
