package cite

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"memo/internal/git/timeline"
	"memo/memory"
	"memo/memory/stamp"
)

// Ages tells from when the age of a lesson runs.
type Ages struct {
	store *memory.Store
	dates func() (*Dates, error)
}

// Ages asks git only when a lesson without a date needs it and HEAD has moved.
func (c *Checker) Ages(ctx context.Context) *Ages {
	return &Ages{c.store, sync.OnceValues(func() (*Dates, error) { return c.Dates(ctx) })}
}

// Of returns dated, the latest date in the lesson's frontmatter, unless that is
// zero; else when its text was committed; else, for a file that git has not seen
// or cannot be asked about, when it was last saved.
func (a *Ages) Of(lesson string, dated time.Time) time.Time {
	var committed time.Time
	if dated.IsZero() {
		dates, _ := a.dates() // empty on failure
		committed, _ = dates.Changed(lesson)
	}
	return ageFrom(a.store, lesson, dated, committed)
}

func ageFrom(store *memory.Store, lesson string, dated, committed time.Time) time.Time {
	switch {
	case !dated.IsZero():
		return dated
	case !committed.IsZero():
		return committed
	}
	info, err := stamp.Stat(store.Abs(lesson))
	if err != nil {
		return time.Time{}
	}
	return time.Unix(0, info.ModTime)
}

// Dates says when each committed lesson was written.
type Dates struct {
	// DependsOn lists the files, besides HEAD and the settings, whose change could change a date.
	DependsOn []string

	paths   []stamp.Stamp // hashed and sorted, which loads many times faster than a map
	seconds []int64
}

// Dates returns the dates as of HEAD. It runs git only after HEAD has moved.
// Without git, no file has a date.
func (c *Checker) Dates(ctx context.Context) (*Dates, error) {
	if c.repo == nil || c.head() == "" {
		return &Dates{}, nil
	}
	saved := newWatchedCache[Dates](c, c.roots())
	dates, current := saved.load("dates")
	if current {
		return &dates, nil
	}
	written, err := c.written(ctx, func(string) bool { return true }, saved.watch)
	if err != nil {
		return &Dates{}, err
	}
	seconds := make(map[stamp.Stamp]int64, len(written))
	for file, date := range written {
		seconds[stamp.Empty.WithText(file)] = date.Unix()
	}
	dates = Dates{DependsOn: saved.watched, paths: slices.Sorted(maps.Keys(seconds))}
	for _, path := range dates.paths {
		dates.seconds = append(dates.seconds, seconds[path])
	}
	saved.save("dates", dates)
	return &dates, nil
}

// roots stamps the store's roots, which decide what is a lesson.
func (c *Checker) roots() stamp.Stamp {
	roots := stamp.Empty
	for _, root := range c.store.Roots {
		roots = roots.WithText(root.Path)
	}
	return roots
}

