// Package timeline knows which version of which file every commit holds.
//
// It asks git once about each commit and keeps the answers, which never change,
// so that questions about the past cost no process and a new commit costs two.
// Each commit is stored as its difference from its first parent: the state of a
// file at a commit is then the last version along that commit's first parents,
// exactly, whatever merges did.
package timeline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"memo/internal/git"
)

// A Point is a commit's place in a Timeline. Parents come before children.
type Point int32

// Nowhere is the Point before the first commit. It holds no files.
const Nowhere Point = -1

// A Timeline is a set of commits with all their ancestors. It may hold commits
// of other branches too, so questions take a Point or a Set. It never changes,
// and is safe for concurrent use.
type Timeline struct {
	// Files holds every path that any commit has, sorted.
	Files []File
	// TipsOnly says that the ancestors are left out, because the clone lacks their trees.
	TipsOnly bool

	commits []commit
	points  map[string]Point
}

type commit struct {
	name, subject       string
	authored, committed time.Time
	parents             []Point

	depth int32 // the length of the longest path to a root
	// First parents form a forest. Numbered in preorder, the commits that lead
	// back to this one are those from enter up to leave.
	enter, leave int32
}

// A File is everything that happened at one path.
type File struct {
	Path     string
	Versions []Version // ordered by At
}

// A Version is what a commit put at a path. Blob is "" if it deleted the file.
type Version struct {
	Blob string
	At   Point
	Mode git.Mode
}

// Find returns the Point of a commit, given its full name.
func (t *Timeline) Find(name string) (Point, bool) {
	if p, ok := t.points[name]; ok {
		return p, true
	}
	return Nowhere, false
}

// Commit describes the commit at p. For its parents, see Parent.
func (t *Timeline) Commit(p Point) git.Commit {
	c := &t.commits[p]
	return git.Commit{Name: c.name, Subject: c.subject, Authored: c.authored, Committed: c.committed}
}

// Parent returns the first parent of p.
func (t *Timeline) Parent(p Point) Point {
	if parents := t.commits[p].parents; len(parents) > 0 {
		return parents[0]
	}
	return Nowhere
}

// IsMerge reports whether p has several parents. Its versions then mostly repeat
// those of the branch that it merged.
func (t *Timeline) IsMerge(p Point) bool { return len(t.commits[p].parents) > 1 }

// Compare orders commits, ancestors first. Unlike the order of Points, it does
// not depend on when each commit was first read.
func (t *Timeline) Compare(p, q Point) int {
	a, b := &t.commits[p], &t.commits[q]
	return cmp.Or(cmp.Compare(a.depth, b.depth), a.committed.Compare(b.committed), strings.Compare(a.name, b.name))
}

// File returns the file at path. It has no versions if no commit holds it.
func (t *Timeline) File(path string) File {
	if i := t.search(path); i < len(t.Files) && t.Files[i].Path == path {
		return t.Files[i]
	}
	return File{Path: path}
}

// Under returns the files in a folder and its subfolders; "." is the top.
func (t *Timeline) Under(dir string) []File {
	if dir == "." {
		return t.Files
	}
	return t.Files[t.search(dir+"/"):t.search(dir+"0")] // '0' follows '/'
}

