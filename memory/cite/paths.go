package cite

import (
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/git/timeline"
)

func (s *survey) judgePaths() []Verdict {
	places := s.indexPlaces()
	var verdicts []Verdict
	var candidates [][]*place // for each verdict: nil if it is plainly alive, else what it may mean
	for _, source := range s.Sources {
		var last Citation // of several readings of one text, the longest that means something holds
		for _, c := range source.Citations {
			if c.Kind != Path || last.Start <= c.Start && c.End <= last.End && last.End-last.Start > c.End-c.Start {
				continue
			}
			meanings := places.meanings(source.Path, c)
			if len(meanings) == 0 {
				continue
			}
			last = c
			v := Verdict{Source: source.Path, Citation: c}
			if likeliest := anchored(&v, meanings, func(*place) bool { return true }); slices.ContainsFunc(likeliest, s.has) {
				if !s.WithAlive {
					continue
				}
				v.Places, meanings = s.pathsAtTip(likeliest), nil
			}
			verdicts, candidates = append(verdicts, v), append(candidates, meanings)
		}
	}

	var doubtful []*Verdict
	for i := range verdicts {
		if candidates[i] != nil {
			doubtful = append(doubtful, &verdicts[i])
		}
	}
	candidates = slices.DeleteFunc(candidates, func(meanings []*place) bool { return meanings == nil })
	gone := make([][]*place, len(doubtful))
	for i, cited := range s.origins(doubtful) {
		gone[i] = s.judgePath(doubtful[i], candidates[i], cited)
	}
	ignored := s.ignored(slices.Concat(gone...))
	for i, v := range doubtful {
		if slices.ContainsFunc(gone[i], func(p *place) bool { return ignored[p.spelled()] }) {
			v.State = unrelated
		} else if gone[i] != nil {
			s.explain(v, gone[i])
		}
	}
	return slices.DeleteFunc(verdicts, func(v Verdict) bool { return v.State == unrelated || v.State == Alive && !s.WithAlive })
}

// unrelated is the state of a citation that turns out to be no claim about the repository.
const unrelated State = 255

// judgePath sets the state of a citation whose likeliest meaning is not there,
// and returns the places that it has lost.
func (s *survey) judgePath(v *Verdict, meanings []*place, cited origin) []*place {
	since := func(p *place) bool { return s.heldSince(p, cited.at) }
	meant := anchored(v, meanings, since)
	if slices.ContainsFunc(meant, s.has) {
		v.Places = s.pathsAtTip(meant)
		return nil
	}
	// A partial name or a pattern is also met by a file that no commit holds yet.
	if v.Form == Loose && !isAnchored(v, meant[0]) || v.Form == Glob {
		if s.watchFolders(); slices.ContainsFunc(s.pending(), func(c git.Delta) bool { return c.After != "" && v.Names(c.Path) }) {
			return nil
		}
	}

	v.State = Dead
	lost := filter(meant, func(p *place) bool { return since(p) && !isNamesake(v, p) })
	if len(lost) == 0 && !v.CalledGone {
		// Without the evidence of having been there, only a path in full is sure to be ours.
		v.State, lost = AlreadyGone, filter(meant, func(p *place) bool {
			return (v.Form != Loose || isAnchored(v, p)) && s.removal(p) != timeline.Nowhere
		})
	}
	if len(lost) == 0 || slices.ContainsFunc(lost, func(p *place) bool { return s.outOfSight(p.path) }) {
		v.State = unrelated
		return nil
	}
	return lost
}

// isNamesake reports whether a bare name matches a fixture. That is usually a
// sample of the real thing, which the lesson is about and which lives elsewhere.
func isNamesake(v *Verdict, p *place) bool {
	return v.Form == Loose && !strings.Contains(v.Name, "/") && slices.ContainsFunc(
		[]string{"/testdata/", "/fixtures/", "/__fixtures__/", "/test/data/", "/tests/data/", "/test/resources/"},
		func(folder string) bool { return strings.Contains("/"+p.path, folder) })
}

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !keep(item) })
}

// anchored narrows the meanings of a path with a slash in it to the one that it
// spells out in full, from the document's folder or the nearest one above. So
// a fixture or a sibling project with the same layout does not keep it alive.
func anchored(v *Verdict, meanings []*place, eligible func(*place) bool) []*place {
	nearest := -1
	for i, p := range meanings {
		if isAnchored(v, p) && eligible(p) && (nearest < 0 || len(p.path) > len(meanings[nearest].path)) {
			nearest = i
		}
	}
	if nearest < 0 {
		return meanings
	}
	return meanings[nearest : nearest+1]
}

func isAnchored(v *Verdict, p *place) bool {
	base, spelled := strings.CutSuffix(p.name, v.Name)
	return v.Form == Loose && spelled && strings.Contains(v.Name, "/") && strings.HasPrefix(v.Source, base)
}

// maxPlaces is how many files may share a name before it is too vague to point at any.
const maxPlaces = 4

// pathsAtTip returns the places that are committed, if they are few.
func (s *survey) pathsAtTip(places []*place) []string {
	var paths []string
	for _, p := range places {
		if s.holds(p, s.tip) {
			if paths = append(paths, p.path); len(paths) > maxPlaces {
				return nil
			}
		}
	}
	return paths
}

// ignored returns which of the places git now ignores, as it does build output
// and local settings that were once committed by mistake.
func (s *survey) ignored(places []*place) map[string]bool {
	var paths []string
	for _, p := range places {
		paths = append(paths, p.spelled())
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	if len(paths) > 0 {
		s.watchIgnoreFiles(paths)
	}
	ignored, err := s.repo.Ignored(s.ctx, paths)
	s.fail(err)
	return ignored
}

// explain says what a citation has lost, to which commit, and where it went.
func (s *survey) explain(v *Verdict, lost []*place) {
	// The last to go comes first: that is what killed the citation.
	slices.SortStableFunc(lost, func(a, b *place) int { return s.compareRemovals(s.removal(b), s.removal(a)) })
	for _, p := range lost {
		v.Places = append(v.Places, p.path)
	}
	v.Removal, v.MovedTo = s.commit(s.removal(lost[0])), s.movedTo(lost[0])
	// An earlier place may be the same file under a previous name.
	v.Ambiguous = slices.ContainsFunc(lost[1:], func(p *place) bool { return s.movedTo(p) != v.MovedTo })
	if v.MovedTo != "" && !v.Ambiguous {
		v.Suggestion = respell(v, lost[0])
	}
}

// compareRemovals orders commits, with Nowhere, for a pending removal, last.
func (s *survey) compareRemovals(a, b timeline.Point) int {
	if a == timeline.Nowhere || b == timeline.Nowhere {
		return int(b - a)
	}
	return s.past.Compare(a, b)
}
