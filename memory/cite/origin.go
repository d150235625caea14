package cite

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"memo/internal/git/timeline"
	"memo/memory"
	"memo/memory/history"
)

// An origin says when a citation first appeared in its document. Dating the text
// rather than its line means that reflowing or rewording hides nothing.
type origin struct {
	// at is the commit that added it or, if none did, the one that was checked out then.
	at        timeline.Point
	committed bool
}

// origins dates the citations of the doubtful verdicts, by their positions.
func (s *survey) origins(verdicts []CheckedCitation) map[int]origin {
	origins, undated := map[int]origin{}, map[string][]int{} // the latter by file, so that a log is read once
	words := make([][]string, len(verdicts))
	for i, v := range verdicts {
		if v.State == doubtful {
			file := memory.FileOf(v.Source)
			undated[file], words[i] = append(undated[file], i), v.spelling()
		}
	}

	sources := slices.Sorted(maps.Keys(undated))
	lineages := make([][]timeline.Version, len(sources))
	for i, source := range sources {
		lineages[i] = s.lineage(source)
	}
	hasLines := slices.ContainsFunc(verdicts, func(v CheckedCitation) bool { return v.Kind == Line }) // which go by all that is before them
	s.readVersions(lineages, hasLines, func(document, version int, text string) {
		source := sources[document]
		grams := gramsFor(len(undated[source]), text)
		undated[source] = slices.DeleteFunc(undated[source], func(i int) bool {
			appears := grams.mayHave(words[i]) && verdicts[i].appearsIn(text)
			if appears {
				origins[i] = origin{at: lineages[document][version].At, committed: true}
			}
			return appears
		})
	})

	maps.DeleteFunc(undated, func(_ string, left []int) bool { return len(left) == 0 })
	snapshots := s.snapshots(slices.Sorted(maps.Keys(undated)))
	for source, left := range undated {
		for _, i := range left {
			origins[i] = origin{at: s.uncommittedOrigin(&verdicts[i], snapshots[source])}
		}
	}
	return origins
}

// uncommittedOrigin takes the earlier of the file's time and the first snapshot
// that has the citation, since an edit by hand may be snapshotted much later.
func (s *survey) uncommittedOrigin(v *CheckedCitation, snapshots []history.Saved) timeline.Point {
	since := s.lastWritten(v.Source)
	first := slices.IndexFunc(snapshots, func(snapshot history.Saved) bool {
		text, _ := memory.DecodeText(snapshot.Content) // a version that was not text cited nothing
		return v.appearsIn(text)
	})
	if first >= 0 {
		return slices.MinFunc([]timeline.Point{since, s.checkedOutFor(snapshots[first])}, s.past.Compare)
	}
	return since
}

// snapshots returns the versions of documents that local history holds, oldest first.
func (s *survey) snapshots(sources []string) map[string][]history.Saved {
	if len(sources) == 0 {
		return nil
	}
	files := make([]string, len(sources))
	for i, source := range sources {
		files[i] = memory.FileOf(source)
	}
	snapshots, err := history.SavedVersions(s.ctx, s.checker.store, slices.Compact(files))
	if s.fail(s.ctx.Err()); err != nil {
		s.cannotCheck("local history is unreadable, so uncommitted lessons were dated by their files' times: " + err.Error())
	}
	return snapshots
}

func (s *survey) checkedOutFor(snapshot history.Saved) timeline.Point {
	if head := s.past.Find(snapshot.Head); s.history.Has(head) {
		return head
	}
	return s.checkedOutAt(snapshot.Time) // another branch, or one since rebased
}

// lastWritten returns the commit that was checked out when a document was last saved.
func (s *survey) lastWritten(source string) timeline.Point {
	info, err := os.Stat(s.checker.store.Abs(source))
	if err != nil {
		return s.tip
	}
	return s.checkedOutAt(info.ModTime())
}

func (s *survey) checkedOutAt(moment time.Time) timeline.Point {
	p := s.tip
	for p != timeline.Nowhere && s.repo.CommittedAfter(s.past.Commit(p), moment) {
		p = s.past.Parent(p)
	}
	return p
}

// maxMergeSources keeps a clean-up of a whole folder from making every lesson in it
// look merged into every other.
const maxMergeSources = 50

