package warden

import (
	"context"
	"slices"

	"memo/internal/git"
	"memo/internal/task"
)

const undoneQuestion = "A later agent undid this, as by a stash or a reset. Is it to be done again? If not, tick it."

// A snapshot is where the work stands.
type snapshot struct {
	task.Position
	files git.Contents
	stash string // the latest one's commit
}

func (w *warden) snapshot(ctx context.Context) (snapshot, error) {
	files, err := w.tasks.WorkTree(ctx, &task.Task{Spec: w.spec("")})
	stash, _ := git.Of(w.store).ResolveCommit(ctx, "refs/stash") // there is seldom one
	return snapshot{w.tasks.Position(), files, stash}, err
}

// A footprint is what an item of this run did. Its snapshots hold only the files that it changed,
// with "" for one that was not there.
type footprint struct {
	item          *Item
	before, after snapshot
}

func newFootprint(item *Item, before, after snapshot) footprint {
	was, is := git.Contents{}, git.Contents{}
	for _, path := range before.files.Differences(after.files) {
		was[path], is[path] = before.files[path], after.files[path]
	}
	before.files, after.files = was, is
	return footprint{item, before, after}
}

// has reports whether some files are as given.
func (s snapshot) has(files git.Contents) bool {
	for path, content := range files {
		if s.files[path] != content {
			return false
		}
	}
	return true
}

// takeStock notes the work of the item that has just ended, if any, and parks the items whose work
// has since been taken away. Their ticks would be false, and only a person can say what was meant.
func (w *warden) takeStock(ctx context.Context, ended *Item) error {
	now, err := w.snapshot(ctx)
	if err != nil {
		return err
	}
	if ended != nil && ended.Status == Done {
		w.footprints = append(w.footprints, newFootprint(ended, w.stock, now))
	}
	w.footprints = slices.DeleteFunc(w.footprints, func(f footprint) bool {
		switch branch := f.after.Branch; {
		case !w.isUndone(ctx, f, now):
			return false
		case f.item.Commit != "" && branch != now.Branch && git.Of(w.store).Reaches(ctx, "refs/heads/"+branch, f.item.Commit):
			w.sayf("The work of %q is on the branch %s, which is no longer checked out", f.item.Text, branch)
		default:
			w.sayf("The work of %q is gone, so it is parked", f.item.Text)
			f.item.Status, f.item.Question, f.item.Commit = Parked, undoneQuestion, ""
		}
		return true
	})
	w.stock = now
	return nil
}

// isUndone tells work that was taken away from work that was built on. Either its files are
// all as they were before it, or they have changed and git shows how it could have gone.
func (w *warden) isUndone(ctx context.Context, f footprint, now snapshot) bool {
	switch {
	case now.has(f.after.files):
		return false
	case now.has(f.before.files), f.item.Commit == "" && now.stash != f.after.stash && now.stash != "":
		return true
	}
	return f.after.Commit != f.before.Commit && !w.tasks.OnBranch(ctx, f.after.Commit, f.before.Commit)
}
