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
	files   []timeline.File
	kind    placeKind
	present memoised[bool]
	removal memoised[timeline.Point]
	movedTo memoised[string]
}

type placeKind uint8

const (
	aFile placeKind = iota
	aFolder
	aPattern
)

// memoised holds an answer that many citations of one place share.
type memoised[T any] struct {
	value T
	known bool
}

func (m *memoised[T]) get(find func() T) T {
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

// An atlas finds the places that citations could mean.
type atlas struct {
	past   *timeline.Timeline
	top    string
	byBase map[string][]*place // only for the base names that are cited
	loose  map[string][]*place
	globs  map[string][]*place
}

func (s *survey) atlas() *atlas {
	a := &atlas{
		past: s.past, top: filepath.ToSlash(s.repo.Top) + "/",
		byBase: map[string][]*place{}, loose: map[string][]*place{}, globs: map[string][]*place{},
	}
	for _, source := range s.Sources {
		for _, c := range source.Citations {
			if c.Kind == Path {
				a.byBase[path.Base(c.Name)] = nil
			}
		}
	}
	add := func(at string, kind placeKind, files func() []timeline.File) {
		base := norm.NFC.String(path.Base(at))
		if places, cited := a.byBase[base]; cited {
			a.byBase[base] = append(places, &place{path: at, kind: kind, files: files()})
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
	return a
}

// meanings returns the places that a citation in the source could stand for.
func (a *atlas) meanings(source string, c Citation) []*place {
	if c.Form == Glob {
		return a.matching(c.Name)
	}
	candidates := a.byBase[path.Base(c.Name)]
	if len(candidates) == 0 {
		return nil
	}
	at := func(full string) []*place {
		return filter(candidates, func(p *place) bool { return norm.NFC.String(p.path) == full })
	}
	switch c.Form {
	case Absolute:
		return at(strings.TrimPrefix(strings.TrimPrefix(c.Name, a.top), "/"))
	case Relative:
		// Authors count from the document, their project or the top, as they please.
		for dir := path.Dir(source); ; dir = path.Dir(dir) {
			if dir == path.Dir(dir) {
				dir = "." // also for a document outside the repository
			}
			if found := at(path.Join(dir, c.Name)); len(found) > 0 || dir == "." || strings.HasPrefix(c.Name, "../") {
				return found
			}
		}
	}
	found, known := a.loose[c.Name]
	if !known {
		found = filter(candidates, func(p *place) bool { return strings.HasSuffix("/"+norm.NFC.String(p.path), "/"+c.Name) })
		a.loose[c.Name] = found
	}
	return found
}

// matching returns one place for all the files that a pattern ever matched.
func (a *atlas) matching(pattern string) []*place {
	found, known := a.globs[pattern]
	if known {
		return found
	}
	base, glob := pathglob.Base(pattern), pathglob.Compile(pattern)
	files := filter(a.past.Under(base), func(f timeline.File) bool { return glob.Match(f.Path) })
	if len(files) > 0 {
		found = []*place{{path: base, kind: aPattern, files: files}}
	}
	a.globs[pattern] = found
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
