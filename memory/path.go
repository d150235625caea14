package memory

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"memo/internal/git"
	"memo/internal/pathglob"
)

// Abs returns the system's path for a path in the store; for a section, that of its file.
func (s *Store) Abs(path string) string {
	if path = filepath.FromSlash(FileOf(path)); filepath.IsAbs(path) {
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
	resolved, err := resolveExisting(s.Abs(path))
	if errors.Is(err, errBrokenLink) {
		return "", fmt.Errorf("%s %w", path, errBrokenLink)
	} else if err != nil {
		return "", err
	}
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

var errBrokenLink = errors.New("is a broken symbolic link")

// resolveExisting resolves the symbolic links of an absolute path, as far as that exists.
func resolveExisting(abs string) (string, error) {
	abs, missing := filepath.Clean(abs), ""
	resolved, err := filepath.EvalSymlinks(abs)
	for errors.Is(err, fs.ErrNotExist) && abs != filepath.Dir(abs) {
		if info, err := os.Lstat(abs); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return "", fmt.Errorf("%s %w", abs, errBrokenLink)
		}
		abs, missing = filepath.Dir(abs), filepath.Join(filepath.Base(abs), missing)
		resolved, err = filepath.EvalSymlinks(abs)
	}
	return filepath.Join(resolved, missing), err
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

// Holds reports whether a path lies in one of memo's own roots, whatever kind of file it names.
func (s *Store) Holds(file string) bool {
	root := s.rootOf(FileOf(file))
	return root != nil && !root.Guest
}

// GlobFromTop checks a glob, and respells it from the top of the repository if it was plainly
// typed from elsewhere: it is absolute, begins with ./ or ../, or begins with a path that is
// only in the user's folder. Any other, and one that leads outside, stays as typed.
func (s *Store) GlobFromTop(typed string) (string, error) {
	if err := RefuseSecret(typed, "the glob", "write * in its place"); err != nil {
		return "", err
	}
	typed = filepath.ToSlash(typed)
	if err := pathglob.Check(typed); err != nil {
		return "", Refuse("%q %w", typed, err)
	}
	glob := strings.TrimPrefix(typed, "!")
	first, _, nested := strings.Cut(glob, "/")
	exists := func(dir, name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	// In a repository at /app, the glob /app/models may well start at the top.
	absolute := filepath.IsAbs(glob) && !exists(s.Top, pathglob.Base(glob))
	fromHere := first == "." || first == ".." || first != "" && nested && exists(s.Dir, first) && !exists(s.Top, first)
	if !absolute && !fromHere {
		return typed, nil
	}
	inside := s.Path(glob)
	switch {
	case !filepath.IsLocal(inside):
		return typed, nil
	case inside == ".":
	case strings.HasSuffix(glob, "/"):
		inside = pathglob.Anchor(inside + "/")
	default:
		inside = pathglob.Anchor(inside)
	}
	return strings.TrimSuffix(typed, glob) + inside, nil
}

// ErrTooLarge means that a file is over MaxFileSize.
var ErrTooLarge = errors.New("is over the limit of 4 MB; split it or move it out of memory")

// Lesson reads a listed file as a lesson.
func (s *Store) Lesson(file File) (*Lesson, error) {
	d, err := s.Document(file)
	if err != nil {
		return nil, err
	}
	return &Lesson{d, file.Heeding(readHeader(d))}, nil
}

// Document reads a listed file.
func (s *Store) Document(file File) (*Document, error) {
	raw, err := s.Bytes(file)
	if err != nil {
		return nil, err
	}
	return Decode(file.Path(), raw)
}

// Bytes returns the content of a listed file as it is on disk.
func (s *Store) Bytes(file File) ([]byte, error) {
	if file.IsSection() {
		return file.place.read(file.Path())
	}
	return readFile(file.Path(), s.Abs(file.Path()), MaxFileSize)
}

// Read reads any Markdown file in the repository or a root. It fails with
// ErrOutside for one that lies elsewhere.
func (s *Store) Read(path string) (*Document, error) {
	raw, err := s.ReadBytes(path)
	if err != nil {
		return nil, err
	}
	return Decode(path, raw)
}

// ReadBytes is Read without the decoding. On success the result is not nil.
func (s *Store) ReadBytes(path string) ([]byte, error) { return s.ReadUpTo(path, MaxFileSize) }

// ReadUpTo is ReadBytes with another size past which it fails with ErrTooLarge.
func (s *Store) ReadUpTo(path string, limit int) ([]byte, error) {
	if IsSection(path) {
		raw, err := s.ReadUpTo(FileOf(path), limit)
		if err != nil {
			return nil, err
		}
		return Within(path, raw)
	}
	abs, err := s.holding(path).Resolve(path)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(abs); err == nil && !info.Mode().IsRegular() { // opening a pipe would hang
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return readFile(path, abs, limit)
}

func readFile(path, abs string, limit int) (raw []byte, err error) {
	defer func() {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = fmt.Errorf("%s cannot be read: %w", path, failed.Err)
		}
	}()
	file, err := os.Open(abs)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > int64(limit) {
		return nil, fmt.Errorf("%s %w", path, ErrTooLarge)
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = content.ReadFrom(file)
	return content.Bytes(), err
}
