package cite

import (
	"cmp"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/git/timeline"
	"memo/internal/parallel"
	"memo/memory"
)

// A symbolSearch narrows the cited identifiers down to those that have gone.
type symbolSearch struct {
	*survey
	names   *blobCache[nameList]
	missing *nameSet                            // cited, and not found in the code so far
	holders map[nameHash][]timeline.PathHistory // of missing names: where they once were
}

// newSymbolSearch borrows the cache of names until release is called.
func (s *survey) newSymbolSearch(cited *nameSet) (search *symbolSearch, release func()) {
	names, release := s.identifiers()
	return &symbolSearch{s, names, cited, map[nameHash][]timeline.PathHistory{}}, release
}

func (s *survey) judgeSymbols() []CheckedCitation {
	cited := s.citedNames()
	if len(cited.members) == 0 {
		return nil
	}
	search, release := s.newSymbolSearch(cited)
	defer release()
	if !search.lookInCommittedCode() {
		return nil
	}
	if search.lookInThePast(); len(search.holders) > 0 {
		search.lookInPendingCode()
	}

	var verdicts []CheckedCitation
	s.eachSymbol(func(source string, c Citation, _ nameHash) {
		if hash, missing := search.lost(c); !missing && s.WithAlive {
			verdicts = append(verdicts, CheckedCitation{Source: source, Citation: c})
		} else if missing && search.holders[hash] != nil && !c.Recounted {
			verdicts = append(verdicts, CheckedCitation{Source: source, Citation: c, State: doubtful})
		}
	})
	search.confirm(verdicts)
	return oneForEachMention(slices.DeleteFunc(verdicts, func(v CheckedCitation) bool { return v.State == unrelated }))
}

// oneForEachMention leaves one verdict for Queue.flushAll, whichever of its parts are gone.
func oneForEachMention(verdicts []CheckedCitation) []CheckedCitation {
	return slices.CompactFunc(verdicts, func(a, b CheckedCitation) bool {
		return a.Source == b.Source && a.Start == b.Start && a.State == b.State
	})
}

// citedNames returns the symbols of the sources, as they would stand in code and in strings.
func (s *survey) citedNames() *nameSet {
	names := &nameSet{members: map[nameHash]bool{}}
	s.eachSymbol(func(_ string, _ Citation, hash nameHash) {
		names.add(hash)
		names.add(hash | inString)
	})
	return names
}

func (s *survey) eachSymbol(do func(source string, c Citation, hash nameHash)) {
	for _, source := range s.Sources {
		for _, c := range source.Citations {
			if c.Kind == Symbol {
				do(source.Path, c, hashName(c.Name))
			}
		}
	}
}

// lost reports whether today's code lacks a name, and returns the hash by which to look for it
// in the past. A string keeps alive a name that could be a key, a column or a variable of the
// environment, but not one that is cited as a call or could only be a function's or a type's.
func (s *symbolSearch) lost(c Citation) (hash nameHash, missing bool) {
	hash = hashName(c.Name)
	switch {
	case !s.missing.members[hash]:
		return hash, false
	case !s.missing.members[hash|inString]:
		return hash, strings.Contains(c.Text, c.Name+"(") || isCompound(c.Name) && !strings.Contains(c.Name, "_")
	case s.holders[hash] == nil:
		return hash | inString, true
	}
	return hash, true
}

// markFound records the missing names that a file holds now.
func (s *symbolSearch) markFound(file string, names nameList) {
	s.missing.eachIn(names, func(hash nameHash) {
		delete(s.missing.members, hash)
		if s.inWorkTree() {
			s.watch(file)
		}
	})
}

// maxUnreadPercent is the share of today's code that may be missing from a clone
// before absence proves nothing. It lets a filter on large blobs pass.
const maxUnreadPercent = 5

