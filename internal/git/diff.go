package git

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"memo/internal/parallel"
)

// A FileDiff is what a diff does to one file.
type FileDiff struct {
	Path    string
	From    string // the path that it was renamed from, if it was
	Added   []Line
	Removed []string

	// For a file that git called binary and gave no lines of: its blobs before and after.
	hidden []string
}

// Line is a line of a file, numbered from 1, without its ending.
type Line struct {
	Number int
	Text   string
}

// WorkTreeDiff returns how the tracked files differ from the commit base, which is "" before
// the first commit. It looks also at those that git was told not to.
func (r *Repo) WorkTreeDiff(ctx context.Context, base string) ([]FileDiff, error) {
	var diffs, unwatched []FileDiff
	var compared, hashed error
	parallel.Both(
		func() { diffs, compared = r.indexDiff(ctx, base, true) },
		func() { unwatched, hashed = r.unwatchedDiff(ctx, base) })
	return withUnwatched(diffs, unwatched), cmp.Or(compared, hashed)
}

// StagedDiff is [Repo.WorkTreeDiff] for the index.
func (r *Repo) StagedDiff(ctx context.Context, base string) ([]FileDiff, error) {
	return r.indexDiff(ctx, base, false, "--cached")
}

// indexDiff uses diff-index, which unlike git diff never refreshes the index.
func (r *Repo) indexDiff(ctx context.Context, base string, onDisk bool, options ...string) ([]FileDiff, error) {
	base, err := r.orEmptyTree(ctx, base)
	if err != nil {
		return nil, err
	}
	return r.diff(ctx, onDisk, "", "diff-index", append(options, "-M", "--end-of-options", base, "--")...)
}

// CommitDiffs returns the diffs of the commits one after another. A merge has none.
func (r *Repo) CommitDiffs(ctx context.Context, commits []string) ([]FileDiff, error) {
	return r.diff(ctx, false, strings.Join(commits, "\n")+"\n", "diff-tree", "-M", "--stdin", "-r", "--root", "--no-commit-id")
}

// DiffsMatching returns the diffs on HEAD, at or under the paths, that add or remove a line
// which matches a POSIX regular expression in either case.
func (r *Repo) DiffsMatching(ctx context.Context, expression string, paths []string) ([]FileDiff, error) {
	return r.diff(ctx, false, "", "log", under(paths, "--format=", "--no-renames", "--regexp-ignore-case", "-G"+expression)...)
}

// diff runs a command that prints patches, in one form whatever the user's settings. With
// onDisk, their new side is the work tree.
func (r *Repo) diff(ctx context.Context, onDisk bool, stdin, command string, args ...string) ([]FileDiff, error) {
	patch, err := r.run(ctx, stdin, append([]string{
		command, "-U0", "--full-index", "--no-prefix", "--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty",
	}, args...)...)
	if err != nil {
		return nil, err
	}
	diffs := parsePatch(patch)
	return diffs, r.fillHidden(ctx, diffs, onDisk)
}

// fillHidden supplies the lines of the text files that git calls binary because an attribute
// says so. Its own --text would print every image too.
func (r *Repo) fillHidden(ctx context.Context, diffs []FileDiff, onDisk bool) error {
	var blobs []string
	for _, diff := range diffs {
		blobs = append(blobs, diff.hidden...)
	}
	texts := make([]string, len(blobs))
	keep := func(i int, data []byte) {
		if !IsBinary(data) {
			texts[i] = string(data)
		}
	}
	err := r.Blobs(ctx, blobs, keep)
	for i, diff := range diffs {
		if diff.hidden == nil {
			continue
		}
		if onDisk {
			keep(1, r.ReadFile(diff.Path, nil))
		}
		diffs[i], texts = compareLines(diff.Path, texts[0], texts[1]), texts[2:]
		diffs[i].From = diff.From
	}
	return err
}

