package memory

import (
	"bytes"
	"errors"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// An Outline is the Markdown structure of a body. Each list is in text order.
type Outline struct {
	Blocks []Block
	Links  []Link
	// Definitions are the lines "[label]: target" that reference links stand on.
	Definitions []Link
	// Tagged are the links in HTML: the href of an a, and the src of an img.
	Tagged []Link
	Code   []Span // inline code, without its backticks
	HTML   []Span // tags and comments, inline or as blocks
	// Err is ErrTooIntricate if the body was not parsed; the lists are then empty.
	Err error
}

// BlockKind says what a Block is.
type BlockKind uint8

// The kinds of block.
const (
	Paragraph BlockKind = iota
	Heading
	ListItem // the first paragraph of a list item
	TableRow
	CodeBlock
)

// A Block is a run of text, without the markers that open it. Emphasis is left as typed.
type Block struct {
	Span
	Kind   BlockKind
	Depth  int  // the number of lists around it
	Quoted bool // it is in a block quote
	Alone  bool // it is a ListItem, and its item holds nothing else
}

// A Link is a Markdown link or image, or a [[wikilink]] or ![[embed]], outside code and comments.
type Link struct {
	Start  int    // its opening bracket
	Target Span   // the destination as typed, without a ?query, a #fragment or a |label
	Dest   string // that destination, unescaped
	Wiki   bool
}

// IsLocal reports whether the link names a file or a lesson rather than a web address.
func (l Link) IsLocal() bool {
	scheme, _, hasColon := strings.Cut(l.Dest, ":")
	isURL := hasColon && !strings.ContainsAny(scheme, "/. ") || strings.HasPrefix(l.Dest, "//")
	return l.Dest != "" && (l.Wiki || !isURL)
}

var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithInlineParsers( // no emphasis: nothing needs it, and it is the slowest part
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(wikilinkParser{}, 199),
			util.Prioritized(spacedLinkParser{}, 198),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewRawHTMLParser(), 400),
		),
	)
})

// ParseOutline parses the Markdown in whole from offset from onwards.
func ParseOutline(whole string, from int) *Outline {
	o := outliner{Outline: &Outline{}, source: []byte(whole[from:]), base: from}
	straightenBullets(o.source)
	if tooIntricate(o.source) {
		return &Outline{Err: ErrTooIntricate}
	}
	o.visit(markdownParser().Parse(text.NewReader(o.source)), Block{})
	return o.Outline
}

// straightenBullets makes a list item or a heading of a line whose marker is followed by a
// no-break space, as in text copied from a web page. Every offset is kept.
func straightenBullets(source []byte) {
	const noBreak = "\u00a0"
	if !bytes.Contains(source, []byte(noBreak)) {
		return
	}
	for line := range bytes.Lines(source) {
		item := bytes.TrimLeft(line, " \t")
		if len(item) > 0 && strings.IndexByte("-*+", item[0]) >= 0 && bytes.HasPrefix(item[1:], []byte(noBreak)) {
			copy(item[1:], "  ")
		} else if title := bytes.TrimLeft(item, "#"); len(title) < len(item) && bytes.HasPrefix(title, []byte(noBreak)) {
			copy(title, "  ")
		}
	}
}

type outliner struct {
	*Outline
	source []byte
	base   int
}

// visit records node and all below it; around holds the nesting so far.
func (o outliner) visit(node ast.Node, around Block) {
	switch n := node.(type) {
	case *ast.List:
		around.Depth++
	case *ast.Blockquote:
		around.Quoted = true
	case *ast.Heading:
		o.addBlock(n.Lines(), Heading, around)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		o.addBlock(n.Lines(), CodeBlock, around)
	case *ast.Paragraph, *ast.TextBlock:
		o.addParagraph(n, around)
	case *ast.HTMLBlock:
		span := o.span(n.Lines())
		if n.HasClosure() {
			span.End = o.base + n.ClosureLine.Stop
		}
		o.addHTML(span)
	case *ast.RawHTML:
		o.addHTML(o.span(n.Segments))
	case *ast.CodeSpan:
		if first, ok := n.FirstChild().(*ast.Text); ok {
			last := n.LastChild().(*ast.Text)
			o.Code = append(o.Code, Span{o.base + first.Segment.Start, o.base + last.Segment.Stop})
		}
	case *ast.Link:
		o.Links = o.appendLink(o.Links, n.Pos(), n.Destination)
	case *ast.Image:
		o.Links = o.appendLink(o.Links, n.Pos(), n.Destination)
	case *ast.LinkReferenceDefinition:
		o.Definitions = o.appendLink(o.Definitions, n.Pos(), n.Destination)
	case *wikilink:
		target := Span{o.base + n.target.Start, o.base + n.target.End}
		o.Links = append(o.Links, Link{o.base + n.Pos(), target, string(o.source[n.target.Start:n.target.End]), true})
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		o.visit(child, around)
	}
}

