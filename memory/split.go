package memory

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"memo/internal/secret"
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

// loggedPattern matches the heading of an entry, or of its template, as in "## [ERR-20260105-001]".
var loggedPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^## \[[A-Z]+-(?:\d{8}|YYYYMMDD)-`) })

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

// A node is a heading with all that stands under it. The top one may have no heading.
type node struct {
	Span
	title    string
	level    int
	parts    []part // up to the first child
	children []*node
}

// A part is a block at the outermost level, with what is nested in it.
type part struct {
	Span       // whole lines
	head Block // its first block
}

type splitter struct {
	*Document
	index    bool
	uses     map[string]int // how often each label or subheading occurs, by its slug
	lists    int            // the headings that are a topic over a list
	others   int            // the other headings without any below them
	sections []Section
}

// tree returns the file's headings. A title that stands over all the others is the top.
func (s *splitter) tree() *node {
	top := &node{Span: Span{s.BodyStart, len(s.Text)}}
	open := []*node{top}
	for _, block := range s.Outline().Blocks {
		lines, last := s.WholeLines(block.Span), open[len(open)-1]
		level := s.HeadingLevel(block)
		switch n := len(last.parts); {
		case level > 0:
			for ; open[len(open)-1].level >= level; open = open[:len(open)-1] {
				open[len(open)-1].End = lines.Start
			}
			child := &node{Span: Span{lines.Start, len(s.Text)}, title: block.In(s.Text), level: level}
			parent := open[len(open)-1]
			parent.children, open = append(parent.children, child), append(open, child)
		case n > 0 && (block.Kind == CodeBlock || block.Depth > 1 || block.Depth == 1 && block.Kind != ListItem):
			last.parts[n-1].End = s.pastFence(block, lines.End)
		default:
			last.parts = append(last.parts, part{Span{lines.Start, s.pastFence(block, lines.End)}, block})
		}
	}
	if first := top.children; len(first) > 0 && first[0].level == 1 && !HasDate(first[0].title) && (len(first) == 1 || len(top.parts) == 0) {
		title := first[0]
		top.parts, top.children = append(top.parts, title.parts...), append(title.children, first[1:]...)
	}
	return top
}

// HeadingLevel returns the level of a heading, or 0 for any other block. In a file with "#" headings, a
// line over "---" is text that a rule follows too closely.
func (d *Document) HeadingLevel(block Block) int {
	if block.Kind != Heading || block.Depth > 0 || block.Quoted {
		return 0
	}
	lines := d.WholeLines(block.Span)
	switch marks := strings.Count(d.Text[lines.Start:block.Start], "#"); {
	case marks > 0 || strings.HasPrefix(d.Body(), "#") || strings.Contains(d.Text, "\n#"):
		return marks
	case strings.HasPrefix(d.Text[lines.End:], "="):
		return 1
	}
	return 2
}

// pastFence moves the end of a code block's lines past the fence that closes it.
func (s *splitter) pastFence(block Block, end int) int {
	if next := strings.TrimLeft(s.Text[end:], " \t"); block.Kind == CodeBlock && (strings.HasPrefix(next, "```") || strings.HasPrefix(next, "~~~")) {
		return s.WholeLines(Span{end, end + 1}).End
	}
	return end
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
	return 2*fields > len(n.children) || fields > 0 && hasID(n.title)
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

// isSeparator reports whether a line is blank or a rule.
func isSeparator(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || len(line) > 2 && (strings.Trim(line, "-") == "" || strings.Trim(line, "*") == "" || strings.Trim(line, "_") == "")
}

// isPointer reports whether a part of an index is there to name another file of memory.
func (s *splitter) isPointer(p part) bool {
	if !s.index || p.head.Kind == CodeBlock {
		return false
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

// A pointer is a link to Markdown, a wikilink, a reference, or the name of a file beside the index.
var pointer = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[(?:[^\[\]]|\[[^\[\]]*\])*\]\([^:]*?\.(?i:md)[)#> ]|\[\[[\pL\pN.]|^\W*\[[^\]]+\]\[|(?:^|[\s\x60*(])[\w-]*[a-z][\w-]*\.md\b`)
})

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
	return Slug(text) == "" || placeholder().MatchString(text)
}

// A placeholder is a remark wholly in brackets or italics, or says that there is nothing yet.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[*_]*(?:\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>|（[^（）]*）)[*_.]*|\*[^*]+\*|_[^_]+_|(?i:\W*(?:none|nothing|empty|tbd|todo|n/a|no \w+)(?: \w+){0,2}? yet\b.*|none|empty|tbd|todo|n/a)\W*)$|YYYY`)
})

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