// compareLines returns the lines that only one of two texts has, whatever their order.
func compareLines(path, before, after string) FileDiff {
	diff, unmatched, old := AddedFile(path, after), map[string]int{}, AddedFile(path, before).Added
	for _, line := range old {
		unmatched[line.Text]++
	}
	diff.Added = slices.DeleteFunc(diff.Added, func(line Line) bool {
		unmatched[line.Text]--
		return unmatched[line.Text] >= 0
	})
	for _, line := range old {
		if unmatched[line.Text]--; unmatched[line.Text] >= 0 {
			diff.Removed = append(diff.Removed, line.Text)
		}
	}
	return diff
}

// parsePatch reads a git diff made with no context lines and no path prefixes.
func parsePatch(patch string) []FileDiff {
	var changes []FileDiff
	var before, after string // the blobs of the present file
	number := 0              // of the next added line; 0 in a file's header
	for line := range strings.Lines(patch) {
		line = strings.TrimRight(line, "\r\n")
		if both, ok := strings.CutPrefix(line, "diff --git "); ok {
			// The two names are the same, unless a "rename to" follows.
			changes, number = append(changes, FileDiff{Path: unquotePath(both[:len(both)/2])}), 0
		}
		if len(changes) == 0 {
			continue
		}
		change := &changes[len(changes)-1]
		switch {
		case strings.HasPrefix(line, "@@ "):
			_, position, _ := strings.Cut(line, " +")
			_, _ = fmt.Sscanf(position, "%d", &number)
			number = max(number, 1)
		case number == 0:
			if renamed, ok := strings.CutPrefix(line, "rename to "); ok {
				change.Path = unquotePath(renamed)
			} else if former, ok := strings.CutPrefix(line, "rename from "); ok {
				change.From = unquotePath(former)
			} else if words := strings.Fields(line); len(words) >= 2 && words[0] == "index" {
				before, after, _ = strings.Cut(words[1], "..")
			} else if strings.HasPrefix(line, "Binary files ") {
				change.hidden = []string{before, after}
			}
		case strings.HasPrefix(line, "+"):
			change.Added = append(change.Added, Line{number, line[1:]})
			number++
		case strings.HasPrefix(line, "-"):
			change.Removed = append(change.Removed, line[1:])
		}
	}
	return changes
}

func unquotePath(path string) string {
	if name, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return name
	}
	return path
}

// Fresh returns the added lines that no removed line matches, indentation aside.
func (c FileDiff) Fresh() (lines []Line) {
	removed := map[string]int{}
	for _, text := range c.Removed {
		removed[strings.TrimSpace(text)]++
	}
	for _, line := range c.Added {
		if text := strings.TrimSpace(line.Text); removed[text] > 0 {
			removed[text]--
		} else {
			lines = append(lines, line)
		}
	}
	return lines
}

// AddedFile returns the change that adds a text file whole.
func AddedFile(path, text string) FileDiff {
	change := FileDiff{Path: path}
	for line := range strings.Lines(text) {
		change.Added = append(change.Added, Line{len(change.Added) + 1, strings.TrimRight(line, "\r\n")})
	}
	return change
}

// Narrow narrows changes to the files that the steps touch, and to the lines that they add
// or remove. Lines go by their text alone, since a later step may move them.
func Narrow(changes, steps []FileDiff) (kept []FileDiff) {
	touched, added, removed := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, step := range steps {
		touched[step.Path] = true
		for _, line := range step.Added {
			added[line.Text] = true
		}
		for _, line := range step.Removed {
			removed[line] = true
		}
	}
	for _, change := range changes {
		if touched[change.Path] {
			change.Added = slices.DeleteFunc(slices.Clone(change.Added), func(line Line) bool { return !added[line.Text] })
			change.Removed = slices.DeleteFunc(slices.Clone(change.Removed), func(line string) bool { return !removed[line] })
			kept = append(kept, change)
		}
	}
	return kept
}

// allowMark on a line keeps patterns and the placeholder check off it.
const allowMark = "memo:allow"

// Flag returns "path:line: text" for each added line that matches and is not marked memo:allow.
func (c FileDiff) Flag(matches func(text string) bool) []string {
	var flagged []string
	for _, line := range c.Added {
		if matches(line.Text) && !strings.Contains(line.Text, allowMark) {
			flagged = append(flagged, fmt.Sprintf("%s:%d: %s", c.Path, line.Number, strings.TrimSpace(line.Text)))
		}
	}
	return flagged
}
