package memory

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/atomicfile"
	"memo/internal/git"
	"memo/internal/parallel"
	"memo/memory/stamp"
)

// statBatch is the number of stats, about half a millisecond's worth, from which
// it pays to share a folder among processors.
const statBatch = 512

// Scan lists the store as it is now, with one stat for each file and no reads.
func (s *Store) Scan() *Listing {
	listing := &Listing{Stamp: stamp.Empty, Skipped: slices.Clone(s.Skipped)}
	seen := map[string]bool{}
	var level, linked []*Folder
	for _, root := range s.Roots {
		level = append(level, &Folder{Root: root, Path: root.Path, Agent: Shared})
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
	}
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
	names, infos, err := statAll(s.Abs(folder.Path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		scan.skip(folder.Path, err)
	}
	folder.Stamp, folder.Files = stamp.Empty, make([]File, 0, len(names))
	for i, name := range names {
		info := infos[i]
		if info.Type == fs.ModeSymlink && name[0] != '.' {
			info = s.followLink(folder, name, &scan)
		}
		switch {
		case atomicfile.IsLeftover(name):
			scan.leftovers = append(scan.leftovers, folder.Path+"/"+name)
			fallthrough
		case name[0] == '.' || info.Type == 0 && !isMemoryFile(name):
			scan.unserved = append(scan.unserved, folder.Path+"/"+name)
		case info.Type == fs.ModeDir:
			scan.subfolders = append(scan.subfolders, folder.child(name, folder.Path+"/"+name))
		case info.Type != 0 && info.ModTime != 0 && isMemoryFile(name): // as opposed to one that vanished or was passed over
			scan.skip(folder.Path+"/"+name, errors.New("is not a regular file"))
		case info.Type == 0:
			file := File{folder, name, info.Stamp, info.Size, info.ModTime}
			folder.Stamp = folder.Stamp.WithText(name).With(info.Stamp)
			if folder.Index == nil && strings.EqualFold(name, IndexName) {
				folder.Index = new(file)
			} else {
				folder.Files = append(folder.Files, file)
			}
		}
	}
	return scan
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
	child := &Folder{Root: f.Root, Parent: f, Path: path, Agent: f.Agent, Archived: f.Archived || name == ArchiveName}
	if f.Parent == nil && !child.Archived {
		child.Agent = name
	}
	return child
}

// followLink returns the stat of a linked lesson that is not in the store under
// its own name. Any other link comes back irregular, and one to a folder is queued.
func (s *Store) followLink(folder *Folder, name string, scan *folderScan) stamp.Info {
	link, unused := path.Join(folder.Path, name), stamp.Info{Type: fs.ModeIrregular}
	info, err := stamp.Stat(s.Abs(link))
	if info.Type != fs.ModeDir && !IsMarkdown(name) {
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
	case !IsMarkdown(target):
		scan.skip(link, errors.New("links to "+filepath.Base(target)+", which is not Markdown, so memo does not follow it"))
	case !slices.ContainsFunc(s.Roots, func(root *Root) bool { return git.Within(s.Abs(root.Path), target) }):
		return info
	}
	return unused
}