// lineage returns the committed versions of a document under all its names, oldest first.
func (s *survey) lineage(source string) (versions []timeline.Version) {
	source = memory.FileOf(source)
	names := []string{source}
	if !memory.IsIndex(source) {
		// Lessons that went as this one was written may have been merged into it.
		for _, v := range s.committedVersions(s.past.File(source)) {
			deleted := s.deletedMarkdown()[deletionSite{v.At, path.Dir(source)}]
			names = append(names, deleted[:min(len(deleted), maxMergeSources-len(names))]...)
		}
	}
	additions := func(f timeline.PathHistory) (changes []timeline.Point) {
		if f.Path == source && !s.heldAt(f, s.tip) && s.deletesMarkdown() {
			changes = append(changes, timeline.Nowhere)
		}
		for _, v := range s.committedVersions(f) {
			if s.deletedMarkdown()[deletionSite{at: v.At}] != nil && !s.heldAt(f, s.past.Parent(v.At)) {
				changes = append(changes, v.At)
			}
		}
		return changes
	}
	for f := range s.walkRenames(names, backward, additions) {
		versions = append(versions, s.committedVersions(f)...)
	}
	slices.SortStableFunc(versions, func(a, b timeline.Version) int { return s.past.Compare(a.At, b.At) })
	return versions
}

// committedVersions returns the versions of a file in the surveyed history, without its deletions.
func (s *survey) committedVersions(f timeline.PathHistory) []timeline.Version {
	return filter(f.Versions, func(v timeline.Version) bool { return v.Blob != "" && s.history.Has(v.At) })
}

// A deletionSite is a commit and a folder, which is "" for all of them.
type deletionSite struct {
	at     timeline.Point
	folder string
}

// findDeletedMarkdown returns the documents that each ordinary commit deleted or moved.
func (s *survey) findDeletedMarkdown() map[deletionSite][]string {
	deleted := map[deletionSite][]string{}
	for _, f := range s.past.Files {
		if !memory.IsMarkdown(f.Path) {
			continue
		}
		for _, v := range f.Versions {
			if v.Blob == "" && !s.past.IsMerge(v.At) {
				for _, site := range [...]deletionSite{{v.At, ""}, {v.At, path.Dir(f.Path)}} {
					deleted[site] = append(deleted[site], f.Path)
				}
			}
		}
	}
	return deleted
}

// spelling returns the words that a text with the citation has, whatever line number or arguments
// go with it. It has none for a Line, whose file may have had other names.
func (c Citation) spelling() []string {
	switch {
	case c.Kind == Line:
		return nil
	case c.Kind.IsQuote():
		return strings.Fields(c.Text)
	case c.Kind == Path:
		name, _ := cutLocation(c.Text)
		return []string{strings.TrimRight(strings.TrimPrefix(name, "./"), "/")}
	}
	return []string{c.Name}
}

// appearsIn reports whether text has the citation as whole words.
func (c *CheckedCitation) appearsIn(text string) bool {
	switch {
	case c.Kind == Line:
		return c.pointsIn(text)
	case c.Kind.IsQuote():
		return hasWords(text, c.spelling())
	}
	name := c.spelling()[0]
	continues := func(at int) bool {
		if at < 0 || at >= len(text) {
			return false
		}
		return text[at] < 0x80 && isIdentifierByte(text[at]) || c.Kind == Path && text[at] == '-'
	}
	for from := 0; name != ""; from++ {
		at := index(text[from:], name)
		if at < 0 {
			break
		}
		if from += at; !continues(from-1) && !continues(from+len(name)) {
			return true
		}
	}
	return false
}

// hasWords reports whether text has the words in a row, however it is wrapped. A number must be whole.
func hasWords(text string, words []string) bool {
	for at := index(text, words[0]); at >= 0; at = index(text, words[0]) {
		text = text[at+len(words[0]):]
		rest, matches := text, true
		for i := 1; matches && i < len(words); i++ {
			rest, matches = strings.CutPrefix(strings.TrimLeft(rest, " \t\r\n"), words[i])
		}
		if matches && (rest == "" || !isDigit(rest[0])) {
			return true
		}
	}
	return false
}
