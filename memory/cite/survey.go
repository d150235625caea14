package cite

import (
	"cmp"
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"memo/internal/git"
	"memo/internal/git/timeline"
	"memo/memory"
)

// A survey answers one Request. It sees the code as a commit, the tip, with
// pending changes on top: those in the index, those in the work tree, or none.
//
// Its methods return no errors. The first is kept in err and voids the result.
type survey struct {
	Request
	ctx     context.Context
	checker *Checker
	repo    *git.Repo
	past    *timeline.Timeline

	tipName string
	tip     timeline.Point
	history timeline.Set // the tip, what is being merged into it, and their ancestors

	// These work each answer out once, since many citations share it.
	present         func(*place) bool
	removal         func(*place) timeline.Point
	movedTo         func(*place) string
	movesAt         func(timeline.Point) moves
	reshapingAt     func(timeline.Point) reshaping
	descendants     func(timeline.Point) timeline.Set
	deletedMarkdown func() map[deletionSite][]string
	deletesMarkdown func() bool // among the pending changes
	watchFolders    func()

	unchecked []string
	err       error
}

// surveyOfToday returns a survey without history, which can only list pending changes and read blobs.
func (c *Checker) surveyOfToday(ctx context.Context, request Request) (*survey, error) {
	if c.repo == nil {
		return nil, ErrNoRepository
	}
	s := &survey{Request: request, ctx: ctx, checker: c, repo: c.repo, tipName: request.Commit}
	s.present, s.removal, s.movedTo = memoize(s.isPresent), memoize(s.findRemoval), memoize(s.findMovedTo)
	s.movesAt, s.watchFolders = memoize(s.findMoves), sync.OnceFunc(s.watchEachFolder)
	s.reshapingAt = memoize(s.findReshaping)
	s.deletedMarkdown = sync.OnceValue(s.findDeletedMarkdown)
	s.deletesMarkdown = sync.OnceValue(func() bool {
		return slices.ContainsFunc(s.pending(), func(c git.Delta) bool { return c.After == "" && memory.IsMarkdown(c.Path) })
	})
	for _, file := range c.repo.GraftFiles() {
		s.watch(file)
	}
	if request.Commit == "" {
		s.tipName = c.head()
	}
	if c.repo.Shallow() {
		s.cannotCheck("this is a shallow clone, so what was removed before its first commit is unknown; run git fetch --unshallow")
	}
	return s, nil
}

func (c *Checker) survey(ctx context.Context, request Request) (*survey, error) {
	s, err := c.surveyOfToday(ctx, request)
	if err != nil {
		return nil, err
	}
	var tips []string
	if request.Commit == "" {
		s.watch(c.repo.MergeFile())
		tips = c.repo.MergeHeads()
	}
	if s.tipName != "" {
		tips = append(tips, s.tipName)
	}
	if s.past, err = c.past(ctx, tips); err != nil {
		return nil, err
	}
	s.tip, s.history = s.past.Find(s.tipName), s.past.Ancestors(tips)
	s.descendants = memoize(s.past.Descendants)
	if s.past.TipsOnly {
		s.lacksBlobs()
	}
	return s, nil
}

// memoize returns a function that calls find once for each key. It is not for concurrent use.
func memoize[K comparable, V any](find func(K) V) func(K) V {
	known := map[K]V{}
	return func(key K) V {
		if _, found := known[key]; !found {
			known[key] = find(key)
		}
		return known[key]
	}
}

func (s *survey) fail(err error) { s.err = cmp.Or(s.err, err) }

func (s *survey) cannotCheck(reason string) {
	if !slices.Contains(s.unchecked, reason) {
		s.unchecked = append(s.unchecked, reason)
	}
}

func (s *survey) inWorkTree() bool { return !s.Staged && s.Commit == "" }

// commit describes the commit at p, or is nil for Nowhere.
func (s *survey) commit(p timeline.Point) *Commit {
	if p == timeline.Nowhere {
		return nil
	}
	c := s.past.Commit(p)
	return &Commit{c.Name, c.Authored, c.Subject}
}

// pending returns the changes on top of the tip, sorted by path.
func (s *survey) pending() []git.Delta {
	switch {
	case s.Commit != "":
		return nil
	case s.Staged:
		return s.staged()
	}
	return s.workTree().Changes
}

func (s *survey) staged() []git.Delta {
	return s.checker.staged.get(s, func() ([]git.Delta, error) { return s.repo.Staged(s.ctx, s.tipName) })
}

func (s *survey) workTree() git.WorkTree {
	return s.checker.workTree.get(s, func() (git.WorkTree, error) { return s.repo.WorkTree(s.ctx, s.tipName) })
}

// pendingFrom returns the pending changes from the first one at or after file.
func (s *survey) pendingFrom(file string) []git.Delta {
	changes := s.pending()
	i, _ := slices.BinarySearchFunc(changes, file, func(c git.Delta, file string) int { return strings.Compare(c.Path, file) })
	return changes[i:]
}

