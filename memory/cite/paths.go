package cite

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"memo/internal/git"
	"memo/internal/git/timeline"
	"memo/internal/pathglob"
)

func (s *survey) judgePaths() []CheckedCitation {
	places := s.indexPlaces()
	var verdicts []CheckedCitation
	var candidates [][]*place // for each verdict: what it may mean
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
			v := CheckedCitation{Source: source.Path, Citation: c, State: doubtful}
			if likeliest := anchored(&v, meanings, func(*place) bool { return true }); slices.ContainsFunc(likeliest, s.present) {
				if !s.WithAlive {
					continue
				}
				v.State, v.Places = Alive, s.pathsAtTip(likeliest)
			}
			verdicts, candidates = append(verdicts, v), append(candidates, meanings)
		}
	}

	lost := make([][]*place, len(verdicts))
	for i, cited := range s.origins(verdicts) {
		lost[i] = s.judgePath(&verdicts[i], candidates[i], cited)
	}
	ignored := s.ignored(slices.Concat(lost...))
	for i, places := range lost {
		if slices.ContainsFunc(places, func(p *place) bool { return ignored[p.spelled()] }) {
			verdicts[i].State = unrelated
		} else if places != nil {
			s.explain(&verdicts[i], places)
		}
	}
	return slices.DeleteFunc(verdicts, func(v CheckedCitation) bool { return v.State == unrelated || v.State == Alive && !s.WithAlive })
}

