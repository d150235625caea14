package txn

import (
	"context"
	"path"
	"strings"

	"memo/internal/git"
	"memo/memory"
)

// refuseLeftOut refuses changes to a folder that a sparse checkout shows only in
// part or not at all. A file made there would replace the committed one unseen,
// and an index would lose the entries of lessons that merely seem to be gone.
func refuseLeftOut(ctx context.Context, store *memory.Store, changes []memory.Change) error {
	if git.Of(store) == nil {
		return nil
	}
	leftOut, _ := git.Of(store).LeftOut(ctx) // without git, the disk is all there is to go by
	for _, file := range leftOut {
		if !memory.IsMarkdown(file) {
			continue
		}
		for _, change := range changes {
			if folder := path.Dir(change.Path); strings.HasPrefix(file, folder+"/") {
				return memory.Refuse("this sparse checkout leaves out %s; bring its folder in with git sparse-checkout add %q", file, folder)
			}
		}
	}
	return nil
}
