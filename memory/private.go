package memory

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/memory/stamp"
)

// LocalRoot is the root that is private by its name alone.
const LocalRoot = ".claude/agent-memory-local"

// IsLocal reports whether a path lies in the [LocalRoot] of the project or a subproject.
func IsLocal(file string) bool { return strings.Contains("/"+file, "/"+LocalRoot+"/") }

// PrivateFiles returns the set of those files whose text must not reach a tracked file
// unasked. They need not exist. A file is private if git does not track it and either
// ignores it or finds it in the [LocalRoot], or if it is outside every repository while the
// store is in one. A symbolic link is as private as the file behind it.
//
// It runs git, and if that fails, reads the ignore files itself.
func (s *Store) PrivateFiles(ctx context.Context, files ...string) map[string]bool {
	private := map[string]bool{}
	holders := map[git.Repo]map[string][]string{} // the files asked about, by their real paths in each work tree
	for dir, names := range s.realFolders(files) {
		r := s.repoHolding(dir)
		if r != nil && holders[*r] == nil {
			holders[*r] = map[string][]string{}
		}
		if r == nil {
			for _, file := range slices.Concat(slices.Collect(maps.Values(names))...) {
				private[file] = s.repo != nil
			}
		} else if inside, err := filepath.Rel(r.Top, dir); err == nil {
			byPath := holders[*r]
			for name, asked := range names {
				byPath[path.Join(filepath.ToSlash(inside), name)] = asked
			}
		}
	}
	for r, byPath := range holders {
		for inside := range privateIn(ctx, &r, slices.Collect(maps.Keys(byPath))) {
			for _, file := range byPath[inside] {
				private[file] = true
			}
		}
	}
	return private
}

// realFolders groups files by the folder and the name that they have once links are resolved.
func (s *Store) realFolders(files []string) map[string]map[string][]string {
	groups, resolved := map[string]map[string][]string{}, map[string]string{}
	resolve := func(path string) string {
		if _, known := resolved[path]; !known {
			target, _ := s.Resolve(path) // one that leads outside is never read
			resolved[path] = cmp.Or(target, s.Abs(path))
		}
		return resolved[path]
	}
	isLink := linkTest(len(files))
	for _, file := range files {
		dir, name := resolve(path.Dir(file)), path.Base(FileOf(file))
		if isLink(dir, name) {
			dir, name = filepath.Dir(resolve(file)), filepath.Base(resolve(file))
		}
		if groups[dir] == nil {
			groups[dir] = map[string][]string{}
		}
		groups[dir][name] = append(groups[dir][name], file)
	}
	return groups
}

// linkTest returns a test for symbolic links, to be asked about n files. For many,
// it is quicker to list each folder once.
func linkTest(n int) func(dir, name string) bool {
	listed := map[string][]fs.DirEntry{}
	return func(dir, name string) bool {
		if _, known := listed[dir]; !known && n > 100 {
			listed[dir], _ = os.ReadDir(dir)
		}
		if i, found := slices.BinarySearchFunc(listed[dir], name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) }); found {
			return listed[dir][i].Type() == fs.ModeSymlink
		}
		info, err := os.Lstat(filepath.Join(dir, name))
		return err == nil && info.Mode()&fs.ModeSymlink != 0
	}
}

// repoHolding returns the work tree that decides about a folder, which for a borrowed root or
// a submodule is not the store's own. It is nil if there is none.
func (s *Store) repoHolding(dir string) *git.Repo {
	for stamp.Of(dir) == stamp.Missing && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	r, _ := git.Find(dir)
	if r == nil || !git.Within(r.Top, dir) { // the latter where git's variables name a work tree
		return nil
	}
	return r
}

func privateIn(ctx context.Context, r *git.Repo, files []string) map[string]bool {
	private, err := r.Excluded(ctx, files)
	if err != nil {
		private = r.ExcludedByFiles(ctx, files)
	}
	unhidden := slices.DeleteFunc(files, func(file string) bool { return private[file] || !IsLocal(file) })
	if len(unhidden) == 0 {
		return private
	}
	tracked, _ := r.Matching(ctx, "*"+LocalRoot+"/*") // without them, all are private
	for _, file := range unhidden {
		if _, found := slices.BinarySearch(tracked, file); !found {
			private[file] = true
		}
	}
	return private
}

// Private reports whether a new lesson in a root would be among the [Store.PrivateFiles].
func (s *Store) Private(ctx context.Context, root *Root) bool {
	probe := path.Join(root.Path, Shared, "lesson.md")
	if root.IsFile() {
		probe = root.Path
	}
	return s.PrivateFiles(ctx, probe)[probe]
}

// HideLocalRoots has this clone ignore every [LocalRoot], present or to come, which
// `git add -A` would otherwise publish. It starts no process.
func (s *Store) HideLocalRoots() {
	if s.repo != nil && !s.Detached {
		_ = s.repo.Exclude("**/" + LocalRoot + "/\n") // where that is read-only, the commit gate stops them
	}
}

// Committed returns the text that a file has in HEAD; "" if it has none. If git cannot tell, it is the
// text on disk, so that nothing is taken for new.
func (s *Store) Committed(ctx context.Context, file string) (text string) {
	abs := s.Abs(file)
	r := s.repoHolding(filepath.Dir(abs))
	if r == nil || r.Head().Commit == "" {
		return ""
	}
	inside, _ := filepath.Rel(r.Top, abs)
	entries, err := r.TreeFiles(ctx, "HEAD", filepath.ToSlash(inside))
	if err == nil && len(entries) == 1 {
		err = r.Blobs(ctx, []string{entries[0].Blob}, func(_ int, data []byte) { text, _ = DecodeText(data) })
	}
	if err != nil {
		raw, _ := s.ReadBytes(file)
		text, _ = DecodeText(raw)
	}
	return text
}

// InitLocal makes the [LocalRoot] unless it exists, has git ignore it, and returns it. It lies in the
// main checkout, where every linked worktree finds it and none takes it away when it is removed.
func (s *Store) InitLocal(ctx context.Context) (*Root, error) {
	find := func() int {
		return slices.IndexFunc(s.Roots, func(root *Root) bool { return root.Project == "" && IsLocal(root.Path+"/") })
	}
	if s.HideLocalRoots(); find() < 0 {
		main := s
		if s.repo != nil && s.repo.Main() != nil {
			main = &Store{Top: s.repo.Main().Top, repo: s.repo.Main()}
		}
		dir, err := main.Resolve(LocalRoot)
		if err == nil {
			err = os.MkdirAll(dir, 0o777)
		}
		if err != nil {
			return nil, err
		}
		s.Roots, s.Skipped = nil, nil
		s.discover(ctx)
	}
	if i := find(); i >= 0 && s.Private(ctx, s.Roots[i]) {
		return s.Roots[i], nil
	}
	return nil, Refuse("%s leads to a folder that git shares; remove that link", LocalRoot)
}
