package cite

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"memo/internal/git"
	"memo/internal/git/timeline"
	"memo/memory"
)

// Lines returns those of a document's [Paths] that point at lines, as citations of the kind Line.
func Lines(doc *memory.Document) (found []Citation) {
	if !mayPointAtLines(doc.Text) {
		return nil
	}
	for _, c := range Paths(doc) {
		if rest := strings.TrimPrefix(doc.Text[c.End:], "?plain=1"); c.Link && strings.HasPrefix(rest, "#L") {
			c.End = len(doc.Text) - len(strings.TrimLeft(rest, "#L0123456789-"))
			c.Text = doc.Text[c.Start:c.End]
		}
		if c.Kind = Line; c.Form != Glob && !c.CalledGone && citedLines(c) != nil {
			_, _, before, after := around(doc.Text, c)
			c.Mark, c.Context = markOf(doc.Text, c, c.Start), before+" "+after
			found = append(found, c)
		}
	}
	return found
}

// mayPointAtLines spares most documents a second search for paths.
func mayPointAtLines(text string) bool {
	for i := 1; i < len(text)-1; i++ {
		if (text[i] == ':' || text[i] == '#') && (isDigit(text[i+1]) || text[i+1] == 'L' || text[i+1] == '~') && text[i-1] >= 'A' {
			return true
		}
	}
	return false
}

// markOf tells one pointer from another with the same text, by how many pointers come before
// it. The answer to the last recheck goes with that, since
// whoever confirms a lesson has seen the lines as they were then.
func markOf(text string, c Citation, at int) string {
	file, _ := cutLocation(c.Text)
	earlier := strings.Count(text[:at], path.Ext(file)+c.Text[len(file):len(file)+1])
	return strconv.Itoa(earlier) + " " + memory.NewDocument("", text).Field(memory.RecheckKey).Value
}

// pointsIn reports whether text has the same pointer, to the file under any of its names. When lines
// move, one pointer may get the number that another had, so its place among them counts too.
func (v *CheckedCitation) pointsIn(text string) bool {
	file, location := cutLocation(v.Text)
	for _, name := range append([]string{file}, v.Places...) {
		pointer := path.Base(name) + location
		for from := 0; strings.Contains(text[from:], pointer); {
			at := from + strings.Index(text[from:], pointer)
			if from = at + len(pointer); (from == len(text) || !isDigit(text[from])) && markOf(text, v.Citation, at) == v.Mark {
				return true
			}
		}
	}
	return false
}

// judgeLines compares the lines that are pointed at with what they were when the pointer was written.
func (s *survey) judgeLines() []CheckedCitation {
	verdicts := s.gatherLines()
	then, now := make([][]git.TrackedFile, len(verdicts)), make([]git.TrackedFile, len(verdicts))
	var files []git.TrackedFile
	for i, since := range s.origins(verdicts) {
		v := &verdicts[i]
		now[i] = s.heir(s.past.File(v.Places[0]))
		for _, at := range s.codeAt(since) {
			if j := slices.IndexFunc(v.Places, func(file string) bool { return s.heldAt(s.past.File(file), at) }); j >= 0 {
				then[i] = append(then[i], git.TrackedFile{Path: v.Places[j], Blob: s.past.At(s.past.File(v.Places[j]), at).Blob})
			}
		}
		if then[i] = slices.Compact(then[i]); len(then[i]) != 1 || !since.committed && !s.predatesChanges(v, since) {
			then[i] = []git.TrackedFile{now[i]} // nobody knows which version its author saw
		}
		if then[i][0].Blob != now[i].Blob || s.WithAlive {
			files = append(files, then[i][0], now[i])
		}
	}
	texts := s.texts(files)
	numbered := memoize(func(f git.TrackedFile) *numberedText { return numberLines(f.Path, texts[f]) })
	for i := range verdicts {
		v := &verdicts[i]
		_, readable := texts[now[i]]
		if v.State, v.Places = unrelated, v.Places[:1]; readable {
			v.followLines(numbered(then[i][0]), numbered(now[i]))
		}
	}
	return slices.DeleteFunc(verdicts, func(v CheckedCitation) bool { return v.State == unrelated || v.State == Alive && !s.WithAlive })
}

