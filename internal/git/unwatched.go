package git

import (
	"context"
	"slices"
	"strings"
	"sync"
)

// unwatched returns a test of a file's tag in ls-files -v: whether git was told to assume it unchanged,
// or to skip it. In a sparse checkout, the files that are skipped are those that are left out.
func (r *Repo) unwatched(ctx context.Context) func(tag string) bool {
	sparse := sync.OnceValue(func() bool {
		set, _ := r.line(ctx, "config", "--type=bool", "core.sparseCheckout")
		return set == "true"
	})
	return func(tag string) bool { return tag == "h" || (tag == "S" || tag == "s") && !sparse() }
}

// unwatchedDiff returns how the regular files that git was told not to look at differ from the commit base.
func (r *Repo) unwatchedDiff(ctx context.Context, base string) (diffs []FileDiff, err error) {
	var paths []string
	isUnwatched := r.unwatched(ctx)
	err = r.eachRecord(ctx, []string{"ls-files", "-z", "--stage", "-v"}, func(words []string, path string) {
		if parseMode(words[1]) == Regular && isUnwatched(words[0]) {
			paths = append(paths, path)
		}
	})
	if err != nil || len(paths) == 0 {
		return nil, err
	}
	onDisk, before := Contents{}, map[string]string{}
	if err := onDisk.refresh(ctx, r, paths); err != nil {
		return nil, err
	}
	if base != "" {
		files, err := r.TreeFiles(ctx, base)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			before[file.Path] = file.Blob
		}
	}
	for _, path := range paths {
		if _, blob, _ := strings.Cut(onDisk[path], " "); blob != before[path] {
			diffs = append(diffs, FileDiff{Path: path, hidden: []string{before[path], ""}})
		}
	}
	return diffs, r.fillHidden(ctx, diffs, true)
}

// withUnwatched puts those diffs among git's own, which for such a file show only what is staged.
func withUnwatched(diffs, unwatched []FileDiff) []FileDiff {
	for _, diff := range unwatched {
		if at := slices.IndexFunc(diffs, func(d FileDiff) bool { return d.Path == diff.Path }); at < 0 {
			diffs = append(diffs, diff)
		} else {
			diff.From = diffs[at].From
			diffs[at] = diff
		}
	}
	return diffs
}
