package cite

import (
	"slices"

	"memo/internal/git"
	"memo/internal/git/timeline"
	"memo/internal/parallel"
)

// A symbolSearch narrows the cited identifiers down to those that have gone.
type symbolSearch struct {
	*survey
	words   *blobCache[nameList]
	missing nameSet                      // cited, and not found in the code so far
	alive   map[nameHash]bool            // cited and found
	holders map[nameHash][]timeline.File // of missing words: where they once were
}

func (s *survey) judgeSymbols() []Verdict {
	search := &symbolSearch{survey: s, alive: map[nameHash]bool{}, holders: map[nameHash][]timeline.File{}}
	s.eachSymbol(func(_ string, _ Citation, w nameHash) { search.missing.add(w) })
	if len(search.missing.members) == 0 {
		return nil
	}
	search.words = loadBlobCache(s, "identifiers", namesIn)
	defer search.words.save()
	if !search.lookInCommittedCode() {
		return nil
	}
	if search.lookInThePast(); len(search.holders) > 0 {
		search.lookInPendingCode()
	}

	var verdicts []Verdict
	s.eachSymbol(func(source string, c Citation, w nameHash) {
		if search.alive[w] && s.WithAlive {
			verdicts = append(verdicts, Verdict{Source: source, Citation: c})
		} else if !search.alive[w] && search.holders[w] != nil {
			verdicts = append(verdicts, Verdict{Source: source, Citation: c, State: Dead})
		}
	})
	var doubtful []*Verdict
	for i := range verdicts {
		if verdicts[i].State == Dead {
			doubtful = append(doubtful, &verdicts[i])
		}
	}
	search.confirm(doubtful)
	verdicts = slices.DeleteFunc(verdicts, func(v Verdict) bool { return v.State == unrelated })
	// One finding is enough for Queue.flushAll, whichever of its parts are gone.
	return slices.CompactFunc(verdicts, func(a, b Verdict) bool {
		return a.Source == b.Source && a.Start == b.Start && a.State == b.State
	})
}

func (s *survey) eachSymbol(do func(source string, c Citation, w nameHash)) {
	for _, source := range s.Sources {
		for _, c := range source.Citations {
			if c.Kind == Symbol {
				do(source.Path, c, hashName(c.Name))
			}
		}
	}
}

// markFound records the missing words that a file holds now.
func (s *symbolSearch) markFound(file string, words nameList) {
	s.missing.eachIn(words, func(w nameHash) {
		delete(s.missing.members, w)
		if s.alive[w] = true; s.inWorkTree() {
			s.watch(file)
		}
	})
}

// maxUnreadPercent is the share of today's code that may be missing from a clone
// before absence proves nothing. It lets a filter on large blobs pass.
const maxUnreadPercent = 5

// lookInCommittedCode searches the files that have no pending change, and
// reports whether it could.
func (s *symbolSearch) lookInCommittedCode() bool {
	var files, blobs []string
	for _, f := range s.past.Files {
		if v := s.past.At(f, s.tip); v.Mode == git.Regular && isCode(f.Path) {
			files, blobs = append(files, f.Path), append(blobs, v.Blob)
		}
	}
	parallel.Both(func() { s.words.readFromDisk(files, blobs) }, func() { s.pending() })
	if 100*s.words.read(blobs) > maxUnreadPercent*len(blobs) {
		return false
	}
	for i, file := range files {
		if _, changed := s.pendingAt(file); !changed {
			s.markFound(file, s.words.of[blobs[i]])
		}
	}
	return true
}

// lookInThePast finds the missing words in the code as it was whenever one of
// their documents was written.
func (s *symbolSearch) lookInThePast() {
	var sources []string
	s.eachSymbol(func(source string, _ Citation, w nameHash) {
		if s.missing.members[w] && (len(sources) == 0 || sources[len(sources)-1] != source) {
			sources = append(sources, source)
		}
	})
	if len(sources) == 0 {
		return
	}
	var files []timeline.File
	var blobs []string
	s.past.HeldBy(s.timesOfWriting(sources), func(f timeline.File, v timeline.Version) {
		_, changed := s.pendingAt(f.Path)
		if v.Mode == git.Regular && isCode(f.Path) && !isPage(f.Path) && (changed || v.Blob != s.past.At(f, s.tip).Blob) {
			files, blobs = append(files, f), append(blobs, v.Blob)
		}
	})
	s.words.read(blobs)
	for i, f := range files {
		s.missing.eachIn(s.words.of[blobs[i]], func(w nameHash) {
			if held := s.holders[w]; len(held) == 0 || held[len(held)-1].Path != f.Path {
				s.holders[w] = append(held, f)
			}
		})
	}
}

