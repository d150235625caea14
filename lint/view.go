package lint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memo/internal/git"
	"memo/internal/pathglob"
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
	// others holds the Markdown outside memory, and unserved the files in memory that are
	// neither lessons nor indexes. They have no Root, and a file's Name is its whole path.
	others, unserved *memory.Folder
	// changed has each path at which the view differs from the work tree.
	changed map[string]version
	// watch is told of the files that a report depends on, if that is to be kept.
	watch func(path string, presence bool)
}

// A version is what a view has at a path in the place of the file on disk.
type version struct {
	blob string // names the content; "" for no file
	// loaded says that content is known, as it is only of documents. It is then nil past maxScanned.
	loaded  bool
	content []byte
}

// maxScanned is the size up to which a file is searched for secrets, which takes
// about six times as much memory.
const maxScanned = 64 << 20

var errTooLargeToScan = errors.New("is over 64 MB, too large even to search for secrets; move it out of memory")

// bytes returns a file's content, or for one over the limit, memory.ErrTooLarge.
func (v *view) bytes(file string, limit int) ([]byte, error) {
	switch version, differs := v.changed[file]; {
	case memory.IsSection(file):
		if listed, ok := v.listing.File(file); ok {
			return v.store.Bytes(listed)
		}
		return nil, fmt.Errorf("%s cannot be read: %w", file, fs.ErrNotExist)
	case differs && version.blob == "":
		return nil, fmt.Errorf("%s cannot be read: %w", file, fs.ErrNotExist)
	case version.loaded && (version.content == nil || len(version.content) > limit):
		return nil, fmt.Errorf("%s %w", file, memory.ErrTooLarge)
	case version.loaded:
		return version.content, nil
	}
	if listed, ok := v.listing.File(file); ok && limit == memory.MaxFileSize {
		return v.store.Bytes(listed)
	}
	if abs := filepath.FromSlash(file); filepath.IsAbs(abs) && v.isOther(file) { // the user named it
		return (&memory.Store{Top: filepath.Dir(abs)}).ReadUpTo(filepath.Base(abs), limit)
	}
	return v.store.ReadUpTo(file, limit)
}

func (v *view) read(file string) (*memory.Document, error) {
	raw, err := v.bytes(file, memory.MaxFileSize)
	if err != nil {
		return nil, err
	}
	return memory.Decode(file, raw)
}

// readAny is read for a file that may be too large for a document, or hold NUL bytes.
func (v *view) readAny(file string) (*memory.Document, error) {
	raw, err := v.bytes(file, maxScanned)
	if errors.Is(err, memory.ErrTooLarge) {
		err = errTooLargeToScan
	}
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return memory.NewDocument(file, string(text)), err
}

func (v *view) isOther(file string) bool {
	_, found := slices.BinarySearchFunc(v.others.Files, file, byName)
	return found
}

func byName(f memory.File, name string) int { return strings.Compare(f.Name, name) }

func (v *view) exists(file string) bool {
	if version, differs := v.changed[file]; differs {
		return version.blob != ""
	}
	_, err := os.Lstat(v.store.Abs(file))
	return err == nil
}

// drafted returns the view with the changes of a memory.Draft made to it.
func (v *view) drafted(changes []memory.Change, isOther func(string) bool) *view {
	if len(changes) == 0 {
		return v
	}
	changed := map[string]version{}
	for _, change := range changes {
		if changed[change.Path] = (version{}); change.After != nil {
			changed[change.Path] = version{"draft of " + string(change.After), true, change.After}
		}
	}
	return v.with(analysis.Tree{}, changed, isOther)
}

// with returns the view of a tree that differs from the work tree. isOther tells which
// files outside memory are documents. One that was not loaded stays as it is on disk.
func (v *view) with(tree analysis.Tree, changed map[string]version, isOther func(string) bool) *view {
	paths := slices.Sorted(maps.Keys(changed))
	loaded := slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return !changed[file].loaded })
	next := &view{store: v.store.Including(loaded), tree: tree, changed: changed}
	next.others, next.unserved = folderSet{}.ensure(v.others), folderSet{}.ensure(v.unserved)
	folders := folderSet{}
	for _, folder := range v.listing.Folders {
		folders.ensure(folder)
	}
	for _, file := range paths {
		blob := changed[file].blob
		switch classified, inMemory := next.store.Classify(file); {
		case blob != "" && !changed[file].loaded:
		case inMemory:
			folders.ensure(classified.Folder).Put(classified.Name, changed[file].stamp(), changed[file].content)
		case isOther(file):
			replaceFile(next.others, file, changed[file])
		case next.store.Holds(file):
			replaceFile(next.unserved, file, changed[file])
		}
	}
	next.listing = &memory.Listing{Skipped: v.listing.Skipped, Folders: slices.SortedFunc(maps.Values(folders),
		func(a, b *memory.Folder) int { return strings.Compare(a.Path, b.Path) })}
	return next
}

func (v version) stamp() stamp.Stamp {
	if v.blob == "" {
		return stamp.Missing
	}
	return stamp.Empty.WithText(v.blob)
}

// replaceFile gives a file that is no lesson or index another version, or removes it.
func replaceFile(folder *memory.Folder, name string, to version) {
	i, found := slices.BinarySearchFunc(folder.Files, name, byName)
	if found {
		folder.Files = slices.Delete(folder.Files, i, i+1)
	}
	if to.blob != "" {
		folder.Files = slices.Insert(folder.Files, i, memory.File{Folder: folder, Name: name, Stamp: to.stamp()})
	}
}