// judgePath sets the state of a citation whose likeliest meaning is not there,
// and returns the places that it has lost.
func (s *survey) judgePath(v *CheckedCitation, meanings []*place, cited origin) []*place {
	since := func(p *place) bool { return s.heldSince(p, cited.at) }
	meant := anchored(v, meanings, since)
	v.State = Alive
	if slices.ContainsFunc(meant, s.present) {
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
func isNamesake(v *CheckedCitation, p *place) bool {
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
func anchored(v *CheckedCitation, meanings []*place, eligible func(*place) bool) []*place {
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

func isAnchored(v *CheckedCitation, p *place) bool {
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
func (s *survey) explain(v *CheckedCitation, lost []*place) {
	// The last to go comes first: that is what killed the citation.
	slices.SortStableFunc(lost, func(a, b *place) int { return s.compareRemovals(s.removal(b), s.removal(a)) })
	if i := slices.IndexFunc(lost, func(p *place) bool { return s.repointed(p.path) != "" }); i >= 0 {
		lost, v.Repointed = lost[i:i+1], true
	}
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

// A place is a file or a folder that some commit holds, or all the files that
// a pattern matches.
type place struct {
	path  string // of a pattern: the folder that it starts from
	name  string // path in the normal form of Unicode, as citations have it
	files []timeline.PathHistory
	kind  placeKind
}

type placeKind uint8

const (
	aFile placeKind = iota
	aFolder
	aPattern
)

// spelled returns the path as git's ignore rules want it.
func (p *place) spelled() string {
	if p.kind == aFile {
		return p.path
	}
	return p.path + "/"
}

// A placeIndex finds the places that citations could mean.
type placeIndex struct {
	past *timeline.Timeline
	top  string
	// These two hold only the places whose base names are cited.
	byName map[string][]*place
	byTail map[string][]*place // under each end of its name that is cited
	// matching is findMatching, once for each pattern.
	matching func(pattern string) []*place
}

func (s *survey) indexPlaces() *placeIndex {
	x := &placeIndex{
		past: s.past, top: norm.NFC.String(filepath.ToSlash(s.repo.Top)) + "/",
		byName: map[string][]*place{}, byTail: map[string][]*place{},
	}
	x.matching = memoize(x.findMatching)
	bases := map[string]bool{}
	for _, source := range s.Sources {
		for _, c := range source.Citations {
			if c.Kind == Path || c.Kind == Line {
				bases[path.Base(c.Name)], x.byTail[c.Name] = true, nil
			}
		}
	}
	add := func(at string, kind placeKind, files func() []timeline.PathHistory) {
		if !bases[norm.NFC.String(path.Base(at))] {
			return
		}
		p := &place{path: at, name: norm.NFC.String(at), kind: kind, files: files()}
		x.byName[p.name] = append(x.byName[p.name], p)
		for tail, more := p.name, true; more; _, tail, more = strings.Cut(tail, "/") {
			if places, cited := x.byTail[tail]; cited {
				x.byTail[tail] = append(places, p)
			}
		}
	}
	previous := ""
	for i, f := range s.past.Files {
		add(f.Path, aFile, func() []timeline.PathHistory { return s.past.Files[i : i+1] })
		// The files are sorted, so a folder is new if the previous file is not in it.
		for end := strings.LastIndexByte(f.Path, '/'); end > 0 && !strings.HasPrefix(previous, f.Path[:end+1]); end = strings.LastIndexByte(f.Path[:end], '/') {
			add(f.Path[:end], aFolder, func() []timeline.PathHistory { return s.past.Under(f.Path[:end]) })
		}
		previous = f.Path
	}
	return x
}

// meanings returns the places that a citation in the source could stand for.
func (x *placeIndex) meanings(source string, c Citation) []*place {
	switch c.Form {
	case Glob:
		return x.matching(c.Name)
	case Absolute:
		return x.byName[strings.TrimPrefix(strings.TrimPrefix(c.Name, x.top), "/")]
	case Relative:
		// Authors count from the document, their project or the top, as they please.
		for dir := path.Dir(norm.NFC.String(source)); ; dir = path.Dir(dir) {
			if dir == path.Dir(dir) {
				dir = "." // also for a document outside the repository
			}
			if found := x.byName[path.Join(dir, c.Name)]; len(found) > 0 || dir == "." || strings.HasPrefix(c.Name, "../") {
				return found
			}
		}
	}
	return x.byTail[c.Name]
}

// findMatching returns one place for all the files that a pattern ever matched.
func (x *placeIndex) findMatching(pattern string) []*place {
	base, glob := pathglob.Base(pattern), pathglob.Compile(pattern)
	files := filter(x.past.Under(base), func(f timeline.PathHistory) bool { return glob.Match(f.Path) })
	if len(files) == 0 {
		return nil
	}
	return []*place{{path: base, name: base, kind: aPattern, files: files}}
}

// isPresent reports whether the place is there now.
func (s *survey) isPresent(p *place) bool {
	if p.kind == aFolder {
		return s.hasFolder(p.path) || s.outOfSight(p.path+"/x")
	}
	return slices.ContainsFunc(p.files, s.hasFile) || p.kind == aFile && !s.inWorkTree() && s.hasFolder(p.path)
}

// holds reports whether a commit holds the place.
func (s *survey) holds(p *place, at timeline.Point) bool {
	return slices.ContainsFunc(p.files, func(f timeline.PathHistory) bool { return s.heldAt(f, at) })
}

// heldSince reports whether the place was there at a commit or at any later
// one. A lesson is often written just before the file that it tells of is committed.
func (s *survey) heldSince(p *place, at timeline.Point) bool {
	if s.holds(p, at) || s.holds(p, s.tip) {
		return true
	}
	later := s.descendants(at)
	return slices.ContainsFunc(p.files, func(f timeline.PathHistory) bool {
		return slices.ContainsFunc(f.Versions, func(v timeline.Version) bool {
			return v.Blob != "" && later.Has(v.At) && s.history.Has(v.At)
		})
	})
}

// findRemoval returns the commit that removed the last of a place that is gone, or
// Nowhere if none did: then it is pending, or was never on this branch.
func (s *survey) findRemoval(p *place) timeline.Point {
	last := timeline.Nowhere
	if s.holds(p, s.tip) {
		return last
	}
	for _, f := range p.files {
		if at := s.deletion(f); s.past.Compare(at, last) > 0 {
			last = at
		}
	}
	return last
}

func (s *survey) deletion(f timeline.PathHistory) timeline.Point {
	return s.past.Last(f, s.history, func(_, after timeline.Version) bool { return after.Blob == "" })
}
