package cite

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/memory"
	"memo/memory/stamp"
)

// A Revision is what a change does to one lesson. Before is nil for a new one, and After for one
// that was removed or archived. Their paths differ if it was moved.
type Revision struct{ Before, After *memory.Lesson }

// Path returns where the lesson is, or else where it was.
func (r Revision) Path() string { return cmp.Or(r.After, r.Before).Path }

// Revisions returns the lessons that a change adds, edits, moves or removes, by path, and the other
// files that it touches. What git ignores or memo keeps local is no part of a change.
func (c *Checker) Revisions(ctx context.Context, change Change) (revisions []Revision, others []string, err error) {
	s, err := c.surveyOfToday(ctx, Request{Staged: change.Staged})
	if err != nil {
		return nil, nil, err
	}
	var deltas []git.Delta
	switch {
	case change.Base == "" || change.Base == c.head():
		deltas = s.pending()
	case change.Staged:
		deltas, err = c.repo.Staged(ctx, change.Base)
	default:
		deltas, err = c.repo.Uncommitted(ctx, change.Base)
	}
	s.fail(err)
	var paths, blobs []string // for each delta: the blob before, and after
	former := map[string]func() []byte{}
	for _, d := range deltas {
		if paths = append(paths, d.Path); d.Before != "" {
			former[d.Path] = func() (content []byte) {
				s.readBlobs([]string{d.Before}, func(_ int, data []byte) { content = slices.Clone(data) })
				return content
			}
		}
	}
	store := c.store.IncludingAsOf(paths, former)
	deltas = filter(deltas, func(d git.Delta) bool {
		file, inMemory := store.Classify(d.Path)
		if !inMemory {
			others = append(others, d.Path)
		}
		return inMemory && !file.Folder.Archived && (d.Before != "" || d.After != git.Unhashed || !memory.IsLocal(d.Path))
	})
	for _, d := range deltas {
		if blobs = append(blobs, d.Before, d.After); d.After == git.Unhashed || d.Mode == git.Symlink {
			blobs[len(blobs)-1] = ""
		}
	}
	sides := [2]map[string]*memory.Lesson{{}, {}}
	add := func(side int, file string, content []byte) {
		for _, lesson := range lessonsIn(store, file, content) {
			sides[side][lesson.Path] = lesson
		}
	}
	s.readBlobs(blobs, func(i int, data []byte) { add(i%2, deltas[i/2].Path, slices.Clone(data)) })
	for i, d := range deltas {
		if d.After != "" && blobs[2*i+1] == "" {
			if content, err := store.ReadBytes(d.Path); err == nil { // one that cannot be read is served to nobody
				add(1, d.Path, content)
			}
		}
	}
	renames, err := c.repo.Renames(ctx, deltas, nil)
	if s.fail(err); s.err != nil {
		return nil, nil, s.err
	}
	return pairVersions(sides[0], sides[1], renames), others, nil
}

// lessonsIn returns the lessons that a memory file with this content holds: itself, or its sections.
func lessonsIn(store *memory.Store, path string, content []byte) (lessons []*memory.Lesson) {
	file, _ := store.Classify(path)
	file.Folder.Put(file.Name, stamp.Empty, content)
	for _, held := range file.Folder.Files {
		if held.IsSection() {
			if lesson, err := store.Lesson(held); err == nil {
				lessons = append(lessons, lesson)
			}
		} else if doc, err := memory.Decode(path, content); err == nil {
			lessons = append(lessons, &memory.Lesson{Document: doc, Header: held.Heeding(memory.NewLesson(doc).Header)})
		}
	}
	return lessons
}

func pairVersions(before, after map[string]*memory.Lesson, renames map[string]string) (revisions []Revision) {
	for _, old := range slices.Sorted(maps.Keys(before)) {
		file := memory.FileOf(old)
		now := cmp.Or(renames[file], file) + old[len(file):]
		if after[now] == nil || now != old || strings.TrimSpace(after[now].Text) != strings.TrimSpace(before[old].Text) {
			revisions = append(revisions, Revision{before[old], after[now]})
		}
		delete(after, now)
	}
	for _, lesson := range after {
		revisions = append(revisions, Revision{After: lesson})
	}
	slices.SortFunc(revisions, func(a, b Revision) int { return cmp.Compare(a.Path(), b.Path()) })
	return revisions
}

// CommittedTogether returns the lessons that the next commit writes or rewords while it also changes
// code that they name, unless they were confirmed against that code.
func (c *Checker) CommittedTogether(ctx context.Context) ([]Disturbance, error) {
	change := Change{Staged: true}
	revisions, others, err := c.Revisions(ctx, change)
	if err != nil || len(others) == 0 || len(c.repo.MergeHeads()) > 0 { // a merge brings what others committed
		return nil, err
	}
	var bases []Basis
	for _, r := range revisions {
		if r.After != nil && (r.Before == nil || !SameLesson(r.Before.Document, r.After.Document)) {
			bases = append(bases, BasisOf(r.After.Document))
		}
	}
	disturbed, err := c.Disturbed(ctx, change, bases)
	return slices.DeleteFunc(disturbed, func(d Disturbance) bool { return d.Confirmed }), err
}
