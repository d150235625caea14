package memory

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"memo/internal/git"
)

// Abs returns the system's path for a path in the store.
func (s *Store) Abs(path string) string {
	if path = filepath.FromSlash(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Top, path)
}

// Rel is the inverse of Abs. A path outside the top stays absolute.
func (s *Store) Rel(abs string) string {
	if rel, err := filepath.Rel(s.Top, abs); err == nil && filepath.IsLocal(rel) {
		abs = rel
	}
	return filepath.ToSlash(abs)
}

// Resolve returns the system's path for a path in the store, with symbolic links
// resolved as far as it exists. It fails with ErrOutside unless that is inside
// the top or a root, and outside any git directory and any folder of memo's state.
func (s *Store) Resolve(path string) (string, error) {
	abs, missing := filepath.Clean(s.Abs(path)), ""
	resolved, err := filepath.EvalSymlinks(abs)
	for errors.Is(err, fs.ErrNotExist) && abs != filepath.Dir(abs) {
		if info, err := os.Lstat(abs); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return "", fmt.Errorf("%s is a broken symbolic link", path)
		}
		abs, missing = filepath.Dir(abs), filepath.Join(filepath.Base(abs), missing)
		resolved, err = filepath.EvalSymlinks(abs)
	}
	if err != nil {
		return "", err
	}
	resolved = filepath.Join(resolved, missing)
	bases := []string{s.Top}
	for _, root := range s.Roots {
		bases = append(bases, s.Abs(root.Path))
	}
	for _, base := range bases {
		if git.Within(base, resolved) && !s.isReserved(base, resolved) {
			return resolved, nil
		}
	}
	return "", fmt.Errorf("%s %w", path, ErrOutside)
}

// isReserved reports whether a path under base belongs to git or to memo's state. Some file systems
// ignore letter case and closing dots, and a separate git directory may have any name.
func (s *Store) isReserved(base, path string) bool {
	_, gitDir, commonDir := s.GitDirs()
	for ; len(path) > len(base); path = filepath.Dir(path) {
		if name := strings.ToLower(strings.TrimRight(filepath.Base(path), ". ")); name == ".git" || name == StateName || path == gitDir || path == commonDir {
			return true
		}
	}
	return false
}

// Path turns a path as the user gave it, absolute or from the folder that they
// are in, into a path in the store.
func (s *Store) Path(typed string) string {
	if !filepath.IsAbs(typed) {
		typed = filepath.Join(s.Dir, typed)
	}
	dir, rest := filepath.Split(filepath.Clean(typed))
	for dir != filepath.Dir(dir) { // links are resolved as far as the path exists
		if resolved, err := filepath.EvalSymlinks(dir); !os.IsNotExist(err) && resolved != "" {
			dir = resolved
			break
		}
		dir, rest = filepath.Dir(filepath.Clean(dir)), filepath.Join(filepath.Base(dir), rest)
	}
	return s.Rel(filepath.Join(dir, rest))
}

// IsFolder reports whether a path in the store is a folder.
func (s *Store) IsFolder(path string) bool {
	info, err := os.Stat(s.Abs(path))
	return err == nil && info.IsDir()
}
