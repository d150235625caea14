package memory

import (
	"errors"
	"io/fs"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memo/internal/atomicfile"
	"memo/internal/git"
	"memo/internal/parallel"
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
	Files    []File // the lessons, by name: whole files, and the sections of Logs and Index
	Logs     []File // the files that hold many lessons, by name
	Index    *File  // its MEMORY.md, or nil
	// Stamp covers the names and content of the files on disk.
	Stamp stamp.Stamp
}

// A File is a lesson, a log or an index that has not been read.
type File struct {
	Folder *Folder
	Name   string // with its extension
	Stamp  stamp.Stamp
	Size   int64

	modTime int64
	place   *place // nil unless it is a section
}

// Path returns the file's path in the store.
func (f File) Path() string {
	if f.Folder.Path == "." {
		return f.Name
	}
	return f.Folder.Path + "/" + f.Name
}

// Ref returns "agent/name", the short way to name a lesson to a command. For a section, and in another
// tool's layout, that is its path.
func (f File) Ref() string {
	if IsSection(f.Name) || f.layout().Path != "" {
		return f.Path()
	}
	return Ref(f.Folder.Root != nil && f.Folder.Root.Global, f.Folder.Agent, f.Name)
}

// ModTime returns when the file was last written.
func (f File) ModTime() time.Time { return time.Unix(0, f.modTime) }

// IsIndex reports whether the file at this path is an index rather than a lesson.
func IsIndex(file string) bool { return strings.EqualFold(path.Base(file), IndexName) }

// IsMarkdown reports whether a file's name ends in .md, in any letter case.
func IsMarkdown(file string) bool {
	return len(file) > len(".md") && strings.EqualFold(file[len(file)-len(".md"):], ".md")
}

// MayBeLesson reports whether a file's name is one that a lesson has in some layout.
func MayBeLesson(file string) bool { return IsMarkdown(file) || strings.HasSuffix(file, ".mdc") }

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

// File returns the lesson, log or index at this path.
func (l *Listing) File(file string) (File, bool) {
	folder, name := l.Folder(path.Dir(file)), path.Base(file)
	if folder == nil {
		return File{}, false
	}
	if folder.Index != nil && folder.Index.Name == name {
		return *folder.Index, true
	}
	for _, files := range [...][]File{folder.Files, folder.Logs} {
		if i, found := slices.BinarySearchFunc(files, name, byName); found {
			return files[i], true
		}
	}
	return File{}, false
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
	case f.Parent.Parent == nil && (!f.Root.Flat || f.Parent.Index == nil) && !f.Archived && f.Root.hasAgents():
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
	root := s.rootOf(FileOf(file))
	if root == nil || !root.keeps(path.Base(FileOf(file))) || strings.Contains(file[len(root.Path):], "/.") {
		return File{}, false
	}
	folder := root.top()
	for name := range strings.SplitSeq(path.Dir(file)[len(folder.Path):], "/") {
		if name != "" {
			folder = folder.child(name, folder.Path+"/"+name)
		}
	}
	return File{Folder: folder, Name: path.Base(file)}, true
}

// rootOf returns the innermost root that holds a path, or nil.
func (s *Store) rootOf(file string) (innermost *Root) {
	for _, root := range s.Roots {
		if root.holds(file) && (innermost == nil || len(root.Path) > len(innermost.Path)) {
			innermost = root
		}
	}
	return innermost
}

// Owns reports whether a path is memo's own, and so no part of the work.
func (s *Store) Owns(path string) bool {
	if strings.HasPrefix(path, StateName+"/") {
		return true
	}
	file, inStore := s.Classify(path)
	return inStore && !file.Guest()
}

// statBatch is the number of stats, about half a millisecond's worth, from which
// it pays to share a folder among processors.
const statBatch = 512

// Scan lists the store as it is now, with one stat for each file. It reads only the logs and indexes
// that have changed.
func (s *Store) Scan() *Listing {
	listing := &Listing{Stamp: stamp.Empty, Skipped: slices.Clone(s.Skipped)}
	seen := map[string]bool{}
	var level, linked []*Folder
	for _, root := range s.Roots {
		level = append(level, root.top())
	}
	for len(level) > 0 {
		level = slices.DeleteFunc(level, func(f *Folder) bool {
			known := seen[f.Path]
			seen[f.Path] = true
			return known
		})
		scans := make([]folderScan, len(level))
		parallel.Each(len(level), func(i int) { scans[i] = s.scanFolder(level[i]) })
		listing.Folders = append(listing.Folders, level...)
		level = nil
		for _, scan := range scans {
			level, linked = append(level, scan.subfolders...), append(linked, scan.linked...)
			listing.Skipped = append(listing.Skipped, scan.skipped...)
			listing.Unserved = append(listing.Unserved, scan.unserved...)
			listing.leftovers = append(listing.leftovers, scan.leftovers...)
		}
		if len(level) == 0 { // last, so that a folder with two names goes by its real one
			level, linked = linked, nil
		}
	}
	slices.SortFunc(listing.Folders, func(a, b *Folder) int { return strings.Compare(a.Path, b.Path) })
	for _, folder := range listing.Folders {
		listing.Stamp = listing.Stamp.WithText(folder.Path).WithText(folder.Agent).With(folder.Stamp)
		if folder.Root.Guest {
			listing.Stamp = listing.Stamp.WithText("guest")
		}
	}
	s.findSections(listing)
	return listing
}

// A folderScan is what a folder holds besides its own files.
type folderScan struct {
	subfolders, linked  []*Folder
	skipped             []Fault
	unserved, leftovers []string
}

func (scan *folderScan) skip(path string, err error) {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = errors.New("cannot be read: " + failed.Err.Error())
	}
	scan.skipped = append(scan.skipped, Fault{path, err})
}

