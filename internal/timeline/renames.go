package timeline

import (
	"context"
	"sync"

	"memo/internal/cache"
	"memo/internal/git"
)

// Renames remembers which files each commit moved. Finding that out means
// comparing contents, so it is done only for the commits that someone asks about.
// It is safe for concurrent use.
type Renames struct {
	Repo  *git.Repo
	Cache cache.Dir

	mu      sync.Mutex
	known   map[string]map[string]string
	unsaved bool
}

const renamesCacheName = "renames"

// In maps old paths to new for the files that a commit moved.
func (r *Renames) In(ctx context.Context, t *Timeline, p Point) (map[string]string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.known == nil {
		r.load()
	}
	name := t.commits[p].name
	moved, ok := r.known[name]
	if ok || t.Parent(p) == Nowhere {
		return moved, nil
	}
	moved, err := r.Repo.Renames(ctx, t.changes(p), func() []git.Entry { return t.Tree(t.Parent(p)) })
	if err == nil {
		r.known[name], r.unsaved = moved, true
	}
	return moved, err
}

func (r *Renames) load() {
	r.known = map[string]map[string]string{}
	for d := cache.NewDecoder(r.Cache.Load(renamesCacheName)); d.More(); {
		name, moved := d.Text(), map[string]string{}
		for range d.Count() {
			old := d.Text()
			moved[old] = d.Text()
		}
		r.known[name] = moved
	}
}

// Save keeps what was learned for later runs, except in a partial clone, where
// the answers improve as blobs arrive.
func (r *Renames) Save() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.unsaved || r.Repo.Partial() {
		return
	}
	var e cache.Encoder
	for name, moved := range r.known {
		e.Text(name)
		e.Int(len(moved))
		for from, to := range moved {
			e.Text(from)
			e.Text(to)
		}
	}
	r.Cache.Save(renamesCacheName, e.Data)
	r.unsaved = false
}