// The names that logs give to the fields of an entry, to their own description, and to a heading
// over all their entries.
const (
	fieldNames = "action cause context correction date details error evidence fix impact issue learning lesson metadata mistake " +
		"pattern prevention problem resolution result root-cause rule solution suggested-action suggested-fix summary symptom " +
		"takeaway trigger vulnerability what-happened what-went-wrong why how-to-apply"
	ownDescriptions = "about contents example example-entry example-format how-to-use index instructions legend purpose " +
		"quick-index table-of-contents usage"
	generalTitles = "corrections entries gotchas key-learnings key-lessons learnings lessons lessons-learned log mistakes notes rules"
)

func among(word, list string) bool { return strings.Contains(" "+list+" ", " "+word+" ") }

// isAboutTheFile reports whether a heading opens a template, or says how the file is to be kept.
func isAboutTheFile(title string) bool {
	slug := Slug(title)
	last := slug[strings.LastIndexByte(slug, '-')+1:]
	return among(slug, ownDescriptions) || strings.Contains(title, "YYYY") || strings.HasPrefix(slug, "how-to-use-this") || strings.HasPrefix(slug, "how-to-add") && strings.Count(slug, "-") < 6 && strings.Contains(slug, "lesson") ||
		among(last, "format template") && (last == slug || among(strings.TrimSuffix(slug, "-"+last), "entry lesson learning log")) ||
		strings.HasPrefix(slug, "template-for") || among(Slug(titleWithout(title)), "title short-title lesson-title")
}

func isGeneral(title string) bool { return among(Slug(title), generalTitles) }

// labelOf returns the few words before a colon that open a text, as "Rule" does in "**Rule:** …".
func labelOf(text string) string {
	const longest = 30
	text = strings.TrimLeft(text, "*_")
	end := strings.IndexAny(text, ":：\n")
	if end < 0 || end > longest || text[end] == '\n' {
		return ""
	}
	return strings.TrimRight(text[:end], "*_ ")
}

// NameFor returns a name for a section, from the first words of its title.
func NameFor(title string) string {
	const longest = 48
	name := Slug(secret.Mask(title))
	if len(name) > longest {
		end := strings.LastIndexByte(name[:longest+1], '-')
		if end < longest/2 {
			for end = longest; !utf8.RuneStart(name[end]); {
				end--
			}
		}
		name = strings.TrimSuffix(name[:end], "-")
	}
	if name == "" {
		return "entry"
	}
	return name
}

func countFunc[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

// Cut returns the edit that takes a section's lines out of their file. If a gap stands before
// them, the one after them goes too, so that no gap or rule is left doubled.
func Cut(doc *Document, section Span) Edit {
	before := ""
	for start := section.Start; start > doc.BodyStart; {
		line := doc.WholeLines(Span{start - 1, start})
		if !isSeparator(line.In(doc.Text)) {
			break
		}
		start, before = line.Start, doc.Text[line.Start:section.Start]
	}
	end := section.End
	for line := range strings.Lines(doc.Text[end:]) {
		if !isSeparator(line) || before == "" && section.Start > 0 || strings.TrimSpace(line) != "" && strings.TrimSpace(before) == "" {
			break
		}
		end += len(line)
	}
	return Edit{Start: section.Start, End: end}
}
