package cite

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/git/timeline"
)

// A quoteSearch narrows quotes down to those that were in the code and are not. It reads only
// files that could hold one: those that have all its names, and those that its document cites.
type quoteSearch struct {
	*survey
	names *blobCache[nameList]
	all   []*quote

	// These index the quotes that are being looked for.
	byName    map[nameHash][]*quote // under the first anchor
	byFile    map[string][]*quote
	byRunner  map[string][]*quote
	versions  []*quote
	wanted    nameSet
	seenNames map[nameHash]bool // the anchors that today's code has
}

func (s *survey) judgeQuotes() []CheckedCitation {
	places := s.indexPlaces()
	quotes := s.gatherQuotes(func(source string, c Citation) (files []string) {
		for _, p := range places.meanings(source, c) {
			if p.kind == aFile {
				files = append(files, p.path)
			}
		}
		if len(files) > maxPlaces {
			return nil
		}
		return files
	})
	search := &quoteSearch{survey: s, all: quotes, seenNames: map[nameHash]bool{}}
	if len(search.all) == 0 {
		return nil
	}
	var release func()
	search.names, release = s.identifiers()
	defer release()
	defer s.checker.unquoted.save()
	tree, readable := s.indexCommittedCode(search.names)
	if !readable {
		return nil
	}
	search.lookInTodaysCode(tree)
	search.lookInThePast()
	search.lookEverywhere()
	search.explain()

	var verdicts []CheckedCitation
	for _, q := range search.all {
		last := len(verdicts) - 1
		inReportedBlock := last >= 0 && q.Block != 0 && verdicts[last].Block == q.Block && verdicts[last].Source == q.Source
		if q.found && s.WithAlive || q.State == Dead && (s.WithAlive || !inReportedBlock) {
			verdicts = append(verdicts, q.CheckedCitation)
		}
	}
	return verdicts
}

// gatherQuotes returns the quotes of all sources, each with the files that the paths beside it mean.
func (s *survey) gatherQuotes(meant func(source string, c Citation) []string) (quotes []*quote) {
	for _, source := range s.Sources {
		var cited []string
		for _, c := range source.Citations {
			if c.Kind == Path && c.Form != Glob {
				cited = append(cited, meant(source.Path, c)...)
			}
		}
		slices.Sort(cited)
		cited = slices.Compact(filter(cited, isCode))
		for _, c := range source.Citations {
			if c.Kind.IsQuote() {
				quotes = append(quotes, newQuote(source.Path, c, cited))
			}
		}
	}
	return quotes
}

// lookFor indexes the quotes that pass a test, and returns them.
func (s *quoteSearch) lookFor(wanted func(*quote) bool) []*quote {
	quotes := filter(s.all, wanted)
	s.byName, s.byFile, s.byRunner, s.versions = map[nameHash][]*quote{}, map[string][]*quote{}, map[string][]*quote{}, nil
	s.wanted = nameSet{members: map[nameHash]bool{}}
	for _, q := range quotes {
		switch q.Kind {
		case Version:
			s.versions = append(s.versions, q)
		case Script:
			runner, _, _ := strings.Cut(q.Name, " ")
			s.byRunner[runner] = append(s.byRunner[runner], q)
		default:
			for _, file := range q.cited {
				s.byFile[file] = append(s.byFile[file], q)
			}
			for i, name := range q.anchors {
				s.wanted.add(name | inString)
				if s.wanted.add(name); i == 0 {
					s.byName[name] = append(s.byName[name], q)
				}
			}
		}
	}
	return quotes
}

// candidates returns the quotes that a file could hold, and which of the anchors it has.
func (s *quoteSearch) candidates(file string, names nameList) (quotes []*quote, has map[nameHash]bool) {
	if len(s.versions) > 0 && isManifest(file) {
		quotes = append(quotes, s.versions...)
	}
	if len(s.byRunner) > 0 {
		quotes = append(quotes, s.byRunner[runnerOf(file)]...)
	}
	s.wanted.eachIn(names, func(name nameHash) {
		if has == nil {
			has = map[nameHash]bool{}
		}
		has[name&^inString] = true
	})
	for _, q := range s.byFile[file] {
		if q.anchors == nil || !isCompound(q.subject()) && q.subject() != "" { // a plain word is listed only where it looks defined
			quotes = append(quotes, q)
		}
	}
	for name := range has {
		for _, q := range s.byName[name] {
			if !slices.ContainsFunc(q.anchors, func(name nameHash) bool { return !has[name] }) {
				quotes = append(quotes, q)
			}
		}
	}
	return quotes, has
}