// span covers the segments, less trailing white space.
func (o outliner) span(segments *text.Segments) Span {
	if segments.Len() == 0 {
		return Span{}
	}
	start, end := segments.At(0).Start, segments.At(segments.Len()-1).Stop
	return Span{o.base + start, o.base + start + len(bytes.TrimRight(o.source[start:end], " \t\r\n"))}
}

func (o outliner) addBlock(lines *text.Segments, kind BlockKind, block Block) {
	if lines.Len() > 0 {
		block.Span, block.Kind = o.span(lines), kind
		o.Blocks = append(o.Blocks, block)
	}
}

func (o outliner) addParagraph(node ast.Node, block Block) {
	lines := node.Lines()
	switch {
	case node.Parent().Kind() == ast.KindListItem && node.PreviousSibling() == nil:
		block.Alone = node.NextSibling() == nil
		o.addBlock(lines, ListItem, block)
	case lines.Len() > 1 && bytes.HasPrefix(o.source[lines.At(1).Start:], []byte("|")):
		for i := range lines.Len() {
			var row text.Segments
			row.Append(lines.At(i))
			o.addBlock(&row, TableRow, block)
		}
	default:
		o.addBlock(lines, Paragraph, block)
	}
}

var taggedLink = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)<!--.*?-->|<(?:a|img)\s(?:[^<>]*?\s)?(?:href|src)\s*=\s*["']([^"'<>]+)["']`)
})

func (o outliner) addHTML(span Span) {
	o.HTML = append(o.HTML, span)
	if span.Start < o.base {
		return
	}
	html := o.source[span.Start-o.base : span.End-o.base]
	if !bytes.ContainsRune(html, '=') { // a comment, or a type such as Vec<Name>
		return
	}
	for _, at := range taggedLink().FindAllSubmatchIndex(html, -1) {
		if at[2] >= 0 {
			o.Tagged = o.appendLink(o.Tagged, span.Start-o.base+at[0], html[at[2]:at[3]])
		}
	}
}

func (o outliner) appendLink(links []Link, start int, typed []byte) []Link {
	// The parser hands out a slice of the source, so its capacity says where it is.
	at := cap(o.source) - cap(typed)
	if at < 0 || at > len(o.source) || !bytes.HasPrefix(o.source[at:], typed) {
		at = bytes.LastIndex(o.source, typed) // a reference, defined elsewhere
	}
	if at < 0 {
		return links
	}
	typed, _, _ = bytes.Cut(typed, []byte("#"))
	if file, query, _ := bytes.Cut(typed, []byte("?")); bytes.ContainsRune(query, '=') && (Link{Dest: string(file)}).IsLocal() {
		typed = file // as in "?plain=1", with which GitHub shows a file's lines
	}
	dest := string(util.UnescapePunctuations(typed))
	if unescaped, err := url.PathUnescape(dest); err == nil {
		dest = unescaped
	}
	return append(links, Link{Start: o.base + start, Target: Span{o.base + at, o.base + at + len(typed)}, Dest: dest})
}

// longestLink bounds how far a parser looks from each bracket.
const longestLink = 300

var kindWikilink = ast.NewNodeKind("Wikilink")

// A wikilink is [[name]], [[name#section]] or [[name|label]], or any of them after a "!".
type wikilink struct {
	ast.BaseInline
	target Span
}

func (*wikilink) Kind() ast.NodeKind { return kindWikilink }

func (w *wikilink) Dump(source []byte, level int) { ast.DumpHelper(w, source, level, nil, nil) }

type wikilinkParser struct{}

func (wikilinkParser) Trigger() []byte { return []byte{'[', '!'} }

// Parse wants a letter or digit first, after any "../", which leaves out the shell's [[ -f x ]]
// and a regular expression's [[:alpha:]].
func (wikilinkParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	opener := "[["
	if line[0] == '!' {
		opener = "![["
	}
	rest, opened := bytes.CutPrefix(line[:min(len(line), longestLink)], []byte(opener))
	if first, _ := utf8.DecodeRune(bytes.TrimLeft(rest, "./")); !opened || !isWordRune(first) {
		return nil
	}
	inside, after, closed := bytes.Cut(rest, []byte("]]"))
	if !closed || bytes.ContainsAny(inside, "[]`") || bytes.HasPrefix(after, []byte("(")) {
		return nil
	}
	block.Advance(len(opener) + len(inside) + len("]]"))
	if end := bytes.IndexAny(inside, "#|"); end >= 0 {
		inside = inside[:end]
	}
	start := segment.Start + len(opener)
	return &wikilink{target: Span{start, start + len(bytes.TrimRight(inside, ` \`))}}
}

// A spacedLinkParser reads [Title](my lesson.md). Markdown wants that space escaped, but
// people and agents write it raw, and read it as a link.
type spacedLinkParser struct{}

func (spacedLinkParser) Trigger() []byte { return []byte{'['} }

func (spacedLinkParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	title, rest, _ := bytes.Cut(line[1:min(len(line), longestLink)], []byte("]("))
	end := bytes.Index(rest, []byte(".md)"))
	if end < 0 {
		end = bytes.Index(rest, []byte(".md#"))
	}
	if end < 0 {
		return nil
	}
	name, closer := rest[:end], bytes.IndexByte(rest[end:], ')')
	if closer < 0 || !bytes.Contains(bytes.TrimLeft(name, " "), []byte(" ")) || bytes.ContainsAny(name, "[]<\"`") || bytes.ContainsAny(title, "[]") ||
		bytes.Count(name, []byte("(")) != bytes.Count(name, []byte(")")) {
		return nil
	}
	block.Advance(len("[](") + len(title) + end + closer + len(")"))
	link := ast.NewLink()
	link.Destination = rest[:end+closer]
	return link
}

// ErrTooIntricate means that a body would take too long to parse as Markdown.
var ErrTooIntricate = errors.New("has too many lines, brackets or nested markers to parse as Markdown; break it up")

// parseBudget is about a fifth of a second of the parser's work, in bytes looked at.
const parseBudget = 200e6

// maxNodes bounds the parser's memory, at some 700 bytes a node. The largest index
// that is read has about half as many.
const maxNodes = 200_000

// tooIntricate estimates the parser's work, which is quadratic in two things: how
// deep a line is nested, and the length of a paragraph that is full of openers.
func tooIntricate(source []byte) bool {
	if nodes(source) > maxNodes || nestingWork(source) > parseBudget {
		return true
	}
	if inlineWork(source) <= parseBudget { // even as one paragraph
		return false
	}
	work := 0.0
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)).Parse(text.NewReader(source))
	_ = ast.Walk(blocks, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && node.Type() == ast.TypeBlock && !node.IsRaw() && node.Lines().Len() > 0 {
			work += inlineWork(node.Lines().Value(source))
		}
		return ast.WalkContinue, nil
	})
	return work > parseBudget
}

// nodes estimates the size of the syntax tree.
func nodes(source []byte) int {
	count := func(mark string) int { return bytes.Count(source, []byte(mark)) }
	return count("\n") + count("[") + count("<") + count(">") + count("- ") + count("`")/2
}

func inlineWork(paragraph []byte) float64 {
	openers := bytes.Count(paragraph, []byte("[")) + bytes.Count(paragraph, []byte("<")) + bytes.Count(paragraph, []byte("```"))
	return float64(openers) * float64(len(paragraph))
}

func nestingWork(source []byte) (work float64) {
	const perOpenLevel = 100 // the cost of keeping one list or quote open over one line
	deepest := 0
	for line := range bytes.Lines(source) {
		prefix := line[:len(line)-len(bytes.TrimLeft(line, " \t>-*+0123456789.)"))]
		if len(bytes.TrimSpace(prefix)) > 0 {
			levels := bytes.Count(prefix, []byte(" ")) + 2*bytes.Count(prefix, []byte("\t")) + bytes.Count(prefix, []byte(">"))
			deepest = max(deepest, levels)
			work += float64(levels) * float64(len(line))
		}
		work += float64(deepest) * perOpenLevel
	}
	return work
}
