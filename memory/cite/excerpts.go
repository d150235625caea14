package cite

import (
	"math"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"memo/internal/git"
	"memo/internal/words"
	"memo/memory"
)

// An Excerpt is whole consecutive lines of today's code.
type Excerpt struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// New has the numbers of its lines that the file did not have before the lesson was saved.
	// It is empty if the whole file is new.
	New []int `json:"new"`
}

// A lead is a file that may bear on a lesson.
type lead struct {
	file    git.TrackedFile
	weight  float64
	source  *sourceFile
	isNew   []bool      // of each line
	pointed []lineRange // by a path:line

	namedBy []bool    // of each statement
	terms   [][]int32 // of each line: those that the lesson has too
	shown   []bool
}

// A statement is one paragraph, list item or table row of a lesson. Often just one is false, so
// the excerpts are spread over them.
type statement struct {
	text string
	// demand is less for a long one, which matches more by chance, and falls with each excerpt that answers it.
	demand float64
}

// A window is some lines of a lead.
type window struct {
	*lead
	lineRange
	matches []match // by term
	boost   float64
	// ceiling is its last score. Scores only fall, so most need not be worked out again.
	ceiling float64
}

// A match is a term of the lesson in a window, with how much it counts where it stands.
type match struct {
	term   int32
	weight float64
}

// longestLine leaves out minified code and data, of which one line would use up the budget.
const longestLine = 400

// The height of a window in lines, and how far apart windows start.
const windowHeight, windowStep = 10, 2

// What counts for more or less in the choice of windows. The values are by judgement, and were
// checked on 61 lines that are known to bear on real lessons.
const (
	codeWeight    = 1.5 // a term that the lesson has as code
	namedWeight   = 1.5 // a file that the statement names
	testWeight    = 0.6 // a test that the lesson does not cite
	proseWeight   = 0.5 // a file that is not code
	edgeWeight    = 0.6 // a line at the edge of a window
	importWeight  = 0.3
	commentWeight = 0.8
	lessonShare   = 0.2 // of the terms of all other statements

	// A window gains this share for holding such a line.
	newBonus, bodyBonus, definitionBonus, pointedBonus = 0.5, 0.2, 0.5, 1.0

	// What is left of a statement, a file and a term, each time that it is shown.
	statementDecay, fileDecay, termDecay = 0.85, 0.95, 0.85
)

// A selection picks the windows that share the rarest terms with a lesson's statements.
type selection struct {
	stems      words.StemTable
	statements []statement
	// value has what each of the lesson's terms is worth. It falls once the term is shown.
	value   []float64
	holders map[int32][]int // of each term: its statements
	windows []window
	found   []int32 // room for termsOf
}

// excerpts returns the best of the leads that fits the budget, best first.
func excerpts(k Case, b *Basis, leads []*lead) []Excerpt {
	s := &selection{holders: map[int32][]int{}}
	s.readStatements(k.Lesson)
	s.valueTerms(b, leads)
	for _, l := range leads {
		s.addWindows(l, l.anchors(b))
	}
	picked := []Excerpt{}
	for room := k.Budget; len(s.windows) > 0 && len(s.statements) > 0; {
		w, answered := s.best()
		excerpt := w.excerpt()
		if size := utf8.RuneCountInString(excerpt.Text); size <= room {
			picked, room = append(picked, excerpt), room-size
			s.show(w, answered)
		} else if room < longestLine {
			break
		}
		s.windows = slices.DeleteFunc(s.windows, func(other window) bool {
			return other.lead == w.lead && (other.start == w.start || slices.Contains(w.shown[other.start:other.end], true))
		})
	}
	return picked
}

func (s *selection) readStatements(doc *memory.Document) {
	const most = 100 // of a long plan, the opening is what gets read
	for _, outline := range outlines(doc) {
		for _, block := range outline.Blocks[:min(len(outline.Blocks), most)] {
			text := block.In(doc.Text)
			terms := s.termsOf(text, math.MaxInt32)
			for _, term := range terms {
				s.holders[term] = append(s.holders[term], len(s.statements))
			}
			s.statements = append(s.statements, statement{text, math.Pow(float64(len(terms)+5), -0.25)})
		}
	}
}

// termsOf returns the different terms of a text whose numbers are below a limit.
func (s *selection) termsOf(text string, limit int) []int32 {
	s.found = s.found[:0]
	words.Scan(text, func(word []byte, _, _ int, _ words.TokenKind) {
		if term := s.stems.Number(word); term != words.Stop && int(term) < limit {
			s.found = append(s.found, term)
		}
	})
	slices.Sort(s.found)
	return slices.Clone(slices.Compact(s.found))
}

// valueTerms finds the lesson's terms in the leads, and values each by how rare it is there.
func (s *selection) valueTerms(b *Basis, leads []*lead) {
	known, lines := len(s.stems.Stems), 200 // so that nothing is common in a short file
	frequency := make([]float64, known)
	for _, l := range leads {
		l.terms, l.shown = make([][]int32, len(l.source.lines)), make([]bool, len(l.source.lines))
		for i, line := range l.source.lines {
			if lines++; len(line) <= longestLine {
				l.terms[i] = s.termsOf(line, known)
			}
			for _, term := range l.terms[i] {
				frequency[term]++
			}
		}
	}
	s.value = make([]float64, known)
	for term := range s.value {
		s.value[term] = math.Log(1 + float64(lines)/(windowHeight*frequency[term]+1))
	}
	for _, term := range s.termsOf(strings.Join(slices.Concat(b.names, b.quotes), " "), known) {
		s.value[term] *= codeWeight
	}
}