func (s *survey) pendingAt(file string) (git.Delta, bool) {
	file = memory.FileOf(file)
	if changes := s.pendingFrom(file); len(changes) > 0 && changes[0].Path == file {
		return changes[0], true
	}
	return git.Delta{}, false
}

func (s *survey) heldAt(f timeline.PathHistory, p timeline.Point) bool {
	return s.past.At(f, p).Blob != ""
}

// mode returns what is at a path now, as git sees it.
func (s *survey) mode(f timeline.PathHistory) git.Mode {
	if change, ok := s.pendingAt(f.Path); ok {
		return change.Mode
	}
	return s.past.At(f, s.tip).Mode
}

// hasFile reports whether the file is there now. In the work tree, git is asked
// only about one that is committed and not on disk: a sparse checkout may have left it out.
func (s *survey) hasFile(f timeline.PathHistory) bool {
	if s.inWorkTree() {
		if s.onDisk(f.Path) {
			return true
		}
		if !s.heldAt(f, s.tip) {
			return false
		}
		s.watch(s.repo.IndexFile())
	}
	return s.mode(f) != git.Absent
}

func (s *survey) onDisk(file string) bool {
	if s.WatchExists != nil {
		s.WatchExists(file)
	}
	_, err := os.Lstat(s.checker.store.Abs(file))
	return err == nil
}

// hasFolder reports whether the folder holds a file now. One that holds only
// ignored files, as a moved package leaves behind, does not count.
func (s *survey) hasFolder(dir string) bool {
	for _, f := range s.past.Under(dir) {
		if s.heldAt(f, s.tip) && s.hasFile(f) {
			return true
		}
	}
	if s.inWorkTree() {
		if !s.onDisk(dir) {
			return false
		}
		s.watchFolders()
	}
	for _, change := range s.pendingFrom(dir + "/") {
		if !strings.HasPrefix(change.Path, dir+"/") {
			break
		}
		if change.After != "" {
			return true
		}
	}
	return false
}

// outOfSight reports whether a path lies behind a symbolic link or in a
// submodule, where this repository's history cannot follow it.
func (s *survey) outOfSight(file string) bool {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if s.inWorkTree() && !s.onDisk(dir) {
			continue
		}
		if mode := s.mode(s.past.File(dir)); mode == git.Symlink || mode == git.Submodule {
			return true
		}
		if s.inWorkTree() {
			if info, err := os.Lstat(s.checker.store.Abs(dir)); err == nil && info.Mode()&os.ModeSymlink != 0 {
				return true
			}
		}
	}
	return false
}

// readBlobs is Repo.Blobs, and notes as unchecked what a partial clone lacks.
func (s *survey) readBlobs(names []string, each func(i int, data []byte)) {
	read := 0
	s.fail(s.repo.Blobs(s.ctx, names, func(i int, data []byte) {
		read++
		each(i, data)
	}))
	if read < len(names) {
		s.lacksBlobs()
	}
}

func (s *survey) lacksBlobs() {
	s.watch(s.repo.PackDir())
	s.cannotCheck("some versions of files are not in this clone, and memo never fetches; use a full clone to check everything")
}

func (s *survey) watch(file string) {
	if s.Watch != nil {
		s.Watch(file)
	}
}

// eachKnownFile visits the paths of the tip, then those of the pending changes.
func (s *survey) eachKnownFile(visit func(file string)) {
	for _, f := range s.past.Files {
		if s.heldAt(f, s.tip) {
			visit(f.Path)
		}
	}
	for _, change := range s.pending() {
		visit(change.Path)
	}
}

// watchEachFolder makes the answer depend on every folder of the work tree, for
// when a new file anywhere could change it.
func (s *survey) watchEachFolder() {
	if s.Watch == nil || !s.inWorkTree() {
		return
	}
	seen := map[string]bool{}
	s.Watch(".")
	watchAbove := func(file string) {
		for end := strings.LastIndexByte(file, '/'); end > 0 && !seen[file[:end]]; end = strings.LastIndexByte(file[:end], '/') {
			seen[file[:end]] = true
			s.Watch(file[:end])
		}
	}
	s.eachKnownFile(watchAbove)
	for _, folder := range s.workTree().NewFolders { // one that is still empty is no change
		watchAbove(folder)
	}
	s.Watch(".gitignore")
	s.watchIgnoreFiles(nil)
}

// watchIgnoreFiles makes the answer depend on whether git ignores the paths.
func (s *survey) watchIgnoreFiles(paths []string) {
	if s.Watch == nil {
		return
	}
	users := s.checker.userIgnoreFiles.get(s, func() ([]string, error) { return s.repo.UserIgnoreFiles(s.ctx), nil })
	for _, file := range append(s.repo.IgnoreFiles(paths), users...) {
		s.Watch(file)
	}
}
