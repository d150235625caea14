package cite

import (
	"path"
	"path/filepath"
	"strings"

	"memo/internal/git"
	"memo/internal/timeline"
	"memo/memory"
)

// findPendingMoves maps old paths to new for the files moved since the tip.
func (s *survey) findPendingMoves() map[string]string {
	if s.inWorkTree() {
		s.watchFolders()
		for _, change := range s.pending() {
			if change.Before == "" {
				s.watch(change.Path)
			}
		}
	}
	moves, err := s.repo.Renames(s.ctx, s.pending(), func() []git.Entry { return s.past.Tree(s.tip) })
	s.fail(err)
	return moves
}

func (s *survey) movesIn(commit timeline.Point) map[string]string {
	moves, err := s.renames.In(s.ctx, s.past, commit)
	s.fail(err)
	return moves
}

// movedTo returns the present path of a place that is gone, or "".
func (s *survey) movedTo(p *place) string {
	return p.movedTo.get(func() string {
		if p.kind == aFile {
			return s.follow(p.files[0])
		}
		return s.followFolder(p)
	})
}

// follow goes from rename to rename until it reaches a file that is there.
func (s *survey) follow(f timeline.File) string {
	for seen := map[string]bool{}; !seen[f.Path]; {
		seen[f.Path] = true
		var next string
		if s.heldAt(f, s.tip) {
			next = s.pendingMoves()[f.Path]
		} else if deletion := s.deletion(f); deletion != timeline.Nowhere {
			next = s.movesIn(deletion)[f.Path]
		}
		if next == "" {
			break
		}
		if f = s.past.File(next); s.hasFile(f) {
			return next
		}
	}
	return ""
}

// followFolder returns the folder that took in most of the files that this one
// held at the end, under the names that they had.
func (s *survey) followFolder(p *place) string {
	end := s.tip
	if removal := s.removal(p); removal != timeline.Nowhere {
		end = s.past.Parent(removal)
	}
	last := filter(p.files, func(f timeline.File) bool { return s.heldAt(f, end) })
	votes := map[string]int{}
	for _, f := range last {
		if dir, kept := strings.CutSuffix(s.follow(f), strings.TrimPrefix(f.Path, p.path)); kept && p.path != "." {
			if votes[dir]++; votes[dir] > len(last)/2 && s.mostlyCameFrom(dir, end, votes[dir]) {
				return dir
			}
		}
	}
	return ""
}

// mostlyCameFrom tells a renamed folder from one whose last file was tidied
// away into a larger one.
func (s *survey) mostlyCameFrom(dir string, before timeline.Point, arrivals int) bool {
	return len(filter(s.past.Under(dir), func(f timeline.File) bool { return s.heldAt(f, before) })) <= arrivals
}

// respell returns the text of a citation with the new path in place of the old,
// written in the same manner and with the same line number.
func respell(v *Verdict, old *place) string {
	file, location := cutLocation(v.Text)
	moved := v.MovedTo
	switch v.Form {
	case Glob:
		return strings.Replace(v.Text, old.path, moved, 1)
	case Absolute:
		moved = strings.TrimSuffix(v.Name, old.path) + moved
	case Relative:
		base := path.Dir(v.Source)
		if !strings.HasPrefix(v.Name, "../") {
			base = path.Clean(strings.TrimSuffix(old.path, v.Name))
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
		if short, within := strings.CutPrefix(moved, strings.TrimSuffix(old.path, v.Name)); within && isAnchored(v, old) {
			moved = short
		}
	}
	if strings.HasSuffix(file, "/") {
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
