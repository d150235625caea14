package cite

import (
	"slices"
	"strings"

	"memo/internal/git/timeline"
	"memo/memory"
)

// longLineage is the number of versions from which reading them all each time takes longer than
// keeping what each added. A log has a version for each entry, and nearly all of the last in each.
const longLineage = 16

// readVersions calls each, in order, with the text of every version of some documents. With
// whole unset, a text may be cut down to its [additions], so it serves only to see what came first.
func (s *survey) readVersions(lineages [][]timeline.Version, whole bool, each func(document, version int, text string)) {
	type position struct{ document, version int }
	var blobs []string
	var positions []position
	for i, versions := range lineages {
		if len(versions) >= longLineage && !whole {
			for j, text := range s.additionsOf(versions) {
				each(i, j, text)
			}
			continue
		}
		for j, version := range versions {
			blobs, positions = append(blobs, version.Blob), append(positions, position{i, j})
		}
	}
	s.readBlobs(blobs, func(n int, data []byte) {
		text, _ := memory.DecodeText(data) // a version that was not text held nothing
		each(positions[n].document, positions[n].version, text)
	})
}

// additionsOf returns what each version added to the one before it, and asks git only about new ones.
func (s *survey) additionsOf(versions []timeline.Version) []string {
	cached := s.checker.additions
	defer cached.save()
	cached.Lock()
	defer cached.Unlock()
	keys := make([]string, len(versions))
	var read []int // the versions whose additions are unknown, each after the one before it
	for i, version := range versions {
		if keys[i] = version.Blob; i > 0 {
			keys[i] += versions[i-1].Blob
		}
		if _, known := cached.load()[keys[i]]; !known {
			read = append(read, max(i-1, 0), i)
		}
	}
	read = slices.Compact(read)
	blobs := make([]string, len(read))
	for n, i := range read {
		blobs[n] = versions[i].Blob
	}
	last, before := -1, ""
	s.readBlobs(blobs, func(n int, data []byte) {
		i := read[n]
		text, _ := memory.DecodeText(data)
		if last != i-1 { // as in a partial clone; then all of it is new
			before = ""
		}
		if _, known := cached.of[keys[i]]; !known {
			cached.of[keys[i]] = additions(before, text)
		}
		last, before = i, text
	})
	added := make([]string, len(versions))
	for i, key := range keys {
		added[i] = cached.of[key]
	}
	return added
}

// additions returns the lines of a text that are new or follow another line than they did, with
// enough around them for a quote that is wrapped. A line with a NUL stands for each gap.
func additions(before, after string) string {
	const around = 4
	old, lines := strings.Split(before, "\n"), strings.Split(after, "\n")
	same := 0 // lines at the start, which spares a log that has only grown nearly all the work
	for same < min(len(old), len(lines)) && old[same] == lines[same] {
		same++
	}
	pairAt := func(lines []string, i int) [2]string { return [2]string{lines[max(i-1, 0)], lines[i]} }
	known := make(map[[2]string]bool, len(old)-same)
	for i := same; i < len(old); i++ {
		known[pairAt(old, i)] = true
	}
	var added strings.Builder
	for i, written := same, 0; i < len(lines); i++ {
		if known[pairAt(lines, i)] {
			continue
		}
		if i-around > written {
			added.WriteString("\x00\n")
		}
		for written = max(written, i-around); written < min(i+around+1, len(lines)); written++ {
			added.WriteString(lines[written] + "\n")
		}
	}
	return added.String()
}
