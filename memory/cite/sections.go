package cite

import (
	"slices"
	"strconv"
	"strings"

	"memo/internal/git/timeline"
	"memo/memory"
	"memo/memory/stamp"
)

// dateSections adds to written the commit that wrote each section of the logs and indexes that it
// has: the first by which the file had held all its lines. So an entry ages while others are added.
func (s *survey) dateSections(written map[string]timeline.Point, present map[string]string) {
	// By the versions of a file, the position among them that wrote each of its sections.
	saved := newGrowingCache[map[string]int](objectCache(s.checker.store), "section-ages")
	defer saved.save()
	var tips, paths []string
	versions, keys := map[string][]timeline.Version{}, map[string]string{}
	for path, blob := range present {
		if file, listed := s.checker.store.Classify(path); !listed || !file.MayHoldSections() {
			continue
		}
		versions[path] = s.committedVersions(s.past.File(path))
		slices.SortStableFunc(versions[path], func(a, b timeline.Version) int { return s.past.Compare(a.At, b.At) })
		key := stamp.Empty.WithText(path).WithText(blob)
		for _, v := range versions[path] {
			key = key.WithText(v.Blob)
		}
		if keys[path] = strconv.FormatUint(uint64(key), 36); saved.load()[keys[path]] == nil {
			tips, paths = append(tips, blob), append(paths, path)
		}
	}

	docs, sections, firstSeen := map[string]*memory.Document{}, map[string][]memory.Section{}, map[string]map[stamp.Stamp]int{}
	lineages := make([][]timeline.Version, len(paths))
	s.readBlobs(tips, func(n int, data []byte) {
		path := paths[n]
		if doc, err := memory.Decode(path, data); err == nil {
			docs[path], sections[path], firstSeen[path] = doc, memory.Split(doc), map[stamp.Stamp]int{}
		}
		if len(sections[path]) > 0 {
			lineages[n] = versions[path]
		}
	})
	s.readVersions(lineages, false, func(n, version int, text string) {
		for line := range strings.Lines(text) {
			words := lineWording(line)
			if _, seen := firstSeen[paths[n]][words]; !seen {
				firstSeen[paths[n]][words] = version
			}
		}
	})
	if s.err != nil {
		return
	}
	for path, doc := range docs {
		wrote := map[string]int{"": 0} // never empty, so that it is known to be saved
		for _, section := range sections[path] {
			for line := range strings.Lines(section.In(doc.Text)) {
				wrote[section.Name] = max(wrote[section.Name], firstSeen[path][lineWording(line)])
			}
		}
		saved.load()[keys[path]] = wrote
	}
	for path, key := range keys {
		for name, i := range saved.load()[key] {
			if name != "" && i < len(versions[path]) {
				written[path+"#"+name] = versions[path][i].At
			}
		}
	}
}

// lineWording digests a line without its spacing, and without the words that a fix may repoint.
func lineWording(line string) stamp.Stamp {
	sum := stamp.Empty
	for word := range strings.FieldsSeq(line) {
		if !strings.ContainsAny(strings.TrimRight(word, ".,;:)`*"), "./") {
			sum = sum.WithText(word)
		}
	}
	return sum
}
