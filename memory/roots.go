package memory

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/memory/stamp"
)

// A Root is a folder of memory: a subfolder for each agent, and lessons of its
// own that belong to Shared.
type Root struct {
	Path string // with symbolic links resolved
	// Project is the subfolder whose memory this is; "" for the whole repository.
	Project string
	// Flat is set where the custom is to keep shared lessons in the root itself.
	Flat bool
	// Added is set for a root that the settings name.
	Added bool
	// Global is set for the root of the person's lessons for all their repositories.
	Global bool
	// Layout is nil for memo's own.
	Layout *Layout
	// Guest is set for another layout that memo found by itself. Findings there fail nothing,
	// and only what the user names is changed.
	Guest bool
}

// layouts lists where agents keep memory, in the order in which new lessons prefer them.
func layouts() []string {
	return []string{DefaultRoot, ".claude/agents/memory", ".claude/memory", ".agents/memory", LocalRoot}
}

func newRoot(project, layout string) Root {
	return Root{Path: path.Join(project, layout), Project: project, Flat: strings.Count(layout, "/") == 1 && path.Base(layout) == "memory"}
}

// rootAround returns the root that a file lies in, going by its path alone.
func rootAround(file string) (Root, bool) {
	for _, layout := range layouts() {
		if project, _, found := strings.Cut("/"+file, "/"+layout+"/"); found {
			return newRoot(strings.TrimPrefix(project, "/"), layout), true
		}
	}
	return Root{}, false
}

func (s *Store) discover(ctx context.Context) {
	tracked := s.trackedRoots(ctx)
	s.notBorrowed = map[string]bool{}
	s.borrowPrivateRoots(ctx, tracked)
	for _, layout := range layouts() {
		s.addRoot(newRoot("", layout))
	}
	if i := slices.IndexFunc(s.Roots, func(root *Root) bool { return IsLocal(root.Path + "/") }); i >= 0 {
		local := s.Roots[i] // also when it is borrowed, new lessons prefer any other
		s.Roots = append(slices.Delete(s.Roots, i, i+1), local)
	}
	for _, added := range s.Settings.Roots {
		dir := string(added)
		root := Root{Path: path.Clean(filepath.ToSlash(dir)), Added: true}
		if root.Layout = layoutAt(root.Path); !s.addRoot(root) {
			s.Skipped = append(s.Skipped, Fault{dir, errors.New("is listed under roots in " + SettingsName + " but is not a folder")})
		}
	}
	for _, root := range tracked {
		if root.Project != "" {
			s.addRoot(root)
		} else if stamp.Of(s.repo.SparseFile()) != stamp.Missing && stamp.Of(s.Abs(root.Path)) == stamp.Missing && s.isLeftOut(ctx, root) {
			s.Skipped = append(s.Skipped, Fault{root.Path, errors.New("is left out of the sparse checkout; run git sparse-checkout add " + root.Path)})
		}
	}
	s.findLayouts()
}

// isLeftOut tells a root that a sparse checkout keeps off the disk from one that was deleted.
func (s *Store) isLeftOut(ctx context.Context, root Root) bool {
	leftOut, _ := s.repo.LeftOut(ctx) // a tracked root means that git ran
	return slices.ContainsFunc(leftOut, func(file string) bool { return strings.HasPrefix(file, root.Path+"/") })
}

// addRoot takes in a root unless it is known under another name, and reports
// whether there is anything at its path.
func (s *Store) addRoot(root Root) bool {
	info, err := stamp.Stat(s.Abs(root.Path))
	if err != nil || root.IsFile() == (info.Type == fs.ModeDir) {
		return false
	}
	resolved, err := s.Resolve(root.Path)
	if err != nil || resolved == s.Top || root.IsFile() && !IsMarkdown(resolved) {
		s.Skipped = append(s.Skipped, Fault{root.Path, ErrOutside})
		return true
	}
	root.Path = s.Rel(resolved)
	if !slices.ContainsFunc(s.Roots, func(known *Root) bool { return known.Path == root.Path }) {
		s.Roots = append(s.Roots, &root)
	}
	return true
}

// trackedRoots returns the roots, at any depth, in which git tracks a file.
// The answer holds until git's index changes.
func (s *Store) trackedRoots(ctx context.Context) []Root {
	if s.repo == nil {
		return nil
	}
	current := stamp.Of(s.repo.IndexFile())
	if current == stamp.Missing {
		return nil
	}
	// Without git, the top-level roots still work.
	files, _ := cache.Keyed[[]string]{Dir: s.cache, Name: "roots"}.Get(current, func() ([]string, error) { return s.fileOfEachRoot(ctx) })
	roots := make([]Root, len(files))
	for i, file := range files {
		roots[i], _ = rootAround(file)
	}
	return roots
}