// written returns when the text that HEAD has in each of the wanted files, and in their sections, was written.
func (c *Checker) written(ctx context.Context, wanted func(file string) bool, watch func(path string)) (map[string]time.Time, error) {
	dates := map[string]time.Time{}
	_, err := c.judge(ctx, Request{Commit: c.head(), Watch: watch}, func(s *survey) []CheckedCitation {
		for file, at := range s.written(wanted) {
			dates[file] = time.Unix(s.past.Commit(at).Authored.Unix(), 0)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return dates, nil
}

// Changed returns when the committed text of a lesson was written, and whether HEAD holds the lesson.
func (d *Dates) Changed(lesson string) (time.Time, bool) {
	if i, found := slices.BinarySearch(d.paths, stamp.Empty.WithText(lesson)); found {
		return time.Unix(d.seconds[i], 0), true
	}
	return time.Time{}, false
}

// A firstVersion is the first commit that held a blob, and the file that held it there.
type firstVersion struct {
	file timeline.PathHistory
	timeline.Version
}

// written maps each wanted Markdown file of the tip to the commit that wrote its text. That is the
// first to hold it under any name; for a lesson, commits that left its wording as it was are
// passed over too. Going by content alone makes that so in every clone.
func (s *survey) written(wanted func(file string) bool) map[string]timeline.Point {
	first, present := map[string]firstVersion{}, map[string]string{}
	for _, f := range s.past.Files {
		if !memory.MayBeLesson(f.Path) {
			continue
		}
		if blob := s.past.At(f, s.tip).Blob; blob != "" && wanted(f.Path) {
			present[f.Path] = blob
		}
		for _, v := range f.Versions {
			if known, seen := first[v.Blob]; s.history.Has(v.At) && (!seen || s.past.Compare(v.At, known.At) < 0) {
				first[v.Blob] = firstVersion{f, v}
			}
		}
	}
	written, open := make(map[string]timeline.Point, len(present)), map[string]firstVersion{}
	for file, blob := range present {
		written[file] = first[blob].At
		if known, inMemory := s.checker.store.Classify(file); inMemory && !known.MayHoldSections() {
			open[file] = first[blob]
		}
	}

	s.dateSections(written, present)

	search := rewordingSearch{loadBlobCache(s, objectCache(s.checker.store), "wordings", wordingOf), map[timeline.Point]map[stamp.Stamp]string{}}
	defer search.save()
	for round := 0; len(open) > 0 && s.err == nil; round++ {
		search.prepare(open, round)
		for file, t := range open {
			if earlier := search.sameWording(t); earlier != "" {
				open[file], written[file] = first[earlier], first[earlier].At
			} else {
				delete(open, file)
			}
		}
	}
	return written
}

// A rewordingSearch steps back through the commits that changed lessons only mechanically.
type rewordingSearch struct {
	*blobCache[wording]
	deleted map[timeline.Point]map[stamp.Stamp]string // the blobs that a commit deleted, by wording
}

// replaced returns the blobs that the parents of a text's commit had at its path.
func (s rewordingSearch) replaced(t firstVersion) (blobs []string) {
	for _, parent := range s.past.Parents(t.At) {
		if blob := s.past.At(t.file, parent).Blob; blob != "" {
			blobs = append(blobs, blob)
		}
	}
	return blobs
}

// prepare reads what is needed to take each text one step back. Most lessons stop at once. For
// the few that go on it reads every version, so that a long run does not cost a process a step.
func (s rewordingSearch) prepare(texts map[string]firstVersion, round int) {
	const roundOfAllVersions = 2
	var blobs []string
	deleted := map[timeline.Point][]string{}
	for _, t := range texts {
		replaced, gone := s.replaced(t), s.deletedMarkdown()[deletionSite{at: t.At}]
		if replaced == nil && s.deleted[t.At] == nil && deleted[t.At] == nil {
			for _, file := range gone {
				deleted[t.At] = append(deleted[t.At], s.past.At(s.past.File(file), s.past.Parent(t.At)).Blob)
			}
			blobs = append(blobs, deleted[t.At]...)
		}
		if replaced != nil || gone != nil {
			blobs = append(append(blobs, t.Blob), replaced...)
		}
		if round >= roundOfAllVersions && replaced != nil && s.of[replaced[0]] == nil {
			for _, v := range t.file.Versions {
				if s.history.Has(v.At) {
					blobs = append(blobs, v.Blob)
				}
			}
		}
	}
	s.read(blobs)
	for at, blobs := range deleted {
		s.deleted[at] = map[stamp.Stamp]string{}
		for _, blob := range blobs {
			s.deleted[at][s.of[blob].whole()] = blob
		}
	}
}

// sameWording returns the blob that a text was made from without rewording, or "".
func (s rewordingSearch) sameWording(t firstVersion) string {
	replaced := s.replaced(t)
	for _, start := range slices.Backward(s.of[t.Blob]) {
		if i := slices.IndexFunc(replaced, func(blob string) bool { return s.of[blob].whole().Same(start) }); i >= 0 {
			return replaced[i]
		}
		if moved := s.deleted[t.At][start]; moved != "" && replaced == nil {
			return moved
		}
	}
	return ""
}

// MergedHeading starts the section in which a lesson takes in another. Adding one does not
// make a lesson any younger.
const MergedHeading = "## Merged from "

// A wording digests a lesson's words: up to each section that a merge appended, and last in full.
// It is empty for what is not text.
type wording []stamp.Stamp

func (w wording) whole() stamp.Stamp {
	if len(w) == 0 {
		return stamp.Unsettled
	}
	return w[len(w)-1]
}

// wordingOf leaves out all that fixes, moves and merges change: cited paths, the targets of
// links, the lesson's name and scope, quoting and white space.
func wordingOf(content string) (w wording) {
	decoded, err := memory.DecodeText([]byte(content))
	if err != nil {
		return nil
	}
	doc := memory.NewDocument("", decoded)
	words := withoutPointers(doc, pathShaped(doc), "name", "paths", "commands", memory.RecheckKey)
	sum := stamp.Empty
	for line := range strings.Lines(words) {
		if strings.HasPrefix(line, MergedHeading) {
			w = append(w, sum)
		}
		for word := range strings.FieldsFuncSeq(line, isSpaceOrQuoting) {
			if word != "---" { // a merge gives frontmatter to a lesson that had none
				sum = sum.WithText(word)
			}
		}
	}
	return append(w, sum)
}

func isSpaceOrQuoting(c rune) bool { return c == '"' || c == '\'' || c == '\\' || unicode.IsSpace(c) }

// withoutPointers returns a document's text with spaces for the paths, the targets of links,
// the comments that silence lint, and the keys.
func withoutPointers(doc *memory.Document, paths []Citation, keys ...string) string {
	words := []byte(doc.Text)
	blank := func(start, end int) { copy(words[start:end], bytes.Repeat([]byte(" "), end-start)) }
	for _, c := range paths {
		// Where prose has no spaces, a name may start anywhere in the run before it.
		blank(len(bytes.TrimRightFunc(words[:c.Start], unicode.IsLetter)), c.End)
	}
	for _, link := range doc.Outline().Links {
		if link.Wiki || link.IsLocal() {
			blank(link.Target.Start, link.Target.End)
		}
	}
	for _, silencer := range doc.Silencers() {
		for _, comment := range doc.Outline().HTML {
			if comment.Contains(silencer.Start) {
				blank(comment.Start, comment.End)
			}
		}
	}
	for _, key := range keys {
		blank(doc.Field(key).Start, doc.Field(key).End)
	}
	return string(words)
}
