package cite

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"memo/internal/git/timeline"
	"memo/internal/pathglob"
)

// A place is a file or a folder that some commit holds, or all the files that
// a pattern matches.
type place struct {
	path    string // of a pattern: the folder that it starts from
	name    string // path in the normal form of Unicode, as citations have it
	files   []timeline.File
	kind    placeKind
	present lazy[bool]
	removal lazy[timeline.Point]
	movedTo lazy[string]
}

type placeKind uint8

const (
	aFile placeKind = iota
	aFolder
	aPattern
)

// lazy holds an answer that many citations of one place share.
type lazy[T any] struct {
	value T
	known bool
}

func (m *lazy[T]) get(find func() T) T {
	if !m.known {
		m.value, m.known = find(), true
	}
	return m.value
}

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
	globs  map[string][]*place
}

func (s *survey) indexPlaces() *placeIndex {
	x := &placeIndex{
		past: s.past, top: norm.NFC.String(filepath.ToSlash(s.repo.Top)) + "/",
		byName: map[string][]*place{}, byTail: map[string][]*place{}, globs: map[string][]*place{},
	}
	bases := map[string]bool{}
	for _, source := range s.Sources {
		for _, c := range source.Citations {
			if c.Kind == Path {
				bases[path.Base(c.Name)], x.byTail[c.Name] = true, nil
			}
		}
	}
	add := func(at string, kind placeKind, files func() []timeline.File) {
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
		add(f.Path, aFile, func() []timeline.File { return s.past.Files[i : i+1] })
		// The files are sorted, so a folder is new if the previous file is not in it.
		for end := strings.LastIndexByte(f.Path, '/'); end > 0 && !strings.HasPrefix(previous, f.Path[:end+1]); end = strings.LastIndexByte(f.Path[:end], '/') {
			add(f.Path[:end], aFolder, func() []timeline.File { return s.past.Under(f.Path[:end]) })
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

// matching returns one place for all the files that a pattern ever matched.
func (x *placeIndex) matching(pattern string) []*place {
	found, known := x.globs[pattern]
	if known {
		return found
	}
	base, glob := pathglob.Base(pattern), pathglob.Compile(pattern)
	files := filter(x.past.Under(base), func(f timeline.File) bool { return glob.Match(f.Path) })
	if len(files) > 0 {
		found = []*place{{path: base, name: base, kind: aPattern, files: files}}
	}
	x.globs[pattern] = found
	return found
}

// has reports whether the place is there now.
func (s *survey) has(p *place) bool {
	return p.present.get(func() bool {
		if p.kind == aFolder {
			return s.hasFolder(p.path) || s.outOfSight(p.path+"/x")
		}
		return slices.ContainsFunc(p.files, s.hasFile) || p.kind == aFile && !s.inWorkTree() && s.hasFolder(p.path)
	})
}

// holds reports whether a commit holds the place.
func (s *survey) holds(p *place, at timeline.Point) bool {
	return slices.ContainsFunc(p.files, func(f timeline.File) bool { return s.heldAt(f, at) })
}

// heldSince reports whether the place was there at a commit or at any later
// one. A lesson is often written just before the file that it tells of is committed.
func (s *survey) heldSince(p *place, at timeline.Point) bool {
	if s.holds(p, at) || s.holds(p, s.tip) {
		return true
	}
	later := s.descendantsOf(at)
	return slices.ContainsFunc(p.files, func(f timeline.File) bool {
		return slices.ContainsFunc(f.Versions, func(v timeline.Version) bool {
			return v.Blob != "" && later.Has(v.At) && s.history.Has(v.At)
		})
	})
}

func (s *survey) descendantsOf(at timeline.Point) timeline.Set {
	if s.descendants[at] == nil {
		s.descendants[at] = s.past.Descendants(at)
	}
	return s.descendants[at]
}

// removal returns the commit that removed the last of a place that is gone, or
// Nowhere if none did: then it is pending, or was never on this branch.
func (s *survey) removal(p *place) timeline.Point {
	return p.removal.get(func() timeline.Point {
		last := timeline.Nowhere
		if s.holds(p, s.tip) {
			return last
		}
		for _, f := range p.files {
			if at := s.deletion(f); at != timeline.Nowhere && (last == timeline.Nowhere || s.past.Compare(at, last) > 0) {
				last = at
			}
		}
		return last
	})
}

func (s *survey) deletion(f timeline.File) timeline.Point {
	return s.past.Last(f, s.history, func(_, after timeline.Version) bool { return after.Blob == "" })
}