// predatesChanges reports whether a pointer that no commit holds was saved before the pending
// changes. One that is only in a draft, such as a fix has just made, is about the code as it is.
func (s *survey) predatesChanges(v *CheckedCitation, since origin) bool {
	saved, err := s.checker.store.Read(v.Source)
	return since.at != s.tip && err == nil && v.pointsIn(saved.Text)
}

// gatherLines returns the pointers that can mean only one file, with its names in Places, the latest first.
func (s *survey) gatherLines() (verdicts []CheckedCitation) {
	places := s.indexPlaces()
	names := memoize(s.formerNames)
	for _, source := range s.Sources {
		for _, c := range filter(source.Citations, func(c Citation) bool { return c.Kind == Line }) {
			v := CheckedCitation{Source: source.Path, Citation: c, State: doubtful}
			meant := filter(anchored(&v, places.meanings(source.Path, c), s.present), func(p *place) bool { return p.kind == aFile && s.present(p) })
			if len(meant) == 1 {
				v.Places = names(meant[0].path)
				verdicts = append(verdicts, v)
			}
		}
	}
	return verdicts
}

// formerNames returns a path and those that its file had before.
func (s *survey) formerNames(file string) (names []string) {
	addition := func(f timeline.PathHistory) []timeline.Point {
		at := s.past.Last(f, s.history, func(before, after timeline.Version) bool { return before.Blob == "" && after.Blob != "" })
		return []timeline.Point{at}
	}
	for f := range s.walkRenames([]string{file}, backward, addition) {
		names = append(names, f.Path)
	}
	return names
}

// A numberedText is a file by lines, each also as a key: the tokens that every formatter keeps.
type numberedText struct {
	path, text  string
	lines, keys []string
	where       map[string][]int // positions, by key
}

func numberLines(file, text string) *numberedText {
	lines := strings.Split(text, "\n")
	t := &numberedText{path: file, text: text, lines: lines, keys: make([]string, len(lines)), where: make(map[string][]int, len(lines))}
	var key []byte
	for i, line := range lines {
		t.lines[i], key = strings.TrimSpace(line), key[:0]
		for token, at := nextToken(t.lines[i], 0); token != ""; token, at = nextToken(t.lines[i], at) {
			if !isGrouping(token) {
				key = append(append(key, ' '), token...)
			}
		}
		t.keys[i] = string(key[min(1, len(key)):])
		t.where[t.keys[i]] = append(t.where[t.keys[i]], i)
	}
	return t
}

// lineFrom returns the first substantial line from a position on, or only the file if there is none.
func (t *numberedText) lineFrom(i int) CodeLine {
	for ; i < len(t.lines); i++ {
		if t.isSubstantial(i) {
			return CodeLine{t.path, i + 1, t.lines[i]}
		}
	}
	return CodeLine{Path: t.path}
}

// isSubstantial is false of a line that is blank, a bracket or a keyword.
func (t *numberedText) isSubstantial(i int) bool { return len(t.keys[i]) > len("return") }

// locate returns the position that a line has in a later text, or -1. Of lines with the same
// text, it is the one with the most of the same neighbours.
func (t *numberedText) locate(i int, later *numberedText) int {
	const reach = 10
	best, bestScore, key := -1, 0, t.keys[i]
	for _, j := range later.where[key] {
		score := 0
		for d := -reach; d <= reach; d++ {
			if min(i, j)+d >= 0 && i+d < len(t.keys) && j+d < len(later.keys) && t.keys[i+d] == later.keys[j+d] && t.keys[i+d] != "" {
				score += 1 + reach - max(d, -d)
			}
		}
		if score > bestScore || score == bestScore && j == i {
			best, bestScore = j, score
		}
	}
	if best >= 0 {
		// A twin that was there all along is another line, however alike.
		if len(t.where[key]) > 1 && len(later.where[key]) < len(t.where[key]) && later.locate(best, t) != i {
			return -1
		}
		return best
	}
	return t.locateRewrapped(i, later)
}

