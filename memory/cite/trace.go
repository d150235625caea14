package cite

import (
	"context"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/git/timeline"
	"memo/internal/parallel"
	"memo/memory"
)

// A Trace is what has happened to a lesson's grounds since just before it was saved. Half of the
// false lessons were false already then: a finding is often committed with its fix.
type Trace struct {
	Saved *Commit // the first to hold most of its lines; nil if none does
	// Files counts the files that it rests on, and Edited those that have changed in any way.
	Files, Edited int
	// Changed lists the grounds that differ since it was saved, and ChangedWith those that only
	// the commit which saved it changed.
	Changed, ChangedWith []Ground
	Churn                []Churn
}

// Churn is a cited file that is still there but has lost much of what it held when the lesson
// was saved. Only some three in ten such lessons are wrong.
type Churn struct {
	Path           string
	Lines, Deleted int // different lines of code then, and how many of them are gone
}

// churnOf counts a file as rewritten once it has lost half its lines, unless it was so short
// that one edit would do that.
func churnOf(path string, then, now *sourceFile) (churn Churn, rewritten bool) {
	const minLines = 20
	churn.Path = path
	seen := map[string]bool{"": true}
	for i, gone := range then.newSince(now) {
		if line := then.bare[i]; !seen[line] {
			if seen[line], churn.Lines = true, churn.Lines+1; gone {
				churn.Deleted++
			}
		}
	}
	return churn, churn.Lines >= minLines && 2*churn.Deleted >= churn.Lines
}

// Traces returns the trace of each lesson, up to the work tree.
func (c *Checker) Traces(ctx context.Context, bases []Basis) ([]Trace, error) {
	code, err := c.codebase(ctx, Request{})
	if err != nil {
		return nil, err
	}
	origins, questions := code.lessonOrigins(bases), make([]datedBasis, len(bases))
	for i, since := range origins {
		if questions[i] = (datedBasis{Basis: bases[i], committed: since.committed}); since.at != timeline.Nowhere {
			questions[i].commit = code.past.Commit(since.at).Name
		}
	}
	traces := kept(code, "traces", questions, code.traces)
	for i, since := range origins {
		if since.committed {
			traces[i].Saved = code.commit(since.at)
		}
	}
	return traces, code.err
}

// A datedBasis has its origin in a form that outlasts a timeline.
type datedBasis struct {
	Basis
	commit    string
	committed bool
}

func (c *codebase) traces(lessons []datedBasis) []Trace {
	bases, origins := make([]Basis, len(lessons)), make([]origin, len(lessons))
	for i, lesson := range lessons {
		bases[i], origins[i] = lesson.Basis, origin{c.past.Find(lesson.commit), lesson.committed}
	}
	footings, _ := c.footings(bases)
	var versions []git.TrackedFile
	for i := range bases {
		footings[i] = filter(footings[i], func(f footing) bool { return f.file.Path != "" && f.lines.end == 0 })
		for _, f := range footings[i] {
			before, saved := c.versionsAround(f.file, origins[i])
			versions = append(versions, before, saved)
		}
	}
	c.load(versions)
	traces := make([]Trace, len(bases))
	parallel.Each(len(bases), func(i int) {
		for _, f := range footings[i] {
			c.trace(&traces[i], &bases[i], f, origins[i])
		}
	})
	return traces
}

// trace adds what has happened to one ground.
func (c *codebase) trace(t *Trace, b *Basis, f footing, since origin) {
	before, saved := c.versionsAround(f.file, since)
	if t.Files++; before == f.file && saved == f.file {
		return
	}
	t.Edited++
	if then := f.in(c.sources[saved], b); then.digest != f.digest {
		t.Changed = append(t.Changed, f.narrowed(then))
	} else if then := f.in(c.sources[before], b); then.digest != f.digest {
		t.ChangedWith = append(t.ChangedWith, f.narrowed(then))
	}
	if f.cited && saved != f.file && isCode(f.Path) {
		if churn, rewritten := churnOf(f.Path, c.sources[saved], c.sources[f.file]); rewritten {
			t.Churn = append(t.Churn, churn)
		}
	}
}