func (t *Timeline) search(path string) int {
	i, _ := slices.BinarySearchFunc(t.Files, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
	return i
}

// At returns the version of f that the commit at p holds. Its Blob is "" if there is none.
func (t *Timeline) At(f File, p Point) Version {
	if i := t.versionAt(f.Versions, p); i >= 0 {
		return f.Versions[i]
	}
	return Version{At: Nowhere}
}

func (t *Timeline) versionAt(versions []Version, p Point) int {
	if p == Nowhere {
		return -1
	}
	place := t.commits[p].enter
	for i, v := range slices.Backward(versions) {
		if c := &t.commits[v.At]; c.enter <= place && place < c.leave {
			return i
		}
	}
	return -1
}

// Tree lists the files that the commit at p holds, sorted.
func (t *Timeline) Tree(p Point) (files []git.Entry) {
	for _, f := range t.Files {
		if v := t.At(f, p); v.Blob != "" {
			files = append(files, git.Entry{Path: f.Path, Blob: v.Blob, Mode: v.Mode})
		}
	}
	return files
}

// changes returns how the commit at p differs from its first parent.
func (t *Timeline) changes(p Point) (changes []git.Change) {
	for _, f := range t.Files {
		if i, found := slices.BinarySearchFunc(f.Versions, p, func(v Version, p Point) int { return cmp.Compare(v.At, p) }); found {
			changes = append(changes, git.Change{Path: f.Path, Before: t.At(f, t.Parent(p)).Blob, After: f.Versions[i].Blob, Mode: f.Versions[i].Mode})
		}
	}
	return changes
}

// A Set is a set of commits.
type Set []bool

// Has reports whether p is in the set.
func (s Set) Has(p Point) bool { return p != Nowhere && s[p] }

// Ancestors returns the tips and all that they descend from.
func (t *Timeline) Ancestors(tips ...Point) Set {
	set := make(Set, len(t.commits))
	for _, tip := range tips {
		if tip != Nowhere {
			set[tip] = true
		}
	}
	for p := range slices.Backward(set) {
		for _, parent := range t.commits[p].parents {
			set[parent] = set[parent] || set[p]
		}
	}
	return set
}

// Descendants returns p and all that descend from it; for Nowhere, every commit.
func (t *Timeline) Descendants(p Point) Set {
	set := make(Set, len(t.commits))
	for q := max(p, 0); int(q) < len(set); q++ {
		set[q] = p == Nowhere || q == p || slices.ContainsFunc(t.commits[q].parents, set.Has)
	}
	return set
}

// HeldBy calls each for every version of a file that at least one of the commits holds.
func (t *Timeline) HeldBy(commits []Point, each func(File, Version)) {
	// A version is held by the commits that lead back to it, less those that
	// meet a later version on the way. Running totals count both at once.
	before := make([]int32, len(t.commits)+1)
	for _, p := range commits {
		if p != Nowhere {
			before[t.commits[p].enter+1] = 1
		}
	}
	for i := range t.commits {
		before[i+1] += before[i]
	}
	var holders []int32
	for _, f := range t.Files {
		holders = holders[:0]
		for i, v := range f.Versions {
			c := &t.commits[v.At]
			leading := before[c.leave] - before[c.enter]
			holders = append(holders, leading)
			if replaced := t.versionAt(f.Versions[:i], v.At); replaced >= 0 {
				holders[replaced] -= leading
			}
		}
		for i, v := range f.Versions {
			if holders[i] > 0 && v.Blob != "" {
				each(f, v)
			}
		}
	}
}

// Last returns the latest commit within a set whose change to f is one that
// counts, or Nowhere. A merge is named only if no ordinary commit did it.
func (t *Timeline) Last(f File, within Set, counts func(before, after Version) bool) Point {
	last := Nowhere
	for _, v := range f.Versions {
		if !within.Has(v.At) || !counts(t.At(f, t.Parent(v.At)), v) {
			continue
		}
		switch {
		case last == Nowhere, t.IsMerge(last) && !t.IsMerge(v.At):
			last = v.At
		case t.IsMerge(last) == t.IsMerge(v.At) && t.Compare(v.At, last) > 0:
			last = v.At
		}
	}
	return last
}

// number works out what is not stored: depths, preorder numbers and the names' index.
func (t *Timeline) number() {
	t.points = make(map[string]Point, len(t.commits))
	sizes := make([]int32, len(t.commits))
	for p := Point(len(t.commits)) - 1; p >= 0; p-- {
		sizes[p]++
		if parent := t.Parent(p); parent != Nowhere {
			sizes[parent] += sizes[p]
		}
	}
	var nextRoot int32
	for p := range t.commits {
		c := &t.commits[p]
		t.points[c.name] = Point(p)
		free := &nextRoot
		if len(c.parents) > 0 {
			free = &t.commits[c.parents[0]].leave // grows as its children are placed
		}
		c.enter, c.leave = *free, *free+1
		*free += sizes[p]
		for _, parent := range c.parents {
			c.depth = max(c.depth, t.commits[parent].depth+1)
		}
	}
}
