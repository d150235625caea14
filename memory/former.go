package memory

import (
	"path"
	"slices"
	"strings"
)

// PossibleRoots returns the paths at which the store has, or may once have had,
// a root: those that exist and the top-level layouts.
func (s *Store) PossibleRoots() []string {
	var paths []string
	for _, root := range s.Roots {
		paths = append(paths, root.Path)
	}
	if !s.Detached {
		paths = append(paths, layouts()...)
	}
	return paths
}

// ClassifyFormer is Classify for a path from history, whose whole root may be gone.
func (s *Store) ClassifyFormer(file string) (File, bool) {
	if found, ok := s.Classify(file); ok || s.Detached {
		return found, ok
	}
	root, found := rootAround(file)
	if !found || path.IsAbs(file) {
		return File{}, false
	}
	return (&Store{Roots: []*Root{&root}}).Classify(file)
}

// Including returns the store with the roots that these files lie in, whether or
// not they exist. It is for reading an earlier commit, from before a root was moved.
func (s *Store) Including(files []string) *Store {
	wider := *s
	wider.Roots = slices.Clone(s.Roots)
	for _, file := range files {
		if s.Detached || wider.Holds(file) {
			continue
		}
		if root, found := rootAround(file); found {
			wider.Roots = append(wider.Roots, &root)
		}
	}
	return &wider
}

// Holds reports whether a path lies in one of the roots, whatever kind of file it names.
func (s *Store) Holds(file string) bool {
	return slices.ContainsFunc(s.Roots, func(root *Root) bool { return strings.HasPrefix(file, root.Path+"/") })
}
