package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// A Touch is a commit with what it changed under some paths.
type Touch struct {
	Commit
	Author  string
	Changes []Change
}

// Touching lists the commits on HEAD that changed files at or under the paths,
// newest first and at most limit of them, or all for 0. It reads no blobs, so a
// move is a deletion and an addition.
func (r *Repo) Touching(ctx context.Context, limit int, paths []string) ([]Touch, error) {
	if len(paths) == 0 || r.Head().Commit == "" {
		return nil, nil
	}
	args := []string{
		"log", "--raw", "-z", "--root", "--no-abbrev", "--no-renames", "--no-merges", "--date-order",
		"--no-show-signature", "--no-color", "--encoding=UTF-8", "--format=%H%x00%ct%x00%an%x00%s",
	}
	if limit > 0 {
		args = append(args, "--max-count="+strconv.Itoa(limit))
	}
	out, err := r.Git(ctx, nil, slices.Concat(args, []string{"HEAD", "--"}, literal(paths))...)
	var touches []Touch
	for fields := Fields(out); len(fields) >= 2; {
		first := strings.TrimPrefix(fields[0], "\n")
		if last := len(touches) - 1; last >= 0 && strings.HasPrefix(first, ":") {
			touches[last].Changes = append(touches[last].Changes, parseChange(first, fields[1]))
			fields = fields[2:]
		} else if len(fields) >= 4 {
			touches = append(touches, Touch{Commit: Commit{Name: first, Committed: unixTime(fields[1]), Subject: fields[3]}, Author: fields[2]})
			fields = fields[4:]
		} else {
			break
		}
	}
	return touches, err
}
