package past

import (
	"iter"
	"path/filepath"
	"slices"

	"memo/memory"
	"memo/memory/history"
)

// isShared reports whether a change in another work tree's history was to a file of
// this one. That is so in a private root, which linked worktrees borrow by its absolute path.
func (t *Timeline) isShared(change history.Change) bool {
	local := localPath(t.store, change.Path)
	_, here := t.store.Classify(local)
	return here && (filepath.IsAbs(filepath.FromSlash(change.Path)) || filepath.IsAbs(filepath.FromSlash(local)))
}

func (t *Timeline) hasPrivateRoot() bool {
	return slices.ContainsFunc(t.store.Roots, func(root *memory.Root) bool { return t.store.Private(t.ctx, root) })
}

// sharedOperations returns what other work trees did to this one's files, newest first.
func (t *Timeline) sharedOperations() (steps []*Step) {
	others := t.others()
	if len(others) == 0 || !t.hasPrivateRoot() {
		return nil
	}
	for step := range chain(others...) {
		if step.Kind == history.KindOperation && slices.ContainsFunc(step.Changes(), t.isShared) {
			steps = append(steps, step)
		}
	}
	slices.SortStableFunc(steps, func(a, b *Step) int { return b.Time.Compare(a.Time) })
	return steps
}

// ownAndShared is Own with the shared operations in their places.
func (t *Timeline) ownAndShared() iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		shared := t.sharedOperations()
		for step := range t.Own() {
			for ; len(shared) > 0 && shared[0].Time.After(step.Time); shared = shared[1:] {
				if !yield(shared[0]) {
					return
				}
			}
			if !yield(step) {
				return
			}
		}
		slices.Values(shared)(yield)
	}
}