// timesOfWriting returns every commit at which a citation in the sources can
// have been written, without reading a document.
func (s *survey) timesOfWriting(sources []string) []timeline.Point {
	points := []timeline.Point{s.tip}
	var uncommitted []string
	for _, source := range sources {
		for _, version := range s.lineage(source) {
			points = append(points, version.At)
		}
		if _, edited := s.pendingAt(source); edited || !s.heldAt(s.past.File(source), s.tip) {
			uncommitted = append(uncommitted, source)
		}
	}
	snapshots := s.snapshots(uncommitted)
	var checkouts []timeline.Point
	for _, source := range uncommitted {
		checkouts = append(checkouts, s.lastWritten(source))
		for _, snapshot := range snapshots[source] {
			checkouts = append(checkouts, s.checkedOutFor(snapshot))
		}
	}
	slices.Sort(checkouts)
	for _, at := range slices.Compact(checkouts) {
		points = append(points, s.codeAt(origin{at: at})...)
	}
	return points
}

// codeAt returns the commits that show the code as a citation's author saw it.
// One who wrote between commits also saw what went into the next.
func (s *survey) codeAt(since origin) []timeline.Point {
	if since.committed || since.at == s.tip {
		return []timeline.Point{since.at}
	}
	next, later := s.tip, s.descendantsOf(since.at)
	for parent := s.past.Parent(next); parent != since.at && later.Has(parent); parent = s.past.Parent(next) {
		next = parent
	}
	return []timeline.Point{since.at, next}
}

// lookInPendingCode searches the files that are new or changed.
func (s *symbolSearch) lookInPendingCode() {
	changes := filter(s.pending(), func(c git.Delta) bool { return c.Mode == git.Regular && isCode(c.Path) })
	var blobs []string
	for _, change := range changes {
		if change.After != git.Unhashed {
			blobs = append(blobs, change.After)
		}
	}
	s.words.read(blobs)
	for _, change := range changes {
		words := s.words.of[change.After]
		if change.After == git.Unhashed {
			words = namesIn(s.repo.ReadFile(change.Path, nil))
		}
		s.markFound(change.Path, words)
	}
}

// confirm keeps the verdicts whose word was in the code when they were written,
// or is in the tip, and finds the commits that removed them.
func (s *symbolSearch) confirm(doubtful []*Verdict) {
	var blobs []string
	listed := map[string]bool{}
	for _, v := range doubtful {
		for _, f := range s.holders[hashName(v.Name)] {
			for _, version := range f.Versions {
				if !listed[f.Path] && version.Mode == git.Regular && s.history.Has(version.At) {
					blobs = append(blobs, version.Blob)
				}
			}
			listed[f.Path] = true
		}
	}
	s.words.read(blobs)
	for i, since := range s.origins(doubtful) {
		v, w := doubtful[i], hashName(doubtful[i].Name)
		if slices.ContainsFunc(append(s.codeAt(since), s.tip), func(at timeline.Point) bool { return s.holderAt(w, at) != "" }) {
			s.explain(v)
		} else {
			v.State = unrelated
		}
	}
	if slices.ContainsFunc(doubtful, func(v *Verdict) bool { return v.State == Dead }) {
		s.watchAllCode()
	}
}

// holderAt returns a file in which a commit holds a missing word, or "".
func (s *symbolSearch) holderAt(w nameHash, at timeline.Point) string {
	for _, f := range s.holders[w] {
		if s.words.of[s.past.At(f, at).Blob].has(w) {
			return f.Path
		}
	}
	return ""
}

func (s *symbolSearch) explain(v *Verdict) {
	w := hashName(v.Name)
	holder, last := s.holderAt(w, s.tip), timeline.Nowhere
	if holder == "" {
		for _, f := range s.holders[w] {
			at := s.past.Last(f, s.history, func(before, after timeline.Version) bool {
				return s.words.of[before.Blob].has(w) && !s.words.of[after.Blob].has(w)
			})
			if at != timeline.Nowhere && (last == timeline.Nowhere || s.past.Compare(at, last) > 0) {
				holder, last = f.Path, at
			}
		}
	}
	if holder == "" { // it is only on the branch being merged
		holder = s.holders[w][0].Path
	}
	v.Places, v.Removal = []string{holder}, s.commit(last)
}
