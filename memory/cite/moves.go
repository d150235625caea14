package cite

import (
	"iter"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/git/timeline"
	"memo/memory"
	"memo/memory/stamp"
)

// renames maps old paths to new for changes on top of a commit.
func (s *survey) renames(base timeline.Point, changes []git.Delta) map[string]string {
	renames, err := s.repo.Renames(s.ctx, changes, func() []git.TrackedFile { return s.past.Tree(base) })
	s.fail(err)
	return renames
}

// committedRenames returns those of one commit. Finding them means comparing contents, so it
// is done only for the commits that someone asks about, and remembered.
func (s *survey) committedRenames(at timeline.Point) map[string]string {
	parent, cached := s.past.Parent(at), s.checker.renames
	if parent == timeline.Nowhere {
		return nil
	}
	cached.Lock()
	defer cached.Unlock()
	if cached.of == nil && s.repo.Partial() { // where more renames are found as blobs arrive
		cached.key = stamp.Of(s.repo.PackDir())
	}
	key := s.past.Commit(parent).Name + ".." + s.past.Commit(at).Name
	renames, known := cached.load()[key]
	if !known {
		if renames = s.renames(parent, s.past.Changes(at)); s.err == nil {
			cached.of[key] = renames
		}
	}
	return renames
}

// pendingRenames compares the tip with the index or the work tree. A move that is staged
// also holds in the work tree, however the file was edited there since, so that
// whatever the commit gate offers to mend can be mended.
func (s *survey) pendingRenames() map[string]string {
	if !s.inWorkTree() {
		return s.renames(s.tip, s.pending())
	}
	s.watchFolders()
	s.watch(s.repo.IndexFile())
	staged, settled := s.renames(s.tip, s.staged()), map[string]bool{}
	maps.DeleteFunc(staged, func(from, to string) bool { return s.onDisk(from) || !s.onDisk(to) })
	for from, to := range staged {
		settled[from], settled[to] = true, true
	}
	rest := filter(s.pending(), func(change git.Delta) bool { return !settled[change.Path] })
	for _, change := range rest {
		if change.Before == "" {
			s.watch(change.Path)
		}
	}
	renames := s.renames(s.tip, rest)
	maps.Copy(renames, staged)
	return renames
}

// A direction is a way through history.
type direction int

const (
	forward direction = iota
	backward
)

// moves holds the renames of one change, for each direction.
type moves [2]map[string]string

// findMoves returns the renames of a commit or, for Nowhere, the pending ones.
func (s *survey) findMoves(at timeline.Point) (m moves) {
	if at == timeline.Nowhere {
		m[forward] = s.pendingRenames()
	} else {
		m[forward] = s.committedRenames(at)
	}
	m[backward] = make(map[string]string, len(m[forward]))
	for from, to := range m[forward] {
		m[backward][to] = from
	}
	return m
}

// walkRenames yields the files at the given paths, then every other that renames lead to in one
// direction, nearest first. For each file, changes names where to look, as for findMoves.
func (s *survey) walkRenames(paths []string, way direction, changes func(timeline.PathHistory) []timeline.Point) iter.Seq[timeline.PathHistory] {
	return func(yield func(timeline.PathHistory) bool) {
		seen := map[string]bool{"": true}
		for queue := slices.Clone(paths); len(queue) > 0; queue = queue[1:] {
			if seen[queue[0]] {
				continue
			}
			f := s.past.File(queue[0])
			if seen[f.Path] = true; !yield(f) {
				return
			}
			for _, at := range changes(f) {
				queue = append(queue, s.movesAt(at)[way][f.Path])
			}
		}
	}
}

// follow returns the present path of a file that was renamed, or "".
func (s *survey) follow(file timeline.PathHistory) string {
	now, _ := s.lastRename(file)
	return now
}

// trace is follow, and where the renames end, [survey.followByName].
func (s *survey) trace(file timeline.PathHistory) string {
	now, last := s.lastRename(file)
	if now == "" {
		return s.followByName(last)
	}
	return now
}

