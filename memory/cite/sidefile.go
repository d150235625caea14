package cite

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memo/memory"
)

// The files that hold the answers for lessons which cannot have frontmatter. The first is tracked.
// The second is for private lessons, and is kept out of git.
const (
	SideFileName        = ".memo-rechecked"
	PrivateSideFileName = SideFileName + ".local"
)

// IsSideFile reports whether a file is named as one of those.
func IsSideFile(file string) bool {
	return path.Base(file) == SideFileName || path.Base(file) == PrivateSideFileName
}

// SideFileOf returns the side file for the lessons of a root. That of a root outside the work tree
// lies in the root itself.
func SideFileOf(root *memory.Root, private bool) string {
	switch {
	case !filepath.IsLocal(root.Path) && root.IsFile():
		return path.Join(path.Dir(root.Path), PrivateSideFileName)
	case !filepath.IsLocal(root.Path):
		return path.Join(root.Path, PrivateSideFileName)
	case private:
		return PrivateSideFileName
	}
	return SideFileName
}

// A SideFile has answers by [Basis.Key]. After a merge, a lesson may have several.
type SideFile map[string][]SideAnswer

// A SideAnswer is what the keys verified and recheck would hold.
type SideAnswer struct{ Date, Answer string }

// ParseSideFile passes over all but answers, so that one with a merge conflict has those of both sides.
func ParseSideFile(text string) SideFile {
	side := SideFile{}
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 3 && Status(words[2]).Settled() {
			side[words[0]] = append(side[words[0]], SideAnswer{words[1], strings.Join(words[2:], " ")})
		}
	}
	return side
}

// String returns the file's text. It is sorted, so that branches seldom write at the same place.
func (f SideFile) String() string {
	lines := []string{"# Written by memo confirm, for lessons that cannot hold frontmatter. memo index settles a conflict here.\n"}
	for key, answers := range f {
		for _, a := range answers {
			lines = append(lines, key+" "+a.Date+" "+a.Answer+"\n")
		}
	}
	slices.Sort(lines[1:])
	return strings.Join(slices.Compact(lines), "")
}

// Key tells a lesson by its text, wherever it stands. Of a cited path only the base name counts.
func (b Basis) Key() string {
	parts := []string{b.claim}
	for _, c := range filter(b.files, isFileName) {
		parts = append(parts, path.Base(c.Name))
	}
	return digest(claimLength, parts...)
}

// SideFiles lists the side files that the store may have.
func (c *Checker) SideFiles() []string {
	files := map[string]bool{}
	for _, root := range c.store.Roots {
		files[SideFileOf(root, false)], files[SideFileOf(root, true)] = true, true
	}
	return slices.Sorted(maps.Keys(files))
}

func (c *Checker) readSideFiles() SideFile {
	var text strings.Builder
	for _, file := range c.SideFiles() {
		if doc, err := c.store.Read(file); err == nil {
			text.WriteString(doc.Text + "\n")
		} else if !errors.Is(err, fs.ErrNotExist) {
			c.store.Warnf("%v", err)
		}
	}
	return ParseSideFile(text.String())
}

// Renewed returns the day on which a side file says that a lesson was last confirmed, if that is later than latest.
func (c *Checker) Renewed(lesson string, latest time.Time) time.Time {
	if len(c.side()) == 0 {
		return latest
	}
	doc, err := c.store.Read(lesson)
	if err != nil {
		return latest
	}
	for _, a := range c.side()[BasisOf(doc).Key()] {
		if day, _ := memory.ParseDate(a.Date); strings.HasPrefix(a.Answer, string(Confirmed)) && day.After(latest) {
			latest = day
		}
	}
	return latest
}
