package memory

import (
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Section is one lesson in a file that holds many: a heading with its text, an item of a
// list, a paragraph or a row of a table.
type Section struct {
	Span         // its whole lines, without the blank ones and the rule that may follow
	Line  int    // the first of them
	Name  string // a slug of its title, which no other section of the file has
	Title string // what it says, in one line
	Topic string // the heading above it; "" if that is the file's title
}

// Split returns the lessons of a file that holds many, in order. It passes over the preamble,
// templates and placeholders, and in an index, over what only points to other files.
//
// A heading is one lesson if the headings below it are its fields, or if it has none. Under a
// heading that is only a topic or a date, each item of a list is one.
func Split(doc *Document) []Section {
	if IsIndex(doc.Path) && onlyPointers(doc.Body()) {
		return nil
	}
	known, _ := lastSplits.Load(doc.Path)
	last, found := known.(splitText)
	if !found || last.text != doc.Text {
		last = splitText{doc.Text, split(doc)}
		lastSplits.Store(doc.Path, last)
	}
	return slices.Clone(last.sections)
}

// lastSplits holds the latest splitText of each path. A section is read by splitting its file, so
// going through those of a log would otherwise take quadratic time.
var lastSplits sync.Map

type splitText struct {
	text     string
	sections []Section
}

func split(doc *Document) []Section {
	s := &splitter{Document: doc, index: IsIndex(doc.Path), uses: map[string]int{}}
	if hasMarkers(doc.Text) && doc.Conflicted() {
		s.Document = NewDocument(doc.Path, WithoutMarkers(doc.Text))
	}
	top := s.tree()
	s.survey(top)
	s.split(top, "")
	if loggedPattern().MatchString(s.Text) { // its tool numbers every entry, so the rest explains the file
		s.sections = slices.DeleteFunc(s.sections, func(section Section) bool {
			heading, _, _ := strings.Cut(strings.TrimLeft(section.In(s.Text), "# "), "\n")
			return !hasID(heading) && !HasDate(heading)
		})
	}
	s.joinConflicts(doc)
	taken := map[string]int{}
	for i := range s.sections {
		section := &s.sections[i]
		own := NewDocument("", section.In(s.Text))
		section.Title = own.title()
		section.Line, _ = doc.Position(section.Start)
		stem := NameFor(section.Title)
		for section.Name = stem; taken[section.Name] > 0; section.Name = stem + "-" + strconv.Itoa(taken[stem]) {
			taken[stem]++
		}
		taken[section.Name]++
	}
	return s.sections
}

// onlyPointers spares most indexes the parser.
func onlyPointers(body string) bool {
	for line := range strings.Lines(body) {
		isEntry := strings.HasPrefix(line, "- [[") || strings.HasPrefix(line, "- [") && strings.Contains(line, ".md)")
		if !isEntry && line[0] != '#' && strings.TrimSpace(line) != "" {
			return false
		}
	}
	return true
}

type splitter struct {
	*Document
	index    bool
	uses     map[string]int // how often each label or subheading occurs, by its slug
	lists    int            // the headings that are a topic over a list
	others   int            // the other headings without any below them
	sections []Section
}

// survey counts what only the whole file can tell: which labels recur, and how its author writes.
func (s *splitter) survey(top *node) {
	var leaves []*node
	var visit func(n *node)
	visit = func(n *node) {
		for _, p := range n.parts {
			s.uses[Slug(labelOf(p.head.In(s.Text)))]++
		}
		if len(n.children) == 0 && len(n.parts) > 0 {
			leaves = append(leaves, n)
		}
		for _, child := range n.children {
			if n != top {
				s.uses[Slug(child.title)]++
			}
			if !isAboutTheFile(child.title) {
				visit(child)
			}
		}
	}
	visit(top)
	for _, leaf := range leaves {
		if s.isTopicList(leaf) && (leaf.level <= 2 || s.allTitled(leaf.parts)) {
			s.lists++
		} else if !slices.ContainsFunc(leaf.parts, s.isPointer) {
			s.others++
		}
	}
}

// split adds the lessons under a heading.
func (s *splitter) split(n *node, topic string) {
	switch {
	case n.level > 0 && isAboutTheFile(n.title):
	case n.level == 0 || len(n.children) > 0 && !s.hasFields(n):
		if s.countsApart(n) {
			s.addParts(n)
		} else if n.level > 0 && s.hasLabelledFields(n) {
			s.add(Span{n.Start, n.children[0].Start}, topic)
		}
		for _, child := range n.children {
			s.split(child, n.title)
		}
	case len(n.children) == 0 && s.isCollection(n):
		s.addParts(n)
	case len(n.children) > 0 || slices.ContainsFunc(n.parts, func(p part) bool { return !s.isPlaceholder(p) }):
		s.add(n.Span, topic)
	}
}

// countsApart reports whether the text between a heading and those below it may hold lessons.
// More often it introduces them.
func (s *splitter) countsApart(n *node) bool {
	if len(n.children) == 0 {
		return true
	}
	first := slices.IndexFunc(n.parts, part.isItem)
	introduced := first > 0 && strings.HasSuffix(strings.TrimRight(n.parts[first-1].head.In(s.Text), "*"), ":")
	return first >= 0 && !introduced && !s.hasLabelledFields(n)
}

// isCollection reports whether a heading stands over several lessons rather than one.
func (s *splitter) isCollection(n *node) bool {
	items := countFunc(n.parts, part.isItem)
	switch {
	case slices.ContainsFunc(n.parts, s.isPointer):
		return true
	case isGeneral(n.title) || titleWithout(n.title) == "":
		return !s.hasLabelledFields(n) && (items > 0 || countFunc(n.parts, s.standsAlone) > 1)
	case !s.isTopicList(n):
		return false
	}
	// An author writes a whole file in one way, so a few sections of another form do not decide.
	return s.lists >= 8*s.others || items > 2 && s.allTitled(n.parts)
}

// isTopicList reports whether a heading is a few words over a list, and no more than a line besides.
func (s *splitter) isTopicList(n *node) bool {
	const longestTopic = 5 // words; a longer heading makes a claim, which its list supports
	title, _, _ := strings.Cut(n.title, " (")
	items := countFunc(n.parts, part.isItem)
	return items > 0 && len(n.parts)-items <= 1 && !s.hasLabelledFields(n) &&
		titleWithout(title) == unfold(title) && strings.Count(Slug(title), "-") < longestTopic
}

// allTitled reports whether every item opens with a title in bold, and goes on for a sentence.
func (s *splitter) allTitled(parts []part) bool {
	const sentence = 60 // bytes
	return !slices.ContainsFunc(parts, func(p part) bool {
		return p.isItem() && (p.End-p.Start < sentence || !strings.HasPrefix(p.head.In(s.Text), "**"))
	})
}

// hasFields reports whether the headings below a heading are the parts of one lesson.
func (s *splitter) hasFields(n *node) bool {
	fields := countFunc(n.children, func(child *node) bool { return s.isField(child.title) })
	// One event, under its date and title, has parts of any name. A day's lessons are numbered, or have no field beside them.
	isEvent := HasDate(n.title) && titleWithout(n.title) != "" && !slices.ContainsFunc(n.children, func(child *node) bool { return hasID(child.title) })
	return 2*fields > len(n.children) || fields > 0 && (hasID(n.title) || isEvent)
}

// hasLabelledFields is hasFields for lines such as "**Mistake:** …".
func (s *splitter) hasLabelledFields(n *node) bool {
	fields := countFunc(n.parts, func(p part) bool { return s.isField(labelOf(p.head.In(s.Text))) })
	return fields > 0 && 2*fields >= len(n.parts)
}

// isField knows the usual names, and in any language, those that the file keeps using.
func (s *splitter) isField(name string) bool {
	slug := Slug(name)
	return slug != "" && (s.uses[slug] > 1 && !HasDate(name) || among(strings.TrimPrefix(slug, "the-"), fieldNames))
}

func (p part) isItem() bool { return p.head.Kind == ListItem && !p.head.Quoted }

// standsAlone reports whether a paragraph or a row is a lesson without a heading of its own.
func (s *splitter) standsAlone(p part) bool {
	text := p.head.In(s.Text)
	if p.head.Kind == TableRow {
		next, _, _ := strings.Cut(s.Text[p.End:], "\n")
		return Slug(text) != "" && (Slug(next) != "" || !strings.Contains(next, "|"))
	}
	return p.head.Kind != CodeBlock && !p.head.Quoted &&
		(titleWithout(text) != unfold(text) || strings.HasPrefix(text, "**") && !s.isField(labelOf(text)))
}

// addParts adds the items under a heading, and the paragraphs and rows that stand alone. Such a
// paragraph takes in what follows it, up to the next.
func (s *splitter) addParts(n *node) {
	open := false // the last section is a paragraph of this heading
	// Under the file's title, a line or two with a label are more often about the file.
	several := n.level > 0 || countFunc(n.parts, s.standsAlone) > 2
	for _, p := range n.parts {
		switch {
		case s.isPointer(p) || s.isPlaceholder(p):
			open = false
		case !p.isItem() && len(n.children) == 0 && s.standsAlone(p) && (several || HasDate(p.In(s.Text))):
			s.add(p.Span, n.title)
			open = p.head.Kind != TableRow
		case open:
			s.sections[len(s.sections)-1].End = p.End
		case p.isItem():
			s.add(p.Span, n.title)
		}
	}
}

func (s *splitter) add(span Span, topic string) {
	for span.End > span.Start {
		last := s.WholeLines(Span{span.End - 1, span.End})
		if !isSeparator(last.In(s.Text)) {
			break
		}
		span.End = last.Start
	}
	s.sections = append(s.sections, Section{Span: span, Topic: topic})
}

// isPointer reports whether a part of an index is there to name another file of memory.
func (s *splitter) isPointer(p part) bool {
	if !s.index || p.head.Kind == CodeBlock {
		return false
	}
	for line := range strings.Lines(s.Text[p.head.End:max(p.End, p.head.End)]) {
		if item := strings.TrimLeft(line, " \t"); p.isItem() && len(item) > 2 && strings.HasPrefix(item[1:], " [") && pointer().MatchString(item) {
			return true // it is the label of the entries nested in it
		}
	}
	const longestLead = 4 // words, as in "For more details, see"
	text := p.head.In(s.Text)
	at := pointer().FindStringIndex(text)
	if at == nil {
		return false
	}
	lead := text[:at[0]]
	if p.head.Kind == TableRow {
		lead = lead[strings.LastIndexByte(lead, '|')+1:]
	}
	return len(strings.Fields(lead)) <= longestLead || strings.Count(text, ".md)")+strings.Count(text, "]]") > 1
}

// isPlaceholder reports whether a part only keeps the place for lessons to come.
func (s *splitter) isPlaceholder(p part) bool {
	if p.head.Kind == CodeBlock {
		return strings.Contains(p.In(s.Text), "YYYY")
	}
	text := strings.TrimSpace(p.head.In(s.Text))
	if label := labelOf(text); label != "" && p.End <= s.WholeLines(p.head.Span).End && !strings.Contains(text, "\n") {
		_, text, _ = strings.Cut(text, label)
		text = strings.TrimLeft(text, "*:： ")
	} else if p.End > s.WholeLines(p.head.Span).End {
		return false
	}
	return !strings.ContainsFunc(text, isWordRune) || placeholder().MatchString(text)
}

// joinConflicts makes one section of all that a merge conflict touches, so that each has its markers.
func (s *splitter) joinConflicts(doc *Document) {
	if s.Document == doc {
		return
	}
	for _, conflict := range Conflicts(doc.Text) {
		touched := func(section Section) bool { return section.Start < conflict.End && conflict.Start < section.End }
		if first := slices.IndexFunc(s.sections, touched); first >= 0 {
			last := first + countFunc(s.sections, touched) - 1
			s.sections[first].Span = Span{min(s.sections[first].Start, conflict.Start), max(s.sections[last].End, conflict.End)}
			s.sections = slices.Delete(s.sections, first+1, last+1)
		}
	}
}

func countFunc[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}
