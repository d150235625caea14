package cite

import (
	"path"
	"slices"

	"memo/internal/git"
	"memo/internal/git/timeline"
)

// costOfPast is how many files are read from disk in the time that git takes to unpack one.
const costOfPast = 2

// lostSymbols is judgeSymbols for a few lessons and a commit, when nobody asks where and when a name
// went. A name is lost if the code had it when it was cited and has it nowhere now. Either half
// takes a search, so it starts with the smaller, which often settles the matter.
func (s *survey) lostSymbols() []CheckedCitation {
	var suspects []CheckedCitation
	cited := map[string]bool{}
	for _, source := range s.Sources {
		for _, c := range source.Citations {
			if c.Kind == Path {
				cited[path.Base(c.Name)] = true
			} else if c.Kind == Symbol && !c.Recounted {
				suspects = append(suspects, CheckedCitation{Source: source.Path, Citation: c, State: doubtful})
			}
		}
	}
	if len(suspects) == 0 {
		return nil
	}
	search, release := s.newSymbolSearch(s.citedNames())
	defer release()
	isMissing := func(v CheckedCitation) bool {
		_, missing := search.lost(v.Citation)
		return missing
	}
	unread := search.lookAmong(s.committedCode(), func(f git.TrackedFile) bool { return !search.names.lacks(f.Blob) || cited[path.Base(f.Path)] })
	if suspects = filter(suspects, isMissing); len(suspects) == 0 {
		return nil
	}

	type suspect struct {
		CheckedCitation
		seen []timeline.Point // the commits that its author saw
	}
	open := make([]suspect, len(suspects))
	for i, since := range s.origins(suspects) {
		open[i] = suspect{suspects[i], s.codeAt(since)}
	}
	pastCode := func() (files []timeline.PathHistory, blobs []string) {
		var points []timeline.Point
		for _, v := range open {
			points = append(points, v.seen...)
		}
		return s.pastCode(points)
	}
	keep := func(test func(suspect) bool) bool {
		open = filter(open, test)
		return len(open) > 0
	}
	stillMissing := func(v suspect) bool { return isMissing(v.CheckedCitation) }
	wasThere := func(v suspect) bool { return search.wasAt(v.Citation, v.seen) }

	if files, blobs := pastCode(); costOfPast*len(filter(blobs, search.names.lacks)) < len(unread) {
		search.findHolders(files, blobs)
		if !keep(wasThere) {
			return nil
		}
		if search.lookAmong(unread, search.isHolder()); !keep(stillMissing) { // most names are still where they were
			return nil
		}
	}
	if len(unread) > 0 && !search.lookInCommittedCode() || !keep(stillMissing) {
		return nil
	}
	clear(search.holders)
	search.findHolders(pastCode())
	var lost []CheckedCitation
	for _, v := range filter(open, wasThere) {
		lost = append(lost, CheckedCitation{Source: v.Source, Citation: v.Citation, State: Dead})
	}
	return oneForEachMention(lost)
}

// lookAmong searches the files that pass a test, and returns the others.
func (s *symbolSearch) lookAmong(files []git.TrackedFile, likely func(git.TrackedFile) bool) (others []git.TrackedFile) {
	var chosen []git.TrackedFile
	for _, f := range files {
		if likely(f) {
			chosen = append(chosen, f)
		} else {
			others = append(others, f)
		}
	}
	s.names.readFromDisk(chosen)
	for _, f := range chosen {
		if s.markFound(f.Path, s.names.of[f.Blob]); s.names.lacks(f.Blob) { // it has been edited
			others = append(others, f)
		}
	}
	return others
}

// isHolder returns a test for the files that once held a missing name.
func (s *symbolSearch) isHolder() func(git.TrackedFile) bool {
	held := map[string]bool{}
	for _, files := range s.holders {
		for _, f := range files {
			held[f.Path] = true
		}
	}
	return func(f git.TrackedFile) bool { return held[f.Path] }
}

// wasAt reports whether one of the commits had a cited name, in a form that the code now lacks.
func (s *symbolSearch) wasAt(c Citation, points []timeline.Point) bool {
	return slices.ContainsFunc([]nameHash{hashName(c.Name), hashName(c.Name) | inString}, func(hash nameHash) bool {
		return s.missing.members[hash] && slices.ContainsFunc(points, func(at timeline.Point) bool { return s.counts(c, hash, at) })
	})
}
