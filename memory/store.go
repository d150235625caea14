// Package memory reads and writes lessons: Markdown files with frontmatter, in a
// folder for each agent, inside a git repository.
//
// Start with [Open], which finds the store around a folder. [Store.Scan] lists its
// files without reading them, [Store.Catalog] says what each lesson is about, and
// [Store.Lesson] reads one whole. To change files, hold [Store.Lock], make the
// changes in a [Draft], and [Store.Commit] them. Edits are splices: every byte
// that they do not name is kept, as are the encoding and the line endings.
//
// The files are the truth. Anything may change them between two calls, and what
// is cached is checked against them on every use.
package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"go.yaml.in/yaml/v3"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/memory/settings"
)

// The fixed names in a store.
const (
	DefaultRoot  = ".claude/agent-memory"
	Shared       = "shared"          // the agent whose lessons are for every agent
	IndexName    = "MEMORY.md"       // a folder's index
	ArchiveName  = "archive"         // the subfolder of cold lessons
	SettingsName = settings.FileName // the optional settings, at the top
	StateName    = ".memo"           // the folder for the lock and task state, at the top
)

// ErrOutside means that a path leads out of the repository, into its git directory or into StateName.
var ErrOutside = errors.New("leads outside the repository or to git's or memo's own files, so memo does not follow it")

// A Store is all the memory of one work tree.
type Store struct {
	// Top is the absolute path that others are relative to: the top of the work
	// tree, or without git, of the project.
	Top string
	// Roots are the folders of memory that exist, the top-level ones first.
	Roots []*Root
	// Detached is set if the store is the one folder named by Options.Only.
	Detached bool
	// Origin is set in the store of global lessons: it is the Top of the project that was open.
	Origin string
	// StateDir is the absolute path of the folder for the lock and other local
	// state. It is made by Lock.
	StateDir string
	// Skipped lists the roots that could not be used.
	Skipped []Fault
	// Settings are as they were at Open, as are the roots, so a long-running caller opens
	// a store for each request.
	Settings *settings.Settings
	// Dir is the absolute path of the folder that the user is in.
	Dir string
	// Now is the clock.
	Now func() time.Time

	home  string // see Options.Home
	warn  func(string)
	repo  *git.Repo // nil without git
	cache cache.Dir
	locks []string // state folders to lock, in the order that all processes take them
	// notBorrowed has the files of a borrowed root that this worktree has its own copy of.
	notBorrowed map[string]bool
}

// A Fault is a file or folder that was passed over, and why.
type Fault struct {
	Path string
	Err  error // a phrase to follow the path
}

// Options adjust Open. The zero value finds every known layout.
type Options struct {
	// Only names one folder, anywhere, to use in place of all that would be found.
	Only string
	// Home is the user's home folder, which has their global lessons. Without it there are none.
	Home string
	// NoCache keeps the store from reading and writing the user's cache folder.
	NoCache bool
	// Now is the clock; nil for the system's.
	Now func() time.Time
	// Warn receives what the user should know besides a result. It may be nil.
	Warn func(message string)
	// BadSettings, if set, receives the fault in a settings file, and the defaults are used
	// for all but the roots that can still be read from it.
	BadSettings func(error)
}

// Top returns the folder that a store around dir is relative to: the top of the
// git work tree, else the nearest folder with memory or settings, else dir.
func Top(dir string) (string, error) {
	top, _, err := locate(dir)
	return top, err
}

