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

// batchSize is how many commits one git process describes: enough to make its
// start-up negligible, few enough that a run cut short keeps most of its work.
const batchSize = 500

// Load returns a Timeline that holds the named commits. It asks git only about
// those that the cache lacks, and keeps what it learned even if ctx ends first.
func Load(ctx context.Context, r *git.Repo, dir cache.Dir, tips ...string) (*Timeline, error) {
	// Deepening a shallow clone gives parents to commits that had none.
	key := stamp.Empty
	for _, file := range r.GraftFiles() {
		grafts, _ := os.ReadFile(file)
		key = key.WithText(string(grafts))
	}
	cached := cache.Keyed[history]{Dir: dir, Name: "timeline"}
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
	t, added := &Timeline{TipsOnly: true, points: map[string]Point{}}, map[string][]Version{}
	for _, c := range commits {
		if !slices.Contains(tips, c.Name) {
			continue
		}
		entries, err := r.TreeFiles(ctx, c.Name)
		if err != nil {
			return nil, err
		}
		c.Parents = nil
		p := t.addCommit(c)
		for _, entry := range entries {
			added[entry.Path] = append(added[entry.Path], Version{Blob: entry.Blob, At: p, Mode: entry.Mode})
		}
	}
	t.addVersions(added)
	t.number()
	return t, nil
}

// Holds reports whether the timeline has all of the named commits.
func (t *Timeline) Holds(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		_, ok := t.points[name]
		return !ok
	})
}

func (t *Timeline) extend(ctx context.Context, r *git.Repo, tips []string) error {
	commits, err := r.Commits(ctx, tips, t.tips())
	if err != nil {
		return err
	}
	// Git lists a known commit again if the tip that covered it has been pruned.
	commits = slices.DeleteFunc(commits, func(c git.Commit) bool { return t.Holds(c.Name) })
	batches := slices.Collect(slices.Chunk(commits, batchSize))
	changes, errs := make([][][]git.Delta, len(batches)), make([]error, len(batches))
	parallel.Each(len(batches), func(i int) { changes[i], errs[i] = r.Changes(ctx, batches[i]) })

	added := map[string][]Version{}
	for i := 0; i < len(batches) && errs[i] == nil; i++ {
		for j, c := range batches[i] {
			p := t.addCommit(c)
			for _, change := range changes[i][j] {
				added[change.Path] = append(added[change.Path], Version{Blob: change.After, At: p, Mode: change.Mode})
			}
		}
	}
	t.addVersions(added)
	t.number()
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

func (t *Timeline) addCommit(c git.Commit) Point {
	added := commit{name: c.Name, subject: c.Subject, authored: c.Authored, committed: c.Committed}
	for _, name := range c.Parents {
		if parent, ok := t.points[name]; ok {
			added.parents = append(added.parents, parent)
		}
	}
	p := Point(len(t.commits))
	t.commits, t.points[c.Name] = append(t.commits, added), p
	return p
}

func (t *Timeline) addVersions(added map[string][]Version) {
	var fresh []File
	for path, versions := range added {
		if i := t.search(path); i < len(t.Files) && t.Files[i].Path == path {
			t.Files[i].Versions = slices.Concat(t.Files[i].Versions, versions)
		} else {
			fresh = append(fresh, File{path, versions})
		}
	}
	t.Files = append(t.Files, fresh...)
	slices.SortFunc(t.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
}
