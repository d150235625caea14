package cite

import (
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"memo/internal/git"
	"memo/internal/timeline"
	"memo/memory"
)

// A birth says when a citation first appeared in its document. Dating the text
// rather than its line means that reflowing or rewording hides nothing.
type birth struct {
	// at is the commit that added it or, if none did, the one that was checked out then.
	at        timeline.Point
	committed bool
}

// births dates the citations of the verdicts.
func (s *survey) births(verdicts []*Verdict) []birth {
	births := make([]birth, len(verdicts))
	var sources []string
	undated := map[string][]int{} // by source: positions in verdicts
	for i, v := range verdicts {
		if undated[v.Source] == nil {
			sources = append(sources, v.Source)
		}
		undated[v.Source] = append(undated[v.Source], i)
	}

	var blobs, owners []string
	var points []timeline.Point
	for _, source := range sources {
		for _, version := range s.lineage(source) {
			blobs, owners, points = append(blobs, version.Blob), append(owners, source), append(points, version.At)
		}
	}
	s.readBlobs(blobs, func(n int, data []byte) {
		if len(undated[owners[n]]) == 0 {
			return
		}
		text, _ := memory.DecodeText(data) // a version that was not text cited nothing
		undated[owners[n]] = slices.DeleteFunc(undated[owners[n]], func(i int) bool {
			births[i] = birth{at: points[n], committed: verdicts[i].appearsIn(text)}
			return births[i].committed
		})
	})

	sources = slices.DeleteFunc(sources, func(source string) bool { return len(undated[source]) == 0 })
	snapshots := s.snapshots(sources)
	for _, source := range sources {
		for _, i := range undated[source] {
			births[i] = birth{at: s.uncommittedBirth(verdicts[i], snapshots[source])}
		}
	}
	return births
}

// uncommittedBirth takes the earlier of the file's time and the first snapshot
// that has the citation, since an edit by hand may be snapshotted much later.
func (s *survey) uncommittedBirth(v *Verdict, snapshots []Snapshot) timeline.Point {
	born := s.lastWritten(v.Source)
	first := slices.IndexFunc(snapshots, func(snapshot Snapshot) bool { return v.appearsIn(snapshot.Text) })
	if first < 0 || born == timeline.Nowhere {
		return born
	}
	if saved := s.checkedOutFor(snapshots[first]); saved == timeline.Nowhere || s.past.Compare(saved, born) < 0 {
		return saved
	}
	return born
}

func (s *survey) snapshots(sources []string) map[string][]Snapshot {
	if s.checker.Snapshots == nil || len(sources) == 0 {
		return nil
	}
	snapshots, err := s.checker.Snapshots(s.ctx, sources)
	if s.fail(s.ctx.Err()); err != nil {
		s.cannotCheck("local history is unreadable, so uncommitted lessons were dated by their files' times: " + err.Error())
	}
	return snapshots
}

func (s *survey) checkedOutFor(snapshot Snapshot) timeline.Point {
	if head, _ := s.past.Find(snapshot.Head); s.history.Has(head) {
		return head
	}
	return s.checkedOutAt(snapshot.Time) // another branch, or one since rebased
}

// lastWritten returns the commit that was checked out when a document was last saved.
func (s *survey) lastWritten(source string) timeline.Point {
	info, err := os.Stat(s.abs(source))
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

// maxForebears keeps a clean-up of a whole folder from making every lesson in it
// the heir of every other.
const maxForebears = 50

// lineage returns the committed versions of a document under all its names, oldest first.
func (s *survey) lineage(source string) []timeline.Version {
	var versions []timeline.Version
	names := []string{source}
	add := func(name string) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	addMoved := func(moves map[string]string, to string) {
		for from, moved := range moves {
			if moved == to {
				add(from)
			}
		}
	}
	if !s.heldAt(s.past.File(source), s.tip) && s.deletesMarkdown() {
		addMoved(s.pendingMoves(), source)
	}
	for i := 0; i < len(names); i++ { //nolint:intrange // names grows on the way
		f := s.past.File(names[i])
		for _, v := range f.Versions {
			if v.Blob == "" || !s.history.Has(v.At) {
				continue
			}
			versions = append(versions, v)
			deleted := s.deletedMarkdown()[v.At]
			if len(deleted) > 0 && !s.heldAt(f, s.past.Parent(v.At)) {
				addMoved(s.movesIn(v.At), f.Path)
			}
			if i == 0 && !memory.IsIndex(source) {
				// Lessons that went as this one was written may have been merged into it.
				for _, other := range deleted {
					if path.Dir(other) == path.Dir(source) && len(names) < maxForebears {
						add(other)
					}
				}
			}
		}
	}
	slices.SortFunc(versions, func(a, b timeline.Version) int { return s.past.Compare(a.At, b.At) })
	return versions
}

// findDeletedMarkdown returns the documents that each ordinary commit deleted or moved.
func (s *survey) findDeletedMarkdown() map[timeline.Point][]string {
	deleted := map[timeline.Point][]string{}
	for _, f := range s.past.Files {
		if memory.IsMarkdown(f.Path) {
			for _, v := range f.Versions {
				if v.Blob == "" && !s.past.IsMerge(v.At) {
					deleted[v.At] = append(deleted[v.At], f.Path)
				}
			}
		}
	}
	return deleted
}

func (s *survey) findDeletesMarkdown() bool {
	return slices.ContainsFunc(s.pending(), func(c git.Change) bool { return c.After == "" && memory.IsMarkdown(c.Path) })
}

// appearsIn reports whether text has the cited name as a whole word, whatever
// line number or arguments go with it.
func (c Citation) appearsIn(text string) bool {
	name := c.Name
	if c.Kind == Path {
		name, _ = cutLocation(c.Text)
		name = strings.TrimRight(strings.TrimPrefix(name, "./"), "/")
	}
	continues := func(at int) bool {
		if at < 0 || at >= len(text) {
			return false
		}
		return text[at] < 0x80 && isIdentifierByte(text[at]) || c.Kind == Path && text[at] == '-'
	}
	for from := 0; name != ""; from++ {
		at := strings.Index(text[from:], name)
		if at < 0 {
			break
		}
		if from += at; !continues(from-1) && !continues(from+len(name)) {
			return true
		}
	}
	return false
}
