package lint

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memo/lint/analysis"
	"memo/memory"
	"memo/memory/stamp"
)

// A view is the documents in one state of the repository. Any state but the
// work tree is held as its differences from that, so that what was derived from
// unchanged files serves for all.
type view struct {
	store   *memory.Store
	tree    analysis.Tree
	listing *memory.Listing
	// others holds the Markdown outside memory. It has no Root, and a file's Name is its whole path.
	others *memory.Folder
	// blobs has each path at which the view differs from the work tree: the
	// name of git's blob, or "" for no file.
	blobs map[string]string
	// content has the bytes of those blobs that are documents.
	content map[string][]byte
}

func (v *view) read(file string) (*memory.Document, error) {
	if raw, differs := v.content[file]; differs {
		if raw == nil || len(raw) > memory.MaxFileSize {
			return nil, fmt.Errorf("%s %w", file, memory.ErrTooLarge)
		}
		return memory.Decode(file, raw)
	}
	if blob, differs := v.blobs[file]; differs && blob == "" {
		return nil, fmt.Errorf("%s cannot be read: %w", file, fs.ErrNotExist)
	}
	if listed, ok := v.listing.File(file); ok {
		return v.store.Document(listed)
	}
	if abs := filepath.FromSlash(file); filepath.IsAbs(abs) && v.isOther(file) { // the user named it
		raw, err := (&memory.Store{Top: filepath.Dir(abs)}).ReadBytes(filepath.Base(abs))
		if err != nil {
			return nil, err
		}
		return memory.Decode(file, raw)
	}
	return v.store.Read(file)
}

func (v *view) isOther(file string) bool {
	return slices.ContainsFunc(v.others.Files, func(other memory.File) bool { return other.Name == file })
}

func (v *view) exists(file string) bool {
	if blob, differs := v.blobs[file]; differs {
		return blob != ""
	}
	_, err := os.Lstat(v.store.Abs(file))
	return err == nil
}

// drafted returns the view with changes made to it that are not on disk.
func (v *view) drafted(changes []memory.Change, isOther func(string) bool) *view {
	if len(changes) == 0 {
		return v
	}
	blobs, content := map[string]string{}, map[string][]byte{}
	for _, change := range changes {
		if blobs[change.Path] = ""; change.After != nil {
			blobs[change.Path], content[change.Path] = string(change.After), change.After // a text is a name for itself
		}
	}
	next, _ := v.with(analysis.Tree{}, blobs, content, isOther)
	return next
}

// with returns the view of a tree that differs from the work tree by blobs.
// isOther tells which files outside memory are documents. A document without
// content is left as it is in the work tree, and counted as missing.
func (v *view) with(tree analysis.Tree, blobs map[string]string, content map[string][]byte, isOther func(string) bool) (next *view, missing int) {
	next = &view{store: v.store.Including(slices.Sorted(maps.Keys(content))), tree: tree, blobs: blobs, content: content}
	folders := copyFolders(v.listing.Folders)
	next.others = &memory.Folder{Files: slices.Clone(v.others.Files)}
	for file, blob := range blobs {
		classified, inMemory := next.store.Classify(file)
		if !inMemory && !isOther(file) {
			continue
		}
		if _, loaded := next.content[file]; !loaded && blob != "" {
			missing++
		} else if inMemory {
			replaceFile(folders.ensure(classified.Folder), classified.Name, blob, memory.IsIndex(file))
		} else {
			replaceFile(next.others, file, blob, false)
		}
	}
	next.listing = &memory.Listing{Skipped: v.listing.Skipped, Folders: slices.SortedFunc(maps.Values(folders),
		func(a, b *memory.Folder) int { return strings.Compare(a.Path, b.Path) })}
	return next, missing
}

// replaceFile gives a folder's file the content of a blob, or for "" removes it.
func replaceFile(folder *memory.Folder, name, blob string, isIndex bool) {
	file := memory.File{Folder: folder, Name: name, Stamp: stamp.Empty.WithText(blob)}
	if isIndex {
		if blob != "" {
			folder.Index = &file
		} else if folder.Index != nil && folder.Index.Name == name {
			folder.Index = nil
		}
		return
	}
	i, found := slices.BinarySearchFunc(folder.Files, name, func(f memory.File, name string) int { return strings.Compare(f.Name, name) })
	if found {
		folder.Files = slices.Delete(folder.Files, i, i+1)
	}
	if blob != "" {
		folder.Files = slices.Insert(folder.Files, i, file)
	}
}

// folderSet is folders by path, which point only at each other.
type folderSet map[string]*memory.Folder

func copyFolders(folders []*memory.Folder) folderSet {
	set := folderSet{}
	for _, folder := range folders {
		set.ensure(folder)
	}
	return set
}

// ensure returns the set's folder at the path of like, which it copies if need be.
func (set folderSet) ensure(like *memory.Folder) *memory.Folder {
	if folder := set[like.Path]; folder != nil {
		return folder
	}
	folder := new(*like)
	set[like.Path] = folder
	if like.Parent != nil {
		folder.Parent = set.ensure(like.Parent)
	}
	folder.Files = slices.Clone(like.Files)
	for i := range folder.Files {
		folder.Files[i].Folder = folder
	}
	if like.Index != nil {
		folder.Index = new(*like.Index)
		folder.Index.Folder = folder
	}
	return folder
}

// isMarkdown knows the extensions that instruction files have, too.
func isMarkdown(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".md", ".mdc", ".mdx", ".markdown":
		return true
	}
	return false
}
