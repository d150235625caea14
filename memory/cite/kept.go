package cite

import (
	"memo/internal/cache"
	"memo/internal/git"
	"memo/memory/stamp"
)

// state stamps all that the files of a codebase and their contents depend on.
func (c *codebase) state() stamp.Stamp {
	state := c.checker.roots().WithText(c.tipName)
	for _, file := range append(c.repo.GraftFiles(), c.repo.PackDir()) { // a fetch may bring parents and blobs
		state = state.With(stamp.Of(file))
	}
	for _, change := range c.pending() {
		if _, isMemory := c.checker.store.Classify(change.Path); isMemory || IsSideFile(change.Path) {
			continue
		}
		if state = state.WithText(change.Path).WithText(change.After); change.After == git.Unhashed {
			state = state.With(stamp.Of(c.checker.store.Abs(change.Path)))
		}
	}
	return state
}

// kept returns a result for each question about a codebase, and asks derive only for those that have
// not been asked since it changed. Rechecking changes a few lessons at a time, and no code.
// A question must hold all else that its result depends on.
func kept[Q, R any](c *codebase, name string, questions []Q, derive func([]Q) []R) []R {
	file, state := cache.Keyed[map[stamp.Stamp]R]{Dir: cache.Of(c.checker.store), Name: name}, c.state()
	known, savedState := file.Load()
	// Those for earlier texts of a lesson would otherwise pile up while the code stands still.
	const mostSpare = 20_000
	if !savedState.Same(state) || known == nil || len(known) > len(questions)+mostSpare {
		known = map[stamp.Stamp]R{}
	}
	results, keys := make([]R, len(questions)), make([]stamp.Stamp, len(questions))
	var open []Q
	var positions []int
	var encoded []byte
	for i := range questions {
		encoded = cache.CodecFor[Q]().Append(encoded[:0], &questions[i])
		keys[i] = stamp.Empty.WithText(string(encoded))
		found := false
		if results[i], found = known[keys[i]]; !found {
			open, positions = append(open, questions[i]), append(positions, i)
		}
	}
	if len(open) == 0 {
		return results
	}
	for n, result := range derive(open) {
		results[positions[n]], known[keys[positions[n]]] = result, result
	}
	if c.err == nil {
		file.Save(state, &known)
	}
	return results
}