// identifiers lends the cache of the names in each blob, which one search uses at a time.
func (s *survey) identifiers() (names *blobCache[nameList], release func()) {
	s.checker.namesInUse.Lock()
	names = &blobCache[nameList]{s, s.checker.names, namesIn}
	names.load()
	return names, func() {
		names.save()
		s.checker.namesInUse.Unlock()
	}
}

func (s *survey) committedCode() []git.TrackedFile {
	return slices.DeleteFunc(s.past.Tree(s.tip), func(f git.TrackedFile) bool { return f.Mode != git.Regular || !isCode(f.Path) })
}

// A namedTree is the files of a commit, and the names in each that is code.
type namedTree struct {
	files []git.TrackedFile
	names []nameList
}

// indexCommittedCode returns the tree of the tip, and reports whether it could read its names.
func (s *survey) indexCommittedCode(names *blobCache[nameList]) (tree namedTree, readable bool) {
	if tree, done := s.checker.namedTrees[s.tipName]; done {
		return tree, true
	}
	tree.files = s.past.Tree(s.tip)
	var missing float64
	waiting := *s // a survey is not for concurrent use, and s hears of any failure when it asks again
	parallel.Both(func() { tree.names, missing = names.ofCode(tree.files) }, func() { waiting.pending() })
	if missing == 0 && s.err == nil { // or else each survey has to note what it lacks
		s.checker.namedTrees[s.tipName] = tree
	}
	return tree, missing <= maxUnreadPercent
}

// lookInCommittedCode searches the files that have no pending change, and
// reports whether it could.
func (s *symbolSearch) lookInCommittedCode() bool {
	tree, readable := s.indexCommittedCode(s.names)
	if !readable {
		return false
	}
	for i, file := range tree.files {
		if _, changed := s.pendingAt(file.Path); !changed {
			s.markFound(file.Path, tree.names[i])
		}
	}
	return true
}

// lookInThePast finds the missing names in the code as it was whenever one of
// their documents was written.
func (s *symbolSearch) lookInThePast() {
	var sources []string
	s.eachSymbol(func(source string, c Citation, _ nameHash) {
		if _, missing := s.lost(c); missing && (len(sources) == 0 || sources[len(sources)-1] != source) {
			sources = append(sources, source)
		}
	})
	if len(sources) > 0 {
		s.findHolders(s.pastCode(s.timesOfWriting(sources)))
	}
}

// pastCode returns the versions of code that the commits hold and today's code does not, each with its file.
func (s *survey) pastCode(commits []timeline.Point) (files []timeline.PathHistory, blobs []string) {
	s.past.HeldBy(commits, func(f timeline.PathHistory, v timeline.Version) {
		_, changed := s.pendingAt(f.Path)
		if v.Mode == git.Regular && (changed || v.Blob != s.past.At(f, s.tip).Blob) && isCode(f.Path) && !isPage(f.Path) {
			files, blobs = append(files, f), append(blobs, v.Blob)
		}
	})
	return files, blobs
}

