package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"

	"memo/internal/atomicfile"
)

// Excluded returns the set of those files that `git add -A` would pass over: ignored, and
// not tracked. They need not exist. It is [Repo.Ignored] for any number of files, since
// that searches the whole index for each.
func (r *Repo) Excluded(ctx context.Context, files []string) (map[string]bool, error) {
	excluded, err := r.checkIgnore(ctx, files, "--no-index")
	if err != nil || len(excluded) == 0 {
		return excluded, err
	}
	tracked, err := r.Matching(ctx)
	for _, file := range tracked {
		delete(excluded, file)
	}
	return excluded, err
}

// Exclude adds a line to this clone's own list of ignored files, unless it is there.
func (r *Repo) Exclude(line string) error {
	patterns, err := os.ReadFile(r.ExcludeFile())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(patterns) > 0 && patterns[len(patterns)-1] != '\n' {
		patterns = append(patterns, '\n')
	}
	if strings.Contains("\n"+string(patterns), "\n"+line) {
		return nil
	}
	return atomicfile.Write(r.ExcludeFile(), append(patterns, line...), 0o666)
}