func locate(dir string) (top string, r *git.Repo, err error) {
	if dir, err = realPath(dir); err != nil {
		return "", nil, err
	}
	if r, err := git.Find(dir); err == nil {
		return r.Top, r, nil
	}
	home, _ := os.UserHomeDir() // what agents keep there is not any project's
	for top = dir; top != home && top != filepath.Dir(top); top = filepath.Dir(top) {
		for _, mark := range append(layouts(), SettingsName, StateName) {
			if _, err := os.Lstat(filepath.Join(top, mark)); err == nil {
				return top, nil, nil
			}
		}
	}
	return dir, nil, nil
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// Open finds the store around dir, which may be any folder of a work tree. It
// writes nothing there, and a store with no roots yet is not an error.
func Open(ctx context.Context, dir string, options Options) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	top, r, err := locate(dir)
	if err != nil {
		return nil, err
	}
	s := &Store{Top: top, StateDir: filepath.Join(top, StateName), Dir: dir, Now: options.Now, repo: r, home: options.Home, warn: options.Warn}
	if s.Now == nil {
		s.Now = time.Now
	}
	if s.Settings, err = s.readSettings(); err != nil {
		if options.BadSettings == nil {
			return nil, err
		}
		options.BadSettings(err)
		s.Settings = &settings.Settings{Roots: s.legibleRoots()}
	}
	s.locks = []string{s.StateDir}
	if options.Only != "" {
		if err := s.detach(dir, options.Only); err != nil {
			return nil, err
		}
	}
	if !options.NoCache {
		_, _, repository := s.GitDirs()
		s.cache = cache.For(cmp.Or(repository, top)).Part(top + "\x00" + s.StateDir)
	}
	if !s.Detached {
		s.discover(ctx)
		s.leavePersonalRoots(ctx)
	}
	return s, nil
}

func (s *Store) readSettings() (*settings.Settings, error) {
	doc, err := s.Read(SettingsName)
	if errors.Is(err, fs.ErrNotExist) {
		return &settings.Settings{}, nil
	} else if err != nil {
		return nil, err
	}
	return settings.Parse(doc.Text)
}

// legibleRoots returns the roots that faulty settings still name, on either side of a merge
// conflict, since without them their lessons would lapse.
func (s *Store) legibleRoots() (roots []settings.Root) {
	doc, err := s.Read(SettingsName)
	if err != nil || len(doc.Text) > maxFrontmatter {
		return nil
	}
	for _, side := range doc.Sides() {
		var keys Frontmatter
		keys.readFields(side.Text, Span{0, len(side.Text)}, false)
		for _, dir := range keys.Field("roots").List() {
			var root settings.Root
			if root.UnmarshalYAML(&yaml.Node{Value: dir}) == nil {
				roots = append(roots, root)
			}
		}
	}
	return roots
}

// detach makes the store that one folder, with its state in the user's state folder.
func (s *Store) detach(dir, only string) error {
	if !filepath.IsAbs(only) {
		only = filepath.Join(dir, only)
	}
	folder, err := realPath(only)
	if info, statErr := os.Stat(folder); err != nil || statErr != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder; make it first, or check the path", only)
	}
	s.Detached = true
	s.Roots = []*Root{{Path: s.Rel(folder), Flat: true}}
	if s.StateDir, err = UserStateDir(folder); err != nil {
		return err
	}
	if s.repo == nil || !git.Within(s.Top, folder) {
		s.locks = nil // otherwise the work tree's own writers may be at the same files
	}
	s.locks = append(s.locks, s.StateDir)
	return nil
}

// UserStateDir returns a folder outside any repository for the state of whatever
// key names. Unlike a cache, it holds things that cannot be derived again.
func UserStateDir(key string) (string, error) {
	base := os.Getenv("XDG_STATE_HOME")
	if local := os.Getenv("LOCALAPPDATA"); base == "" && local != "" {
		return filepath.Join(local, "memo-state", cache.Name(key)), nil // "memo" there is the cache, which people may delete
	}
	if base == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("no folder for memo's state: %w", err)
		}
		base = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(base, "memo", cache.Name(key)), nil
}

// GitDirs returns the top of the git work tree that the store is in, its git directory, and
// the one that all work trees share. Without git, all are "".
func (s *Store) GitDirs() (top, gitDir, commonDir string) {
	if s.repo == nil {
		return "", "", ""
	}
	return s.repo.Top, s.repo.GitDir, s.repo.CommonDir
}

// CacheDir returns the folder for data derived from the store, or "" if none is kept.
func (s *Store) CacheDir() string { return s.cache.Path() }

// Lifetimes returns how long each type of lesson stays fresh, by the settings.
func (s *Store) Lifetimes() Lifetimes { return s.Settings.Stale }

// Warnf tells the user something besides the result of an operation.
func (s *Store) Warnf(format string, args ...any) {
	if s.warn != nil {
		s.warn(fmt.Sprintf(format, args...))
	}
}