// lastRename returns the present path of a file, or else "" and the last file that it was.
func (s *survey) lastRename(file timeline.PathHistory) (now string, last timeline.PathHistory) {
	removal := func(f timeline.PathHistory) []timeline.Point {
		if s.heldAt(f, s.tip) {
			return []timeline.Point{timeline.Nowhere}
		} else if at := s.deletion(f); at != timeline.Nowhere {
			return []timeline.Point{at}
		}
		return nil
	}
	for last = range s.walkRenames([]string{file.Path}, forward, removal) {
		if last.Path != file.Path && s.hasFile(last) {
			return last.Path, last
		}
	}
	return "", last
}

// repointed returns where the caller has said that a path, or a folder above it, went. Or "".
func (s *survey) repointed(file string) string {
	for dir := file; dir != "." && len(s.checker.Moves) > 0; dir = path.Dir(dir) {
		to, found := s.checker.Moves[dir]
		if !found {
			continue
		}
		if moved := path.Join(to, file[len(dir):]); s.hasFolder(moved) {
			return moved + "/"
		} else if s.hasFile(s.past.File(moved)) {
			return moved
		}
	}
	return ""
}

// findMovedTo returns the present path of a place that is gone, or "". For a folder, that is
// the one that took in most of the files that it held at the end, under the names that they had.
func (s *survey) findMovedTo(p *place) string {
	if moved := s.repointed(p.path); moved != "" {
		return moved
	} else if p.kind == aFile {
		return s.trace(p.files[0])
	}
	end := s.tip
	if removal := s.removal(p); removal != timeline.Nowhere {
		end = s.past.Parent(removal)
	}
	held := func(f timeline.PathHistory) bool { return s.heldAt(f, end) }
	last, arrivals := filter(p.files, held), map[string]int{}
	for _, f := range last {
		moved, rest := s.trace(f), strings.TrimPrefix(f.Path, p.path)
		if strings.HasSuffix(moved, "/") {
			rest = withoutExtension(rest) + "/"
		}
		if dir, kept := strings.CutSuffix(moved, rest); kept && p.path != "." {
			arrivals[dir]++
		}
	}
	for dir, n := range arrivals {
		// A folder whose last files were tidied away into a larger one was not renamed.
		if n > len(last)/2 && n >= len(filter(s.past.Under(dir), held)) {
			return dir
		}
	}
	return ""
}

// respell returns the text of a citation with the new path in place of the old,
// written in the same manner and with the same line number.
func respell(v *CheckedCitation, old *place) string {
	file, location := cutLocation(v.Text)
	moved, isFolder := strings.CutSuffix(v.MovedTo, "/")
	if isFolder && citedLines(v.Citation) != nil {
		location = "" // a folder has no lines
	}
	switch v.Form {
	case Glob:
		return strings.Replace(v.Text, old.path, moved, 1)
	case Absolute:
		moved = strings.TrimSuffix(v.Name, old.name) + moved
	case Relative:
		base := path.Dir(v.Source)
		if !strings.HasPrefix(v.Name, "../") {
			base = path.Clean(strings.TrimSuffix(old.name, v.Name))
		}
		relative, err := filepath.Rel(base, moved)
		if err != nil {
			return ""
		}
		if moved = filepath.ToSlash(relative); strings.HasPrefix(file, "./") && !strings.HasPrefix(moved, "../") {
			moved = "./" + moved
		}
	case Loose:
		// A partial name becomes a full one, from where the author was counting.
		if short, within := strings.CutPrefix(moved, strings.TrimSuffix(old.name, v.Name)); within && isAnchored(v, old) {
			moved = short
		}
	}
	if isFolder && old.kind == aFile || strings.HasSuffix(file, "/") {
		moved += "/"
	}
	switch {
	case v.Link:
		moved = memory.EscapeLink(moved)
	case strings.ContainsAny(moved, "`\"'\r\n"): // it would break out of its quotes
		return ""
	case strings.Contains(file, `\`):
		moved = strings.ReplaceAll(moved, "/", `\`)
	}
	return moved + location
}