func (s *survey) isQuotable(file string, mode git.Mode) bool {
	return mode == git.Regular && (isCode(file) || isManifest(file)) && !s.checker.store.Owns(file)
}

// lookInTodaysCode searches the tip. A quote that it has only in files with pending changes
// is looked for in all of those, and is otherwise known to have been lost just now.
func (s *quoteSearch) lookInTodaysCode(tip namedTree) {
	s.lookFor(func(*quote) bool { return true })
	var settled, changed, pending []git.TrackedFile
	quotes := map[git.TrackedFile][]*quote{}
	for i, f := range tip.files {
		candidates, has := s.candidates(f.Path, tip.names[i])
		if len(candidates)+len(has) == 0 || !s.isQuotable(f.Path, f.Mode) {
			continue
		}
		quotes[f] = candidates
		if _, isPending := s.pendingAt(f.Path); isPending {
			changed = append(changed, f)
		} else {
			settled = append(settled, f)
			maps.Copy(s.seenNames, has)
		}
	}
	s.findQuotes(settled, quotes, (*quote).isMissing, s.markAlive)
	s.findQuotes(changed, quotes, func(q *quote) bool { return !q.found && q.holder.Path == "" }, (*quote).wasIn)

	lost := filter(s.all, func(q *quote) bool { return q.holder.Path != "" })
	if len(lost) == 0 {
		return
	}
	names := s.pendingNames(s.names)
	for _, change := range s.pending() {
		if f := (git.TrackedFile{Path: change.Path, Blob: change.After}); s.isQuotable(f.Path, change.Mode) {
			pending = append(pending, f)
			candidates, has := s.candidates(f.Path, names[f.Path])
			maps.Copy(s.seenNames, has)
			quotes[f] = filter(lost, func(q *quote) bool { return q.Kind == Snippet && q.anchors == nil || slices.Contains(candidates, q) })
		}
	}
	if s.findQuotes(pending, quotes, (*quote).isMissing, s.markAlive); slices.ContainsFunc(lost, (*quote).isMissing) {
		s.watchAllCode()
	}
}

func (s *quoteSearch) markAlive(q *quote, _ git.TrackedFile, line CodeLine) {
	if q.found, q.Now = true, line; s.inWorkTree() {
		s.watch(line.Path)
	}
}

// lookInThePast searches the code as it was when each missing quote was written.
func (s *quoteSearch) lookInThePast() {
	quotes := s.lookFor(func(q *quote) bool { return !q.found && q.holder.Path == "" })
	verdicts := make([]CheckedCitation, len(quotes))
	for i, q := range quotes {
		verdicts[i] = CheckedCitation{Source: q.Source, Citation: q.Citation, State: doubtful}
	}
	var points []timeline.Point
	for i, since := range s.origins(verdicts) {
		quotes[i].points = s.codeAt(since)
		points = append(points, quotes[i].points...)
	}
	var files []git.TrackedFile
	var blobs []string
	s.past.HeldBy(points, func(f timeline.PathHistory, v timeline.Version) {
		if s.isQuotable(f.Path, v.Mode) && !isPage(f.Path) && v.Blob != s.past.At(f, s.tip).Blob {
			files, blobs = append(files, git.TrackedFile{Path: f.Path, Blob: v.Blob}), append(blobs, v.Blob)
		}
	})
	s.names.read(blobs)
	candidates := map[git.TrackedFile][]*quote{}
	for _, f := range files {
		quotes, _ := s.candidates(f.Path, s.names.of[f.Blob])
		history := s.past.File(f.Path)
		candidates[f] = filter(quotes, func(q *quote) bool {
			return slices.ContainsFunc(q.points, func(at timeline.Point) bool { return s.past.At(history, at).Blob == f.Blob })
		})
	}
	// Of several holders, one that the document cites is the one meant.
	s.findQuotes(files, candidates, func(q *quote) bool { return !slices.Contains(q.cited, q.holder.Path) }, func(q *quote, f git.TrackedFile, line CodeLine) {
		if q.holder.Path == "" || slices.Contains(q.cited, f.Path) || isTest(q.holder.Path) && !isTest(f.Path) {
			q.wasIn(f, line)
		}
	})
}

