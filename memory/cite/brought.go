package cite

import (
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"memo/internal/git"
	"memo/internal/pathglob"
	"memo/memory"
)

// An affectedBy returns a test that every citation passes whose verdict some changes could alter.
type affectedBy func(*survey, []git.Delta) func(Source, Citation) bool

// keepToBrought drops the citations that fare the same with and without the staged changes.
// It reads no history, and of the code only the files that are staged.
func (s *survey) keepToBrought(affected affectedBy) {
	changes, edited := s.staged(), map[string]bool{}
	for _, change := range changes {
		edited[change.Path] = true
	}
	isAffected := affected(s, changes)
	var kept []Source
	for _, source := range s.Sources {
		if !edited[memory.FileOf(source.Path)] {
			if !slices.ContainsFunc(source.Citations, func(c Citation) bool { return isAffected(source, c) }) {
				continue
			}
			// Paths stay, since they bear on each other's readings and say where to look for quotes.
			source.Citations = filter(source.Citations, func(c Citation) bool { return c.Kind == Path || isAffected(source, c) })
		}
		kept = append(kept, source)
	}
	s.Sources = kept
}

// affectedPaths goes by the names of the files and folders in which a file comes or goes.
func (*survey) affectedPaths(changes []git.Delta) func(Source, Citation) bool {
	changes = filter(changes, func(c git.Delta) bool { return c.Before == "" || c.Mode != git.Regular })
	names := map[string]bool{}
	for _, change := range changes {
		for name := range strings.SplitSeq(norm.NFC.String(change.Path), "/") {
			names[name] = true
		}
	}
	return func(_ Source, c Citation) bool {
		if c.Form != Glob || len(changes) == 0 {
			return c.Kind == Path && names[path.Base(c.Name)]
		}
		glob := pathglob.Compile(c.Name)
		return slices.ContainsFunc(changes, func(change git.Delta) bool { return glob.Match(change.Path) })
	}
}

// affectedLines goes by the names of the files that change.
func (*survey) affectedLines(changes []git.Delta) func(Source, Citation) bool {
	files := byBaseName(changes)
	return func(_ Source, c Citation) bool { return c.Kind == Line && files[path.Base(c.Name)] != nil }
}

func byBaseName(changes []git.Delta) map[string][]string {
	files := map[string][]string{}
	for _, change := range changes {
		name := norm.NFC.String(path.Base(change.Path))
		files[name] = append(files[name], change.Path)
	}
	return files
}

// affectedSymbols goes by the names that a file gains or loses.
func (s *survey) affectedSymbols(changes []git.Delta) func(Source, Citation) bool {
	cited := s.citedNames()
	changes = filter(changes, func(c git.Delta) bool { return isCode(c.Path) && len(cited.members) > 0 })
	names, differing := s.stagedNames(changes), map[nameHash]bool{}
	for _, change := range changes {
		for _, pair := range [...][2]string{{change.Before, change.After}, {change.After, change.Before}} {
			cited.eachIn(names[pair[0]], func(hash nameHash) {
				if !names[pair[1]].has(hash) {
					differing[hash&^inString] = true
				}
			})
		}
	}
	return func(_ Source, c Citation) bool { return c.Kind == Symbol && differing[hashName(c.Name)] }
}

// affectedQuotes goes by what the files that change could have held.
func (s *survey) affectedQuotes(changes []git.Delta) func(Source, Citation) bool {
	changes = filter(changes, func(c git.Delta) bool { return c.Before != "" && s.isQuotable(c.Path, git.Regular) })
	type site struct {
		source string
		Citation
	}
	affected := map[site]bool{}
	if len(changes) > 0 {
		files := byBaseName(changes)
		search := &quoteSearch{survey: s, all: s.gatherQuotes(func(_ string, c Citation) []string { return files[path.Base(c.Name)] })}
		search.lookFor(func(*quote) bool { return true })
		names := s.stagedNames(changes)
		for _, change := range changes {
			quotes, _ := search.candidates(change.Path, names[change.Before])
			for _, q := range quotes {
				affected[site{q.Source, q.Citation}] = true
			}
		}
	}
	return func(source Source, c Citation) bool { return affected[site{source.Path, c}] }
}

// stagedNames returns the names in both versions of some staged files, by blob. They are not
// saved: reading a few files costs less than loading the names of all.
func (s *survey) stagedNames(changes []git.Delta) map[string]nameList {
	names := &blobCache[nameList]{s, s.checker.stagedNames, namesIn}
	s.checker.namesInUse.Lock()
	defer s.checker.namesInUse.Unlock()
	var files []git.TrackedFile
	var blobs []string
	for _, change := range changes {
		if blobs = append(blobs, change.Before); change.Mode == git.Regular {
			files, blobs = append(files, git.TrackedFile{Path: change.Path, Blob: change.After}), append(blobs, change.After)
		}
	}
	names.readFromDisk(files)
	names.read(blobs)
	return maps.Clone(names.of)
}
