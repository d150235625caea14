package history

import (
	"context"
	"errors"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memo/memory"
)

// Follow yields the steps that changed the lesson at path, newest first, each
// with its changes to that lesson. It follows renames back.
func (h *History) Follow(path string) iter.Seq2[*Revision, []Change] {
	if memory.IsSection(path) {
		return h.followSection(h.Steps(0), path)
	}
	return follow(h.Steps(0), map[string][]string{path: {path}})
}

// follow yields the steps that changed any path in lessons, which has for each path the lessons
// that came of it. It adds each earlier path as it comes to the rename. It takes none out,
// because history and the project may both tell of one rename.
func follow(steps iter.Seq[*Revision], lessons map[string][]string) iter.Seq2[*Revision, []Change] {
	return func(yield func(*Revision, []Change) bool) {
		for step := range steps {
			changes := step.Changes()
			if slices.ContainsFunc(changes, func(c Change) bool { return lessons[c.Path] != nil && (c.Before == "" || c.After == "") }) {
				changes = step.Renamed()
			}
			changes = slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return lessons[c.Path] == nil && lessons[c.From] == nil })
			for _, change := range changes {
				if change.From != "" {
					lessons[change.From] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(lessons[change.From], lessons[change.Path]))))
				}
			}
			if len(changes) > 0 && !yield(step, changes) {
				return
			}
		}
	}
}

// A Saved is a version of a lesson in history.
type Saved struct {
	Time    time.Time
	Head    string // the commit that the project had checked out
	Content []byte
}

// SavedVersions returns this work tree's versions of each of the lessons, oldest first,
// following renames. A version that cannot be read is left out, without a warning.
func SavedVersions(ctx context.Context, store *memory.Store, lessons []string) (map[string][]Saved, error) {
	h, err := Read(ctx, Options{Store: store})
	if err != nil {
		return nil, err
	}
	defer h.Close()
	h.quiet = true
	saved, became := map[string][]Saved{}, map[string][]string{}
	for _, lesson := range lessons {
		became[lesson] = []string{lesson}
	}
	for step, changes := range follow(h.Own(), became) {
		for _, change := range changes {
			if content := step.content(change.After); content != nil {
				for _, lesson := range became[change.Path] {
					saved[lesson] = append(saved[lesson], Saved{step.Time, step.Head, content})
				}
			}
			if change.From != "" {
				delete(became, change.Path) // what had the path before was another lesson
			}
		}
	}
	for _, versions := range saved {
		slices.Reverse(versions)
	}
	return saved, nil
}

// Find returns the file that ref names: a lesson in the listing, or else one that the past
// remembers. An index can be named by its path or as "agent/MEMORY". The error is a refusal.
func (h *History) Find(listing *memory.Listing, ref string) (memory.File, error) {
	if file, isPath := h.store.ClassifyFormer(h.store.Path(ref)); isPath && memory.MayBeLesson(memory.FileOf(ref)) {
		return file, nil
	}
	ref = filepath.ToSlash(ref)
	if file, found := h.store.ClassifyFormer(ref); found {
		return file, nil
	}
	for _, folder := range listing.Active() {
		if index := folder.Index; index != nil && (ref == index.Ref() || ref == folder.Agent+"/"+index.Name) {
			return *index, nil
		}
	}
	live, missing := h.store.Catalog(listing.Folders).Find(ref)
	if missing == nil {
		return live.File, nil
	}
	lookup, _ := errors.AsType[*memory.LookupError](missing)
	if lookup.Ambiguous {
		return memory.File{}, memory.Refusal{Err: missing}
	}
	gone, err := h.findGone(listing, ref)
	if err == nil {
		return gone.File, nil
	}
	if former, _ := errors.AsType[*memory.LookupError](err); former.Ambiguous {
		return memory.File{}, memory.Refusal{Err: err}
	} else if section, found := h.findGoneSection(ref); found {
		return section, nil
	} else if near := slices.Concat(former.Options, lookup.Options); len(near) > 0 {
		return memory.File{}, memory.Refusal{Err: &memory.LookupError{Ref: ref, Options: near[:min(len(near), 3)]}}
	}
	return memory.File{}, memory.Refuse("%w, and memo log those that are gone", missing)
}

// findGone reads the lessons that are gone only if no file name settles it.
func (h *History) findGone(listing *memory.Listing, ref string) (*memory.Entry, error) {
	var entries []memory.Entry
	var versions []string              // the last of each entry
	sources := map[*History][]string{} // the same, by where to read them
	seen := map[string]*Revision{}     // the latest to change each path
	for step := range h.everywhere() {
		for _, change := range step.Changes() {
			file, isLesson := h.store.ClassifyFormer(change.Path)
			if _, live := listing.File(change.Path); live || !isLesson || seen[change.Path] != nil || memory.IsIndex(change.Path) {
				continue
			}
			if !file.Folder.Archived && ref == file.Ref() {
				return &memory.Entry{File: file}, nil
			}
			seen[change.Path], sources[step.source] = step, append(sources[step.source], change.last())
			entries, versions = append(entries, memory.Entry{File: file}), append(versions, change.last())
		}
	}
	movedAway := func(path string) bool {
		return slices.ContainsFunc(seen[path].Renamed(), func(c Change) bool { return c.From == path })
	}
	find := func() (*memory.Entry, error) {
		entry, err := memory.NewCatalog(entries).Find(ref)
		if lookup, _ := errors.AsType[*memory.LookupError](err); lookup != nil && lookup.Ambiguous {
			// A path that the lesson moved away from is no rival to the one it had last.
			if last := slices.DeleteFunc(slices.Clone(lookup.Options), movedAway); len(last) == 1 {
				return memory.NewCatalog(entries).Find(last[0])
			}
		}
		return entry, err
	}
	if entry, err := find(); err == nil && strings.TrimSpace(ref) != "" {
		return entry, nil
	}
	contents := map[string][]byte{}
	for source, versions := range sources {
		maps.Copy(contents, h.contents(source, versions...))
	}
	for i, version := range versions {
		if doc, err := memory.Decode(entries[i].Path(), contents[version]); err == nil {
			entries[i].Name = memory.NewLesson(doc).Name
		}
	}
	return find()
}
