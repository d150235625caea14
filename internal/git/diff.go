package git

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A FileDiff is what a diff does to one file.
type FileDiff struct {
	Path    string
	Added   []Line
	Removed []string
}

// Line is a line of a file, numbered from 1, without its ending.
type Line struct {
	Number int
	Text   string
}

// ParsePatch reads a git diff made with no context lines and no path prefixes.
func ParsePatch(patch string) []FileDiff {
	var changes []FileDiff
	number := 0 // of the next added line; 0 in a file's header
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
			_, after, _ := strings.Cut(line, " +")
			_, _ = fmt.Sscanf(after, "%d", &number)
			number = max(number, 1)
		case number == 0:
			if renamed, ok := strings.CutPrefix(line, "rename to "); ok {
				change.Path = unquotePath(renamed)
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