// locateRewrapped finds a line that a formatter has broken up, or joined to its neighbours.
func (t *numberedText) locateRewrapped(i int, later *numberedText) int {
	for j, key := range later.keys {
		for next := j + 1; key != "" && next < len(later.keys) && strings.HasPrefix(t.keys[i], key+" "); next++ {
			if key = strings.TrimSpace(key + " " + later.keys[next]); key == t.keys[i] {
				return j
			}
		}
		for _, other := range [...]int{i - 1, i + 1} {
			if other >= 0 && other < len(t.keys) && t.keys[other] != "" && strings.Contains(later.keys[j], t.keys[min(i, other)]+" "+t.keys[max(i, other)]) {
				return j
			}
		}
	}
	return -1
}

// changedShare is the part of a range that must have changed: one line of five, since a
// pointer to a long function is not made wrong by each edit to it.
const changedShare = 5

// followLines gives the verdict on a pointer, from its file as it was and as it is.
func (v *CheckedCitation) followLines(before, after *numberedText) {
	moved := map[int]int{} // by line number
	for _, r := range citedLines(v.Citation) {
		var kept, lost []int
		shift := map[int]int{}
		for i := r.start; i < min(r.end, len(before.keys)); i++ {
			if !before.isSubstantial(i) {
				continue
			}
			j := before.locate(i, after)
			if j < 0 && r.end-r.start <= changedShare {
				j = v.retouched(before, after, i)
			}
			if j >= 0 {
				kept, shift[i] = append(kept, i), j-i
			} else if withoutComment(before.lines[i]) != "" { // what it said of the code may still be so
				lost = append(lost, i)
			}
		}
		switch {
		case len(kept)+len(lost) == 0: // it never pointed at anything in particular
			return
		case len(lost)*changedShare >= len(kept)+len(lost):
			v.State, v.Was = Dead, before.lines[lost[0]]
			if v.Now = successor(after.path, before.text, after.text, v.Was, ""); v.Now.Line == 0 || v.Now.Text == v.Was {
				v.Now = after.lineFrom(lost[0])
			}
			if !isCode(after.path) || isMarkedSettled(v.Context) { // prose is reworded all the time, and says the same
				v.State = unrelated
			}
			return
		}
		first, last := kept[0], kept[len(kept)-1]
		moved[r.end] = max(r.end+shift[last], r.start+1+shift[first], 1)
		moved[r.start+1] = max(r.start+1+shift[first], 1)
		if v.Now.Line == 0 {
			v.Now = CodeLine{after.path, first + shift[first] + 1, after.lines[first+shift[first]]}
		}
	}
	if v.State, v.Suggestion = Alive, renumber(v.Text, moved); v.Suggestion != v.Text {
		v.State = Shifted
	}
}

// retouched returns the position of a line that has had a small edit which leaves alone its
// numbers and all that the words around the pointer name in it. Otherwise it returns -1.
func (v *CheckedCitation) retouched(before, after *numberedText, i int) int {
	const minLikeness = 0.7
	now, said := successor(after.path, before.text, after.text, before.lines[i], ""), tokensOf(v.Context)
	words, kept := filter(tokensOf(before.lines[i]), isWord), tokensOf(now.Text)
	matters := func(word string) bool { return isDigit(word[0]) || slices.Contains(said, word) }
	isNamed := func(word string) bool { return isCompound(word) && matters(word) }
	if slices.ContainsFunc(words, isNamed) && inOrder(filter(words, matters), kept) && likeness(words, now.Text) >= minLikeness {
		return now.Line - 1
	}
	return -1
}

// renumber writes new line numbers in a pointer. A column, after a second colon, stays.
func renumber(pointer string, moved map[int]int) string {
	file, rest := cutLocation(pointer)
	written := file
	for rest != "" {
		n := max(1, len(rest)-len(strings.TrimLeft(rest, "0123456789")))
		number, _ := strconv.Atoi(rest[:n])
		if to, found := moved[number]; found && !strings.Contains(written[min(len(file)+1, len(written)):], ":") {
			written += fmt.Sprint(to)
		} else {
			written += rest[:n]
		}
		rest = rest[n:]
	}
	return written
}