func (s *Store) scanFolder(folder *Folder) (scan folderScan) {
	names, infos, err := s.statFolder(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		scan.skip(folder.Path, err)
	}
	folder.Stamp, folder.Files = stamp.Empty, make([]File, 0, len(names))
	for i, name := range names {
		if len(s.notBorrowed) > 0 && s.notBorrowed[folder.Path+"/"+name] {
			continue
		}
		info := infos[i]
		if info.Type == fs.ModeSymlink && name[0] != '.' {
			info = s.followLink(folder, name, &scan)
		}
		switch {
		case atomicfile.IsLeftover(name):
			scan.leftovers = append(scan.leftovers, folder.Path+"/"+name)
			fallthrough
		case name[0] == '.' || info.Type == 0 && !folder.Root.keeps(name):
			if !folder.Root.Guest {
				scan.unserved = append(scan.unserved, folder.Path+"/"+name)
			}
		case info.Type == fs.ModeDir:
			scan.subfolders = append(scan.subfolders, folder.child(name, folder.Path+"/"+name))
		case info.Type != 0 && info.ModTime != 0 && folder.Root.keeps(name): // as opposed to one that vanished or was passed over
			scan.skip(folder.Path+"/"+name, errors.New("is not a regular file"))
		case info.Type == 0:
			folder.Stamp = folder.Stamp.WithText(name).With(info.Stamp)
			folder.add(File{folder, name, info.Stamp, info.Size, info.ModTime, nil})
		}
	}
	if s.isTopic(folder) {
		folder.Agent = Shared
		for _, child := range slices.Concat(scan.subfolders, scan.linked) {
			child.Agent = Shared
		}
	}
	return scan
}

// add takes in a file as what its name makes it, and reports whether it may hold sections.
func (f *Folder) add(file File) (isContainer bool) {
	switch layout := file.layout(); {
	case layout.logs:
		f.Logs = append(f.Logs, file)
		slices.SortFunc(f.Logs, func(a, b File) int { return byName(a, b.Name) })
	case f.Index == nil && IsIndex(file.Name) && (f.Root.hasAgents() || !f.Root.Guest):
		f.Index = new(file)
	default:
		f.Files = append(f.Files, file)
		return false
	}
	return true
}

// isTopic reports whether a subfolder of a flat root only groups lessons: the root's index lists
// them, and the project defines no agent by its name.
func (s *Store) isTopic(f *Folder) bool {
	return f.Agent != Shared && f.Parent.Parent == nil && f.Owner() != f &&
		stamp.Of(s.Abs(path.Join(f.Root.Project, ".claude/agents", f.Agent+".md"))) == stamp.Missing
}

// statFolder is statAll, but of the folder around a root that is a file, it gives that file alone.
func (s *Store) statFolder(folder *Folder) ([]string, []stamp.Info, error) {
	if !folder.Root.IsFile() {
		return statAll(s.Abs(folder.Path))
	}
	info, err := stamp.Stat(s.Abs(folder.Root.Path))
	if err != nil || info.Type == fs.ModeDir {
		return nil, nil, err
	}
	return []string{path.Base(folder.Root.Path)}, []stamp.Info{info}, nil
}

// statAll returns a directory's names in order, each with its stat. One that
// vanishes meanwhile is irregular.
func statAll(path string) ([]string, []stamp.Info, error) {
	dir, err := stamp.OpenDir(path)
	if err != nil {
		return nil, nil, err
	}
	defer dir.Close()
	names, err := dir.Names()
	slices.Sort(names)
	infos, failures := make([]stamp.Info, len(names)), make([]error, len(names)/statBatch+1)
	parallel.Each(len(failures), func(batch int) {
		for i := batch * statBatch; i < min(len(names), (batch+1)*statBatch); i++ {
			var err error
			if infos[i], err = dir.Lstat(names[i]); err != nil {
				infos[i].Type = fs.ModeIrregular
				if !errors.Is(err, fs.ErrNotExist) {
					failures[batch] = err
				}
			}
		}
	})
	return names, infos, errors.Join(err, errors.Join(failures...))
}

func (f *Folder) child(name, path string) *Folder {
	child := &Folder{Root: f.Root, Parent: f, Path: path, Agent: f.Agent, Archived: f.Archived}
	if name == ArchiveName && (!f.Root.Guest || f.Root.hasAgents()) { // another tool may mean anything by that name
		child.Archived = true
	}
	if f.Parent == nil && !child.Archived && f.Root.hasAgents() {
		child.Agent = name
	}
	return child
}

// followLink returns the stat of a linked lesson that is not in the store under
// its own name. Any other link comes back irregular, and one to a folder is queued.
func (s *Store) followLink(folder *Folder, name string, scan *folderScan) stamp.Info {
	link, unused := path.Join(folder.Path, name), stamp.Info{Type: fs.ModeIrregular}
	info, err := stamp.Stat(s.Abs(link))
	if info.Type != fs.ModeDir && !MayBeLesson(name) {
		return unused
	}
	if err != nil {
		scan.skip(link, err)
		return unused
	}
	target, err := s.Resolve(link)
	switch {
	case err != nil:
		scan.skip(link, ErrOutside)
	case info.Type == fs.ModeDir && git.Within(target, s.Abs(folder.Path)): // a way back up
	case info.Type == fs.ModeDir:
		scan.linked = append(scan.linked, folder.child(name, s.Rel(target)))
	case !MayBeLesson(target):
		scan.skip(link, errors.New("links to "+filepath.Base(target)+", which is not Markdown, so memo does not follow it"))
	case !slices.ContainsFunc(s.Roots, func(root *Root) bool { return git.Within(s.Abs(root.Path), target) }):
		return info
	}
	return unused
}