// versionsAround returns a file as it was just before a lesson was saved, and just after. One that
// came with the lesson was not mended by that commit, so it has no earlier version.
func (c *codebase) versionsAround(now git.TrackedFile, since origin) (before, saved git.TrackedFile) {
	history := c.past.File(now.Path)
	before, saved = now, now
	if since.committed || since.at != c.tip { // or else its author saw what is pending too
		saved.Blob = c.past.At(history, since.at).Blob
	}
	if before = saved; since.committed {
		if earlier := c.past.At(history, c.past.Parent(since.at)).Blob; earlier != "" {
			before.Blob = earlier
		}
	}
	return before, saved
}

// lessonOrigins dates each lesson by the first version of its file that has half of its lines, so
// that neither a stamp, a fix nor a neighbouring entry makes it look new.
func (s *survey) lessonOrigins(bases []Basis) []origin {
	lines := loadBlobCache(s, codeCache(s.checker.store), "lines", linesOf)
	defer lines.save()
	lineages, undated, wanted := map[string][]timeline.Version{}, map[string][]int{}, &nameSet{members: map[nameHash]bool{}}
	var blobs []string
	for i, b := range bases {
		file := memory.FileOf(b.Path)
		if undated[file] = append(undated[file], i); len(undated[file]) == 1 {
			lineages[file] = s.lineage(file)
			for _, version := range lineages[file] {
				blobs = append(blobs, version.Blob)
			}
		}
		for line := range b.lines.all() {
			wanted.add(line)
		}
	}
	lines.read(blobs)
	origins, held := make([]origin, len(bases)), map[nameHash]string{} // the last blob to hold each line
	for file, left := range undated {
		for _, version := range lineages[file] {
			wanted.eachIn(lines.of[version.Blob], func(line nameHash) { held[line] = version.Blob })
			left = slices.DeleteFunc(left, func(i int) bool {
				count := 0
				for line := range bases[i].lines.all() {
					if held[line] == version.Blob {
						count++
					}
				}
				origins[i] = origin{at: version.At, committed: true}
				return 2*count*hashBytes >= len(bases[i].lines)
			})
		}
		for _, i := range left {
			origins[i] = origin{at: s.lastWritten(bases[i].Path)}
		}
	}
	return origins
}

// linesOf returns the hashes of the lines of a text that are not blank.
func linesOf(text string) (hashes nameList) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			hashes = hashes.with(hashName(line))
		}
	}
	return hashes
}

// A Touch is a commit that changed files which a lesson rests on.
type Touch struct {
	Commit
	Paths []string
	// Saved says that it is the commit that saved the lesson, which is listed whatever it changed.
	Saved bool
}

// touches lists the commits from a lesson's origin on that changed the files, oldest first.
func (s *survey) touches(files []string, since origin) []Touch {
	paths, later := map[timeline.Point][]string{}, s.descendants(since.at)
	var points []timeline.Point
	if since.committed {
		points = append(points, since.at)
	}
	for _, file := range files {
		for _, v := range s.past.File(file).Versions {
			// A commit of another branch may be older than the lesson and still have come after it.
			came := later.Has(v.At) || s.past.Compare(v.At, since.at) > 0
			if came && s.history.Has(v.At) && (v.At == since.at && since.committed || v.At != since.at && !s.past.IsMerge(v.At)) {
				points, paths[v.At] = append(points, v.At), append(paths[v.At], file)
			}
		}
	}
	slices.SortFunc(points, s.past.Compare)
	var touches []Touch
	for _, at := range slices.Compact(points) {
		touches = append(touches, Touch{*s.commit(at), paths[at], at == since.at})
	}
	return touches
}