// lookEverywhere searches all of today's code for the lost snippets that have no name to go by.
func (s *quoteSearch) lookEverywhere() {
	lost := filter(s.all, func(q *quote) bool { return !q.found && q.holder.Path != "" && q.Kind == Snippet && q.anchors == nil })
	if len(lost) == 0 {
		return
	}
	files, quotes := s.filesNow(), map[git.TrackedFile][]*quote{}
	for _, f := range files {
		if s.isQuotable(f.Path, f.Mode) {
			quotes[f] = lost
		}
	}
	s.findQuotes(files, quotes, (*quote).isMissing, s.markAlive)
	for _, change := range s.pending() {
		if s.inWorkTree() { // taking it back may restore one
			s.watch(change.Path)
		}
	}
}

// explain looks at what has become of the file that held each lost quote, and gives the verdict.
func (s *quoteSearch) explain() {
	lost := filter(s.all, func(q *quote) bool { return !q.found && q.holder.Path != "" })
	heirs := make([]git.TrackedFile, len(lost))
	var files []git.TrackedFile
	for i, q := range lost {
		heirs[i] = s.heir(s.past.File(q.holder.Path))
		files = append(files, q.holder, heirs[i])
	}
	texts := s.texts(files)
	for i, q := range lost {
		file, before, after := cmp.Or(heirs[i].Path, q.holder.Path), texts[q.holder], texts[heirs[i]]
		if at := q.findIn(file, after); at >= 0 {
			q.found, q.Now = true, lineAt(file, after, at)
			continue
		}
		q.Now, q.Places = successor(file, before, after, q.Was, q.subject()), []string{q.holder.Path}
		name, _, _ := strings.Cut(q.Name, " ")
		if at := findVersion(file, after, name, ""); q.Kind == Version && at >= 0 {
			q.Now = lineAt(file, after, at)
		}
		if s.isNews(q, before, after) {
			q.State = Dead
		}
	}
}

// isNews reports whether a quote that has left its file says something that is no longer so. That
// the file or a name has gone is for [Checker.JudgePaths] and [Checker.JudgeSymbols] to tell.
func (s *quoteSearch) isNews(q *quote, before, after string) bool {
	switch q.Kind {
	case Script:
		return true
	case Value: // in a listing, a plain key that no cited file has is a template's
		return q.Now.Line > 0 && (q.Block == 0 || slices.Contains(q.cited, q.holder.Path) || strings.Contains(q.Text, "="))
	case Signature:
		return q.Now.Line > 0 && !stillFits(q.Name, before, after)
	case Snippet:
		isLost := func(name string) bool {
			return slices.Contains(q.anchors, hashName(name)) && !s.seenNames[hashName(name)]
		}
		if q.Now.Line == 0 {
			return !slices.ContainsFunc(identifiers(q.Text), isLost) && (after != "" || !slices.Contains(q.cited, q.holder.Path))
		}
		// A line that only gained words, or lost a qualifier to an import, says what it did.
		quoted := filter(strings.Fields(unqualified(q.Name)), func(token string) bool { return token != gap })
		return !inOrder(quoted, tokensOf(q.Now.Text))
	}
	return q.Now.Line > 0
}

// unqualified drops the modules from the names among a quote's tokens: "a : : b : : Name" gives "Name".
func unqualified(tokens string) string {
	parts := strings.Split(tokens, " : : ")
	for i, part := range parts[:len(parts)-1] {
		if last := strings.LastIndexByte(part, ' ') + 1; last < len(part) && 'a' <= part[last] && part[last] <= 'z' {
			parts[i] = part[:last]
		}
	}
	return strings.Join(parts, " ")
}
