package memory

import (
	"path"
	"slices"
	"strings"
)

// Including returns the store with the roots that these files lie in, whether or
// not they exist. It is for reading an earlier commit, from before a root was moved.
func (s *Store) Including(files []string) *Store {
	wider := *s
	wider.Roots = slices.Clone(s.Roots)
	for _, file := range files {
		if _, known := wider.Classify(file); known || s.Detached || !isMemoryFile(path.Base(file)) {
			continue
		}
		for _, layout := range layouts() {
			if project, _, found := strings.Cut("/"+file, "/"+layout+"/"); found {
				wider.Roots = append(wider.Roots, new(newRoot(strings.TrimPrefix(project, "/"), layout)))
				break
			}
		}
	}
	return &wider
}
