package txn

import (
	"context"
	"path/filepath"
	"strings"

	"memo/internal/git"
	"memo/memory"
)

// EarlierDescriptions returns, by path, the one-line descriptions that lessons have
// had. Without them, hooks are taken for hand-written and stay, so a failure is safe.
func EarlierDescriptions(ctx context.Context, store *memory.Store, listing *memory.Listing) map[string][]string {
	earlier := snapshotDescriptions(ctx, store, listing)
	if git.Of(store) == nil {
		return earlier
	}
	var roots []string
	for _, root := range store.Roots {
		if !filepath.IsAbs(root.Path) {
			roots = append(roots, root.Path)
		}
	}
	if len(roots) == 0 {
		return earlier
	}
	changes, _ := git.Of(store).DiffsMatching(ctx, "^[[:space:]]*description:", roots)
	for _, change := range changes {
		for _, line := range change.Added {
			if strings.HasPrefix(strings.ToLower(strings.TrimSpace(line.Text)), "description:") {
				earlier[change.Path] = append(earlier[change.Path], memory.NewDocument("", "---\n"+line.Text+"\n---\n").Field("description").Value)
			}
		}
	}
	return earlier
}
