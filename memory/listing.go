package memory

import (
	"iter"
	"path"
	"slices"
	"strings"
	"time"

	"memo/memory/stamp"
)

// A Listing is the files of a store at one moment, known by their stats alone.
type Listing struct {
	Folders []*Folder // by path; a root is among them even when it holds no lesson
	// Stamp covers every folder. While it is the same, so is the whole store.
	Stamp stamp.Stamp
	// Skipped lists what could not be listed or must not be followed.
	Skipped []Fault
	// Unserved has the paths of the other files in the folders, and of the dot folders, which are not entered.
	Unserved []string

	leftovers []string // temporary files of interrupted writes
}

// A Folder is one directory of a root.
type Folder struct {
	Root     *Root
	Parent   *Folder // nil for the root itself
	Path     string
	Agent    string
	Archived bool   // it is, or is inside, an archive
	Files    []File // the lessons, by name
	Index    *File  // its MEMORY.md, or nil
	// Stamp covers the names and content of Files and Index.
	Stamp stamp.Stamp
}

// A File is a lesson or an index that has not been read.
type File struct {
	Folder *Folder
	Name   string // with its extension
	Stamp  stamp.Stamp
	Size   int64

	modTime int64
}

// Path returns the file's path in the store.
func (f File) Path() string { return f.Folder.Path + "/" + f.Name }

// Ref returns "agent/name", the short way to name a lesson to a command.
func (f File) Ref() string { return f.Folder.Agent + "/" + Stem(f.Name) }

// ModTime returns when the file was last written.
func (f File) ModTime() time.Time { return time.Unix(0, f.modTime) }

// IsIndex reports whether the file at this path is an index rather than a lesson.
func IsIndex(file string) bool { return strings.EqualFold(path.Base(file), IndexName) }

// IsMarkdown reports whether a file's name ends in .md, in any letter case.
func IsMarkdown(file string) bool {
	return len(file) > len(".md") && strings.EqualFold(file[len(file)-len(".md"):], ".md")
}

// Active returns the folders that are not archives.
func (l *Listing) Active() []*Folder {
	return slices.DeleteFunc(slices.Clone(l.Folders), func(f *Folder) bool { return f.Archived })
}

// Archives returns the other folders.
func (l *Listing) Archives() []*Folder {
	return slices.DeleteFunc(slices.Clone(l.Folders), func(f *Folder) bool { return !f.Archived })
}

// Lessons yields the lessons of the folders.
func Lessons(folders []*Folder) iter.Seq[File] {
	return func(yield func(File) bool) {
		for _, folder := range folders {
			for _, file := range folder.Files {
				if !yield(file) {
					return
				}
			}
		}
	}
}

// Folder returns the folder at this path, or nil.
func (l *Listing) Folder(dir string) *Folder {
	i, found := slices.BinarySearchFunc(l.Folders, dir, func(f *Folder, dir string) int { return strings.Compare(f.Path, dir) })
	if !found {
		return nil
	}
	return l.Folders[i]
}

// File returns the lesson or index at this path.
func (l *Listing) File(file string) (File, bool) {
	folder, name := l.Folder(path.Dir(file)), path.Base(file)
	if folder == nil {
		return File{}, false
	}
	if folder.Index != nil && folder.Index.Name == name {
		return *folder.Index, true
	}
	i, found := slices.BinarySearchFunc(folder.Files, name, func(f File, name string) int { return strings.Compare(f.Name, name) })
	if !found {
		return File{}, false
	}
	return folder.Files[i], true
}

// Agents returns the names of the agents that have a folder, sorted.
func (l *Listing) Agents() []string {
	var agents []string
	for _, folder := range l.Folders {
		if folder.Parent != nil || len(folder.Files) > 0 || folder.Index != nil {
			agents = append(agents, folder.Agent)
		}
	}
	slices.Sort(agents)
	return slices.Compact(agents)
}

// Owner returns the folder whose index lists this folder's lessons: the nearest
// one that has an index, at most as far up as the agent's own, which in a flat
// root may leave it to the root.
func (f *Folder) Owner() *Folder {
	switch {
	case f.Index != nil || f.Parent == nil:
		return f
	case f.Parent.Parent == nil && (!f.Root.Flat || f.Parent.Index == nil) && !f.Archived:
		return f
	}
	return f.Parent.Owner()
}

// IndexPath returns the path of the index that lists this folder's lessons,
// whether or not it exists yet.
func (f *Folder) IndexPath() string {
	owner := f.Owner()
	if owner.Index != nil {
		return owner.Index.Path()
	}
	return owner.Path + "/" + IndexName
}

// Classify returns what Scan would make of a file at this path, without looking
// at the disk, and whether that is a lesson or an index at all. Its folders hold no Files.
func (s *Store) Classify(file string) (File, bool) {
	var folder *Folder
	for _, root := range s.Roots {
		if strings.HasPrefix(file, root.Path+"/") && (folder == nil || len(root.Path) > len(folder.Path)) {
			folder = &Folder{Root: root, Path: root.Path, Agent: Shared}
		}
	}
	if folder == nil || !isMemoryFile(path.Base(file)) || strings.Contains(file[len(folder.Path):], "/.") {
		return File{}, false
	}
	for name := range strings.SplitSeq(path.Dir(file)[len(folder.Path):], "/") {
		if name != "" {
			folder = folder.child(name, folder.Path+"/"+name)
		}
	}
	return File{Folder: folder, Name: path.Base(file)}, true
}

// OwnsFile leaves out a README, which describes the folder to people.
func isMemoryFile(name string) bool { return IsMarkdown(name) && !strings.EqualFold(name, "README.md") }

// Owns reports whether a path is memo's own, and so no part of the work.
func (s *Store) Owns(path string) bool {
	if strings.HasPrefix(path, StateName+"/") {
		return true
	}
	_, inStore := s.Classify(path)
	return inStore
}
