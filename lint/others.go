package lint

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"memo/internal/git"
	"memo/internal/pathglob"
	"memo/memory"
	"memo/memory/stamp"
)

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
		case err != nil:
		case info.Type != fs.ModeDir:
			l.Paths[i] = l.realPath(v.listing, named)
			files = append(files, l.Paths[i])
		default:
			if l.Paths[i] = l.realPath(v.listing, named); v.listing.Folder(l.Paths[i]) == nil {
				folders = append(folders, l.Paths[i])
			}
		}
	}
	for _, file := range l.filesIn(ctx, folders) {
		if l.isOther(file) {
			files = append(files, file)
		}
	}
	for i, file := range files {
		files[i] = l.realPath(v.listing, file)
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
func (l *linter) realPath(listing *memory.Listing, file string) string {
	if _, listed := listing.File(file); listed {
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

// filesIn lists the files in the folders. Git is asked where it can
// be, because it knows not to enter dependencies and build output; a folder in
// which it finds nothing may itself be ignored, and is walked.
func (l *linter) filesIn(ctx context.Context, folders []string) []string {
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
	return files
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