// fileOfEachRoot returns one tracked file of each root. That is cached, since a Root is not plain data.
func (s *Store) fileOfEachRoot(ctx context.Context) (firsts []string, err error) {
	files, err := s.repo.Matching(ctx, "*.claude/*memory*", "*.agents/memory/*")
	last := "\x00"
	for _, file := range files {
		if strings.HasPrefix(file, last) { // git lists a folder's files together
			continue
		}
		if root, found := rootAround(file); found {
			firsts, last = append(firsts, file), root.Path+"/"
		}
	}
	return firsts, err
}

// borrowPrivateRoots gives a linked worktree the roots that git ignores in the main checkout,
// which no checkout would ever bring here. Where a pull has made such a root partly tracked,
// the worktree has its own copy of the tracked files, and borrows the rest.
func (s *Store) borrowPrivateRoots(ctx context.Context, tracked []Root) {
	if s.repo == nil || s.repo.Main() == nil {
		return
	}
	main := &Store{Top: s.repo.Main().Top, repo: s.repo.Main()}
	for _, layout := range layouts() {
		// Most tracked roots are not private, and the exclude file tells so without a process.
		if root := newRoot("", layout); !slices.Contains(tracked, root) || s.repo.Excludes(git.ExcludeLine(root.Path+"/")) {
			main.addRoot(root)
		}
	}
	for _, root := range main.Roots {
		if !main.Private(ctx, root) {
			continue
		}
		if slices.Contains(tracked, *root) {
			theirs, _ := main.repo.IndexFiles(ctx, root.Path) // without them, those lessons are listed twice
			for _, file := range theirs {
				s.notBorrowed[filepath.ToSlash(main.Abs(file.Path))] = true
			}
		}
		root.Path = filepath.ToSlash(main.Abs(root.Path))
		s.Roots = append(s.Roots, root)
		s.locks = []string{filepath.Join(main.Top, StateName), s.StateDir}
	}
}

// Home returns the root that new lessons go to: the first top-level one that
// exists, else the default, which does not exist yet.
func (s *Store) Home() *Root {
	for _, root := range s.Roots {
		if root.Project == "" && !root.Added && !root.Guest {
			return root
		}
	}
	return &Root{Path: DefaultRoot}
}

// Init makes the root that new lessons go to, and nothing in it. It reports
// whether the root is new.
func (s *Store) Init() (root *Root, made bool, err error) {
	if root = s.Home(); slices.Contains(s.Roots, root) {
		return root, false, nil
	}
	dir, err := s.Resolve(root.Path)
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return nil, false, err
	}
	s.Roots = slices.Insert(s.Roots, 0, root)
	return root, true, nil
}

// refresh takes in top-level roots that have appeared since Open.
func (s *Store) refresh() {
	if s.Detached || s.AtHome() {
		return
	}
	skipped := s.Skipped
	for _, layout := range layouts() {
		s.addRoot(newRoot("", layout))
	}
	s.Skipped = skipped
}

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
	root, found := s.formerRoot(file)
	if !found || path.IsAbs(file) {
		return File{}, false
	}
	return (&Store{Roots: []*Root{&root}}).Classify(file)
}

// formerRoot returns the root or the layout that a file would lie in, by its path alone.
func (s *Store) formerRoot(file string) (Root, bool) {
	root, found := rootAround(file)
	for _, layout := range otherLayouts() {
		if other := (Root{Path: layout.Path, Layout: &layout, Guest: true}); !found && other.holds(file) && !s.Settings.Disowns(layout.Path) {
			root, found = other, true
		}
	}
	return root, found
}

// Including returns the store with the roots that these files lie in, whether or
// not they exist. It is for reading an earlier commit, from before a root was moved or deleted.
// A layout that only its content tells from other things by that name is not among them.
func (s *Store) Including(files []string) *Store { return s.IncludingAsOf(files, nil) }

// IncludingAsOf is Including with those layouts too, given a way to read each file that has been
// changed or deleted since that commit.
func (s *Store) IncludingAsOf(files []string, former map[string]func() []byte) *Store {
	wider, judged := *s, map[string]bool{}
	wider.Roots = slices.Clone(s.Roots)
	for _, file := range files {
		if s.Detached || wider.Holds(file) {
			continue
		}
		root, found := s.formerRoot(file)
		if found && root.Layout != nil && root.Layout.recognise != nil {
			if found = former[file] != nil && !judged[root.Path]; found {
				found, judged[root.Path] = root.Layout.recognise(&probe{store: s, former: former}, root.Path), true
			}
		}
		if found {
			wider.Roots = append(wider.Roots, &root)
		}
	}
	return &wider
}
