package timeline

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/internal/parallel"
	"memo/memory/stamp"
)

// One git process describes enough commits to be worth starting, and few enough that a run cut
// short keeps most of its work. Each has to unpack the trees anew, so they are few unless time is short.
const minBatch, maxBatch, maxHurriedBatch = 100, 4000, 500

const cacheName = "timeline"

// Cached reports whether any history has been read into a cache.
func Cached(dir cache.Dir) bool { return dir.Has(cacheName) }

// Load returns a Timeline that holds the named commits. It asks git only about
// those that the cache lacks, and keeps what it learned even if ctx ends first.
func Load(ctx context.Context, r *git.Repo, dir cache.Dir, tips ...string) (*Timeline, error) {
	// Deepening a shallow clone gives parents to commits that had none.
	key := stamp.Empty
	for _, file := range r.GraftFiles() {
		grafts, _ := os.ReadFile(file)
		key = key.WithText(string(grafts))
	}
	cached := cache.Keyed[history]{Dir: dir, Name: cacheName}
	t := &Timeline{}
	if saved, savedKey := cached.Load(); savedKey.Same(key) {
		t.history = saved
	}
	if t.number(); t.Holds(tips...) {
		return t, nil
	}
	known := len(t.commits)
	err := t.extend(ctx, r, tips)
	if len(t.commits) > known {
		cached.Save(key, &t.history)
	}
	if err != nil && ctx.Err() == nil && r.Partial() {
		return tipsOnly(ctx, r, tips)
	}
	if err == nil && !t.Holds(tips...) {
		err = fmt.Errorf("git cannot read commit %s", strings.Join(tips, " or "))
	}
	return t, err
}

// tipsOnly makes do in a clone that lacks the trees of earlier commits.
func tipsOnly(ctx context.Context, r *git.Repo, tips []string) (*Timeline, error) {
	commits, err := r.Commits(ctx, tips, nil)
	if err != nil {
		return nil, err
	}
	commits = slices.DeleteFunc(commits, func(c git.Commit) bool { return !slices.Contains(tips, c.Name) })
	trees := make([][]git.Delta, len(commits))
	for i, c := range commits {
		entries, err := r.TreeFiles(ctx, c.Name)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			trees[i] = append(trees[i], git.Delta{Path: entry.Path, After: entry.Blob, Mode: entry.Mode})
		}
		commits[i].Parents = nil
	}
	t := &Timeline{TipsOnly: true, points: map[string]Point{}}
	t.add(commits, trees)
	return t, nil
}

// Holds reports whether the timeline has all of the named commits.
func (t *Timeline) Holds(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return t.Find(name) == Nowhere })
}

func (t *Timeline) extend(ctx context.Context, r *git.Repo, tips []string) error {
	commits, err := r.Commits(ctx, tips, t.tips())
	if err != nil {
		return err
	}
	// Git lists a known commit again if the tip that covered it has been pruned.
	commits = slices.DeleteFunc(commits, func(c git.Commit) bool { return t.Holds(c.Name) })
	trees, most := make(map[string]string, len(commits)), maxBatch
	for _, c := range commits {
		trees[c.Name] = c.Tree
	}
	if _, hurried := ctx.Deadline(); hurried {
		most = maxHurriedBatch
	}
	batches := slices.Collect(slices.Chunk(commits, parallel.Share(len(commits), minBatch, most)))
	changes, errs := make([][][]git.Delta, len(batches)), make([]error, len(batches))
	parallel.Each(len(batches), func(i int) { changes[i], errs[i] = r.Changes(ctx, batches[i], trees) })
	if failed := slices.IndexFunc(errs, func(err error) bool { return err != nil }); failed >= 0 {
		changes = changes[:failed] // the later commits may descend from those
	}
	t.add(commits, slices.Concat(changes...))
	return cmp.Or(errs...)
}

// tips names the commits that have no children.
func (t *Timeline) tips() []string {
	isParent := make(Set, len(t.commits))
	var tips []string
	for p, c := range slices.Backward(t.commits) {
		if !isParent[p] {
			tips = append(tips, c.name)
		}
		for _, parent := range c.parents {
			isParent[parent] = true
		}
	}
	return tips
}

// add takes in the first of the commits, as many as have their changes given.
func (t *Timeline) add(commits []git.Commit, changes [][]git.Delta) {
	most := 0
	for _, deltas := range changes {
		most = max(most, len(deltas))
	}
	added, positions := make([]PathHistory, 0, most), make(map[string]int, most)
	for i, c := range commits[:len(changes)] {
		p, record := Point(len(t.commits)), commit{name: c.Name, subject: c.Subject, authored: c.Authored, committed: c.Committed}
		for _, name := range c.Parents {
			if parent := t.Find(name); parent != Nowhere {
				record.parents = append(record.parents, parent)
			}
		}
		t.commits, t.points[c.Name] = append(t.commits, record), p
		for _, change := range changes[i] {
			at, found := positions[change.Path]
			if !found {
				at, added = len(added), append(added, PathHistory{Path: change.Path})
				positions[change.Path] = at
			}
			added[at].Versions = append(added[at].Versions, Version{Blob: change.After, At: p, Mode: change.Mode})
		}
	}
	slices.SortFunc(added, func(a, b PathHistory) int { return strings.Compare(a.Path, b.Path) })
	known, files := t.Files, make([]PathHistory, 0, len(t.Files)+len(added))
	for _, f := range added {
		for ; len(known) > 0 && known[0].Path < f.Path; known = known[1:] {
			files = append(files, known[0])
		}
		if len(known) > 0 && known[0].Path == f.Path {
			f.Versions, known = slices.Concat(known[0].Versions, f.Versions), known[1:]
		}
		files = append(files, f)
	}
	files = append(files, known...)
	t.Files = files
	t.number()
}