// folderSet is folders by path, which point only at each other.
type folderSet map[string]*memory.Folder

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
	folder.Files, folder.Logs = slices.Clone(like.Files), slices.Clone(like.Logs)
	for _, files := range [...][]memory.File{folder.Files, folder.Logs} {
		for i := range files {
			files[i].Folder = folder
		}
	}
	if like.Index != nil {
		folder.Index = new(*like.Index)
		folder.Index.Folder = folder
	}
	return folder
}

// isMarkdown knows the extensions that instruction files have, too.
func isMarkdown(file string) bool {
	return slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown"}, strings.ToLower(path.Ext(file)))
}

// workTree lists the documents on disk: memory, the files under "also", and
// those named by path.
func (l *linter) workTree(ctx context.Context) (*view, error) {
	v := &view{store: l.store, listing: l.Listing, others: &memory.Folder{}}
	var files, folders []string
	for _, glob := range l.store.Settings.Also {
		if pathglob.Excludes(glob.Path) {
			continue
		}
		// What is spelled out from the top counts even if git ignores it.
		for _, base := range []string{pathglob.Base(glob.Path), pathglob.Base(pathglob.Anchor(glob.Path))} {
			if info, err := stamp.Stat(l.store.Abs(base)); err == nil && info.Type == fs.ModeDir {
				folders = append(folders, base)
			} else if err == nil && l.isOther(base) {
				files = append(files, base)
			}
		}
	}
	l.Paths = slices.Clone(l.Paths)
	for i, named := range l.Paths {
		info, err := stamp.Stat(l.store.Abs(named))
		switch {
		case err != nil && !l.Staged && !memory.IsIndex(named):
			return nil, fmt.Errorf("there is no file or folder %s", named)
		case err == nil:
			if l.Paths[i] = l.realPath(named); info.Type != fs.ModeDir {
				files = append(files, l.Paths[i])
			} else if folder := v.listing.Folder(l.Paths[i]); folder == nil || folder.Root.Layout != nil {
				folders = append(folders, l.Paths[i])
			}
		}
	}
	files = append(files, l.othersIn(ctx, folders)...)
	for i, file := range files {
		files[i] = l.realPath(file)
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		listed, inMemory := v.listing.File(file)
		if inMemory && listed.Folder.Archived && slices.Contains(l.Paths, file) { // out of lint, unless named
			inMemory = false
		}
		if mark := stamp.Of(l.store.Abs(file)); !inMemory && mark != stamp.Missing {
			v.others.Files = append(v.others.Files, memory.File{Folder: v.others, Name: file, Stamp: mark})
		}
	}
	v.unserved = l.unserved()
	return v, nil
}

// unserved lists the files in memory that the listing has passed over, at any depth.
func (l *linter) unserved() *memory.Folder {
	folder := &memory.Folder{Path: "unserved", Archived: true}
	for _, path := range l.Listing.Unserved {
		for _, file := range l.walk(path, ".git") {
			if info, err := os.Lstat(l.store.Abs(file)); err == nil && info.Mode().IsRegular() {
				folder.Files = append(folder.Files, memory.File{Folder: folder, Name: file, Stamp: stamp.Of(l.store.Abs(file))})
			}
		}
	}
	slices.SortFunc(folder.Files, func(a, b memory.File) int { return byName(a, b.Name) })
	return folder
}

// realPath follows links, so that a file with two names, as CLAUDE.md and
// AGENTS.md often are, is reported once.
func (l *linter) realPath(file string) string {
	if _, listed := l.Listing.File(file); listed {
		return file
	}
	if abs, err := l.store.Resolve(file); err == nil {
		return l.store.Rel(abs)
	}
	return file
}

// isOther reports whether a file outside memory is to be checked. One that is
// named outright may have any extension.
func (l *linter) isOther(file string) bool {
	return slices.ContainsFunc(l.Paths, func(named string) bool {
		return named == file || isMarkdown(file) && under(named, file)
	}) || l.store.Settings.Also.Matches(file, isMarkdown(file))
}

// othersIn lists the files to check in the folders. Git is asked where it can
// be, because it knows not to enter dependencies and build output; a folder in
// which it finds nothing may itself be ignored, and is walked.
func (l *linter) othersIn(ctx context.Context, folders []string) []string {
	var files []string
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		var found []string
		if r := git.Of(l.store); r != nil && filepath.IsLocal(folder) {
			found, _ = r.Unignored(ctx, folder) // if git fails, the folder is walked
		}
		if len(found) == 0 {
			found = l.walk(folder, ".git", "node_modules")
		}
		files = append(files, found...)
	}
	return slices.DeleteFunc(files, func(file string) bool { return !l.isOther(file) })
}

// walk lists the files at or under a path, passing over files and folders with certain names.
func (l *linter) walk(folder string, except ...string) []string {
	var files []string
	_ = filepath.WalkDir(l.store.Abs(folder), func(abs string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil: // what cannot be listed holds nothing to check
		case !slices.Contains(except, entry.Name()):
			if !entry.IsDir() {
				files = append(files, l.store.Rel(abs))
			}
		case entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
	return files
}