// addWindows adds each stretch of a lead that has a term of the lesson or a line that it names.
func (s *selection) addWindows(l *lead, anchors map[int]float64) {
	for _, statement := range s.statements {
		l.namedBy = append(l.namedBy, strings.Contains(statement.text, path.Base(l.file.Path)))
	}
	if isTest(l.file.Path) && l.weight < 1 {
		l.weight *= testWeight
	}
	if !isCode(l.file.Path) {
		l.weight *= proseWeight
	}
	kinds := make([]float64, len(l.terms))
	for i := range kinds {
		kinds[i] = l.weighKind(i)
	}
	weights := make([]float64, len(s.value)) // of each term in the present window
	var terms []int32
	for start := 0; start < len(l.terms); start += windowStep {
		w := window{lead: l, ceiling: math.Inf(1), lineRange: lineRange{start, min(start+windowHeight, len(l.terms))}}
		if slices.ContainsFunc(l.source.lines[w.start:w.end], func(line string) bool { return len(line) > longestLine }) {
			continue
		}
		anchor, fresh := 0.0, 0.0
		for i := w.start; i < w.end; i++ {
			weight := w.weighPlace(i) * kinds[i]
			for _, term := range l.terms[i] {
				if weights[term] == 0 {
					terms = append(terms, term)
				}
				weights[term] = max(weights[term], weight)
			}
			if anchor = max(anchor, weight*anchors[i]); l.isNew[i] {
				fresh = max(fresh, weight)
			}
		}
		slices.Sort(terms)
		w.matches = make([]match, len(terms))
		for i, term := range terms {
			w.matches[i], weights[term] = match{term, weights[term]}, 0
		}
		terms = terms[:0]
		size := 0 // long lines cost more of the budget
		for _, line := range l.source.lines[w.start:w.end] {
			size += len(line)
		}
		w.boost = (1 + anchor) * (1 + newBonus*fresh) / math.Sqrt(float64(size+200))
		if len(w.matches) > 0 || anchor > 0 || l.weight >= 1 {
			s.windows = append(s.windows, w)
		}
	}
}

// weighPlace says how much a line counts for where it is in a window. What follows a match mostly
// tells more than what comes before it.
func (w window) weighPlace(line int) float64 {
	if line >= w.end-3 && w.end < len(w.terms) || line < w.start+2 && w.start > 0 {
		return edgeWeight
	}
	return 1
}

// weighKind says how much a line counts for what it is. An import names things without saying anything of them.
func (l *lead) weighKind(line int) float64 {
	switch first, _, _ := strings.Cut(strings.TrimLeft(l.source.lines[line], " \t}"), " "); {
	case first == "import" || first == "from" || first == "use" || first == "using" || first == "#include":
		return importWeight
	case l.source.bare[line] == "":
		return commentWeight
	}
	return 1
}

// best returns the window that answers a statement best, and that statement.
func (s *selection) best() (best window, answered int) {
	fits, top := make([]float64, len(s.statements)), -1.0
	const base = 2 // what a window of a likely file is worth without any term
	for i := range s.windows {
		w, whole := &s.windows[i], 0.0
		if w.ceiling <= top {
			continue
		}
		w.ceiling = 0
		clear(fits)
		for _, m := range w.matches {
			value := m.weight * s.value[m.term]
			whole += value
			for _, j := range s.holders[m.term] {
				fits[j] += value
			}
		}
		for j, fit := range fits {
			score := (base + fit + lessonShare*whole) * s.statements[j].demand * w.boost * w.weight
			if w.namedBy[j] {
				score *= namedWeight
			}
			if w.ceiling = max(w.ceiling, score); score > top {
				best, answered, top = *w, j, score
			}
		}
	}
	return best, answered
}

// show makes what a window has covered count less from now on.
func (s *selection) show(w window, answered int) {
	s.statements[answered].demand *= statementDecay
	w.weight *= fileDecay
	for _, m := range w.matches {
		s.value[m.term] *= 1 - (1-termDecay)*m.weight
	}
	for i := w.start; i < w.end; i++ {
		w.shown[i] = true
	}
}

func isTest(file string) bool {
	file = strings.ToLower(file)
	return strings.Contains(file, "test") || strings.Contains(file, "spec.")
}

// anchors weighs the lines that a lesson names outright: definitions, and those that it points to.
func (l *lead) anchors(b *Basis) map[int]float64 {
	anchors := map[int]float64{}
	for _, name := range slices.Concat(b.names, b.words) {
		for _, r := range l.source.definitions(name) {
			for i := r.start; i < min(r.end, r.start+longDefinition); i++ {
				anchors[i] = max(anchors[i], bodyBonus)
			}
			anchors[r.start] = definitionBonus
		}
	}
	for _, r := range l.pointed {
		anchors[r.start] = pointedBonus
	}
	return anchors
}

func (w window) excerpt() Excerpt {
	start, end, lines := w.start, w.end, w.source.lines
	for start < end-1 && strings.TrimSpace(lines[start]) == "" {
		start++
	}
	for end > start+1 && strings.TrimSpace(lines[end-1]) == "" {
		end--
	}
	e := Excerpt{Path: w.file.Path, Line: start + 1, Text: strings.Join(lines[start:end], "\n") + "\n", New: []int{}}
	for i := start; i < end; i++ {
		if w.isNew[i] {
			e.New = append(e.New, i+1)
		}
	}
	return e
}
