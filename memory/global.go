package memory

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/cache"
	"memo/memory/settings"
)

const (
	// GlobalRoot is where a person's lessons for all their repositories lie, from the home folder.
	GlobalRoot = ".agents/memory"
	// GlobalPrefix begins the name of a global lesson, as in "global:shared/short-commits".
	// No agent or lesson can have a colon in its own name.
	GlobalPrefix = "global:"
)

// Ref returns the short way to name a lesson to a command.
func Ref(global bool, agent, file string) string {
	if global {
		agent = GlobalPrefix + agent
	}
	return agent + "/" + Stem(file)
}

// globalRoot returns the root of the global lessons, or nil if this store has none beside its own.
// For someone who keeps none, that costs one stat.
func (s *Store) globalRoot() *Root {
	if s.home == "" || s.Detached {
		return nil
	}
	dir := filepath.Join(s.home, GlobalRoot)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil
	}
	dir, err := realPath(dir)
	if err != nil || slices.ContainsFunc(s.Roots, func(root *Root) bool { return s.Abs(root.Path) == dir }) {
		return nil // a repository that holds the folder has those lessons as its own
	}
	return &Root{Path: filepath.ToSlash(dir), Flat: true, Global: true}
}

// ScanWithGlobal is Scan with the person's global lessons too, whose paths are absolute. It is for
// showing and serving lessons. Whatever checks the project or writes to it takes Scan, and so
// cannot come upon their words.
func (s *Store) ScanWithGlobal() *Listing {
	root := s.globalRoot()
	if root == nil {
		return s.Scan()
	}
	wider := *s
	wider.Roots = append(slices.Clip(s.Roots), root)
	return wider.Scan()
}

// HasGlobal reports whether there is a folder of global lessons beside the store's own roots.
func (s *Store) HasGlobal() bool { return s.globalRoot() != nil }

// IsGlobal reports whether a path is that of the global lessons' folder, or lies in it.
func (s *Store) IsGlobal(file string) bool {
	if !filepath.IsAbs(filepath.FromSlash(file)) {
		return false
	}
	root := s.globalRoot()
	if s.Origin != "" {
		root = s.Roots[0]
	}
	return root != nil && strings.HasPrefix(file+"/", root.Path+"/")
}

// Global returns the store of the person's global lessons, through which alone they change. Its lock
// and history are in the user's state folder, the same from every repository. It has no git and
// none of the project's settings, and its folder need not exist.
func (s *Store) Global() (*Store, error) {
	if s.Origin != "" {
		return s, nil
	}
	if s.home == "" {
		return nil, errors.New("global lessons are kept in the home folder, and there is none; set HOME")
	}
	dir, err := resolveExisting(filepath.Join(s.home, GlobalRoot))
	if err != nil {
		return nil, err
	}
	state, err := UserStateDir(dir)
	if err != nil {
		return nil, err
	}
	global := &Store{
		Top: state, StateDir: state, Roots: []*Root{{Path: filepath.ToSlash(dir), Flat: true, Global: true}}, Detached: true,
		Origin: s.Top, Settings: &settings.Settings{}, Dir: s.Dir, Now: s.Now, warn: s.warn, locks: []string{state},
	}
	if s.cache.Path() != "" {
		global.cache = cache.For(state)
	}
	return global, nil
}

// holding returns the store that may read a path: the global one for its own files.
func (s *Store) holding(file string) *Store {
	var global *Store
	if s.IsGlobal(file) {
		global, _ = s.Global() // without it, the path is refused as outside
	}
	return cmp.Or(global, s)
}

// AtHome reports whether the top of the store is the user's home folder.
func (s *Store) AtHome() bool {
	if s.home == "" || s.Detached {
		return false
	}
	top, topErr := os.Stat(s.Top)
	home, homeErr := os.Stat(s.home)
	return topErr == nil && homeErr == nil && os.SameFile(top, home)
}

// leavePersonalRoots drops the roots that are a person's and no project's, which are found by work
// in the home folder itself. One that a repository there tracks is that repository's.
func (s *Store) leavePersonalRoots(ctx context.Context) {
	if len(s.Roots) == 0 || !s.AtHome() {
		return
	}
	tracked := s.trackedRoots(ctx)
	s.Roots = slices.DeleteFunc(s.Roots, func(root *Root) bool {
		return (root.Path == DefaultRoot || root.Path == GlobalRoot) && !slices.ContainsFunc(tracked, func(t Root) bool { return t.Path == root.Path })
	})
}
