package memory

import "strings"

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
	for _, layout := range layouts() {
		if project, _, found := strings.Cut("/"+file, "/"+layout+"/"); found && !strings.HasPrefix(file, "/") {
			root := newRoot(strings.TrimPrefix(project, "/"), layout)
			return (&Store{Roots: []*Root{&root}}).Classify(file)
		}
	}
	return File{}, false
}