// findHolders notes the files whose given versions have missing names.
func (s *symbolSearch) findHolders(files []timeline.PathHistory, blobs []string) {
	s.names.read(blobs)
	for i, f := range files {
		s.missing.eachIn(s.names.of[blobs[i]], func(hash nameHash) {
			if held := s.holders[hash]; len(held) == 0 || held[len(held)-1].Path != f.Path {
				s.holders[hash] = append(held, f)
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
		if _, edited := s.pendingAt(source); edited || !s.heldAt(s.past.File(memory.FileOf(source)), s.tip) {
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
	next, later := s.tip, s.descendants(since.at)
	for parent := s.past.Parent(next); parent != since.at && later.Has(parent); parent = s.past.Parent(next) {
		next = parent
	}
	return []timeline.Point{since.at, next}
}

// lookInPendingCode searches the files that are new or changed.
func (s *symbolSearch) lookInPendingCode() {
	names := s.pendingNames(s.names)
	for _, change := range s.pending() {
		s.markFound(change.Path, names[change.Path])
	}
}

// pendingNames returns the names in the files of code that are new or changed, by path.
func (s *survey) pendingNames(cached *blobCache[nameList]) map[string]nameList {
	var files []git.TrackedFile
	for _, change := range s.pending() {
		files = append(files, git.TrackedFile{Path: change.Path, Blob: change.After, Mode: change.Mode})
	}
	lists, _ := cached.ofCode(files)
	names := make(map[string]nameList, len(files))
	for i, f := range files {
		names[f.Path] = lists[i]
	}
	return names
}

// confirm settles the doubtful verdicts. A name is dead if it was in the code when
// the citation was written, or is in the tip.
func (s *symbolSearch) confirm(verdicts []CheckedCitation) {
	var blobs []string
	listed := map[string]bool{}
	for _, v := range verdicts {
		hash, _ := s.lost(v.Citation)
		for _, f := range s.holders[hash] {
			for _, version := range f.Versions {
				if !listed[f.Path] && version.Mode == git.Regular && s.history.Has(version.At) {
					blobs = append(blobs, version.Blob)
				}
			}
			listed[f.Path] = true
		}
	}
	s.names.read(blobs)
	for i, since := range s.origins(verdicts) {
		v := &verdicts[i]
		hash, _ := s.lost(v.Citation)
		v.State = unrelated
		for _, at := range append(s.codeAt(since), s.tip) {
			if s.counts(v.Citation, hash, at) {
				s.explain(v, hash)
				break
			}
		}
	}
	if slices.ContainsFunc(verdicts, func(v CheckedCitation) bool { return v.State == Dead }) {
		s.watchAllCode()
	}
}

// counts reports whether a commit has a cited name in a way that makes its loss news.
func (s *symbolSearch) counts(c Citation, hash nameHash, at timeline.Point) bool {
	return s.holderAt(hash, at) != "" && (!c.Discouraged || s.definedAt(hash, at))
}

// definedAt reports whether a commit's own code defines a name. If a lesson warns against one
// that is a library's, code that no longer has it has taken the advice.
func (s *symbolSearch) definedAt(hash nameHash, at timeline.Point) (defined bool) {
	var blobs []string
	for _, f := range s.holders[hash] {
		blobs = append(blobs, s.past.At(f, at).Blob)
	}
	s.readBlobs(blobs, func(_ int, data []byte) { defined = defined || definedIn(string(data)).firm.has(hash) })
	return defined
}

// holderAt returns a file in which a commit holds a missing name, or "".
func (s *symbolSearch) holderAt(hash nameHash, at timeline.Point) string {
	for _, f := range s.holders[hash] {
		if s.names.of[s.past.At(f, at).Blob].has(hash) {
			return f.Path
		}
	}
	return ""
}

// explain marks a verdict as dead, and says which file last held the name and which commit removed it.
func (s *symbolSearch) explain(v *CheckedCitation, hash nameHash) {
	holder, last := s.holderAt(hash, s.tip), timeline.Nowhere
	if holder == "" {
		for _, f := range s.holders[hash] {
			at := s.past.Last(f, s.history, func(before, after timeline.Version) bool {
				return s.names.of[before.Blob].has(hash) && !s.names.of[after.Blob].has(hash)
			})
			if s.past.Compare(at, last) > 0 {
				holder, last = f.Path, at
			}
		}
	}
	holder = cmp.Or(holder, s.holders[hash][0].Path) // for a name that is only on the branch being merged
	v.State, v.Places, v.Removal = Dead, []string{holder}, s.commit(last)
}

// watchAllCode makes the answer depend on every source file, since any edit could bring a name back.
func (s *survey) watchAllCode() {
	if !s.inWorkTree() || s.Watch == nil {
		return
	}
	s.watchFolders()
	s.eachKnownFile(func(file string) {
		if isCode(file) {
			s.Watch(file)
		}
	})
}
