package past

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"memo/memory"
	"memo/memory/history"
)

// Find returns the file that ref names: a lesson in the listing, or else one
// that any history remembers. An index can be named by its path or as "agent/MEMORY".
func (t *Timeline) Find(listing *memory.Listing, ref string) (memory.File, error) {
	if file, found := t.store.ClassifyFormer(ref); found {
		return file, nil
	}
	for _, folder := range listing.Active() {
		if index := folder.Index; index != nil && (ref == index.Ref() || ref == folder.Agent+"/"+index.Name) {
			return *index, nil
		}
	}
	live, missing := t.store.Catalog(listing.Folders).Find(ref)
	if missing == nil {
		return live.File, nil
	}
	lookup, _ := errors.AsType[*memory.LookupError](missing)
	if lookup.Ambiguous {
		return memory.File{}, missing
	}
	gone, err := t.findGone(listing, ref)
	if err == nil {
		return gone.File, nil
	}
	if former, _ := errors.AsType[*memory.LookupError](err); former.Ambiguous {
		return memory.File{}, err
	} else if near := slices.Concat(former.Options, lookup.Options); len(near) > 0 {
		return memory.File{}, &memory.LookupError{Ref: ref, Options: near[:min(len(near), 3)]}
	}
	return memory.File{}, fmt.Errorf("%w, and memo log those that are gone", missing)
}

// findGone reads the lessons that are gone only if no file name settles it.
func (t *Timeline) findGone(listing *memory.Listing, ref string) (*memory.Entry, error) {
	var entries []memory.Entry
	versions := map[*history.History]map[string][]int{} // where to read each entry's name
	seen := map[string]*Step{}                          // the latest to change each path
	for step := range t.everywhere() {
		for _, change := range step.Changes() {
			path := localPath(t.store, change.Path)
			if _, live := listing.File(path); live || seen[path] != nil || memory.IsIndex(path) {
				continue
			}
			seen[path] = step
			file, isLesson := t.store.ClassifyFormer(path)
			if !isLesson {
				continue
			}
			entry := memory.Entry{File: file}
			if !file.Folder.Archived && ref == file.Ref() {
				return &entry, nil
			}
			if versions[step.history] == nil {
				versions[step.history] = map[string][]int{}
			}
			version := lastOf(change)
			versions[step.history][version] = append(versions[step.history][version], len(entries))
			entries = append(entries, entry)
		}
	}
	find := func() (*memory.Entry, error) {
		entry, err := memory.NewCatalog(entries).Find(ref)
		if lookup, _ := errors.AsType[*memory.LookupError](err); lookup != nil && lookup.Ambiguous {
			// A path that the lesson moved away from is no rival to the one it had last.
			if last := slices.DeleteFunc(slices.Clone(lookup.Options), func(path string) bool { return seen[path].movedAway(path) }); len(last) == 1 {
				return memory.NewCatalog(entries).Find(last[0])
			}
		}
		return entry, err
	}
	if entry, err := find(); err == nil && strings.TrimSpace(ref) != "" {
		return entry, nil
	}
	for from, owners := range versions {
		for version, content := range t.read(from, slices.Collect(maps.Keys(owners))) {
			for _, i := range owners[version] {
				if doc, err := memory.Decode(entries[i].Path(), content); err == nil {
					entries[i].Name = strings.Clone(memory.NewLesson(doc).Name)
				}
			}
		}
	}
	return find()
}

func (s *Step) movedAway(path string) bool {
	return slices.ContainsFunc(s.Renamed(), func(c history.Change) bool { return c.From != "" && localPath(s.timeline.store, c.From) == path })
}

// lastOf returns the last version that a change shows.
func lastOf(change history.Change) string {
	if change.After == "" {
		return change.Before
	}
	return change.After
}
