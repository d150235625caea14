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
	args := []string{
		"log", "--format=", "--patch", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-prefix",
		"--regexp-ignore-case", "-G^[[:space:]]*description:", "--",
	}
	fixed := len(args)
	for _, root := range store.Roots {
		if !filepath.IsAbs(root.Path) {
			args = append(args, ":(literal)"+root.Path)
		}
	}
	if len(args) == fixed {
		return earlier
	}
	patches, _ := git.Of(store).Git(ctx, nil, args...)
	for _, change := range git.ParsePatch(string(patches)) {
		for _, line := range change.Added {
			if strings.HasPrefix(strings.ToLower(strings.TrimSpace(line.Text)), "description:") {
				earlier[change.Path] = append(earlier[change.Path], memory.NewDocument("", "---\n"+line.Text+"\n---\n").Field("description").Value)
			}
		}
	}
	return earlier
}
