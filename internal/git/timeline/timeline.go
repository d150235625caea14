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
	"math"
	"slices"
	"sort"
	"strings"
	"sync"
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
	history
	// TipsOnly says that the ancestors are left out, because the clone lacks their trees.
	TipsOnly bool

	points map[string]Point
	spans  sync.Map // by path: []span, for the files that versionAt could not scan
}

// history is the part of a Timeline that is cached.
type history struct {
	// Files holds every path that any commit has, sorted.
	Files   []PathHistory
	commits []commit
}

type commit struct {
	name, subject       string
	authored, committed time.Time
	parents             []Point

	depth int32 `cache:"-"` // the length of the longest path to a root
	// First parents form a forest. Numbered in preorder, the commits that lead
	// back to this one are those from enter up to leave.
	enter, leave int32 `cache:"-"`
}

// A PathHistory is everything that happened at one path.
type PathHistory struct {
	Path     string
	Versions []Version // ordered by At
}

// A Version is what a commit put at a path. Blob is "" if it deleted the file.
type Version struct {
	Blob string
	At   Point
	Mode git.Mode
}

// Find returns the Point of a commit, given its full name, or Nowhere.
func (t *Timeline) Find(name string) Point {
	if p, ok := t.points[name]; ok {
		return p
	}
	return Nowhere
}

// Commit describes the commit at p. For its parents, see Parents.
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

// Parents returns all the parents of p, which the caller must not change.
func (t *Timeline) Parents(p Point) []Point { return t.commits[p].parents }

// IsMerge reports whether p has several parents. Its versions then mostly repeat
// those of the branch that it merged.
func (t *Timeline) IsMerge(p Point) bool { return len(t.commits[p].parents) > 1 }

// Compare orders commits, ancestors first and Nowhere before all. Unlike the order of
// Points, it does not depend on when each commit was first read.
func (t *Timeline) Compare(p, q Point) int {
	if p == Nowhere || q == Nowhere {
		return cmp.Compare(p, q)
	}
	a, b := &t.commits[p], &t.commits[q]
	return cmp.Or(cmp.Compare(a.depth, b.depth), a.committed.Compare(b.committed), strings.Compare(a.name, b.name))
}

// File returns the file at path. It has no versions if no commit holds it.
func (t *Timeline) File(path string) PathHistory {
	if i, found := t.search(path); found {
		return t.Files[i]
	}
	return PathHistory{Path: path}
}

// Under returns the files in a folder and its subfolders; "." is the top.
func (t *Timeline) Under(dir string) []PathHistory {
	if dir == "." {
		return t.Files
	}
	start, _ := t.search(dir + "/")
	end, _ := t.search(dir + "0") // '0' follows '/'
	return t.Files[start:end]
}

func (t *Timeline) search(path string) (int, bool) {
	return slices.BinarySearchFunc(t.Files, path, func(f PathHistory, path string) int { return strings.Compare(f.Path, path) })
}

// At returns the version of f that the commit at p holds. Its Blob is "" if there is none.
func (t *Timeline) At(f PathHistory, p Point) Version {
	if i := t.versionAt(f, p); i >= 0 {
		return f.Versions[i]
	}
	return Version{At: Nowhere}
}

// search returns how many versions of f come before p, and whether the next is at p.
func (f PathHistory) search(p Point) (int, bool) {
	return slices.BinarySearchFunc(f.Versions, p, func(v Version, p Point) int { return cmp.Compare(v.At, p) })
}

// maxScan is how many versions of other branches are stepped over before an index pays.
const maxScan = 16

// versionAt returns the position of the last version along the first parents of p, or -1.
func (t *Timeline) versionAt(f PathHistory, p Point) int {
	end, _ := f.search(p + 1)
	for i := end - 1; i >= max(end-maxScan, 0); i-- {
		if c := &t.commits[f.Versions[i].At]; c.enter <= t.commits[p].enter && t.commits[p].enter < c.leave {
			return i
		}
	}
	if end <= maxScan {
		return -1
	}
	known, found := t.spans.Load(f.Path)
	if !found {
		known, _ = t.spans.LoadOrStore(f.Path, t.spansOf(f))
	}
	spans := known.([]span)
	return spans[sort.Search(len(spans), func(i int) bool { return spans[i].from > t.commits[p].enter })-1].version
}

// A span says which version the commits hold from one preorder number up to the next span's.
type span struct {
	from    int32
	version int
}

func (t *Timeline) spansOf(f PathHistory) []span {
	commit := func(version int) *commit { return &t.commits[f.Versions[version].At] }
	order := make([]int, len(f.Versions))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(commit(a).enter, commit(b).enter) })
	spans, open := []span{{0, -1}}, []int{-1} // the versions that later ones lead back to
	closeUpTo := func(place int32) {
		for last := len(open) - 1; last > 0 && commit(open[last]).leave <= place; last-- {
			spans, open = append(spans, span{commit(open[last]).leave, open[last-1]}), open[:last]
		}
	}
	for _, version := range order {
		closeUpTo(commit(version).enter)
		spans, open = append(spans, span{commit(version).enter, version}), append(open, version)
	}
	closeUpTo(math.MaxInt32)
	return spans
}

// Tree lists the files that the commit at p holds, sorted.
func (t *Timeline) Tree(p Point) []git.TrackedFile {
	files := make([]git.TrackedFile, 0, len(t.Files))
	for _, f := range t.Files {
		if v := t.At(f, p); v.Blob != "" {
			files = append(files, git.TrackedFile{Path: f.Path, Blob: v.Blob, Mode: v.Mode})
		}
	}
	return files
}

// Changes returns how the commit at p differs from its first parent.
func (t *Timeline) Changes(p Point) (changes []git.Delta) {
	for _, f := range t.Files {
		if i, found := f.search(p); found {
			changes = append(changes, git.Delta{Path: f.Path, Before: t.At(f, t.Parent(p)).Blob, After: f.Versions[i].Blob, Mode: f.Versions[i].Mode})
		}
	}
	return changes
}

// A Set is a set of commits.
type Set []bool

// Has reports whether p is in the set.
func (s Set) Has(p Point) bool { return p != Nowhere && s[p] }

// Ancestors returns the named commits and all that they descend from.
func (t *Timeline) Ancestors(tips []string) Set {
	set := make(Set, len(t.commits))
	for _, tip := range tips {
		if p := t.Find(tip); p != Nowhere {
			set[p] = true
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
func (t *Timeline) HeldBy(commits []Point, each func(PathHistory, Version)) {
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
		for _, v := range f.Versions {
			c := &t.commits[v.At]
			leading := before[c.leave] - before[c.enter]
			holders = append(holders, leading)
			if replaced := t.versionAt(f, t.Parent(v.At)); replaced >= 0 {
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
func (t *Timeline) Last(f PathHistory, within Set, counts func(before, after Version) bool) Point {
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
