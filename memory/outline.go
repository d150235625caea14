package memory

import (
	"bytes"
	"net/url"
	"strings"
	"sync"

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
	Code        []Span // inline code, without its backticks
	HTML        []Span // tags and comments, inline or as blocks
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
	Target Span   // the destination as typed, without a #fragment or a |label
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

// straightenBullets makes a list item of a line whose bullet is followed by a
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
		o.HTML = append(o.HTML, span)
	case *ast.RawHTML:
		o.HTML = append(o.HTML, o.span(n.Segments))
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
	dest := string(util.UnescapePunctuations(typed))
	if unescaped, err := url.PathUnescape(dest); err == nil {
		dest = unescaped
	}
	return append(links, Link{Start: o.base + start, Target: Span{o.base + at, o.base + at + len(typed)}, Dest: dest})
}
