package history

import (
	"cmp"
	"errors"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"memo/internal/git"
	"memo/memory"
)

// A Revision is an entry of history, or a commit of the project. It can be used until
// the history that it came from is closed.
type Revision struct {
	LogEntry
	Author string // of a commit

	reader  *History
	source  *History // the reader, or a repository that was set aside; nil for a commit
	changes []Change // nil until they are read
}

// note warns of an error in reading from source, unless that is known to be damaged.
func (h *History) note(source *History, err error) {
	damaged := errors.Is(err, ErrDamaged)
	if err == nil || h.quiet || source != nil && source != h || damaged && h.warnedOfDamage {
		return
	}
	h.warnedOfDamage = h.warnedOfDamage || damaged
	h.store.Warnf("part of the past is missing: %v", err)
}

// Changes lists the files that the step changed, with a move as a removal and an addition.
// Their paths are those of this work tree, whichever one made the step.
func (s *Revision) Changes() []Change {
	if s.changes != nil {
		return s.changes
	}
	recorded, err := s.source.Changes(s.LogEntry)
	s.reader.note(s.source, err)
	// When the main checkout has moved, one file is removed and added under two spellings.
	byPath := map[string]Change{}
	for _, change := range recorded {
		change.Path, change.shared = s.reader.localPath(change.Path)
		other := byPath[change.Path]
		change.Before, change.After = cmp.Or(change.Before, other.Before), cmp.Or(change.After, other.After)
		if byPath[change.Path] = change; change.Before == change.After {
			delete(byPath, change.Path)
		}
	}
	s.changes = slices.AppendSeq([]Change{}, maps.Values(byPath))
	slices.SortFunc(s.changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return s.changes
}

// Renamed is Changes with each move as one change. Indexes do not move, as all look alike.
func (s *Revision) Renamed() []Change {
	matcher := git.RenameMatcher{Read: func(files []git.TrackedFile, each func(int, []byte)) {
		versions := make([]string, len(files))
		for i, file := range files {
			versions[i] = file.Blob
		}
		contents := s.reader.contents(s.source, versions...)
		for i, version := range versions {
			each(i, contents[version])
		}
	}}
	for _, change := range s.Changes() {
		switch file := (git.TrackedFile{Path: change.Path, Blob: change.last(), Mode: git.Regular}); {
		case memory.IsIndex(change.Path):
		case change.Before == "":
			matcher.Added = append(matcher.Added, file)
		case change.After == "":
			matcher.Removed = append(matcher.Removed, file)
		}
	}
	moves, origins := matcher.Match(), map[string]git.TrackedFile{}
	for _, file := range matcher.Removed {
		origins[moves[file.Path]] = file
	}
	changes := slices.DeleteFunc(slices.Clone(s.Changes()), func(c Change) bool { return moves[c.Path] != "" })
	for i, change := range changes {
		if origin, moved := origins[change.Path]; moved {
			changes[i].From, changes[i].Before = origin.Path, origin.Blob
		}
	}
	return changes
}

// Contents reads both sides of changes, by version. The empty version is there, as nil.
// One that cannot be read, as in a partial clone, is left out.
func (s *Revision) Contents(changes []Change) map[string][]byte {
	var versions []string
	for _, change := range changes {
		versions = append(versions, change.Before, change.After)
	}
	return s.reader.contents(s.source, versions...)
}

// content reads one version, or returns nil.
func (s *Revision) content(version string) []byte {
	return s.reader.contents(s.source, version)[version]
}

// contents reads from a history, or for nil, from the project's repository.
func (h *History) contents(source *History, versions ...string) map[string][]byte {
	contents := map[string][]byte{"": nil}
	versions = slices.DeleteFunc(slices.Clone(versions), func(version string) bool {
		text, isSection := strings.CutPrefix(version, sectionPrefix)
		if isSection {
			contents[version] = []byte(text)
		}
		return version == "" || isSection
	})
	if source == nil && len(versions) > 0 {
		h.note(nil, h.repo.Blobs(h.ctx, versions, func(i int, data []byte) { contents[versions[i]] = slices.Clone(data) }))
		return contents
	}
	for _, version := range versions {
		content, err := source.Content(version)
		if h.note(source, err); err == nil {
			contents[version] = content
		}
	}
	return contents
}

// A line is one work tree's entries in one repository, newest first.
type line struct {
	workTree string
	steps    iter.Seq[*Revision]
}

// lines returns this work tree's line, then those from before any damage; or for
// false, the lines of all other work trees.
func (h *History) lines(own bool) (lines []line) {
	for _, source := range append([]*History{h}, h.openSetAside()...) {
		refs := []string{h.headRef()}
		if !own {
			refs = slices.DeleteFunc(source.refs(headRefs), func(ref string) bool { return ref == h.headRef() })
		}
		for _, ref := range refs {
			lines = append(lines, line{strings.TrimPrefix(ref, headRefs), func(yield func(*Revision) bool) {
				for entry, err := range source.entries(ref) {
					entry.Links = h.localLinks(entry.Links)
					if h.note(source, err); err != nil || !yield(&Revision{LogEntry: entry, reader: h, source: source}) {
						return
					}
				}
			}})
		}
	}
	return lines
}

func stepsOf(lines ...line) iter.Seq[*Revision] {
	return func(yield func(*Revision) bool) {
		for _, line := range lines {
			for step := range line.steps {
				if !yield(step) {
					return
				}
			}
		}
	}
}

// Own yields this work tree's entries, newest first, then those from before any damage.
func (h *History) Own() iter.Seq[*Revision] { return stepsOf(h.lines(true)...) }

// recorded yields the entries of all work trees, this one's first.
func (h *History) recorded() iter.Seq[*Revision] {
	return stepsOf(append(h.lines(true), h.lines(false)...)...)
}

// everywhere yields every step there is: this work tree's first, the others' last.
func (h *History) everywhere() iter.Seq[*Revision] {
	commits := line{steps: func(yield func(*Revision) bool) { slices.Values(h.commits(0))(yield) }}
	return stepsOf(slices.Concat(h.lines(true), []line{commits}, h.lines(false))...)
}

// commits returns the project's commits to memory, newest first: at least the
// first limit of them, or all for 0.
func (h *History) commits(limit int) (steps []*Revision) {
	if h.repo == nil || h.allCommits != nil {
		return h.allCommits
	}
	roots := slices.DeleteFunc(h.store.PossibleRoots(), func(root string) bool { return !filepath.IsLocal(root) })
	touches, err := h.repo.Touching(h.ctx, limit, roots)
	h.note(nil, err)
	for _, touch := range touches {
		step := &Revision{LogEntry: LogEntry{ID: touch.Name, Kind: KindCommit, Time: touch.Committed, Summary: touch.Subject}, Author: touch.Author, reader: h}
		for _, change := range touch.Changes {
			if memory.MayBeLesson(change.Path) && change.Mode != git.Symlink {
				step.changes = append(step.changes, Change{Path: change.Path, Before: change.Before, After: change.After})
			}
		}
		if step.changes != nil {
			steps = append(steps, step)
		}
	}
	if limit == 0 {
		h.allCommits = steps
	}
	return steps
}

// sharedOperations returns what other work trees did to this one's files, newest first.
func (h *History) sharedOperations() (steps []*Revision) {
	others := h.lines(false)
	if len(others) == 0 || !slices.ContainsFunc(h.store.Roots, func(root *memory.Root) bool { return h.store.Private(h.ctx, root) }) {
		return nil
	}
	for step := range stepsOf(others...) {
		if step.Kind == KindOperation && slices.ContainsFunc(step.Changes(), func(c Change) bool { return c.shared }) {
			steps = append(steps, step)
		}
	}
	slices.SortStableFunc(steps, func(a, b *Revision) int { return b.Time.Compare(a.Time) })
	return steps
}

// Steps yields this work tree's entries, other work trees' operations on its files and the
// project's commits in one order, newest first. A caller that wants only the first few says
// how many, to spare git the rest; 0 means all.
func (h *History) Steps(wanted int) iter.Seq[*Revision] {
	entries := interleave(h.Own(), h.sharedOperations(), func(shared, own *Revision) bool { return shared.Time.After(own.Time) })
	newer := map[string]bool{}
	// Git's times are whole seconds. Within one, an entry comes after the commit that was
	// checked out when it was made.
	return interleave(entries, h.commits(wanted), func(commit, entry *Revision) bool {
		newer[commit.ID] = commit.ID != entry.Head && !newer[entry.Head] && !commit.Time.Before(entry.Time.Truncate(time.Second))
		return newer[commit.ID]
	})
}

// interleave yields steps, each after those of the others that come first.
func interleave(steps iter.Seq[*Revision], others []*Revision, comesFirst func(other, step *Revision) bool) iter.Seq[*Revision] {
	return func(yield func(*Revision) bool) {
		rest := others
		for step := range steps {
			for ; len(rest) > 0 && comesFirst(rest[0], step); rest = rest[1:] {
				if !yield(rest[0]) {
					return
				}
			}
			if !yield(step) {
				return
			}
		}
		slices.Values(rest)(yield)
	}
}

// Step returns the entry of any work tree whose ID starts as given, or nil.
func (h *History) Step(id string) *Revision {
	for step := range h.recorded() {
		if step.HasID(id) {
			return step
		}
	}
	return nil
}

// file returns a file as the step left it or found it, or nil.
func (s *Revision) file(path string, before bool) []byte {
	if s.source == nil {
		if before {
			return s.content(s.ID + "^:" + path)
		}
		return s.content(s.ID + ":" + path)
	}
	top := s.tree
	if before {
		parent, _ := s.source.readEntry(s.parent)
		top = parent.tree
	}
	files, _ := s.source.diff(plumbing.ZeroHash, top) // no lookup, since the path may be spelled in another way
	for _, file := range files {
		if local, _ := s.reader.localPath(file.Path); local == path {
			return s.content(file.After)
		}
	}
	return nil
}
